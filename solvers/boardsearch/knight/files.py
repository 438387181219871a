"""Knight instances from a table."""

from pathlib import Path

from boardsearch.files.columns import (
    SQUARE_WORDS,
    Columns,
    Fields,
    parse_flag_field,
    without_decimals,
)
from boardsearch.files.reading import Reading, Record, read_files
from boardsearch.files.tables import table_format
from boardsearch.knight.instance import DEFAULT_ORDER, Tour, parse

_COLUMNS = Columns(
    "size",
    ("start", "order", "closed", "task"),
    "a row and column",
    config_keys=True,
    also_called={
        "start": ("from", "origin", *SQUARE_WORDS),
        "closed": ("open", "circuit", "cycle", "reentrant"),
    },
)


def read(
    pattern: str | Path,
    start: str = "0,0",
    order: str = DEFAULT_ORDER,
    closed: bool = False,
    task: str = "first",
) -> list[Record[Tour]]:
    """The instances of a file or a glob. The other arguments are defaults for missing fields."""
    return read_with_notes(pattern, start, order, closed, task).warn()


def read_with_notes(
    pattern: str | Path,
    start: str = "0,0",
    order: str = DEFAULT_ORDER,
    closed: bool = False,
    task: str = "first",
) -> Reading[Record[Tour]]:
    """As `read`, but it returns the warnings and a summary with the instances."""

    def from_row(fields: Fields) -> Tour:
        return parse(
            fields["size"],
            fields.get("start", start).strip("[]"),
            without_decimals(fields.get("order", order)),
            parse_flag_field(fields, "closed", closed),
            fields.get("task", task).lower(),
        )

    return read_files(pattern, table_format(_COLUMNS, from_row))
