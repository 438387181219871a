"""Splits a plain-text file into its lines of tiles and the remarks around them."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from boardsearch.files.json_objects import holds_several
from boardsearch.files.lines import LineError, at_line
from boardsearch.files.notes import FileLog, has_digit, quoted
from boardsearch.tiles.files.entries import board_in, is_board
from boardsearch.tiles.files.settings import Settings
from boardsearch.tiles.instance import LARGEST_SIDE, Board, parse_tiles, spread, tile_of, words_of

COMMENT = re.compile(r"(#|//|%).*")
_DELIMITER = re.compile(r"[,;\t]")
_FIELD = re.compile(r"[^\s,;|]+")
_LABELLED = re.compile(r"\s*([^\W\d][^:]*):(.+)")
_SIZE = re.compile(r"\W*(?:size\W*)?([2-9]|10)\s*[x×]\s*([2-9]|10)\W*", re.IGNORECASE)
_DECIMAL = re.compile(r"\W*\d+\.\d+\W*")
_SIGNS = ("-", "*", ".", "x", "X")  # the blank in a board, but punctuation in a title


@dataclass(frozen=True, slots=True)
class Line:
    """A line that is not empty, without its comment."""

    number: int
    text: str
    words: list[str]
    above: "Line | None" = None  # the remark just above it
    is_size: bool = False  # whether it is written ROWSxCOLS

    def tiles(self, part: slice = slice(None)) -> Board:
        """Its words, or some of them, as tiles."""
        tiles = [tile_of(word) for word in self.words[part]]
        if None not in tiles:
            return tuple(tile for tile in tiles if tile is not None)
        first_other = tiles.index(None)
        ends_in_words = self.starts_with_board and not any(tiles[first_other:])
        if ends_in_words or tiles.count(None) > 2:
            word = self.words[part][first_other]
            raise LineError(self.number, f"{quoted(word)} is not a tile; put # before a remark")
        with at_line(self.number):
            return parse_tiles(" ".join(self.words[part]))[0]

    def not_a_board(self, settings: Settings) -> LineError:
        """The error for a line that has no place in the file's layout."""
        mend = settings.how_to_skip(self.number)
        return LineError(self.number, f"{quoted(self.text)} is not a board or a row of one; {mend}")

    @property
    def label(self) -> str:
        """The text of the remark just above it."""
        return self.above.text if self.above else ""

    @property
    def cells(self) -> list[list[str]]:
        """The words between each two commas, semicolons or tabs."""
        return [words_of(cell) for cell in _DELIMITER.split(self.text)]

    @property
    def starts_with_board(self) -> bool:
        """Whether the numbers at the start of the line are a board, perhaps after an id."""
        tiles = list(takewhile(lambda tile: tile is not None, map(tile_of, self.words)))
        if len(tiles) >= 8:
            return True
        return len(tiles) >= 4 and (is_board(tiles) or is_board(tiles[1:]))

    @property
    def is_prose(self) -> bool:
        """Whether the line is a title or a remark, rather than tiles (even with a typo)."""
        count = len(self.words)
        tiles = [tile for tile in map(tile_of, self.words) if tile is not None]
        if len(tiles) == count and max(tiles) < LARGEST_SIDE * count:
            return False
        numbers = len(tiles) - sum(map(self.words.count, _SIGNS))
        has_few_numbers = numbers < count and (numbers < 3 or 3 * numbers < 2 * count)
        if not has_few_numbers or self.starts_with_board:
            return False
        return not (len(tiles) >= 4 and is_board(tiles))


def data_lines(texts: Sequence[str], settings: Settings, log: FileLog) -> list[Line]:
    """The lines that give boards and sizes. The others are logged as skipped."""
    lines = _with_sizes(_with_runs_spread(_without_comments(texts, log)))
    data: list[Line] = []
    remarks: list[tuple[Line, int]] = []  # each with the number of data lines above it
    above = None
    for index, line in enumerate(lines):
        if line.is_prose or (not data and _is_weight(line, lines[index + 1 : index + 2])):
            log.skip(line.number, line.text)
            remarks.append((line, len(data)))
            above = line
        else:
            data += _listed_boards(replace(line, above=above))
            above = None
    for remark, index in remarks:
        neighbours = data[max(index - 1, 0) : index + 1]
        if any(_is_faulty_data(remark, neighbour) for neighbour in neighbours):
            raise remark.not_a_board(settings)
    return _with_empty_cells(data, log)


def _without_comments(texts: Sequence[str], log: FileLog) -> list[Line]:
    """The lines that have a letter or a digit outside their comment. The comments are logged."""
    lines = []
    for number, text in enumerate(texts, 1):
        if comment := COMMENT.search(text):
            log.skip(number, comment[0])
            text = text[: comment.start()]
        if any(map(str.isalnum, text)):  # not empty, nor a rule such as `---`
            lines.append(Line(number, text, _words(text)))
    return lines


def writes_blank(lines: Sequence[Line]) -> bool:
    """Whether any word of these lines is a blank."""
    return any(tile_of(word) == 0 for line in lines for word in line.words)


def _is_weight(line: Line, below: list[Line]) -> bool:
    """Whether a line is one decimal number, such as 1.0, above tiles that have no decimals."""
    return bool(_DECIMAL.fullmatch(line.text)) and not any(".0" in one.text for one in below)


def _is_faulty_data(remark: Line, neighbour: Line) -> bool:
    """Whether a remark is much like the data next to it, as `NaN,1,3` and `9 A B C` are."""
    fields = _FIELD.findall(remark.text)
    if len(fields) != len(_FIELD.findall(neighbour.text)) or not has_digit(remark.text):
        return False
    if any(len(set(field) & set("012345678")) >= 7 for field in fields):
        return True  # a board without spaces, such as 1234o6758
    tiles = [tile_of(field) for field in fields]
    if None not in tiles:
        return False  # a title such as `1 - 50`
    short = sum(len(field) == 1 or (len(field) == 2 and field.isdigit()) for field in fields)
    return len(fields) > 2 and 2 * short > len(fields)


def _words(text: str) -> list[str]:
    """The words of a line. A label before a board, such as `Start state:`, is one word."""
    labelled = _LABELLED.fullmatch(text)
    if labelled and (board := board_in(labelled[2].strip())):
        return [labelled[1], *map(str, board)]
    return words_of(text)


def _with_sizes(lines: list[Line]) -> list[Line]:
    """Mark the lines such as `2x8`. Such a line may instead be a row of three, with x as blank."""
    others = [line for line in lines if not _SIZE.fullmatch(line.text) and not line.is_prose]
    may_be_row = not writes_blank(others)
    marked = []
    for line in lines:
        size = _SIZE.fullmatch(line.text)
        if size and not (may_be_row and len(line.words) == 3):
            line = replace(line, words=[size[1], size[2]], is_size=True)
        marked.append(line)
    return marked


def _listed_boards(line: Line) -> list[Line]:
    """A line for each board, if the line is a JSON list of them."""
    if not line.text.lstrip().startswith("["):
        return [line]
    try:
        value = json.loads(line.text)
    except (ValueError, RecursionError):
        return [line]
    if not value or not holds_several(value):
        return [line]
    return [Line(line.number, text, words_of(text)) for text in map(json.dumps, value)]


def _with_runs_spread(lines: list[Line]) -> list[Line]:
    """Split boards that are written without spaces, such as 236150478.

    If other boards in the file have spaces, a line such as `Seed 123456789` remains a title.
    """
    pairs = [(line, _spread_out(line)) for line in lines]
    unchanged = [old for old, new in pairs if new is old]
    has_spaces = any(len(line.words) > 2 and not line.is_prose for line in unchanged)
    return [old if has_spaces and old.is_prose else new for old, new in pairs]


def _spread_out(line: Line) -> Line:
    """The line with a run of tiles split into words, or the same line if it has no such run.

    A run is a board or a row that is alone on its line, or a 3x3 board among other columns.
    """
    words = line.words
    if len(words) >= 9 or "/" in line.text:
        return line
    for at, word in enumerate(words):
        is_lone_run = len(words) == 1 and len(word) >= 3
        # One repeated digit is let through, so that the error can name it.
        is_3x3_board = len(word) >= 9 and len(set(word)) >= 8
        tiles = spread(word)
        if (is_lone_run or is_3x3_board) and len(tiles) > 1:
            return replace(line, words=[*words[:at], *tiles, *words[at + 1 :]])
    return line


def _with_empty_cells(lines: list[Line], log: FileLog) -> list[Line]:
    """In a file that writes no blank, a line's one empty cell is the blank."""
    if not lines or writes_blank(lines):
        return lines
    rows = [line.cells for line in lines]
    used_columns: list[int] = []
    for row in rows:
        used_columns += [at for at, cell in enumerate(row, 1) if cell]
    width = max(used_columns)
    if width >= 8 and math.isqrt(width + 1) ** 2 == width + 1:
        width += 1  # a board a line, each with its blank last
    filled = []
    for line, row in zip(lines, rows, strict=True):
        if len(row) >= width and row[:width].count([]) == 1:
            words: list[str] = []
            for cell in row[:width]:
                words += cell or ["0"]
            line = replace(line, words=words)
            log.state("blank", "the empty cell")
        filled.append(line)
    return filled
