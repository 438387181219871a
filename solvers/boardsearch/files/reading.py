"""Reads instances from a file or a glob, and says what it took."""

import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, TypeVar

from boardsearch.base.errors import InputError
from boardsearch.base.notation import format_bytes
from boardsearch.files import delimited, json_objects, parquet
from boardsearch.files.columns import Columns, Row
from boardsearch.files.decoding import lines_of
from boardsearch.files.lines import LineError
from boardsearch.files.notes import FileLog, InputWarning, listing, quoted, summarise
from boardsearch.files.paths import matches

LARGEST_FILE = 20_000_000  # bytes

Value = TypeVar("Value")
LocatedValues = list[
    tuple[int, str, Value]
]  # each instance after its line and its id, which may be ""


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
        """The items, after raising each warning at the caller of `read`."""
        for text in self.warnings:
            warnings.warn(text, InputWarning, stacklevel=3)
        return self.items


@dataclass(frozen=True)
class Format(Generic[Value]):
    """How a problem's instances are written: in a table, and in text that lacks its header."""

    columns: Columns
    from_rows: Callable[[Iterable[Row], FileLog], LocatedValues[Value]]
    from_text: Callable[[Sequence[str], FileLog], LocatedValues[Value]]
    skip: Collection[int] = ()  # the numbers of lines that the user leaves out


def read_files(pattern: str | Path, format: Format[Value]) -> Reading[Record[Value]]:
    """The instances of a file, or of every file that a glob matches. Ids default to 1, 2, 3..."""
    logs = {path: FileLog(name) for path, name in matches(pattern).items()}
    found = [(path, one) for path, log in logs.items() for one in _read_file(path, format, log)]
    summary = summarise(str(pattern), len(found), list(logs.values()))
    totals = listing(log.place(line) for log in logs.values() for line in log.totals)
    from_glob = any(log.name != str(pattern) for log in logs.values())
    warned = [f"skipped as a total: {totals}"] if totals else []
    return Reading(_with_ids(found), summary, warned, from_glob)


def _with_ids(found: Sequence[tuple[Path, Record[Value]]]) -> list[Record[Value]]:
    named = [(path, one.id or str(number), one) for number, (path, one) in enumerate(found, 1)]
    for key in ("{id}", "{path.stem}:{id}", "{path}:{id}"):
        ids = [key.format(id=name, path=path) for path, name, _ in named]
        if len(set(ids)) == len(ids):
            return [replace(one, id=name) for name, (_, _, one) in zip(ids, named, strict=True)]
    repeated = next(name for name, times in Counter(ids).items() if times > 1)
    first, second, *_ = (entry for name, entry in zip(ids, named, strict=True) if name == repeated)
    raise InputError(f"{second[2].origin}: the id {second[1]!r} is also that of {first[2].origin}")


def _read_file(path: Path, format: Format[Value], log: FileLog) -> list[Record[Value]]:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
        if len(data) > LARGEST_FILE:
            raise InputError(f"it is over the limit of {format_bytes(LARGEST_FILE)}; split it")
        if data.startswith(b"PAR1") or path.suffix.lower() == ".parquet":
            log.unit = "row"
            rows = parquet.read_rows(path, format.columns, log)
            found = format.from_rows((row for row in rows if row[0] not in format.skip), log)
        else:
            numbered = enumerate(lines_of(data), 1)
            lines = ["" if number in format.skip else text for number, text in numbered]
            found = _read_lines(lines, format, log)
        log.state("left out", *(f"{log.unit} {number}" for number in sorted(format.skip)))
        if not found:
            skipped = listing(f"line {line} ({quoted(text)})" for line, text in log.skipped.items())
            raise InputError("it holds no boards" + (skipped and f"; skipped as text: {skipped}"))
        return [Record(name, value, log.place(line)) for line, name, value in found]
    except LineError as error:
        raise InputError(f"{log.place(error.line)}: {error}") from None
    except InputError as error:
        raise InputError(f"{log.name}: {error}") from None
    except OSError as error:
        raise InputError(f"{log.name}: {error.strerror}") from None


def _read_lines(lines: Sequence[str], format: Format[Value], log: FileLog) -> LocatedValues[Value]:
    columns = format.columns
    if document := json_objects.parse(lines):
        return format.from_rows(json_objects.read_rows(document, columns, log), log)
    if header := delimited.find_header(lines, columns):
        return format.from_rows(delimited.read_rows(lines, columns, header, log), log)
    return format.from_text(lines, log)
