"""Parquet tables."""

from collections.abc import Iterator
from pathlib import Path

from boardsearch.base.errors import InputError
from boardsearch.files.columns import Columns, Row
from boardsearch.files.notes import FileLog

MOST_ROWS = 1_000_000


def read_rows(path: Path, columns: Columns, log: FileLog) -> Iterator[Row]:
    """The rows, numbered from 1. A cell that is a list is read as text, such as "[1, 2, 0]"."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(path)
        names = {name: columns.name_of(name) for name in file.schema_arrow.names}
        if columns.required not in names.values():
            raise InputError(columns.missing(names))
        columns.check(list(names.values()), 1)
        if file.metadata.num_rows > MOST_ROWS:
            raise InputError(f"it has more rows than the limit of {MOST_ROWS:,}; split it")
        rows = file.read().to_pylist()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"it is not a whole Parquet file ({error})") from None
    columns.describe("Parquet with the column", names.values(), log)
    for number, row in enumerate(rows, 1):
        values = {names[name]: value for name, value in row.items()}
        if any(values.get(name) is not None for name in columns.wanted):
            yield columns.row(number, values)
