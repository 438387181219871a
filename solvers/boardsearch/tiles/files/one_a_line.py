"""The layout with a board on each line: alone, after an id, or between columns with a header."""

import math
import re
from dataclasses import replace

from boardsearch.files.columns import Row, plain_name
from boardsearch.files.lines import LineError
from boardsearch.files.notes import FileLog, quoted
from boardsearch.tiles.files.entries import Entry, board_in, is_board
from boardsearch.tiles.files.labels import is_goal_label
from boardsearch.tiles.files.settings import Settings
from boardsearch.tiles.files.tables import LENGTH_WORDS, PUZZLE_COLUMNS, table_entries
from boardsearch.tiles.files.text import Line
from boardsearch.tiles.instance import Shape, tile_of, words_of

BOARD_WORDS = ("tiles", "state", "board", "puzzle")
_NESTED = re.compile(r"[\[(]\s*[\[(].*[\])]\s*[\])]|^[^/]*(/[^/]*)+$")
_MOST_EXTRAS = 5  # a line with more numbers after a board is taken for a larger one with a fault


def read(lines: list[Line], settings: Settings, log: FileLog) -> list[Entry]:
    """The boards. Each line is split into fields, and read as a row of a table."""
    before, after = _columns_around_board(lines[0], settings)
    if not after:
        _check_line_ends(lines, bool(before), settings)
    rows = [_row(line, before, after, settings, log) for line in lines]
    length_column = next((name for name in after if name in LENGTH_WORDS), "optimal_length")
    entries = table_entries(rows, settings, log, length_column)
    _check_ids(entries, settings)
    if before in LENGTH_WORDS and len({entry.id for entry in entries}) < len(entries):
        entries = [replace(entry, id=None) for entry in entries]
    log.state("layout", "an id and a board a line" if entries[0].id else "a board a line")
    unread = [name for name in after if name not in (length_column, *PUZZLE_COLUMNS)]
    log.state("ignored", *map(quoted, unread))
    return [replace(entry, label=line.label) for entry, line in zip(entries, lines, strict=True)]


def _columns_around_board(first: Line, settings: Settings) -> tuple[str, list[str]]:
    """The names that a header gives to the one column before the board, and to those after it."""
    names = [plain_name(word) for word in words_of(settings.header or first.label)]
    board_words = (settings.column,) if settings.column else BOARD_WORDS
    board_columns = [at for at, name in enumerate(names) if name in board_words]
    if not board_columns:
        return "", []
    column = board_columns[-1]
    before = names[0] if column else ""
    after = names[column + 1 :]
    if settings.header:
        return before, after
    # The line above may be a title, such as `Puzzle set`, so its words must fit the columns.
    width = len(first.words)
    is_header = settings.column or {*LENGTH_WORDS, *PUZZLE_COLUMNS}.intersection(after)
    ends_with_nested_board = first.text.rstrip().endswith("]]")
    ends_with_board = ends_with_nested_board or (not is_header and _fits(width, settings.size))
    if ends_with_board or not _fits(width - len(after), settings.size):
        return ("" if after else before), []
    return before, after


def _is_board_length(count: int, size: Shape | None) -> bool:
    """Whether a board has this many cells. With no size given, any square board will do."""
    if size:
        return count == size[0] * size[1]
    return count >= 4 and math.isqrt(count) ** 2 == count


def _fits(count: int, size: Shape | None) -> bool:
    """Whether this many words can be a board, perhaps after an id."""
    return _is_board_length(count, size) or _is_board_length(count - 1, size)


def _row(line: Line, before: str, after: list[str], settings: Settings, log: FileLog) -> Row:
    """A line as a row of a table. `before` and `after` name the columns around the board."""
    end = len(line.words) - len(after)
    if not after and (nested := _NESTED.search(line.text)):
        name = " ".join(words_of(line.text[: nested.start()]))
        board = nested[0]
        log.skip(line.number, line.text[nested.end() :])
    elif end < 4:
        raise line.not_a_board(settings)
    else:
        numbers = [tile_of(word) for word in line.words[:end]]
        # All the numbers make one board, so the first is no id. The board's size was not given.
        is_oblong = is_board(numbers) and not is_board(numbers[1:])
        start = 1 if _is_board_length(end - 1, settings.size) and not is_oblong else 0
        name = line.words[0] if start else ""
        board = " ".join(map(str, line.tiles(slice(start, end))))
    fields = dict(zip(after, line.words[end:], strict=True))
    fields[settings.column or "tiles"] = board
    if name and before in (*LENGTH_WORDS, *PUZZLE_COLUMNS):
        fields[before] = name
    if name and before not in PUZZLE_COLUMNS:
        fields["id"] = name.rstrip(".:")
    return line.number, fields


def _check_line_ends(lines: list[Line], id_is_named: bool, settings: Settings) -> None:
    """Refuse numbers after every board, even if the lines also read as an id and a board."""
    first = lines[0]
    width = len(first.words)

    def all_boards(start: int, end: int | None) -> bool:
        return all(is_board(list(map(tile_of, line.words[start:end]))) for line in lines)

    for end in range(width - 1, max(width - _MOST_EXTRAS - 1, 0), -1):
        for start in (0, 1):
            is_sized = _is_board_length(end - start, settings.size) and (end >= 9 or settings.size)
            if not is_sized or not all_boards(start, end) or all_boards(0, None):
                continue
            names = ["id", "tiles"] if start else ["tiles"]
            names.append("goal" if board_in(first.words[end]) else "length")
            names += ["other"] * (width - end - 1)
            header = settings.spell("header", ",".join(names))
            if not all_boards(1, None):
                extra = quoted(" ".join(first.words[end:]))
                mend = f"name the columns in a first line, or as in {header}"
                fault = f"{extra} after the board has no clear meaning"
                raise LineError(first.number, f"{fault}; {mend}")
            if not id_is_named and settings.layout != "boards":
                raise LineError(
                    first.number,
                    "this is either an id and a board, or a board and a number; "
                    f"give {settings.spell('header', 'id,tiles')} or {header}",
                )
            return


def _check_ids(entries: list[Entry], settings: Settings) -> None:
    """Refuse a file in which only some boards have an id, or in which every id may be a tile."""
    starts = [entry for entry in entries if not is_goal_label(entry.id or "")]
    for entry in starts:
        if (entry.id is None) != (starts[0].id is None):
            first = f"line {starts[0].line} has {'no' if entry.id else 'an'} id"
            raise LineError(entry.line, f"{first}, so this line is one number too long or short")
    # `9` and a 3x3 board are also a whole 2x5 board, and `49` and a 7x7 board a 5x10 one.
    ids_may_be_tiles = all(
        entry.id == str(len(entry.tiles)) and entry.id in ("9", "49") for entry in entries
    )
    if not settings.size and ids_may_be_tiles:
        raise LineError(
            entries[0].line,
            "this is either an id and a square board, or an oblong one; "
            f"give its size, with {settings.spell('size', 'ROWSxCOLS')}",
        )
