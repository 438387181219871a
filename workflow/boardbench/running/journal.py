"""A job's finished runs, one JSON line each, so that an interrupted job can go on."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Self

import pyarrow as pa
import pyarrow.json

from boardbench.store import format


class Journal:
    """Each line goes to the system at once, and so outlives the process that wrote it."""

    def __init__(self, path: Path, constants: Mapping[str, object]) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._path = path
        self._file = path.open("a+b", buffering=0)
        self._encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
        self._ending = f",{self._encode(constants)[1:]}\n"
        self._lines = self._bytes = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._file.close()

    def count(self) -> int:
        """How many whole lines there are by now. Only new ones are read."""
        with self._path.open("rb") as file:
            file.seek(self._bytes)
            for line in file:
                # A power cut can leave zeros where the system had not written yet.
                if not line.endswith(b"}\n") or b"\0" in line:
                    break
                self._lines, self._bytes = self._lines + 1, self._bytes + len(line)
        return self._lines

    def recover(self) -> int:
        """Cut off what an interruption left half written, and return the number of whole lines."""
        lines = self.count()
        self._file.truncate(self._bytes)
        return lines

    def append(self, row: Mapping[str, object]) -> None:
        """Add a run; the journal's constants complete it."""
        line = (self._encode(row)[:-1] + self._ending).encode()
        while line:
            line = line[self._file.write(line) :]

    def table(self) -> pa.Table:
        """All the runs."""
        reading = pyarrow.json.ReadOptions(use_threads=False, block_size=2**22)
        return pyarrow.json.read_json(self._path, reading, pyarrow.json.ParseOptions(format.JOB))
