"""CSV, TSV and Parquet files, with an instance in each row."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from boardsearch.core.errors import InputError
from boardsearch.core.notation import parse_flag
from boardsearch.files.lines import LineError

MOST_PARQUET_ROWS = 1_000_000
_HEADER_WITHIN = 50  # lines

Fields = Mapping[str, str]  # by column, those of a row that are not empty
Row = tuple[int, Fields]  # a line's number, and its fields


@dataclass(frozen=True)
class Columns:
    """The columns that are read, beside `id`. Any others are ignored."""

    required: str
    optional: tuple[str, ...]
    with_commas: str  # what a row holds that may have to be quoted
    # Whether they are keys of the config. A plural then stands for its singular, and a near miss is
    # refused, since ignoring it would change the instances.
    config_keys: bool = False
    also_called: Mapping[str, str] = field(default_factory=dict)  # key: a word that may mean it

    @property
    def wanted(self) -> tuple[str, ...]:
        """All that are read."""
        return self.required, "id", *self.optional

    def name_of(self, heading: str) -> str:
        """A heading as a column's name."""
        name = re.sub(r"[\s-]+", "_", heading.strip().lower())
        singular = name.removesuffix("s")
        return singular if self.config_keys and singular in self.wanted else name

    def check(self, names: Sequence[str], line: int) -> None:
        """Refuse a header that is ambiguous."""
        others = [name for name in names if name not in self.wanted]
        for name in self.wanted:
            if names.count(name) > 1:
                raise LineError(line, f"two columns are called {name!r}")
            lacking = self.config_keys and name in self.optional and name not in names
            for other in others if lacking else ():
                words = re.findall(r"[a-z]+", other)
                if get_close_matches(name, words, 1, 0.8) or self.also_called.get(name) in words:
                    raise LineError(
                        line,
                        f"there is a column {other!r}; did you mean {name!r}? "
                        "If not, remove or rename it",
                    )

    def row(self, line: int, values: Mapping[str, object]) -> Row:
        """The wanted fields, as text."""
        given = (name for name in self.wanted if values.get(name) is not None)
        fields = {name: text for name in given if (text := str(values[name]).strip())}
        if self.required not in fields:
            raise LineError(line, f"the {self.required!r} field is empty")
        if re.fullmatch(r"\d{1,3}\.000", text := fields[self.required]):
            small, large = text.removesuffix(".000"), text.replace(".", "")
            raise LineError(line, f"{self.required} {text} is ambiguous; write {small} or {large}")
        return line, fields


def find_header(lines: Sequence[str], columns: Columns) -> tuple[int, str] | None:
    """The index of the line that names the required column, and its delimiter."""
    for index, line in enumerate(lines[:_HEADER_WITHIN]):
        named = columns.required in line.lower()
        if not named or line.lstrip().startswith("#") or len(line) > 10_000:
            continue
        for delimiter in "\t;,|":
            if columns.required in map(columns.name_of, next(_reader([line], delimiter))):
                return index, delimiter
    return None


def read_delimited(
    lines: Sequence[str], columns: Columns, header: int, delimiter: str
) -> Iterator[Row]:
    """The rows under a header."""
    names = [columns.name_of(name) for name in next(_reader([lines[header]], delimiter))]
    columns.check(names, header + 1)
    width = max(index for index, name in enumerate(names, 1) if name)
    alone = not any(name for name in names if name != columns.required)
    body = ("\n" if line.lstrip().startswith("#") else f"{line}\n" for line in lines[header + 1 :])
    reader, line = _reader(body, delimiter), header + 2
    try:
        for fields in reader:
            used = [cell for cell in fields if cell.strip()]
            if alone and used:
                yield columns.row(line, {columns.required: " ".join(used)})
            elif any(cell.strip() for cell in fields[max(width, len(names) - 1) :]):
                raise LineError(
                    line,
                    f"{len(fields)} fields under a header of {width}; "
                    f"put quotes around {columns.with_commas} that are joined by {delimiter!r}",
                )
            elif used and [columns.name_of(cell) for cell in fields] != names:
                yield columns.row(line, dict(zip(names, fields, strict=False)))
            line = header + 2 + reader.line_num
    except csv.Error as error:
        raise LineError(line, f"broken quoting ({error})") from None


def read_parquet(path: Path, columns: Columns) -> Iterator[Row]:
    """The rows of a Parquet file, numbered from 1. A list is read as the text that writes it."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(path)
        names = {name: columns.name_of(name) for name in file.schema_arrow.names}
        if columns.required not in names.values():
            raise InputError(f"it has no column {columns.required!r}, only {', '.join(names)}")
        columns.check(list(names.values()), 1)
        if file.metadata.num_rows > MOST_PARQUET_ROWS:
            raise InputError(f"it has more rows than the limit of {MOST_PARQUET_ROWS:,}; split it")
        rows = file.read([name for name in names if names[name] in columns.wanted]).to_pylist()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"it is not a whole Parquet file ({error})") from None
    for number, row in enumerate(rows, 1):
        if any(value is not None for value in row.values()):
            yield columns.row(number, {names[name]: value for name, value in row.items()})


def parse_flag_field(fields: Fields, name: str, default: bool) -> bool:
    """True or false, which tables also write as 1 and 0."""
    text = fields.get(name, default)
    try:
        return parse_flag({"1": True, "1.0": True, "0": False, "0.0": False}.get(str(text), text))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def without_decimals(text: str) -> str:
    """A column of whole numbers with an empty cell is often saved as 1.0, 2.0 and so on."""
    return re.sub(r"^(\d+)\.0$", r"\1", text)


def _reader(lines: Iterable[str], delimiter: str) -> "csv._reader":  # type: ignore[name-defined]
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
