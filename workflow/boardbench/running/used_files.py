"""Logs the user's files that a job depends on, beyond those in its solver's hash.

They show only when they are imported or opened, perhaps in a worker that is later killed. So each
is written to a log at once, and a result holds only while they all stay unchanged.
"""

import json
import os
import time
from collections.abc import Collection
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from boardbench.running.imports import ImportWatcher
from boardbench.running.opening import OpenWatcher, Use
from boardbench.store.receipts import Helpers, current_digest


class UsageLog:
    """Enter it before any plug-in is loaded, and then say with `follow` whose use matters."""

    def __init__(self) -> None:
        self._imports = ImportWatcher(self._write_new_entries)
        self._stack = ExitStack()
        self._path: Path | None = None
        self._folder = Path.cwd()
        self._began = time.time_ns()
        self._has_run_a_program = False
        self._hashed: set[Path] = set()
        self._code: set[Path] = set()  # the followed files, and the modules that they import
        self._opened_by_others: set[tuple[Path, Use, Path]] = set()  # each with a file that did so
        self._logged: set[tuple[Path, Use, str]] = set()

    def __enter__(self) -> Self:
        self._stack.enter_context(self._imports)
        self._stack.enter_context(OpenWatcher(self._on_open, self._on_program))
        return self

    def __exit__(self, *exception: object) -> None:
        self._stack.close()

    def follow(self, hashed: Collection[Path], path: Path) -> None:
        """Log what the Python files among these have used, and all that they use from now on."""
        self._hashed = {file.resolve() for file in hashed}
        self._code = {file for file in self._hashed if file.suffix == ".py"}
        self._imports.follow(self._code)
        self._path = path.absolute()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        self._write_new_entries()

    def _on_program(self) -> None:
        self._has_run_a_program = True

    def _on_open(self, file: Path, use: Use, callers: set[Path]) -> None:
        # A file that changed after the job began may be the output of a program that it ran.
        with suppress(OSError):
            if self._has_run_a_program and file.stat().st_ctime_ns >= self._began:
                use = Use.WRITE
        if callers & self._code:
            self._log_opened(file, use)
        else:
            self._opened_by_others.update((file, use, caller) for caller in callers)

    def _write_new_entries(self) -> None:
        if self._path is None:
            return
        for file, digest in self._imports.imported().items():
            self._code.add(file)
            self._log(file, Use.READ, digest)
        for file in self._imports.missing():
            self._log(file, Use.READ, "")
        ours = {entry for entry in self._opened_by_others if entry[2] in self._code}
        self._opened_by_others -= ours
        for file, use, _ in ours:
            self._log_opened(file, use)

    def _log_opened(self, file: Path, use: Use) -> None:
        if file != self._path and file.resolve() not in self._hashed:
            self._log(file, use, "" if use is Use.WRITE else current_digest(file))

    def _log(self, file: Path, use: Use, digest: str) -> None:
        if self._path and (file, use, digest) not in self._logged:
            self._logged.add((file, use, digest))
            with self._path.open("a") as log:
                print(json.dumps([os.path.relpath(file, self._folder), use, digest]), file=log)


def read_log(path: Path) -> Helpers:
    """The files in a log that the job's results depend on, which leaves out those that it wrote."""
    entries = []
    with suppress(FileNotFoundError, ValueError):  # a kill may have cut the last line short
        for line in path.read_bytes().splitlines():
            name, use, digest = json.loads(line)
            entries.append((name, use, digest))
    written = {
        name
        for name, use, digest in entries
        if use == Use.WRITE or (use == Use.UPDATE and digest != current_digest(Path(name)))
    }
    found = {name for name, _, digest in entries if digest}  # a program may supply what was missing
    helpers = {(name, digest) for name, _, digest in entries if digest or name not in found}
    return sorted((name, digest) for name, digest in helpers if name not in written)
