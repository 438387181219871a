"""A job's finished runs, one JSON line each, so that an interruption loses none."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import msgspec
import pyarrow as pa

from boardbench.store import format
from boardsearch.core.result import Result

_LONGEST_TEXT = 2000
_COLUMNS = (
    "instance_key",
    "repetition",
    *Result._fields,
    "solutions_file",
    "warning",
    "host",
    "cpu",
)
# A struct is made and encoded several times faster than a dict, and leaves out its nulls.
_Line: Any = msgspec.defstruct(
    "_Line", [(name, Any, None) for name in _COLUMNS], omit_defaults=True
)


class LineCounter:
    """Counts a journal's whole lines as it grows. `bytes` is their length."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lines = 0
        self.bytes = 0

    def count(self) -> int:
        """The number of complete lines so far. Only lines added since the last call are read."""
        with suppress(FileNotFoundError), self._path.open("rb") as file:
            file.seek(self.bytes)
            for line in file:
                # A power cut can leave zeros where the system had not written yet.
                if not line.endswith(b"}\n") or b"\0" in line:
                    break
                self._lines += 1
                self.bytes += len(line)
        return self._lines


class Journal:
    """A job's log of finished runs. Writes are unbuffered, so they survive a killed process."""

    def __init__(self, path: Path, host: str, cpu: str) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._file = path.open("a+b", buffering=0)
        self._encode = msgspec.json.Encoder().encode
        self._machine = host, cpu
        self._counter = LineCounter(path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._file.close()

    def recover(self) -> int:
        """Cut off what an interruption left half written, and return the number of whole lines."""
        lines = self._counter.count()
        self._file.truncate(self._counter.bytes)
        return lines

    def append(
        self,
        instance_key: int,
        repetition: int,
        result: Result,
        solutions_file: str | None = None,
        warning: str | None = None,
    ) -> None:
        """Add a run."""
        warning = warning and storable(warning)
        row = _Line(instance_key, repetition, *result, solutions_file, warning, *self._machine)
        if result.solution and len(result.solution) > format.LONGEST_STORED_SOLUTION:
            row.solution = None
        if result.counters:
            row.counters = [
                {"name": name, "value": value} for name, value in result.counters.items()
            ]
        if result.detail:
            row.detail = storable(result.detail)
        line = self._encode(row) + b"\n"
        while line:  # an unbuffered write may take only part of the line
            written = self._file.write(line)
            line = line[written:]


def read_journal(path: Path) -> pa.Table | None:
    """The runs on a journal's whole lines, if it has any."""
    counter = LineCounter(path)
    if not counter.count():
        return None
    os.truncate(path, counter.bytes)
    return format.from_json_lines(path, format.BATCH)


def storable(text: str) -> str:
    """Truncate text and replace invalid Unicode, since a plug-in's message may contain anything."""
    return text[:_LONGEST_TEXT].encode(errors="replace").decode()
