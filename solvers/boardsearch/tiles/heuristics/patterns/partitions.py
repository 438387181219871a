"""Which tiles share a table.

A table depends on the goal cells of its tiles, not on their numbers. The board is flipped to bring
the blank's goal cell nearest the top left, so goals that mirror each other share their tables.
"""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import islice

import numpy as np

from boardsearch.base.errors import InputError, nearest
from boardsearch.jit.compiling import Array
from boardsearch.tiles.instance import Board, Puzzle, tile_of, words_of

Groups = tuple[tuple[int, ...], ...]

# The side of the board, and the groups as cells when the blank belongs in cell 0.
NAMED: dict[str, tuple[int, str]] = {
    "4-4": (3, "1 3 4 6 / 2 5 7 8"),
    "5-5-5": (4, "1 4 5 8 12 / 2 3 6 7 11 / 9 10 13 14 15"),
    "6-6-3": (4, "1 4 5 8 9 12 / 2 3 6 7 10 11 / 13 14 15"),
    "7-8": (4, "1 2 3 4 5 6 7 / 8 9 10 11 12 13 14 15"),
    "5-5-5-5-4": (5, "2 3 4 8 9 / 10 15 16 20 21 / 13 14 19 23 24 / 7 12 17 18 22 / 1 5 6 11"),
    "6-6-6-6": (5, "1 5 6 10 11 12 / 2 3 4 7 8 9 / 13 14 18 19 23 24 / 15 16 17 20 21 22"),
}
STRONGEST = "strongest"  # several partitions at once; see `strongest.py`
DEFAULTS = {(3, 3): "4-4", (4, 4): "6-6-3", (5, 5): "5-5-5-5-4"}
_DEFAULT_ENTRIES = 8_000_000  # the most in one table of a default, so that it builds in seconds
_MOST_CELLS = 36


@dataclass(frozen=True)
class Partition:
    """A partition fitted to a puzzle. Its cells are those of the flipped board."""

    blank: int
    groups: Groups
    views: tuple[Board, ...]  # for the direct look-up and the mirrored one: where each cell goes


def parse_partition(value: object) -> str:
    """Check a partition, given by name or as groups of tiles, and return it in standard form."""
    text = str(value).strip()
    if text in NAMED or text == STRONGEST:
        return text
    if isinstance(value, list) or any(tile_of(word) is None for word in words_of(text)):
        raise _unknown_partition(text)
    groups = _groups(text)
    seen = Counter(tile for group in groups for tile in group)
    if 0 in seen:
        raise InputError("the blank belongs to no group; leave 0 out")
    repeated = [tile for tile, times in seen.items() if times > 1]
    if repeated:
        raise InputError(f"tile {repeated[0]} is given twice, but the groups must be disjoint")
    if not all(groups):
        raise InputError(f"{text!r} has an empty group")
    return " / ".join(" ".join(map(str, sorted(group))) for group in groups)


def _unknown_partition(text: str) -> InputError:
    """The error for a name that no partition has. The sum of its numbers tells the board."""
    is_sizes = re.fullmatch(r"[1-9]\d?(\s*[-+]\s*[1-9]\d?)+", text)
    sizes = [int(size) for size in re.findall(r"\d+", text)] if is_sizes else []
    by_side = defaultdict[int, list[str]](list)
    for name, (side, _) in NAMED.items():
        by_side[side].append(name)
    message = f"unknown partition {text!r}; "
    # A sum that is one off is taken for a slip.
    likely = [side for side in by_side if abs(side**2 - 1 - sum(sizes)) <= 1]
    is_slip = bool(likely) and sum(sizes) != likely[0] ** 2 - 1
    if meant := nearest(text, by_side[likely[0]] if is_slip else [STRONGEST]):
        message += f"did you mean {meant!r}? "
    listed = [f"{side}x{side} has {', '.join(by_side[side])}" for side in likely or by_side]
    if is_slip or not sizes:
        sizes = [4, 4]
    tiles = iter(range(1, sum(sizes) + 1))
    groups = " / ".join(" ".join(map(str, islice(tiles, size))) for size in sizes)
    return InputError(
        f'{message}{"; ".join(listed)}. Or use {STRONGEST}, or write the tiles out, like "{groups}"'
    )


def why_unsupported(puzzle: Puzzle, partition: str | None, reflect: bool | None) -> str | None:
    """Why these parameters do not fit a puzzle, or None."""
    rows = puzzle.rows
    cols = puzzle.cols
    cells = len(puzzle.goal)
    if cells > _MOST_CELLS:
        return f"supports boards of up to {_MOST_CELLS} cells"
    if puzzle.cost not in ("unit", "heavy"):
        return "needs integer move costs, so the cost must be unit or heavy"
    if reflect and len(views_of(puzzle, reflect)) == 1:
        return (
            "can reflect only a square board whose goal has the blank on a diagonal, at unit cost"
        )
    if partition in NAMED:
        side = NAMED[partition][0]
        return None if rows == cols == side else f"partition {partition} is for {side}x{side}"
    if partition and partition != STRONGEST:
        given = set().union(*_groups(partition))
        wanted = set(range(1, cells))
        if given - wanted:
            return f"partition has tile {min(given - wanted)}, which {rows}x{cols} lacks"
        if wanted - given:
            return f"partition leaves out tile {min(wanted - given)} of {rows}x{cols}"
    return None


def fit_partition(puzzle: Puzzle, partition: str | None, reflect: bool | None) -> Partition:
    """Fit a partition to a puzzle. The caller has checked it with `why_unsupported`."""
    views = views_of(puzzle, reflect)
    cell_of = [views[0][cell] for cell in np.argsort(puzzle.goal)]
    blank = cell_of[0]
    partition = partition or DEFAULTS.get((puzzle.rows, puzzle.cols))
    if partition is None:
        groups = _even_bands(puzzle.rows, puzzle.cols, blank)
    elif partition in NAMED:
        groups = around_blank(NAMED[partition][1], blank)
    else:
        groups = tuple(tuple(cell_of[tile] for tile in group) for group in _groups(partition))
    in_order = sorted(tuple(sorted(group)) for group in groups)
    return Partition(blank, tuple(in_order), views)


def around_blank(cells: str, blank: int) -> Groups:
    """Adapt groups that were written for a blank in cell 0 to a blank in the cell `blank`.

    The group that has that cell gets cell 0 in its place.
    """
    return tuple(tuple(0 if cell == blank else cell for cell in group) for group in _groups(cells))


def _groups(text: str) -> Groups:
    """Parse groups that are written like "1 2 3 / 4 5"."""
    groups = []
    for part in text.split("/"):
        groups.append(tuple(tile_of(word) or 0 for word in words_of(part)))
    return tuple(groups)


def views_of(puzzle: Puzzle, reflect: bool | None) -> tuple[Board, ...]:
    """Where each cell goes in the flipped board and, if that can be used, in its mirror."""
    rows = puzzle.rows
    cols = puzzle.cols
    blank = puzzle.goal.index(0)
    row, col = np.divmod(np.arange(rows * cols), cols)
    if 2 * row[blank] >= rows:
        row = rows - 1 - row
    if 2 * col[blank] >= cols:
        col = cols - 1 - col
    direct = tuple((row * cols + col).tolist())
    mirrored = tuple((col * cols + row).tolist())
    symmetric = rows == cols and row[blank] == col[blank] and not puzzle.weighted
    return (direct, mirrored) if symmetric and reflect is not False else (direct,)


def snake_through(grid: Array, blank: int) -> Array:
    """The tiles' cells along vertical bands two cells wide. Any stretch is a compact group."""
    width = grid.shape[1] if grid.shape[1] <= 3 else 2
    bands = [grid[:, first : first + width] for first in range(0, grid.shape[1], width)]
    bands[1::2] = [band[::-1] for band in bands[1::2]]  # every second band runs upwards
    snake = np.concatenate([band.ravel() for band in bands])
    return np.extract(snake != blank, snake)


def _even_bands(rows: int, cols: int, blank: int) -> Groups:
    """The default for a shape with no named partition: the snake, cut into nearly equal groups."""
    grid = np.arange(rows * cols).reshape(rows, cols)
    cells = snake_through(grid if rows >= cols else grid.T, blank)
    most = max(size for size in range(1, 7) if math.perm(grid.size, size) <= _DEFAULT_ENTRIES)
    group_count = math.ceil(len(cells) / most)
    return tuple(tuple(part.tolist()) for part in np.array_split(cells, group_count))
