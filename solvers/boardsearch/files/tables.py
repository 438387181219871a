"""Problems whose instances come only in tables, one in each row: queens and the knight."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from boardsearch.core.components import Instance
from boardsearch.files.columns import Columns, Fields, Row, without_decimals
from boardsearch.files.delimited import is_comment, possible_headers
from boardsearch.files.lines import LineError, at_line
from boardsearch.files.notes import FileLog
from boardsearch.files.reading import Format, Found

Value = TypeVar("Value", bound=Instance)


def table_format(columns: Columns, from_row: Callable[[Fields], Value]) -> Format[Value]:
    """The format in which `from_row` makes an instance of each row."""

    def from_rows(rows: Iterable[Row], log: FileLog) -> Found[Value]:
        found = []
        for line, fields in rows:
            with at_line(line):
                found.append((line, without_decimals(fields.get("id", "")), from_row(fields)))
        log.state("size", *(f"{one.rows}x{one.cols}" for _, _, one in found))
        log.state("task", *(str(one.task) for _, _, one in found))
        if _ends_in_total(found):
            log.doubt(
                found[-1][0], "its size is the sum of those above; delete it if it is a total"
            )
        return found

    def from_text(lines: Sequence[str], log: FileLog) -> Found[Value]:
        headers = (one for one in possible_headers(lines) if not one.headings[0][:1].isdigit())
        if header := max(headers, key=lambda one: len(one.headings), default=None):
            raise LineError(header.line, columns.missing(header.headings))
        for line, text in enumerate(lines, 1):
            if text.strip() and not is_comment(text):
                mend = f"add a first line that names the columns, such as {columns.required!r}"
                raise LineError(line, f"the header is missing; {mend}")
            log.skip(line, text)
        return []

    return Format(columns, from_rows, from_text)


def _ends_in_total(found: Found[Value]) -> bool:
    """Three sizes such as 4, 8 and 12 add up by chance, so there the row must also lack its id."""
    sizes = [one.rows or 0 for _, _, one in found]
    if len(sizes) < 3 or sizes[-1] != sum(sizes[:-1]):
        return False
    return len(sizes) > 3 or bool(found[0][1] and not found[-1][1])
