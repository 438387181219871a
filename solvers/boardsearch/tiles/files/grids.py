"""Layouts in which a board takes several lines: grids, and records that start with a size."""

import re
from collections.abc import Iterator

from boardsearch.core.errors import InputError
from boardsearch.files.lines import LineError, at_line
from boardsearch.files.notes import quoted
from boardsearch.tiles.files.entries import Entry, is_board
from boardsearch.tiles.files.text import Line
from boardsearch.tiles.instance import LARGEST_SIDE, Board, Shape, check_board, parse_shape, tile_of

_LABEL = re.compile(r"\W*(starting|goal)\W+positions", re.IGNORECASE)


def bare_grids(lines: list[Line], size: Shape | None) -> list[Entry]:
    """Boards drawn as rows with no size before them; empty if the file does not start with one."""
    cols = len(lines[0].words)
    if not 2 <= cols <= LARGEST_SIDE:
        return []
    lowest = 0 if any(tile_of(word) == 0 for line in lines for word in line.words) else 1
    tiles: list[int | None] = []
    heights = []
    for rows, line in enumerate(lines[:LARGEST_SIDE], 1):
        if len(line.words) != cols:
            break
        tiles += map(tile_of, line.words)
        if rows > 1 and is_board(tiles, lowest):
            heights.append(rows)
    if heights:
        rows = heights[-1]
    elif size and size[1] == cols and len(lines) % size[0] == 0:
        rows = size[0]
    elif cols == 3 or _is_faulty_square(lines, tiles, lowest):
        rows = cols  # read as a grid, so that the error names its fault
    else:
        return []
    return [_grid(lines, first, (rows, cols)) for first in range(0, len(lines), rows)]


def _is_faulty_square(lines: list[Line], tiles: list[int | None], lowest: int) -> bool:
    """Whether there are as many lines as words in the first, and they are not a board each."""
    cols = len(lines[0].words)
    if len(lines) != cols:
        return False
    if cols == 2:
        return len(tiles) == 4  # else the first line is a size
    may_be_board = cols in (2 * 2 + 1, 3 * 3)  # an id and a 2x2 board, or a 3x3 board
    return not may_be_board and not is_board(tiles[:cols], lowest)


def _grid(lines: list[Line], first: int, shape: Shape) -> Entry:
    rows, cols = shape
    block = lines[first : first + rows]
    if first and len(block) == 1 and len(block[0].words) != cols:
        raise block[0].not_a_board()
    for line in block:
        if len(line.tiles()) != cols:
            raise LineError(
                line.number, f"{len(line.words)} tiles in a row of a {rows}x{cols} board"
            )
    if len(block) < rows:
        raise LineError(lines[-1].number, f"the file ends after {len(block)} of {rows} rows")
    return Entry(block[0].number, sum((line.tiles() for line in block), ()), shape)


def size_on(line: Line) -> Shape | None:
    """The size that a line gives as `N` or `ROWS COLS`."""
    try:
        return parse_shape(line.tiles())
    except InputError:
        return None


def sized_records(lines: list[Line]) -> Iterator[Entry]:
    """Boards after their size, which holds until the next size."""
    at, head, shape, has_goal = 0, lines[0], None, False
    while at < len(lines):
        if len(lines[at].words) <= 2:
            head, shape, at = lines[at], _size_before_board(lines, at), at + 1
        elif shape is None or has_goal:
            raise LineError(
                lines[at].number, "expected the end of the file, or the next board's size"
            )
        if _LABEL.match(lines[at].text):
            line = lines[at].number
            start, at = _labelled_list(lines, at, shape, "starting")
            goal, at = _labelled_list(lines, at, shape, "goal")
            entry = Entry(line, start, shape, goal, labelled_positions=True)
        elif len(lines[at].words) == shape[0] * shape[1]:
            # Only after `ROWS COLS` is a second line the goal; after `N` it could be another board.
            paired = len(head.words) == 2 and at + 1 < len(lines) and len(lines[at + 1].words) > 2
            its_goal = _goal_on(lines[at + 1], shape) if paired else None
            entry, at = Entry(lines[at].number, lines[at].tiles(), shape, its_goal), at + 1 + paired
        else:
            entry, at = _grid(lines, at, shape), at + shape[0]
        has_goal = entry.goal is not None
        yield entry


def _size_before_board(lines: list[Line], at: int) -> Shape:
    line = lines[at]
    if at and (at + 1 == len(lines) or line.is_prose):
        raise line.not_a_board()
    if not (shape := size_on(line)):
        raise LineError(
            line.number,
            f"{quoted(line.text)} is neither a board nor a size from 2 to {LARGEST_SIDE}",
        )
    if at + 1 == len(lines):
        raise LineError(line.number, "a size, but no board after it")
    return shape


def _goal_on(line: Line, shape: Shape) -> Board:
    tiles = line.tiles()
    if not (is_board(tiles, 1) and len(tiles) == shape[0] * shape[1]):
        with at_line(line.number):
            check_board(tiles, *shape, "the goal")
    return tiles


def _labelled_list(lines: list[Line], at: int, shape: Shape, kind: str) -> tuple[Board, int]:
    """Read a label and then a number for each cell. Return those and the next line's index."""
    label = lines[min(at, len(lines) - 1)]
    match = _LABEL.match(label.text)
    if at >= len(lines) or not match or match[1].lower() != kind:
        raise LineError(label.number, f"expected a line that says '{kind} positions'")
    cells: Board = ()
    at += 1
    while at < len(lines) and len(cells) < shape[0] * shape[1] and not _LABEL.match(lines[at].text):
        cells += lines[at].tiles()
        at += 1
    with at_line(label.number):
        check_board(cells, *shape, f"the list of {kind} positions")
    return cells, at
