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
SETTING = re.compile(rf"{_SIZE.pattern}|cost")  # in the name of a column that may hold one


def check_remarks(
    starts: Sequence[Entry], taken_as_square: set[int], settings: Settings, log: FileLog
) -> None:
    """Check all the text that was not read for a goal, a shape, a cost and a board."""
    costs = {entry.cost or "unit" for entry in starts}
    goalless = next((entry.shape for entry in starts if entry.goal is None), None)
    for line, text in sorted([*log.skipped.items(), *log.unread]):
        cost = _COST.search(text)
        choices: list[tuple[str, str | int]]
        if goalless and (goal := _goal_in(text)):
            with at_line(line):
                stated, given = (make_goal(one, *goalless) for one in (goal, settings.goal))
            choices = [] if settings.goal and stated == given else [("goal", goal), ("skip", line)]
        elif sizes := _rival_sizes(text, taken_as_square):
            choices = [("size", size) for size in sizes]
        elif cost and not settings.cost and cost[1].lower() not in costs:
            choices = [("cost", name) for name in (cost[1].lower(), *costs)]
        elif line in log.skipped and not COMMENT.match(text.lstrip()) and _boards_in(text):
            mend = f"write it as the others are written, or, {settings.how_to_skip(line)}"
            raise LineError(line, f"{quoted(text)} has a board among its words; {mend}")
        else:
            continue
        if choices:
            mend = " or ".join(settings.spell(*choice) for choice in choices)
            raise LineError(line, f"{quoted(text)} may state the {choices[0][0]}; give {mend}")


def _goal_in(text: str) -> str | None:
    """The name or the tiles of a goal that a text states."""
    if not (match := _GOAL.search(text)):
        return None
    if match[2][0].isalpha():
        return f"blank_{match[3].lower()}" if match[3] else "snail"
    return next((",".join(map(str, board)) for board in _boards_in(match[2])), None)


def _boards_in(text: str) -> list[Board]:
    """The runs of numbers in a text that are boards, perhaps with a number before or after."""
    spaced = re.sub(r"\b[0-8]{9}\b", lambda run: " ".join(run[0]), text)
    words = words_of(spaced.replace(":", " "))
    runs = [list(run) for _, run in groupby(map(tile_of, words), key=lambda tile: tile is None)]
    parts = (" ".join(map(str, part)) for run in runs for part in (run, run[1:], run[:-1]))
    boards = (board_in(part) for part in parts if " " in part)
    return [board for board in boards if board and (0 in board or len(board) >= 9)]


def _rival_sizes(text: str, cell_counts: set[int]) -> list[str]:
    """An oblong size that the text mentions, and the square size with as many cells."""
    numbers = map(int, re.findall(r"\d{1,9}", text)) if _SIZE.search(text) else ()
    for rows, cols in pairwise(numbers):
        if 1 < min(rows, cols) < max(rows, cols) and rows * cols in cell_counts:
            side = math.isqrt(rows * cols)
            return [f"{rows}x{cols}", f"{side}x{side}"]
    return []
