"""Plain-text layouts, told apart by their shape. docs/instance-files.md shows each."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from boardsearch.files.lines import LineError, at_line
from boardsearch.tiles.files.entries import Entry
from boardsearch.tiles.instance import (
    LARGEST_SIDE,
    Board,
    Shape,
    check_board,
    parse_shape,
    parse_tiles,
    tile_of,
    words_of,
)

_COMMENT = re.compile(r"(#|//|%).*")
_LABEL = re.compile(r"\W*(starting|goal)\W+positions", re.IGNORECASE)
_NESTED = re.compile(r"[\[(]\s*[\[(].*[\])]\s*[\])]|^[^/]*(/[^/]*)+$")
_BOARD_WORDS = {"tiles", "state", "board", "puzzle"}
_LENGTH_WORDS = {"dist", "distance", "length", "len", "optimal", "optimal_length", "moves", "depth"}


@dataclass(frozen=True, slots=True)
class _Line:
    number: int
    text: str
    words: list[str]

    def tiles(self, part: slice = slice(None)) -> Board:
        with at_line(self.number):
            return parse_tiles(" ".join(self.words[part]))[0]

    @property
    def is_prose(self) -> bool:
        """Whether the line is a title or header, rather than a board (even one with a typo)."""
        numbers = sum(tile_of(word) is not None for word in self.words)
        return numbers < len(self.words) and (numbers < 3 or 3 * numbers < 2 * len(self.words))


def read_text(texts: Sequence[str], size: Shape | None) -> list[Entry]:
    """The boards of a file in any plain-text layout."""
    cleaned = ((number, _COMMENT.sub("", text)) for number, text in enumerate(texts, 1))
    lines = [_Line(number, text, words) for number, text in cleaned if (words := words_of(text))]
    start = next((at for at, line in enumerate(lines) if not line.is_prose), len(lines))
    titles, body = lines[:start], lines[start:]
    if not body:
        return []
    if grids := _bare_grids(body, size):
        return grids
    if len(body[0].words) <= 2:
        return list(_sized_records(body))
    return _one_a_line(body, titles[-1].words if titles else [], size)


def _is_board(tiles: Sequence[int | None]) -> bool:
    return set(tiles) == set(range(len(tiles)))


def _bare_grids(lines: list[_Line], size: Shape | None) -> list[Entry]:
    """Boards drawn as rows with no size before them; empty if the file does not start with one."""
    cols = len(lines[0].words)
    if not 2 <= cols <= LARGEST_SIDE:
        return []
    tiles: list[int | None] = []
    heights = []
    for rows, line in enumerate(lines[:LARGEST_SIDE], 1):
        if len(line.words) != cols:
            break
        tiles += map(tile_of, line.words)
        if rows > 1 and _is_board(tiles):
            heights.append(rows)
    if not heights:
        # Lines too short to be boards, or a square of them, can only be a grid with a fault in it.
        drawn = len(tiles) == cols * cols == cols * len(lines) and cols != 9
        if size == (len(lines), cols) or (drawn and not _is_board(tiles[:cols]) and cols != 5):
            heights = [len(lines)]
        else:
            return []
    rows = heights[-1]
    return [_grid(lines, first, (rows, cols)) for first in range(0, len(lines), rows)]


def _grid(lines: list[_Line], first: int, shape: Shape) -> Entry:
    rows, cols = shape
    block = lines[first : first + rows]
    for line in block:
        if len(line.tiles()) != cols:
            raise LineError(
                line.number, f"{len(line.words)} tiles in a row of a {rows}x{cols} board"
            )
    if len(block) < rows:
        raise LineError(lines[-1].number, f"the file ends after {len(block)} of {rows} rows")
    return Entry(block[0].number, sum((line.tiles() for line in block), ()), shape)


def _sized_records(lines: list[_Line]) -> Iterator[Entry]:
    """Records that start with `N` or `ROWS COLS`."""
    at = 0
    while at < len(lines):
        head, rest = lines[at], at + 1
        if len(head.words) > 2:
            raise LineError(head.number, "expected the end of the file, or the next board's size")
        with at_line(head.number):
            shape = parse_shape(head.tiles())
        cells = shape[0] * shape[1]
        if rest == len(lines):
            raise LineError(head.number, "a size, but no board after it")
        if _LABEL.match(lines[rest].text):
            board, at = _positions(lines, rest, shape, "starting")
            goal, at = _positions(lines, at, shape, "goal")
            yield Entry(lines[rest].number, board, shape, goal)
        elif len(lines[rest].words) == cells:
            # Only after `ROWS COLS` is a second line the goal; after `N` it could be another board.
            following = lines[rest + 1 : rest + 2]
            has_goal = len(head.words) == 2 and any(len(line.words) > 2 for line in following)
            goal_tiles = following[0].tiles() if has_goal else None
            if goal_tiles:
                with at_line(following[0].number):
                    check_board(goal_tiles, *shape, "the goal")
            yield Entry(lines[rest].number, lines[rest].tiles(), shape, goal_tiles)
            at = rest + 1 + has_goal
        else:
            yield _grid(lines, rest, shape)
            at = rest + shape[0]


def _positions(lines: list[_Line], at: int, shape: Shape, kind: str) -> tuple[Board, int]:
    """Read a label and then each tile's cell. Return the board and the next line's index."""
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
    return tuple(cells.index(cell) for cell in range(len(cells))), at


def _one_a_line(lines: list[_Line], header: list[str], size: Shape | None) -> list[Entry]:
    """A board on each line: alone, after an id, or between the columns that a header names."""
    names = [word.lower() for word in header]
    column = max((at for at, name in enumerate(names) if name in _BOARD_WORDS), default=None)
    after = names[column + 1 :] if column is not None else []
    length_at = next((at for at, name in enumerate(after) if name in _LENGTH_WORDS), None)
    width = len(lines[0].words)
    if not _fits(width - len(after), size) or (length_at is None and _fits(width, size)):
        after, length_at = [], None
    entries = [_line_entry(line, len(after), length_at, size) for line in lines]
    for entry in entries:
        if (entry.id is None) != (entries[0].id is None):
            first = f"line {entries[0].line} has {'no' if entry.id else 'an'} id"
            raise LineError(entry.line, f"{first}, so this line is one number too long or short")
    if size is None and all(e.id == str(len(e.tiles)) and len(e.tiles) in (9, 49) for e in entries):
        raise LineError(
            entries[0].line,
            "this is either an id and a square board, or an oblong one; give its size",
        )
    return entries


def _is_board_length(count: int, size: Shape | None) -> bool:
    return count == size[0] * size[1] if size else count >= 4 and math.isqrt(count) ** 2 == count


def _fits(count: int, size: Shape | None) -> bool:
    return _is_board_length(count, size) or _is_board_length(count - 1, size)


def _line_entry(line: _Line, extras: int, length_at: int | None, size: Shape | None) -> Entry:
    with at_line(line.number):
        if not extras and (nested := _NESTED.search(line.text)):
            name = " ".join(words_of(line.text[: nested.start()])).rstrip(".:")
            return Entry(line.number, *parse_tiles(nested[0]), id=name or None)
        end = len(line.words) - extras
        has_id = _is_board_length(end - 1, size)
        tiles = line.tiles(slice(has_id, end))
        if has_id and not _is_board(tiles) and _is_board(list(map(tile_of, line.words[:end]))):
            return Entry(line.number, line.tiles(slice(end)))  # an oblong board that lacks its size
        length = None if length_at is None else line.tiles(slice(end + length_at, None))[0]
        name = line.words[0].rstrip(".:") if has_id else ""
    return Entry(line.number, tiles, id=name or None, optimal_length=length)
