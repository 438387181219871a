"""Splits a plain-text file into its titles and its lines of tiles."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from boardsearch.files.lines import LineError, at_line
from boardsearch.files.notes import FileLog, quoted
from boardsearch.tiles.files.entries import is_board, is_goal_label
from boardsearch.tiles.instance import Board, parse_tiles, spread, tile_of, words_of

_COMMENT = re.compile(r"(#|//|%).*")
_DELIMITER = re.compile(r"[,;\t]")
_PUNCTUATION = ("-", "*")  # the blank in a board, but not in a title


@dataclass(frozen=True, slots=True)
class Line:
    """A line that is not empty, without its comment."""

    number: int
    text: str
    words: list[str]

    def tiles(self, part: slice = slice(None)) -> Board:
        """Its words, or some of them, as tiles."""
        tiles = [tile_of(word) for word in self.words[part]]
        if None not in tiles:
            return tuple(tile for tile in tiles if tile is not None)
        if self.is_prose:
            raise self.not_a_board()
        if not any(tiles[tiles.index(None) :]) and self.starts_with_board:
            word = self.words[part][tiles.index(None)]
            raise LineError(self.number, f"{quoted(word)} is not a tile; put # before a remark")
        with at_line(self.number):
            return parse_tiles(" ".join(self.words[part]))[0]

    def not_a_board(self) -> LineError:
        """The error for a line that has no place in the file's layout."""
        mend = (
            "if the goal comes next, give --layout start_goal (`layout` in a config)"
            if is_goal_label(self.text)
            else "delete the line, or put # before it"
        )
        return LineError(self.number, f"{quoted(self.text)} is not a board; {mend}")

    @property
    def cells(self) -> list[list[str]]:
        """The words between each two commas, semicolons or tabs."""
        return [words_of(cell) for cell in _DELIMITER.split(self.text)]

    @property
    def starts_with_board(self) -> bool:
        """Whether the numbers before its first other word are a board, perhaps after an id."""
        tiles = list(takewhile(lambda tile: tile is not None, map(tile_of, self.words)))
        return len(tiles) >= 8 or (len(tiles) >= 4 and (is_board(tiles) or is_board(tiles[1:])))

    @property
    def is_prose(self) -> bool:
        """Whether the line is a title or header, rather than a board (even one with a typo)."""
        count = len(self.words)
        numbers = sum(tile_of(word) is not None and word not in _PUNCTUATION for word in self.words)
        few = numbers < count and (numbers < 3 or 3 * numbers < 2 * count)
        return few and not (numbers and self.starts_with_board)


def split(texts: Sequence[str], log: FileLog) -> tuple[list[Line], list[Line]]:
    """The titles, and the lines from the first board or size on."""
    bare = ((number, _COMMENT.sub("", text)) for number, text in enumerate(texts, 1))
    lines = [Line(number, text, words) for number, text in bare if (words := words_of(text))]
    start = next((at for at, line in enumerate(lines) if not line.is_prose), len(lines))
    if 0 < start < len(lines) and _is_row_above(lines[start - 1], lines[start:]):
        start -= 1
    body = lines[start:]
    read = {line.number for line in body}
    for number, text in enumerate(texts, 1):
        if number not in read:
            above = bool(body) and number + 1 == body[0].number
            log.skip(number, text, like_data=above and _is_spoilt_row(text, body[0]))
    return lines[:start], _with_empty_cells([_spread_out(line) for line in body], log)


def _is_spoilt_row(text: str, below: Line) -> bool:
    """Whether a line such as `NaN,1,3` has all but one of the numbers of a row."""
    numbers = sum(word.isdigit() for word in words_of(text))
    return numbers + 1 == len(below.words) > 2


def _is_row_above(line: Line, below: list[Line]) -> bool:
    """A row such as `2 - 6` looks like a title, but not above rows that have no other blank."""
    tiles = [tile_of(word) for word in line.words]
    if None in tiles or not len(set(tiles)) == len(tiles) == len(below[0].words) > 1:
        return False
    return all(tile_of(word) != 0 or word in line.words for row in below for word in row.words)


def _spread_out(line: Line) -> Line:
    """Tiles without spaces: a board or a row alone on its line, or a 3x3 board beside an id."""
    if len(line.words) > 3 or "/" in line.text:
        return line
    shortest = 3 if len(line.words) == 1 else 9
    parts = (spread(word) if len(word) >= shortest else [word] for word in line.words)
    return replace(line, words=[word for part in parts for word in part])


def _with_empty_cells(lines: list[Line], log: FileLog) -> list[Line]:
    """In a file that writes no blank, a line's one empty cell is the blank."""
    if not lines or any(tile_of(word) == 0 for line in lines for word in line.words):
        return lines
    rows = [line.cells for line in lines]
    width = max(at for row in rows for at, cell in enumerate(row, 1) if cell)
    if width >= 8 and math.isqrt(width + 1) ** 2 == width + 1:
        width += 1  # a board a line, each with its blank last
    filled = []
    for line, row in zip(lines, rows, strict=True):
        if len(row) >= width and row[:width].count([]) == 1:
            line = replace(line, words=[word for cell in row[:width] for word in cell or ["0"]])
            log.state("blank", "the empty cell")
        filled.append(line)
    return filled
