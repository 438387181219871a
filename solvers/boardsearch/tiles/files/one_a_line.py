"""The layout with a board on each line: alone, after an id, or between columns with a header."""

import math
import re
from dataclasses import replace

from boardsearch.core.errors import InputError
from boardsearch.files.columns import plain_name
from boardsearch.files.lines import LineError, at_line
from boardsearch.files.notes import FileLog, quoted
from boardsearch.tiles.files.entries import LENGTH_WORDS, Entry, Settings, is_board, stated_length
from boardsearch.tiles.files.text import Line
from boardsearch.tiles.instance import Shape, parse_tiles, tile_of, words_of

_NESTED = re.compile(r"[\[(]\s*[\[(].*[\])]\s*[\])]|^[^/]*(/[^/]*)+$")
_BOARD_WORDS = {"tiles", "state", "board", "puzzle"}
_MOST_EXTRAS = 5  # a line with more numbers after a board is taken for a larger one with a fault
_NAME_THEM = "add a first line that names the columns, such as 'tiles length'"


def read(lines: list[Line], header: list[str], settings: Settings, log: FileLog) -> list[Entry]:
    """The boards. `header` has the words of the title line just above them."""
    size, names = settings.size, [plain_name(word) for word in header]
    board_words = {settings.column} if settings.column else _BOARD_WORDS
    column = max((at for at, name in enumerate(names) if name in board_words), default=None)
    after = names[column + 1 :] if column is not None else []
    length_at = next((at for at, name in enumerate(after) if name in LENGTH_WORDS), None)
    width = len(lines[0].words)
    named = length_at is not None or settings.column
    whole_line = lines[0].text.rstrip().endswith("]]") or (not named and _fits(width, size))
    if whole_line or not _fits(width - len(after), size):
        after, length_at = [], None
    entries = [_entry(line, after, length_at, size, log) for line in lines]
    if not after:
        _check_line_ends(lines, entries, settings, log)
    _check_ids(entries, size)
    length_first = column == 1 and names[0] in LENGTH_WORDS and length_at is None
    if length_first and (entries[0].id or "").isdigit():
        repeats = len({entry.id for entry in entries}) < len(entries)
        entries = [replace(entry, id=None) for entry in entries] if repeats else entries
        fate = f"{quoted(names[0])} is {'ignored' if repeats else 'taken as the id'}"
        log.doubt(None, f"{fate}; if it is the optimal length, put it after the board")
    log.state("layout", f"{'an id and ' * bool(entries[0].id)}a board a line")
    log.state("ignored", *(quoted(name) for at, name in enumerate(after) if at != length_at))
    return entries


def _is_board_length(count: int, size: Shape | None) -> bool:
    return count == size[0] * size[1] if size else count >= 4 and math.isqrt(count) ** 2 == count


def _fits(count: int, size: Shape | None) -> bool:
    return _is_board_length(count, size) or _is_board_length(count - 1, size)


def _entry(
    line: Line, after: list[str], length_at: int | None, size: Shape | None, log: FileLog
) -> Entry:
    with at_line(line.number):
        if not after and (nested := _NESTED.search(line.text)):
            name = " ".join(words_of(line.text[: nested.start()])).rstrip(".:")
            log.skip(line.number, line.text[nested.end() :], like_data=True)
            try:
                return Entry(line.number, *parse_tiles(nested[0]), id=name or None)
            except InputError:
                if line.is_prose:
                    raise line.not_a_board() from None
                raise
        end = len(line.words) - len(after)
        if end < 4:
            raise line.not_a_board()
        has_id = _is_board_length(end - 1, size)
        tiles = line.tiles(slice(has_id, end))
        if has_id and not is_board(tiles) and is_board(list(map(tile_of, line.words[:end]))):
            return Entry(line.number, line.tiles(slice(end)))  # an oblong board that lacks its size
        length = None
        if length_at is not None:
            length = stated_length(line.words[end + length_at], after[length_at])
        name = line.words[0].rstrip(".:") if has_id else ""
    return Entry(line.number, tiles, id=name or None, optimal_length=length)


def _check_line_ends(
    lines: list[Line], entries: list[Entry], settings: Settings, log: FileLog
) -> None:
    """Refuse numbers after every board, or warn if the lines also read as an id and a board."""
    first, width = lines[0], len(lines[0].words)
    for end in range(width - 1, max(width - _MOST_EXTRAS - 1, 0), -1):
        for start in (0, 1):
            if not _is_board_length(end - start, settings.size) or (end < 9 and not settings.size):
                continue
            if not all(is_board(list(map(tile_of, line.words[start:end]))) for line in lines):
                continue
            if not all(is_board(entry.tiles) for entry in entries):
                last = "number" if end + 1 == width else f"{width - end} numbers"
                raise LineError(
                    first.number,
                    f"after the board, the last {last}, {' '.join(first.words[end:])}, "
                    f"cannot be placed; {_NAME_THEM}",
                )
            if entries[0].id and settings.layout == "auto":
                log.doubt(
                    first.number,
                    "the first number was taken as an id, but the line is also a board "
                    f"and one more number; if so, {_NAME_THEM}",
                )
            return


def _check_ids(entries: list[Entry], size: Shape | None) -> None:
    for entry in entries:
        if (entry.id is None) != (entries[0].id is None):
            first = f"line {entries[0].line} has {'no' if entry.id else 'an'} id"
            raise LineError(entry.line, f"{first}, so this line is one number too long or short")
    # `9` and a 3x3 board are also a whole 2x5 board, and `49` and a 7x7 board a 5x10 one.
    if size is None and all(e.id == str(len(e.tiles)) and e.id in ("9", "49") for e in entries):
        raise LineError(
            entries[0].line,
            "this is either an id and a square board, or an oblong one; give its size",
        )
