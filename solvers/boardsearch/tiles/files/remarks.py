"""Refuses a file if a line, a column or a key that was not read could change its puzzles."""

import math
import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from boardsearch.files.lines import LineError, at_line
from boardsearch.files.notes import FileLog, quoted
from boardsearch.tiles.files.entries import Entry, board_in
from boardsearch.tiles.files.settings import Settings
from boardsearch.tiles.files.text import COMMENT
from boardsearch.tiles.instance import COSTS, Board, make_goal, tile_of, words_of

_SIZE = re.compile(
    r"\d\s*(x|×|by)\s*\d|rows|cols|columns|width|height|size|shape|dim", re.IGNORECASE
)
_COST = re.compile(rf"cost\W*({'|'.join(COSTS)})\b", re.IGNORECASE)
_GOAL = re.compile(r"(goal|target)\D*?(blank.?(first|last)|snail|\d.*)", re.IGNORECASE)
# Matches the name of a column that may give a size or a cost.
SETTING = re.compile(rf"{_SIZE.pattern}|cost")


def check_remarks(
    starts: Sequence[Entry], taken_as_square: set[int], settings: Settings, log: FileLog
) -> None:
    """Check all the text that was not read for a goal, a shape, a cost and a board."""
    costs = {entry.cost or "unit" for entry in starts}
    goalless_shape = next((entry.shape for entry in starts if entry.goal is None), None)
    for line, text in sorted([*log.skipped.items(), *log.unread]):
        cost = _COST.search(text)
        choices: list[tuple[str, str | int]]  # settings that would decide what the text means
        if goalless_shape and (goal := _goal_in(text)):
            with at_line(line):
                stated = make_goal(goal, *goalless_shape)
                given = make_goal(settings.goal, *goalless_shape)
            if settings.goal and stated == given:
                continue
            choices = [("goal", goal), ("skip", line)]
        elif sizes := _rival_sizes(text, taken_as_square):
            choices = [("size", size) for size in sizes]
        elif cost and not settings.cost and cost[1].lower() not in costs:
            choices = [("cost", name) for name in (cost[1].lower(), *costs)]
        elif line in log.skipped and not COMMENT.match(text.lstrip()) and _boards_in(text):
            mend = f"write it as the others are written, or, {settings.how_to_skip(line)}"
            raise LineError(line, f"{quoted(text)} has a board among its words; {mend}")
        else:
            continue
        setting = choices[0][0]
        mend = " or ".join(settings.spell(*choice) for choice in choices)
        raise LineError(line, f"{quoted(text)} may state the {setting}; give {mend}")


def _goal_in(text: str) -> str | None:
    """The name or the tiles of a goal that a text states."""
    match = _GOAL.search(text)
    if not match:
        return None
    stated = match[2]
    blank_end = match[3]  # "first" or "last", if the goal is named by its blank
    if stated[0].isalpha():
        return f"blank_{blank_end.lower()}" if blank_end else "snail"
    boards = _boards_in(stated)
    return ",".join(map(str, boards[0])) if boards else None


def _boards_in(text: str) -> list[Board]:
    """The runs of numbers in a text that are boards, perhaps with a number before or after."""
    spaced = re.sub(r"\b[0-8]{9}\b", lambda run: " ".join(run[0]), text)
    words = words_of(spaced.replace(":", " "))
    runs = [list(run) for _, run in groupby(map(tile_of, words), key=lambda tile: tile is None)]
    boards = []
    for run in runs:
        for part in (run, run[1:], run[:-1]):
            if len(part) < 2:
                continue
            board = board_in(" ".join(map(str, part)))
            if board and (0 in board or len(board) >= 9):
                boards.append(board)
    return boards


def _rival_sizes(text: str, cell_counts: set[int]) -> list[str]:
    """An oblong size that the text mentions, and the square size with as many cells."""
    if not _SIZE.search(text):
        return []
    numbers = map(int, re.findall(r"\d{1,9}", text))
    for rows, cols in pairwise(numbers):
        if 1 < min(rows, cols) < max(rows, cols) and rows * cols in cell_counts:
            side = math.isqrt(rows * cols)
            return [f"{rows}x{cols}", f"{side}x{side}"]
    return []
