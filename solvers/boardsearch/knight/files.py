"""Knight instances from a table."""

from pathlib import Path

from boardsearch.files.columns import Columns, Fields, parse_flag_field, without_decimals
from boardsearch.files.reading import Format, Record, read_files
from boardsearch.knight.instance import DEFAULT_ORDER, Tour, parse

_COLUMNS = Columns(
    "size", ("start", "order", "closed", "task"), "a row and column", config_keys=True
)


def read(
    pattern: str | Path,
    start: str = "0,0",
    order: str = DEFAULT_ORDER,
    closed: bool = False,
    task: str = "first",
) -> list[Record[Tour]]:
    """The instances of a file or a glob. The other arguments are for rows that do not say."""

    def from_row(fields: Fields) -> Tour:
        return parse(
            fields["size"],
            fields.get("start", start).strip("[]"),
            without_decimals(fields.get("order", order)),
            parse_flag_field(fields, "closed", closed),
            fields.get("task", task).lower(),
        )

    return read_files(pattern, Format(_COLUMNS, from_row))
