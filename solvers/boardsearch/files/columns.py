"""CSV, TSV and Parquet files with a `tiles` column."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from boardsearch.core.errors import InputError
from boardsearch.core.notation import parse_whole
from boardsearch.tiles.files.entries import Entry, LineError, at_line
from boardsearch.tiles.instance import parse_tiles

MOST_PARQUET_ROWS = 1_000_000
_WANTED = ("tiles", "id", "optimal_length")
_EMPTY = ("", "na", "n/a", "nan", "null", "none", "-", "?")
_HEADER_WITHIN = 50  # lines


def find_header(lines: Sequence[str]) -> tuple[int, str] | None:
    """The index of the line that names a `tiles` column, and its delimiter."""
    for index, line in enumerate(lines[:_HEADER_WITHIN]):
        if "tiles" not in line.lower() or line.lstrip().startswith("#") or len(line) > 10_000:
            continue
        for delimiter in "\t;,|":
            if "tiles" in map(_column_name, next(_reader([line], delimiter))):
                return index, delimiter
    return None


def read_delimited(lines: Sequence[str], header: int, delimiter: str) -> Iterator[Entry]:
    """The rows under a header."""
    names = [_column_name(name) for name in next(_reader([lines[header]], delimiter))]
    _refuse_repeats(names, header + 1)
    width = max(index for index, name in enumerate(names, 1) if name)
    alone = not any(name for name in names if name != "tiles")
    body = ("\n" if line.lstrip().startswith("#") else f"{line}\n" for line in lines[header + 1 :])
    reader, line = _reader(body, delimiter), header + 2
    try:
        for fields in reader:
            used = [field for field in fields if field.strip()]
            if alone and used:
                yield _entry(line, {"tiles": " ".join(used)})
            elif any(field.strip() for field in fields[max(width, len(names) - 1) :]):
                raise LineError(
                    line,
                    f"{len(fields)} fields under a header of {width}; "
                    f"put quotes around tiles that are joined by {delimiter!r}",
                )
            elif used and [_column_name(field) for field in fields] != names:
                yield _entry(line, dict(zip(names, fields, strict=False)))
            line = header + 2 + reader.line_num
    except csv.Error as error:
        raise LineError(line, f"broken quoting ({error})") from None


def read_parquet(path: Path) -> Iterator[Entry]:
    """The rows of a Parquet file. `tiles` may be text or a list. Errors give row numbers."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(path)
        names = {name: _column_name(name) for name in file.schema_arrow.names}
        if "tiles" not in names.values():
            raise InputError(f"it has no column 'tiles', only {', '.join(names)}")
        _refuse_repeats(list(names.values()), 1)
        if file.metadata.num_rows > MOST_PARQUET_ROWS:
            raise InputError(f"it has more rows than the limit of {MOST_PARQUET_ROWS:,}; split it")
        rows = file.read([name for name in names if names[name] in _WANTED]).to_pylist()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"it is not a whole Parquet file ({error})") from None
    for number, row in enumerate(rows, 1):
        if any(value is not None for value in row.values()):
            yield _entry(number, {names[name]: value for name, value in row.items()})


def _reader(lines: Iterable[str], delimiter: str) -> "csv._reader":  # type: ignore[name-defined]
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _column_name(text: str) -> str:
    return re.sub(r"[\s-]+", "_", text.strip().lower())


def _refuse_repeats(names: Sequence[str], line: int) -> None:
    for name in _WANTED:
        if names.count(name) > 1:
            raise LineError(line, f"two columns are called {name!r}")


def _entry(line: int, row: Mapping[str, object]) -> Entry:
    tiles, name, length = ("" if row.get(key) is None else str(row[key]).strip() for key in _WANTED)
    with at_line(line):
        if not tiles:
            raise InputError("the 'tiles' field is empty")
        board, shape = parse_tiles(tiles.partition("#")[0])
        try:
            optimal = None if length.lower() in _EMPTY else parse_whole(re.sub(",0+$", "", length))
        except InputError as error:
            raise InputError(f"optimal_length: {error}") from None
    return Entry(
        line, board, shape, id=re.sub(r"^(\d+)\.0$", r"\1", name) or None, optimal_length=optimal
    )
