"""Problems whose instances come in tables, one in each row: queens and the knight."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TypeVar

from boardsearch.base.errors import InputError
from boardsearch.core.components import Instance
from boardsearch.files.columns import COLS_WORDS, ROWS_WORDS, Columns, Fields, Row, without_decimals
from boardsearch.files.delimited import is_comment, possible_headers
from boardsearch.files.lines import LineError, at_line
from boardsearch.files.notes import FileLog, quoted
from boardsearch.files.reading import Format, LocatedValues

Value = TypeVar("Value", bound=Instance)

_SIZE = re.compile(r"\d+(\.0+)?(\s*[xX×]\s*\d+)?")
_DRAWN_ROW = re.compile(r"([.QKN_*xX01-][\s,;|]*){4,}")
_KEY_AND_VALUE = re.compile(r"\W*(\w+)\s*[:=,;\t]\s*(.+?)[\s,;]*")


def table_format(columns: Columns, from_row: Callable[[Fields], Value]) -> Format[Value]:
    """The format in which `from_row` makes an instance of each row."""
    from_rows = partial(_instances, columns, from_row)

    def from_text(lines: Sequence[str], log: FileLog) -> LocatedValues[Value]:
        return from_rows(_sizes(lines, columns, log), log)

    return Format(columns, from_rows, from_text)


def _instances(
    columns: Columns, from_row: Callable[[Fields], Value], rows: Iterable[Row], log: FileLog
) -> LocatedValues[Value]:
    found = []
    for line, fields in rows:
        with at_line(line):
            instance = from_row(fields)
            _check_sides(fields, instance)
        found.append((line, without_decimals(fields.get("id", "")), instance))
    _refuse_settings_outside_table(columns, log)
    _refuse_unlabelled_total(found)
    log.state("size", *(f"{one.rows}x{one.cols}" for _, _, one in found))
    log.state("task", *(str(one.task) for _, _, one in found))
    return found


def _refuse_settings_outside_table(columns: Columns, log: FileLog) -> None:
    """Refuse a skipped line such as `task: count`, which the user may expect to take effect."""
    for line, text in log.skipped.items():
        setting = _KEY_AND_VALUE.fullmatch(text)
        key = columns.name_of(setting[1]) if setting else ""
        if key in columns.optional and not is_comment(text):
            mend = f"make {key!r} a column, or put # before the line"
            raise LineError(line, f"{quoted(text)} is outside the table; {mend}")


def _check_sides(fields: Fields, instance: Instance) -> None:
    """Refuse a column such as `width` that contradicts the size."""
    for name in (*ROWS_WORDS, *COLS_WORDS):
        side = without_decimals(fields.get(name, ""))
        expected = instance.rows if name in ROWS_WORDS else instance.cols
        if side.isdecimal() and side != str(expected):
            raise InputError(
                f"{name!r} is {side}, but the size is {instance.rows}x{instance.cols}; "
                "write both sides in 'size', as ROWSxCOLS, or rename the column"
            )


def _refuse_unlabelled_total(found: LocatedValues[Value]) -> None:
    """Refuse a last row whose size is the sum of the sizes above, as it may be a total.

    Sizes such as 4, 8 and 12 add up by chance, so the row must also be the only one without an id.
    """
    if len(found) < 3:
        return
    above = found[:-1]
    line, last_id, last = found[-1]
    is_sum = last.rows == sum(one.rows or 0 for _, _, one in above)
    if is_sum and not last_id and all(row_id for _, row_id, _ in above):
        mend = "give it an id, or 'Total' if it is one"
        raise LineError(line, f"this row has no id, and its size is the sum of those above; {mend}")


def _sizes(lines: Sequence[str], columns: Columns, log: FileLog) -> list[Row]:
    """The rows of a file without a header, which can only be a list of sizes."""
    rows: list[Row] = []
    for line, text in enumerate(lines, 1):
        size, mark, comment = text.partition("#")
        size = size.strip().strip(',;"')
        log.skip(line, mark + comment)
        if _SIZE.fullmatch(size):
            rows.append(columns.row(line, {columns.required: size}))
        elif size:
            raise _no_header(lines, line, columns)
    if rows:
        first_line, first_fields = rows[0]
        if first_fields[columns.required] == str(len(rows) - 1):
            mend = f"delete it if so, or else put a line {columns.required!r} above it"
            raise LineError(first_line, f"this may be the number of lines below; {mend}")
    log.state("layout", "a size a line")
    return rows


def _no_header(lines: Sequence[str], line: int, columns: Columns) -> LineError:
    """The error for a line that is no size, in a file that lacks the column of sizes."""
    if _DRAWN_ROW.fullmatch(lines[line - 1].strip(" |")):
        names = ",".join((columns.required, columns.optional[0]))
        return LineError(line, f"a drawn board is not read; write a table with the header {names}")
    headers = (one for one in possible_headers(lines) if not one.headings[0][:1].isdigit())
    header = max(headers, key=lambda one: len(one.headings), default=None)
    if header and (header.line == line or len(header.headings) > 1):
        return LineError(header.line, columns.missing(header.headings))
    mend = f"add a first line that names the columns, such as {columns.required!r}"
    return LineError(
        line, f"{quoted(lines[line - 1])} is not a size, and there is no header; {mend}"
    )
