"""Layouts in which a board takes several lines: grids, and records that start with a size."""

from collections.abc import Iterator
from dataclasses import replace

from boardsearch.base.errors import InputError
from boardsearch.files.lines import LineError
from boardsearch.files.notes import quoted
from boardsearch.tiles.files.entries import Entry, is_board
from boardsearch.tiles.files.labels import POSITIONS
from boardsearch.tiles.files.settings import Settings
from boardsearch.tiles.files.text import Line, writes_blank
from boardsearch.tiles.instance import (
    GOALS,
    LARGEST_SIDE,
    Board,
    Shape,
    make_goal,
    parse_shape,
    tile_of,
)


def bare_grids(lines: list[Line], settings: Settings) -> list[Entry]:
    """Boards drawn as rows with no size before them; empty if the file does not start with one."""
    cols = len(lines[0].words)
    size = settings.size
    if lines[0].is_size or not 2 <= cols <= LARGEST_SIDE:
        return []
    lowest = 0 if writes_blank(lines) else 1
    tiles: list[int | None] = []
    heights = []  # each number of rows at which the tiles so far make a board
    for rows, line in enumerate(lines[:LARGEST_SIDE], 1):
        if len(line.words) != cols:
            break
        tiles += map(tile_of, line.words)
        if rows > 1 and is_board(tiles, lowest):
            heights.append(rows)
    is_one_a_line = cols > 3 and (cols in (5, 9) or is_board(tiles[:cols], lowest))
    is_one_square = len(tiles) == cols * cols and len(lines) == cols
    if heights:
        rows = heights[-1]
    elif size and size[1] == cols and len(lines) % size[0] == 0:
        rows = size[0]
    elif cols == 3 or (is_one_square and not is_one_a_line):
        rows = cols  # read as a grid, so that the error names its fault
    else:
        return []
    return [_grid(lines, first, (rows, cols), settings) for first in range(0, len(lines), rows)]


def _grid(lines: list[Line], first: int, shape: Shape, settings: Settings) -> Entry:
    """The board whose rows start at the index `first`."""
    rows, cols = shape
    block = lines[first : first + rows]
    if first and len(block) == 1 and len(block[0].words) != cols:
        raise block[0].not_a_board(settings)
    for line in block:
        if line.above and line is not block[0]:
            raise line.above.not_a_board(settings)
        if len(line.tiles()) != cols:
            raise LineError(
                line.number, f"{len(line.words)} tiles in a row of a {rows}x{cols} board"
            )
    if len(block) < rows:
        raise LineError(lines[-1].number, f"the file ends after {len(block)} of {rows} rows")
    tiles = sum((line.tiles() for line in block), ())
    return Entry(block[0].number, tiles, shape, label=block[0].label)


def size_on(line: Line) -> Shape | None:
    """The size that a line gives as `N`, `ROWS COLS` or `ROWSxCOLS`."""
    try:
        return parse_shape(line.tiles())
    except InputError:
        return None


def sized_records(lines: list[Line], settings: Settings) -> Iterator[Entry]:
    """Boards after their size, which applies until the next size."""
    at = 0
    while at < len(lines):
        head = lines[at]
        shape = _size_before_board(lines, at, settings)
        entry, at = _sized_board(lines, at + 1, shape, settings)
        entry = replace(entry, label=entry.label or head.label)
        # Only after `ROWS COLS` is a second line the goal; after `N` it could be another board.
        is_rows_cols = len(head.words) == 2 and not head.is_size
        is_on_one_line = entry.line == lines[at - 1].number
        one_line_follows = _starts_board(lines, at) and not _starts_board(lines, at + 1)
        goal = None
        if is_rows_cols and is_on_one_line and one_line_follows and not lines[at].label:
            goal = _goal_on(lines[at], shape, settings)
        if goal:
            yield replace(entry, goal=goal)
            at += 1
            continue
        yield entry
        while _starts_board(lines, at):
            entry, at = _sized_board(lines, at, shape, settings)
            yield entry


def _starts_board(lines: list[Line], at: int) -> bool:
    """Whether there is a line at this index, and it cannot be a size."""
    return at < len(lines) and (len(lines[at].words) > 2 or _starts_list(lines[at]))


def _starts_list(line: Line) -> bool:
    """Whether the label above a line announces a list of positions."""
    return bool(POSITIONS.search(line.label))


def _size_before_board(lines: list[Line], at: int, settings: Settings) -> Shape:
    line = lines[at]
    if at and at + 1 == len(lines):
        raise line.not_a_board(settings)
    shape = size_on(line)
    if not shape:
        raise LineError(
            line.number,
            f"{quoted(line.text)} is neither a board nor a size from 2 to {LARGEST_SIDE}",
        )
    if at + 1 == len(lines):
        raise LineError(line.number, "a size, but no board after it")
    return shape


def _sized_board(lines: list[Line], at: int, shape: Shape, settings: Settings) -> tuple[Entry, int]:
    """The board that starts at this index, and the index after it."""
    first = lines[at]
    cells = shape[0] * shape[1]
    if first.above and _starts_list(first):  # a labelled list, broken into lines in any way
        tiles = first.tiles()
        at += 1
        while at < len(lines) and len(tiles) < cells and not lines[at].above:
            tiles += lines[at].tiles()
            at += 1
        return Entry(first.above.number, tiles, shape, label=first.label), at
    if len(first.words) == cells:
        return Entry(first.number, first.tiles(), shape, label=first.label), at + 1
    return _grid(lines, at, shape, settings), at + shape[0]


def _goal_on(line: Line, shape: Shape, settings: Settings) -> Board | None:
    """The second of just two boards after a size, if it is a goal; None if it is a puzzle too."""
    tiles = line.tiles()
    blank_as_zero = tuple(tile % len(tiles) for tile in tiles)
    if settings.layout == "positions" or any(blank_as_zero == make_goal(n, *shape) for n in GOALS):
        return tiles
    if settings.layout == "auto":
        choices = " or ".join(settings.spell("layout", name) for name in ("start_goal", "boards"))
        raise LineError(line.number, f"this may be a goal or a second puzzle; give {choices}")
    return None
