"""Reads instances from a file or a glob, in whatever encoding they were saved."""

import codecs
import glob
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, TypeVar

from boardsearch.core.errors import InputError
from boardsearch.core.notation import format_bytes, parse_path
from boardsearch.files import columns
from boardsearch.files.columns import Columns, Fields, Row, without_decimals
from boardsearch.files.lines import LineError, at_line

LARGEST_FILE = 20_000_000  # bytes

Value = TypeVar("Value")


@dataclass(frozen=True)
class Record(Generic[Value]):
    """An instance from a file."""

    id: str
    instance: Value
    origin: str  # the file and the line


@dataclass(frozen=True)
class Format(Generic[Value]):
    """How a problem's instances are written: in a table, and perhaps in plain text."""

    columns: Columns
    from_row: Callable[[Fields], Value]
    # Given the lines of a file without a header: each instance after its line number and its id.
    from_text: Callable[[Sequence[str]], Iterable[tuple[int, str, Value]]] = lambda lines: ()


def read_files(pattern: str | Path, format: Format[Value]) -> list[Record[Value]]:
    """The instances of a file, or of every file that a glob matches. Ids default to 1, 2, 3..."""
    found = [(path, one) for path in _matches(pattern) for one in _read_file(path, format)]
    named = [(path, one.id or str(number), one) for number, (path, one) in enumerate(found, 1)]
    for key in ("{id}", "{path.stem}:{id}", "{path}:{id}"):
        ids = [key.format(id=name, path=path) for path, name, _ in named]
        if len(set(ids)) == len(ids):
            return [replace(one, id=name) for name, (_, _, one) in zip(ids, named, strict=True)]
    repeated = next(name for name, times in Counter(ids).items() if times > 1)
    first, second, *_ = (entry for name, entry in zip(ids, named, strict=True) if name == repeated)
    raise InputError(f"{second[2].origin}: the id {second[1]!r} is also that of {first[2].origin}")


def _matches(pattern: str | Path) -> list[Path]:
    path = parse_path(pattern)
    if path.is_dir():
        raise InputError(f"{pattern} is a folder; for the files in it, write {path / '*'}")
    if path.exists():
        return [path]
    files = [Path(name) for name in glob.glob(str(path), recursive=True)]  # noqa: PTH207
    if files := [file for file in files if file.is_file()]:
        return sorted(files, key=_natural_order)
    raise InputError(f"no file matches {str(pattern)!r} (from {Path.cwd()})")


def _natural_order(path: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path))


def _read_file(path: Path, format: Format[Value]) -> list[Record[Value]]:
    unit, table = "line", format.columns
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
        if len(data) > LARGEST_FILE:
            raise InputError(
                f"it is larger than the limit of {format_bytes(LARGEST_FILE)}; split it"
            )
        if data.startswith(b"PAR1") or path.suffix.lower() == ".parquet":
            unit = "row"
            found = list(_from_rows(columns.read_parquet(path, table), format))
        else:
            lines = re.split(r"\r*\n|\r", _decode(data))
            header = columns.find_header(lines, table)
            found = list(
                _from_rows(columns.read_delimited(lines, table, *header), format)
                if header
                else format.from_text(lines)
            )
        if not found:
            raise InputError(
                f"it holds no boards (a table needs a column called {table.required!r})"
            )
        return [Record(name, value, f"{path}, {unit} {line}") for line, name, value in found]
    except LineError as error:
        raise InputError(f"{path}, {unit} {error.line}: {error}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def _from_rows(rows: Iterable[Row], format: Format[Value]) -> Iterator[tuple[int, str, Value]]:
    for line, fields in rows:
        with at_line(line):
            value = format.from_row(fields)
        yield line, without_decimals(fields.get("id", "")), value


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encoding = "utf-32"
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif 4 * data.count(0) > len(data):
        encoding = "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    else:
        encoding = "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise InputError("it is not a text file; save a spreadsheet as CSV, and unpack an archive")
    return unicodedata.normalize("NFKC", re.sub("[\ufeff\u200b\x1a]", "", text))
