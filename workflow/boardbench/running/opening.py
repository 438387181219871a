"""Notes which files the user's code opens, by Python's audit events."""

import os
import sys
import traceback
from collections.abc import Callable
from contextvars import ContextVar
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Any, Self

from boardbench.running.imports import is_users
from boardsearch.cache.storage import CACHE_PARTS, cache_folder

_SYSTEM_FOLDERS = ("/proc", "/sys", "/dev", "/etc")
_PROGRAM_EVENTS = {"subprocess.Popen", "os.system", "os.posix_spawn", "os.spawn"}
_EVENTS = {"open", "ctypes.dlopen", "sqlite3.connect", "os.rename", "os.remove", *_PROGRAM_EVENTS}
_hearing = ContextVar("hearing", default=False)  # so that a watcher's own files are not reported


class Use(StrEnum):
    """What is done with a file."""

    READ = "read"
    UPDATE = "update"  # it is read, and may be written
    WRITE = "write"


class OpenWatcher:
    """While it is entered, it calls `on_open(file, use, callers)` for each of the user's files.

    `callers` are the user's files that have code on the stack. `on_program` is called when that
    code starts another program.
    """

    def __init__(
        self, on_open: Callable[[Path, Use, set[Path]], None], on_program: Callable[[], None]
    ) -> None:
        self._on_open = on_open
        self._on_program = on_program
        self._ignored = [Path(folder) for folder in _SYSTEM_FOLDERS]
        self._ignored += [cache_folder() / name for name in CACHE_PARTS]

    def __enter__(self) -> Self:
        _watchers().append(self)
        return self

    def __exit__(self, *exception: object) -> None:
        _watchers().remove(self)

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Take one audit event."""
        if event in _PROGRAM_EVENTS:
            if _callers():
                self._on_program()
            return
        name = arguments[1] if event == "os.rename" else arguments[0]
        if not isinstance(name, str | bytes | os.PathLike):  # such as a file descriptor
            return
        file = Path(os.path.abspath(os.fsdecode(name)))  # noqa: PTH100
        if "__pycache__" in file.parts or any(map(file.is_relative_to, self._ignored)):
            return
        if is_users(file) and (callers := _callers()):
            self._on_open(file, _use(event, arguments), callers)


def _use(event: str, arguments: tuple[Any, ...]) -> Use:
    if event in ("os.rename", "os.remove"):
        return Use.WRITE
    if event == "sqlite3.connect":
        return Use.UPDATE
    flags = arguments[2] if event == "open" else os.O_RDONLY
    if flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
        return Use.WRITE
    return Use.UPDATE if flags & os.O_RDWR else Use.READ


def _callers() -> set[Path]:
    """The user's files that have code on the stack, but none for a package's own start-up."""
    callers = set()
    for frame, _ in traceback.walk_stack(sys._getframe()):
        if file := _users_file(frame.f_code.co_filename):
            callers.add(file)
        elif frame.f_code.co_name == "<module>" and not callers:  # the package is being imported
            break
    return callers


@cache
def _users_file(name: str) -> Path | None:
    file = Path(name).resolve()
    return file if file.is_file() and is_users(file) else None


@cache
def _watchers() -> list[OpenWatcher]:
    """Those that are entered. An audit hook cannot be removed, so one hook serves them all."""
    watchers: list[OpenWatcher] = []

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS or _hearing.get():
            return
        token = _hearing.set(True)
        try:
            for watcher in watchers:
                watcher.hear(event, arguments)
        finally:
            _hearing.reset(token)

    sys.addaudithook(hook)
    return watchers
