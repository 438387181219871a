"""Logs the user's files that a job depends on, beyond those in its solver's hash.

These files become known only when they are imported or opened, perhaps in a worker that is later
killed. So each is written to a log at once. A result is valid only while they all stay unchanged.
"""

import json
import os
import time
from collections import defaultdict
from collections.abc import Collection
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from boardbench.running.imports import ImportWatcher
from boardbench.running.opening import OpenWatcher, Use
from boardbench.store import dependencies


class UsageLog:
    """A context that logs the files which one solver's plug-ins use.

    It must be entered before any plug-in is loaded. `follow` then says which plug-ins are meant.
    """

    def __init__(self, has_plugins: bool) -> None:
        self._has_plugins = has_plugins
        self._imports = ImportWatcher(self._write_new_entries)
        self._stack = ExitStack()
        self._path: Path | None = None
        self._folder = Path.cwd()
        self._began = time.time_ns()
        self._has_run_a_program = False
        self._hashed: set[Path] = set()
        self._code: set[Path] = set()  # the followed files, and the modules that they import
        # Each (file, use, caller) where the caller is not in `_code`, but may be added to it later.
        self._used_by_others: set[tuple[Path, Use, Path]] = set()
        self._logged: set[tuple[Path, Use, str]] = set()

    def __enter__(self) -> Self:
        if self._has_plugins:
            self._stack.enter_context(self._imports)
            self._stack.enter_context(OpenWatcher(self._on_use, self._on_program))
        return self

    def __exit__(self, *exception: object) -> None:
        self._stack.close()

    def follow(self, hashed: Collection[Path], path: Path) -> None:
        """Log to `path` all that the Python files in `hashed` have used, and use from now on."""
        self._hashed = {file.resolve() for file in hashed}
        self._code = {file for file in self._hashed if file.suffix == ".py"}
        self._imports.follow(self._code)
        self._path = path.absolute()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        self._write_new_entries()

    def _on_program(self) -> None:
        self._has_run_a_program = True

    def _on_use(self, file: Path, use: Use, callers: set[Path] | None) -> None:
        if callers is None or callers & self._code:
            self._log_use(file, use)
        else:
            self._used_by_others.update((file, use, caller) for caller in callers)

    def _write_new_entries(self) -> None:
        if self._path is None:
            return
        for file, digest in self._imports.imported().items():
            self._code.add(file)
            self._log(file, Use.READ, digest)
        for file in self._imports.missing():
            self._log(file, Use.READ, "")
        ours = {
            (file, use, caller)
            for file, use, caller in self._used_by_others
            if caller in self._code
        }
        self._used_by_others -= ours
        for file, use, _ in ours:
            self._log_use(file, use)

    def _log_use(self, file: Path, use: Use) -> None:
        if file.resolve() in self._hashed:
            return
        # A file that changed after the job began may be the output of a program that it ran.
        with suppress(OSError):
            if self._has_run_a_program and file.stat().st_ctime_ns >= self._began:
                self._log(file, Use.WRITE, "")
        if use is Use.WRITE:
            found = ""
        elif use is Use.LOOK:
            found = dependencies.PRESENT if file.exists() else ""
        elif use is Use.LIST:
            found = dependencies.matches_digest(str(file))
        else:
            found = dependencies.content_digest(file)
        self._log(file, use, found)

    def _log(self, file: Path, use: Use, found: str) -> None:
        if self._path and (file, use, found) not in self._logged:
            self._logged.add((file, use, found))
            with self._path.open("a") as log:
                print(json.dumps([os.path.relpath(file, self._folder), use, found]), file=log)


def read_log(path: Path) -> dependencies.Helpers:
    """The paths in an ended job's log, each with what must be there for its results to be valid."""
    entries = defaultdict[str, set[tuple[Use, str]]](set)
    with suppress(FileNotFoundError, ValueError):  # a kill may have cut the last line short
        for line in path.read_bytes().splitlines():
            name, use, found = json.loads(line)
            entries[name].add((Use(use), found))
    helpers = []
    for name in sorted(entries):
        for needed in _needed(name, entries[name]):
            helpers.append((name, needed))
    return helpers


def _needed(name: str, entries: set[tuple[Use, str]]) -> list[str]:
    """What must be at a path for a job's results to be valid, given the job's uses of the path."""
    uses = {use for use, _ in entries}
    is_written = Use.WRITE in uses or any(
        use is not Use.READ and not dependencies.is_unchanged(name, found) for use, found in entries
    )
    if not is_written:
        return sorted({found for _, found in entries if found}) or [""]
    if uses.isdisjoint([Use.READ, Use.UPDATE]) or not Path(name).is_file():
        return []  # such as a log, or a temporary file
    dependencies.record_as_written(Path(name))
    return [dependencies.WRITTEN]
