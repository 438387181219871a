"""Tells the plain-text layouts apart, and finds the line to blame when none fits.

docs/instance-files.md shows each layout.
"""

from collections.abc import Sequence

from boardsearch.core.errors import InputError
from boardsearch.files.columns import Columns, plain_name
from boardsearch.files.delimited import Header, possible_headers
from boardsearch.files.lines import LineError
from boardsearch.files.notes import FileLog, quoted
from boardsearch.files.reading import Found
from boardsearch.tiles.files import doubts, grids, one_a_line, text
from boardsearch.tiles.files.entries import Entry, Settings, is_goal_label
from boardsearch.tiles.files.puzzles import Stated, make_puzzles
from boardsearch.tiles.files.tables import board_in
from boardsearch.tiles.files.text import Line


def read_text(
    texts: Sequence[str], columns: Columns, settings: Settings, log: FileLog
) -> Found[Stated]:
    """The puzzles of a file that has no table with the column of the boards."""
    titles, body = text.split(texts, log)
    header = titles[-1].words if titles else []
    table = _table_header(texts)
    if settings.column and settings.column not in map(plain_name, header):
        if table:
            raise LineError(table.line, columns.missing(table.headings))
        raise InputError(f"no header names the column {settings.column!r}")
    if settings.layout == "start_goal":
        body = _without_labels(titles, body, log)
    try:
        entries = _entries(body, header, settings, log) if body else []
        found = make_puzzles(entries, settings, log)
    except LineError as error:
        if table and error.line == body[0].number:
            raise LineError(table.line, columns.missing(table.headings)) from None
        raise _blamed(error, body, settings, log) from None
    if table and not found:
        raise LineError(table.line, columns.missing(table.headings))
    if not found:
        for title in titles:
            if title.number in log.skipped_data:
                raise title.not_a_board()
        return []
    above = next((line for line in reversed(texts[: body[0].number - 1]) if line.strip()), "")
    doubts.about_text(texts, above, entries, found, settings, log)
    return found


def _entries(body: list[Line], header: list[str], settings: Settings, log: FileLog) -> list[Entry]:
    if entries := grids.bare_grids(body, settings.size):
        log.state("layout", "grids")
        return entries
    if len(body[0].words) <= 2:
        log.state("layout", "boards after their size")
        return list(grids.sized_records(body))
    return one_a_line.read(body, header, settings, log)


def _without_labels(titles: list[Line], body: list[Line], log: FileLog) -> list[Line]:
    """Drop lines such as `Goal:` from between the boards."""
    if titles and is_goal_label(titles[-1].text):
        raise LineError(titles[-1].number, "the goal comes first; put each start before its goal")
    kept = []
    for line in body:
        if line.is_prose and line.words[0][0].isalpha() and "positions" not in line.text.lower():
            log.skip(line.number, line.text)
        else:
            kept.append(line)
    return kept


def _table_header(texts: Sequence[str]) -> Header | None:
    """A line of headings above a row that has a whole board in one of its cells."""
    for header in possible_headers(texts):
        below = next((line for line in texts[header.line : header.line + 3] if line.strip()), "")
        cells = header.cells(below)
        fits = len(cells) == len(header.headings) > 1
        if fits and any(map(board_in, cells)) and not any(map(board_in, header.headings)):
            return header
    return None


def _blamed(error: LineError, body: list[Line], settings: Settings, log: FileLog) -> LineError:
    """The error, or a better one if the fault lies in how the file starts."""
    first, rest = body[0], body[1:]
    if rest and _stands_apart(first, rest[0]):
        if len(first.words) == 2 and first.cells.count([]) == 1:
            return LineError(first.number, "a cell is empty, and the blank is elsewhere")
        if _is_readable(rest, settings):
            return LineError(
                first.number,
                f"{quoted(first.text)} is not understood: it is neither a board like those below "
                "nor their size; delete the line, or put # before it",
            )
    if above := log.skipped_data.get(first.number - 1):
        skipped = f"line {first.number - 1}, {quoted(above)}, was skipped, as it is not all tiles"
        return LineError(error.line, f"{error} ({skipped})")
    return error


def _is_readable(body: list[Line], settings: Settings) -> bool:
    unused = FileLog("")
    try:
        make_puzzles(_entries(body, [], settings, unused), settings, unused)
    except InputError:
        return False
    return True


def _stands_apart(first: Line, second: Line) -> bool:
    """Whether the first line may be a count, an option or a header, and no board or size."""
    width = len(second.words)
    if size := grids.size_on(first):
        return width not in (size[1], size[0] * size[1])
    numbers = [str(number) for number in range(len(first.words) + 1)]
    if first.words in (numbers[:-1], numbers[1:]):
        return True
    return len(first.words) <= 3 or 2 * len(first.words) < width
