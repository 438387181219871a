"""Tells the plain-text layouts apart, and finds the line to blame when none fits.

docs/instance-files.md shows each layout.
"""

from collections.abc import Sequence

from boardsearch.base.errors import InputError
from boardsearch.files.columns import plain_name
from boardsearch.files.delimited import possible_headers
from boardsearch.files.lines import LineError
from boardsearch.files.notes import FileLog, quoted
from boardsearch.tiles.files import grids, one_a_line
from boardsearch.tiles.files.entries import Entry, board_in, is_board
from boardsearch.tiles.files.puzzles import checked
from boardsearch.tiles.files.settings import Settings
from boardsearch.tiles.files.tables import columns_for
from boardsearch.tiles.files.text import Line, data_lines
from boardsearch.tiles.instance import tile_of, words_of


def text_entries(texts: Sequence[str], settings: Settings, log: FileLog) -> list[Entry]:
    """The boards of a file in which no table with a column of boards was found."""
    try:
        lines = data_lines(texts, settings, log)
        if lines:
            header = words_of(settings.header or lines[0].label)
            if not settings.column or settings.column in map(plain_name, header):
                return _all_entries(lines, settings, log)
    except LineError as error:
        _refuse_table(texts, settings, error.line)
        raise
    _refuse_table(texts, settings)
    if settings.column:
        raise InputError(f"no header names the column {settings.column!r}")
    return []


def _all_entries(lines: list[Line], settings: Settings, log: FileLog) -> list[Entry]:
    """The boards of the data lines, whose first may be a count. Refuses a doubtful first line."""
    first = lines[0]
    try:
        entries = _entries(lines, settings, log)
    except LineError as fault:
        return _entries_after_count(lines, fault, settings, log)
    is_board_a_line = len(entries) > 1 and len(entries[0].tiles) <= len(first.words)
    if is_board_a_line and settings.layout == "auto" and _numbers_columns(first):
        choices = f"{settings.spell('layout', 'boards')} or {settings.spell('skip', first.number)}"
        raise LineError(
            first.number, f"this may be a header that numbers the columns; give {choices}"
        )
    return entries


def _entries(lines: list[Line], settings: Settings, log: FileLog) -> list[Entry]:
    """The boards in the layout that the first line suggests, or a LineError."""
    entries = [] if settings.header else grids.bare_grids(lines, settings)
    if entries:
        log.state("layout", "grids")
    elif not settings.header and len(lines[0].words) <= 2:
        entries = list(grids.sized_records(lines, settings))
        log.state("layout", "boards after their size")
    else:
        entries = one_a_line.read(lines, settings, log)
    checked(entries, settings)
    return entries


def _entries_after_count(
    lines: list[Line], fault: LineError, settings: Settings, log: FileLog
) -> list[Entry]:
    """Read the lines again without the first, after reading them all raised `fault`.

    If the first line is the number of boards that follow, return those boards. Otherwise raise the
    error that best explains the file.
    """
    first, *rest = lines
    if not rest:
        raise fault
    log.facts.pop("layout", None)
    try:
        entries = _entries(rest, settings, log)
    except LineError as later_fault:
        _refuse_short_row(lines)
        is_count = len(first.words) == 1 and not grids.size_on(first)
        raise (later_fault if is_count else fault) from None
    if first.words == [str(len(entries))]:
        log.skip(first.number, first.text)
        return entries
    size = grids.size_on(first)
    if size and len(rest[0].words) in (size[1], size[0] * size[1]):
        raise fault  # the first line is the size of the boards, so the fault is in a later line
    _refuse_short_row(lines)
    is_faulty_board = len(first.words) > 3 and not _numbers_columns(first)
    raise fault if is_faulty_board else first.not_a_board(settings)


def _numbers_columns(line: Line) -> bool:
    """Whether a line is `0,1,2,…` or `1,2,3,…`, as a spreadsheet or pandas writes a header."""
    numbers = [str(number) for number in range(len(line.words) + 1)]
    is_delimited = len(line.cells) >= len(line.words) > 3 and "[" not in line.text
    return is_delimited and line.words in (numbers[:-1], numbers[1:])


def _refuse_short_row(lines: list[Line]) -> None:
    """If a grid's blank is left empty, blame that row rather than the full row after it."""
    first, second = lines[:2]
    has_gap = first.cells.count([]) == 1 and not _numbers_columns(first)
    if has_gap and len(second.words) == len(first.words) + 1:
        raise LineError(first.number, "a cell is empty, but another cell is already the blank")
    width = max(len(line.words) for line in lines)
    short = [line for line in lines if len(line.words) == width - 1]
    tiles = set[int | None]()
    for line in lines:
        tiles.update(map(tile_of, line.words))
    if short and is_board(list(tiles), 1) and (len(tiles) + 1) % width == 0:
        raise LineError(short[0].number, "this line lacks a blank; write 0 for it")


def _refuse_table(texts: Sequence[str], settings: Settings, fault: int | None = None) -> None:
    """Raise a clearer error if the text is a table whose column of boards is missing or faulty.

    If `fault` is given, only a table whose first row is on that line is considered.
    """
    for header in possible_headers(texts):
        below = range(header.line + 1, min(header.line + 3, len(texts)) + 1)
        line = next((number for number in below if texts[number - 1].strip()), None)
        if line is None:
            continue
        cells = header.cells(texts[line - 1])
        fits_header = len(cells) > 1 and len(cells) == len(header.headings)
        if fault not in (None, line) or not fits_header:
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
