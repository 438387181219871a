"""Refuses a file if a line that was skipped could change its puzzles."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from boardsearch.files.lines import LineError
from boardsearch.files.notes import FileLog, quoted
from boardsearch.tiles.files.entries import Entry, is_board
from boardsearch.tiles.files.settings import Settings
from boardsearch.tiles.files.text import COMMENT
from boardsearch.tiles.instance import COSTS, LARGEST_SIDE, SMALLEST_SIDE, spread, tile_of, words_of

_ABOUT_SIZE = re.compile(r"\d\s*(x|×|by)\s*\d|rows|cols|columns|width|height|size", re.IGNORECASE)
_COST = re.compile(rf"cost\W*({'|'.join(COSTS)})\b", re.IGNORECASE)


def check_remarks(entries: Sequence[Entry], settings: Settings, log: FileLog) -> None:
    """Check the titles, remarks and comments for a board, a shape and a cost."""
    taken_as_square = {len(entry.tiles) for entry in entries if not (entry.shape or settings.size)}
    costs = {entry.cost or "unit" for entry in entries}
    for line, text in sorted(log.skipped.items()):
        is_settled = COMMENT.match(text.lstrip()) or (settings.goal and "goal" in text.lower())
        if not is_settled and _has_board(text):
            raise LineError(
                line,
                f"{quoted(text)} has a board among its words; write the board as the others "
                f"are written, or, {settings.how_to_skip(line)}",
            )
        if sizes := _rival_sizes(text, taken_as_square):
            choices = " or ".join(settings.spell("size", size) for size in sizes)
            raise LineError(line, f"{quoted(text)} may give the boards' size; give {choices}")
        cost = _COST.search(text)
        if cost and not settings.cost and cost[1].lower() not in costs:
            choices = " or ".join(settings.spell("cost", one) for one in (cost[1].lower(), *costs))
            raise LineError(line, f"{quoted(text)} may give the cost of a move; give {choices}")


def _has_board(text: str) -> bool:
    words = words_of(text.replace(":", " "))
    if any(len(word) == 9 and is_board(list(map(tile_of, spread(word)))) for word in words):
        return True
    for _, group in groupby(map(tile_of, words), key=lambda tile: tile is None):
        run = list(group)
        for tiles in (run, run[1:], run[:-1]):
            if (len(tiles) >= 4 and is_board(tiles)) or (len(tiles) >= 9 and is_board(tiles, 1)):
                return True
    return False


def _rival_sizes(text: str, cell_counts: set[int]) -> list[str]:
    """An oblong size that the text mentions, and the square size with as many cells."""
    if not _ABOUT_SIZE.search(text):
        return []
    for rows, cols in pairwise(map(int, re.findall(r"\d{1,9}", text))):
        fits = SMALLEST_SIDE <= min(rows, cols) < max(rows, cols) <= LARGEST_SIDE
        if fits and rows * cols in cell_counts:
            side = round((rows * cols) ** 0.5)
            return [f"{rows}x{cols}", f"{side}x{side}"]
    return []
