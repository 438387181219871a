"""Splits a plain-text file into its titles and its lines of tiles."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from boardsearch.files.json_objects import holds_several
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
        if len(self.words) > 1 and not any(map(str.isdigit, self.text)):  # such as `- - -`
            raise self.not_a_board()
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
        tiles = [tile for tile in map(tile_of, self.words) if tile is not None]
        # Beside other words, x is more often part of a size, as in `3 x 3`, than the blank.
        signs = _PUNCTUATION + ("x", "X") * (len(tiles) < count and not is_board(tiles))
        numbers = len(tiles) - sum(map(self.words.count, signs))
        few = numbers < count and (numbers < 3 or 3 * numbers < 2 * count)
        return few and not (numbers and self.starts_with_board)


def split(texts: Sequence[str], log: FileLog) -> tuple[list[Line], list[Line]]:
    """The titles, and the lines from the first board or size on."""
    bare = ((number, _COMMENT.sub("", text)) for number, text in enumerate(texts, 1))
    lines = [Line(number, text, words) for number, text in bare if (words := words_of(text))]
    spread_out = [_spread_out(line) for line in lines]
    start = _first_board(lines)
    # `easy 236150478` is a title above boards that are written in any other way.
    if start == len(lines) or 1 < len(lines[start].words) < len(spread_out[start].words):
        start = _first_board(spread_out)
    body = [board for line in spread_out[start:] for board in _listed_boards(line)]
    read = {line.number for line in body}
    for number, text in enumerate(texts, 1):
        if number not in read:
            above = bool(body) and number + 1 == body[0].number
            log.skip(number, text, like_data=above and _is_spoilt_row(text, body[0]))
        elif comment := _COMMENT.search(text):
            log.skip_comment(number, comment[0])
    return lines[:start], _with_empty_cells(body, log)


def _first_board(lines: list[Line]) -> int:
    """The index of the first line after the titles."""
    start = next((at for at, line in enumerate(lines) if not line.is_prose), len(lines))
    return start - (0 < start < len(lines) and _is_row_above(lines[start - 1], lines[start:]))


def _listed_boards(line: Line) -> list[Line]:
    """A line for each board, if the line is a JSON list of them."""
    try:
        value = json.loads(line.text) if line.text.lstrip().startswith("[") else None
    except (ValueError, RecursionError):
        return [line]
    if not value or not holds_several(value):
        return [line]
    return [Line(line.number, text, words_of(text)) for text in map(json.dumps, value)]


def _is_spoilt_row(text: str, below: Line) -> bool:
    """Whether a line such as `NaN,1,3` is a row in all but one of its words."""
    words = words_of(text)
    numbers = sum(word.isdigit() and len(word) <= 2 for word in words)
    return numbers + 1 == len(words) == len(below.words) > 2


def _is_row_above(line: Line, below: list[Line]) -> bool:
    """A row such as `2 - 6` looks like a title, but not above rows that have no other blank."""
    tiles = [tile_of(word) for word in line.words]
    if None in tiles or not len(set(tiles)) == len(tiles) == len(below[0].words) > 1:
        return False
    return all(tile_of(word) != 0 or word in line.words for row in below for word in row.words)


def _spread_out(line: Line) -> Line:
    """Tiles without spaces: a board or a row alone on its line, or a 3x3 board among columns."""
    words = line.words
    if len(words) >= 9 or "/" in line.text:
        return line
    for at, word in enumerate(words):
        # One repeated digit is let through, so that the error can name it.
        is_tiles = len(word) >= 3 if len(words) == 1 else len(word) >= 9 and len(set(word)) >= 8
        if is_tiles and len(tiles := spread(word)) > 1:
            return replace(line, words=[*words[:at], *tiles, *words[at + 1 :]])
    return line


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
