"""Reads instances from a file or a glob, and says what it took."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, TypeVar

from boardsearch.core.errors import InputError
from boardsearch.core.notation import format_bytes
from boardsearch.files import delimited, json_objects, parquet
from boardsearch.files.columns import Columns, Row
from boardsearch.files.decoding import lines_of
from boardsearch.files.lines import LineError
from boardsearch.files.notes import FileLog, InputWarning, Notes, listing, quoted, summarise
from boardsearch.files.paths import matches

LARGEST_FILE = 20_000_000  # bytes

Value = TypeVar("Value")
Found = list[tuple[int, str, Value]]  # each instance after its line and its id, which may be ""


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
    notes: Notes
    from_glob: bool

    def warn(self) -> list[Value]:
        """The items, after raising each doubt as a Python warning at the caller of `read`."""
        for doubt in self.notes.doubts:
            warnings.warn(doubt.worded("{}={!r}"), InputWarning, stacklevel=3)
        return self.items


@dataclass(frozen=True)
class Format(Generic[Value]):
    """How a problem's instances are written: in a table, and in text that lacks its header."""

    columns: Columns
    from_rows: Callable[[Iterable[Row], FileLog], Found[Value]]
    from_text: Callable[[Sequence[str], FileLog], Found[Value]]


def read_files(pattern: str | Path, format: Format[Value]) -> Reading[Record[Value]]:
    """The instances of a file, or of every file that a glob matches. Ids default to 1, 2, 3..."""
    logs = {path: FileLog(name) for path, name in matches(pattern).items()}
    found = [(path, one) for path, log in logs.items() for one in _read_file(path, format, log)]
    notes = summarise(str(pattern), len(found), list(logs.values()))
    return Reading(_with_ids(found), notes, any(log.name != str(pattern) for log in logs.values()))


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
            raise InputError(
                f"it is larger than the limit of {format_bytes(LARGEST_FILE)}; split it"
            )
        if data.startswith(b"PAR1") or path.suffix.lower() == ".parquet":
            log.unit = "row"
            found = format.from_rows(parquet.read_rows(path, format.columns, log), log)
        else:
            found = _read_lines(lines_of(data), format, log)
        if not found:
            raise InputError(_no_boards(log))
        return [Record(name, value, log.place(line)) for line, name, value in found]
    except LineError as error:
        raise InputError(f"{log.place(error.line)}: {error}") from None
    except InputError as error:
        raise InputError(f"{log.name}: {error}") from None
    except OSError as error:
        raise InputError(f"{log.name}: {error.strerror}") from None


def _no_boards(log: FileLog) -> str:
    skipped = sorted((log.skipped_remarks | log.skipped_data).items())
    lines = listing(f"line {line} ({quoted(text)})" for line, text in skipped)
    return "it holds no boards" + f"; skipped as a title, comment or total: {lines}" * bool(lines)


def _read_lines(lines: Sequence[str], format: Format[Value], log: FileLog) -> Found[Value]:
    columns = format.columns
    try:
        document = json_objects.parse(lines)
    except InputError as broken:
        return _read_as_text(lines, format, log, broken)
    if document:
        keys = [key for _, key in document.keys]
        if columns.required in map(columns.name_of, keys):
            return format.from_rows(json_objects.read_rows(document, columns, log), log)
        return _read_as_text(lines, format, log, InputError(columns.missing(keys, "key")))
    if header := delimited.find_header(lines, columns):
        return format.from_rows(delimited.read_rows(lines, columns, header, log), log)
    return format.from_text(lines, log)


def _read_as_text(
    lines: Sequence[str], format: Format[Value], log: FileLog, why_not_json: InputError
) -> Found[Value]:
    """JSON that is no table may still have a board on each line, like any other text."""
    try:
        found = format.from_text(lines, log)
    except InputError:
        found = []
    if not found:
        raise why_not_json
    return found
