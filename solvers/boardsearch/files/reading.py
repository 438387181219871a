"""Reads instances from a file or a glob, and says what it took."""

import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, TypeVar

from boardsearch.base.errors import InputError
from boardsearch.base.notation import format_bytes, format_count, parse_path
from boardsearch.files import delimited, json_objects, parquet
from boardsearch.files.columns import Columns, Row
from boardsearch.files.decoding import lines_of
from boardsearch.files.lines import LineError
from boardsearch.files.notes import FileLog, InputWarning, listing, quoted, summarise
from boardsearch.files.paths import matches

LARGEST_FILE = 20_000_000  # bytes

Value = TypeVar("Value")
LocatedValues = list[tuple[int, str, Value]]  # (line number, id or "", instance)


@dataclass(frozen=True)
class Record(Generic[Value]):
    """An instance from a file."""

    id: str
    instance: Value
    origin: str  # the file and the line


@dataclass(frozen=True)
class Reading(Generic[Value]):
    """What was read from a file or a glob, and what the user should be told about it."""

    items: list[Value]
    summary: str
    warnings: list[str]
    from_glob: bool

    def warn(self) -> list[Value]:
        """Issue each warning, attributed to the caller of `read`, and return the items."""
        for text in self.warnings:
            warnings.warn(text, InputWarning, stacklevel=3)
        return self.items


@dataclass(frozen=True)
class Format(Generic[Value]):
    """How to read a problem's instances: from a table's rows, or from text without a header."""

    columns: Columns
    from_rows: Callable[[Iterable[Row], FileLog], LocatedValues[Value]]
    from_text: Callable[[Sequence[str], FileLog], LocatedValues[Value]]
    skip: Collection[int] = ()  # the numbers of lines that the user leaves out
    noun: str = "board"  # what messages call an instance
    json_is_a_table: bool = True  # if not, `from_text` gets a JSON file too


def read_files(pattern: str | Path, format: Format[Value]) -> Reading[Record[Value]]:
    """The instances of a file, or of every file that a glob matches. Ids default to 1, 2, 3..."""
    logs = {path: FileLog(name, path) for path, name in matches(pattern).items()}
    found: list[tuple[Path, Record[Value]]] = []
    for path, log in logs.items():
        found += [(path, record) for record in _read_file(path, format, log)]
    summary = summarise(str(pattern), format_count(len(found), format.noun), list(logs.values()))
    totals = listing(log.place(line) for log in logs.values() for line in log.totals)
    from_glob = any(log.name != str(pattern) for log in logs.values())
    warned = [f"skipped as a total: {totals}"] if totals else []
    return Reading(_with_ids(found), summary, warned, from_glob)


def _with_ids(found: Sequence[tuple[Path, Record[Value]]]) -> list[Record[Value]]:
    """Give each record a distinct id: its own, or else its number.

    If those ids repeat, each is prefixed with its file's stem, or failing that with the whole path.
    """
    paths = [path for path, _ in found]
    records = [record for _, record in found]
    own_ids = [record.id or str(number) for number, record in enumerate(records, 1)]
    for template in ("{id}", "{path.stem}:{id}", "{path}:{id}"):
        ids = [template.format(id=own, path=path) for own, path in zip(own_ids, paths, strict=True)]
        if len(set(ids)) == len(ids):
            return [replace(record, id=name) for record, name in zip(records, ids, strict=True)]
    repeated = next(name for name, times in Counter(ids).items() if times > 1)
    first = ids.index(repeated)
    second = ids.index(repeated, first + 1)
    raise InputError(
        f"{records[second].origin}: the id {own_ids[second]!r} is also that of "
        f"{records[first].origin}"
    )


def read_lines(path: str | Path) -> list[str]:
    """The lines of a text file, however it was saved. An error names the file."""
    try:
        return lines_of(_bytes_of(parse_path(path)))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def _bytes_of(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise InputError(f"it is over the limit of {format_bytes(LARGEST_FILE)}; split it")
    return data


def _read_file(path: Path, format: Format[Value], log: FileLog) -> list[Record[Value]]:
    """The instances of one file. Each error is given the file's name, and its line if known."""
    try:
        data = _bytes_of(path)
        if data.startswith(b"PAR1") or path.suffix.lower() == ".parquet":
            log.unit = "row"
            rows = parquet.read_rows(path, format.columns, log)
            kept = ((number, fields) for number, fields in rows if number not in format.skip)
            found = format.from_rows(kept, log)
        else:
            numbered = enumerate(lines_of(data), 1)
            lines = ["" if number in format.skip else text for number, text in numbered]
            found = _read_lines(lines, format, log)
        log.state("left out", *(f"{log.unit} {number}" for number in sorted(format.skip)))
        if not found:
            skipped = listing(f"line {line} ({quoted(text)})" for line, text in log.skipped.items())
            hint = f"; skipped as text: {skipped}" if skipped else ""
            raise InputError(f"it contains no {format.noun}s{hint}")
        return [Record(name, value, log.place(line)) for line, name, value in found]
    except LineError as error:
        raise InputError(f"{log.place(error.line)}: {error}") from None
    except InputError as error:
        raise InputError(f"{log.name}: {error}") from None
    except OSError as error:
        raise InputError(f"{log.name}: {error.strerror}") from None


def _read_lines(lines: Sequence[str], format: Format[Value], log: FileLog) -> LocatedValues[Value]:
    """Read text as JSON, as a table with a header, or else in the problem's own way."""
    columns = format.columns
    if format.json_is_a_table and (document := json_objects.parse(lines)):
        return format.from_rows(json_objects.read_rows(document, columns, log), log)
    if header := delimited.find_header(lines, columns):
        return format.from_rows(delimited.read_rows(lines, columns, header, log), log)
    return format.from_text(lines, log)
