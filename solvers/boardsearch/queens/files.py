"""Queens instances from a table."""

from pathlib import Path

from boardsearch.files.columns import SQUARE_WORDS, Columns, Fields, parse_flag_field
from boardsearch.files.reading import Reading, Record, read_files
from boardsearch.files.tables import table_format
from boardsearch.queens.instance import Queens, parse

_COLUMNS = Columns(
    "size",
    ("placed", "task", "distinct"),
    "squares",
    config_keys=True,
    also_called={"placed": ("queens", "fixed", "given", *SQUARE_WORDS)},
)


def read(pattern: str | Path, task: str = "first", distinct: bool = False) -> list[Record[Queens]]:
    """The instances of a file or a glob. The other arguments are defaults for missing fields."""
    return read_with_notes(pattern, task, distinct).warn()


def read_with_notes(pattern: str | Path, task: str, distinct: bool) -> Reading[Record[Queens]]:
    """As `read`, but it returns the warnings and a summary with the instances."""

    def from_row(fields: Fields) -> Queens:
        return parse(
            fields["size"],
            fields.get("task", task).lower(),
            fields.get("placed", ""),
            parse_flag_field(fields, "distinct", distinct),
        )

    return read_files(pattern, table_format(_COLUMNS, from_row))
