"""Tells the plain-text layouts apart, and finds the line to blame when none fits.

docs/instance-files.md shows each layout.
"""

from collections.abc import Sequence

from boardsearch.core.errors import InputError
from boardsearch.files.columns import plain_name
from boardsearch.files.delimited import possible_headers
from boardsearch.files.lines import LineError
from boardsearch.files.notes import FileLog, quoted
from boardsearch.tiles.files import grids, one_a_line
from boardsearch.tiles.files.entries import Entry, is_board
from boardsearch.tiles.files.puzzles import checked
from boardsearch.tiles.files.settings import Settings
from boardsearch.tiles.files.tables import board_in, columns_for
from boardsearch.tiles.files.text import Line, data_lines
from boardsearch.tiles.instance import tile_of, words_of


def text_entries(texts: Sequence[str], settings: Settings, log: FileLog) -> list[Entry]:
    """The boards of a file that has no table with the column of the boards."""
    try:
        lines = data_lines(texts, settings, log)
        header = words_of(settings.header or lines[0].label) if lines else []
        is_named = not settings.column or settings.column in map(plain_name, header)
        if lines and is_named:
            return _entries(_without_count(lines, settings, log), settings, log)
    except LineError as error:
        _refuse_table(texts, settings, error.line)
        raise
    _refuse_table(texts, settings)
    if settings.column:
        raise InputError(f"no header names the column {settings.column!r}")
    return []


def _entries(lines: list[Line], settings: Settings, log: FileLog) -> list[Entry]:
    if settings.header:
        return one_a_line.read(lines, settings, log)
    if entries := grids.bare_grids(lines, settings):
        log.state("layout", "grids")
        return entries
    if len(lines[0].words) <= 2:
        log.state("layout", "boards after their size")
        return list(grids.sized_records(lines, settings))
    return one_a_line.read(lines, settings, log)


def _attempt(lines: list[Line], settings: Settings) -> list[Entry] | LineError:
    """The checked boards of these lines, or why there are none."""
    try:
        return checked(_entries(lines, settings, FileLog("")), settings)
    except LineError as error:
        return error


def _without_count(lines: list[Line], settings: Settings, log: FileLog) -> list[Line]:
    """The lines, without a first one that counts the boards. Another odd first line is refused."""
    first, *rest = lines
    if not rest:
        return lines
    whole = _attempt(lines, settings)
    if isinstance(whole, list):
        is_row = whole[0].tiles[len(first.words) :]  # of a grid
        if settings.layout == "auto" and _numbers_columns(first) and not is_row:
            raise LineError(
                first.number,
                f"this may be a board, or a header that numbers the columns; give "
                f"{settings.spell('layout', 'boards')} or {settings.spell('skip', first.number)}",
            )
        return lines
    boards = _attempt(rest, settings)
    if isinstance(boards, list) and first.words == [str(len(boards))]:
        log.skip(first.number, first.text)
        return rest
    _refuse_short_row(lines)
    size = grids.size_on(first)
    is_size = size and len(rest[0].words) in (size[1], size[0] * size[1])
    if is_size or (len(first.words) > 3 and not _numbers_columns(first)):
        raise whole
    if isinstance(boards, list):
        raise LineError(
            first.number,
            f"{quoted(first.text)} is neither a board like the {len(boards):,} below, nor their "
            f"size or their number; {settings.how_to_skip(first.number)}",
        )
    raise boards if len(first.words) == 1 and not size else whole


def _numbers_columns(line: Line) -> bool:
    """Whether a line is `0,1,2,…` or `1,2,3,…`, as a spreadsheet or pandas writes a header."""
    numbers = [str(number) for number in range(len(line.words) + 1)]
    is_delimited = len(line.cells) >= len(line.words) > 3 and "[" not in line.text
    return is_delimited and line.words in (numbers[:-1], numbers[1:])


def _refuse_short_row(lines: list[Line]) -> None:
    """Name a row of a grid whose blank is left empty, rather than the full row after it."""
    first, second = lines[:2]
    has_gap = first.cells.count([]) == 1 and not _numbers_columns(first)
    if has_gap and len(second.words) == len(first.words) + 1:
        raise LineError(first.number, "a cell is empty, and the blank is elsewhere")
    width = max(len(line.words) for line in lines)
    short = [line for line in lines if len(line.words) == width - 1]
    tiles = {tile_of(word) for line in lines for word in line.words}
    if short and is_board(list(tiles), 1) and (len(tiles) + 1) % width == 0:
        raise LineError(short[0].number, "this line lacks a blank; write 0 for it")


def _refuse_table(texts: Sequence[str], settings: Settings, fault: int | None = None) -> None:
    """Explain a table that lacks the column of the boards, if the fault is in its first row."""
    for header in possible_headers(texts):
        below = range(header.line + 1, min(header.line + 3, len(texts)) + 1)
        line = next((number for number in below if texts[number - 1].strip()), None)
        cells = header.cells(texts[line - 1]) if line else []
        if not line or fault not in (None, line) or not len(cells) == len(header.headings) > 1:
            continue
        row = dict(zip(header.headings, cells, strict=True))
        with_boards = [plain_name(name) for name, cell in row.items() if board_in(cell)]
        if with_boards and not any(map(board_in, header.headings)):
            column = with_boards[0]
            mend = f"if {column!r} has the boards, give {settings.spell('column', column)}"
            raise LineError(header.line, columns_for(settings).missing(header.headings, mend=mend))
        for name, cell in row.items():
            if plain_name(name) in one_a_line.BOARD_WORDS and not with_boards:
                raise LineError(
                    line,
                    f"{quoted(cell)} in the column {quoted(name)} is not a board; "
                    "use numbers, with 0 for the blank",
                )
