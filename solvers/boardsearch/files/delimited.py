"""CSV and TSV tables."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from boardsearch.files.columns import Columns, Row
from boardsearch.files.lines import LineError
from boardsearch.files.notes import FileLog, has_digit, quoted

_HEADER_WITHIN = 50  # lines
_DELIMITERS = "\t;,|"
_TOTAL = re.compile(r"((grand|sub)\W?)?(totals?|sum|average|mean)\W*(:\s*\d+)?", re.IGNORECASE)
_ONE_NUMBER = re.compile(r"\d{0,8}([.,]\d+)?")


@dataclass(frozen=True)
class Header:
    """A line that may name the columns."""

    line: int
    delimiter: str
    headings: list[str]

    def cells(self, text: str) -> list[str]:
        """The cells of another line, split at this header's delimiter."""
        return _split(text, self.delimiter)


def possible_headers(lines: Sequence[str]) -> Iterator[Header]:
    """Each line near the top, split at each delimiter."""
    for number, line in enumerate(lines[:_HEADER_WITHIN], 1):
        if len(line) <= 10_000 and any(map(str.isalpha, line)) and not is_comment(line):
            for delimiter in _DELIMITERS:
                yield Header(number, delimiter, _split(line, delimiter))


def find_header(lines: Sequence[str], columns: Columns) -> Header | None:
    """The line that names the required column."""
    for header in possible_headers(lines):
        if columns.required in map(columns.name_of, header.headings):
            return header
    return None


def read_rows(
    lines: Sequence[str], columns: Columns, header: Header, log: FileLog
) -> Iterator[Row]:
    """The rows under a header, without comments and totals."""
    names = [columns.name_of(name) for name in header.headings]
    columns.check(names, header.line)
    columns.describe("a table with the column", names, log)
    body = _without_remarks(lines, header, names.index(columns.required), log)
    width = max(index for index, name in enumerate(names, 1) if name)  # up to the last heading
    # A header may end in empty headings. Only the last of those must have an empty column.
    most_cells = max(width, len(names) - 1)
    is_single_column = not any(name for name in names if name != columns.required)
    for line, cells in _cells_by_line(body, header):
        filled = [cell.strip() for cell in cells if cell.strip()]
        repeats_header = [columns.name_of(cell) for cell in cells] == names
        if not filled or repeats_header:
            continue
        if is_single_column:
            values = {columns.required: " ".join(filled)}
        else:
            values = dict(zip(names, cells, strict=False))
        if _is_total(filled, values.get(columns.required, "")):
            log.totals.append(line)
        elif not is_single_column and any(cell.strip() for cell in cells[most_cells:]):
            raise LineError(
                line,
                f"{len(cells)} fields under a header of {width}; "
                f"put quotes around {columns.with_commas} that are joined by {header.delimiter!r}",
            )
        else:
            yield columns.row(line, values)


def _without_remarks(lines: Sequence[str], header: Header, column: int, log: FileLog) -> list[str]:
    """The lines under the header, with comments emptied. A remark that may be a row is refused."""

    def is_row(text: str) -> bool:
        cells = header.cells(text)
        return len(cells) == len(header.headings) and has_digit(cells[column])

    for number, text in enumerate(lines[: header.line - 1], 1):
        if not any(map(str.isalpha, text)) and not is_comment(text) and is_row(text):
            raise LineError(number, f"this row is above the header, which is line {header.line}")
        log.skip(number, text)
    body = list(lines[header.line :])
    has_plain_rows = any(is_row(text) and not is_comment(text) for text in body)
    for index, text in enumerate(body):
        number = header.line + 1 + index
        if column > 0 and re.match(r"\s*#\S", text) and is_row(text):
            # The first field may be an id such as #1. It is taken for one if all rows start so.
            if has_plain_rows:
                raise LineError(
                    number,
                    f"{quoted(text)} may be a row or a comment; "
                    "put quotes around its first field, or a space after the #",
                )
        elif is_comment(text):
            log.skip(number, text)
            body[index] = ""
    return body


def _cells_by_line(body: Sequence[str], header: Header) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line number, and its cells. A quoted cell may span several lines."""
    reader = _reader((f"{text}\n" for text in body), header.delimiter)
    line = header.line + 1
    try:
        for cells in reader:
            yield line, cells
            line = header.line + 1 + reader.line_num
    except csv.Error as error:
        raise LineError(line, f"broken quoting ({error})") from None


def _is_total(cells: Sequence[str], required: str) -> bool:
    """Whether a row is labelled as a total, and has at most one number where the instance goes."""
    if not any(_TOTAL.fullmatch(cell) for cell in cells[:2]):
        return False
    text = required.strip()
    return bool(_TOTAL.fullmatch(text) or _ONE_NUMBER.fullmatch(text))


def is_comment(line: str) -> bool:
    """Whether a line of a table is a comment."""
    return line.lstrip().startswith("#")


def _split(line: str, delimiter: str) -> list[str]:
    return list(next(_reader([line[: csv.field_size_limit()]], delimiter)))


def _reader(lines: Iterable[str], delimiter: str) -> "csv._reader":  # type: ignore[name-defined]
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
