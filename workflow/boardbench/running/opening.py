"""Reports the files that the user's code opens, lists or looks for."""

import os
import sys
import threading
import traceback
from collections.abc import Callable
from contextvars import ContextVar
from enum import StrEnum
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any, Self
from urllib.parse import unquote, urlsplit

from boardbench.running.imports import is_users

_SYSTEM_FOLDERS = ("/proc", "/sys", "/dev", "/etc")
# Python's audit events, which it raises before it does these things.
_PROGRAM_EVENTS = {"subprocess.Popen", "os.system", "os.posix_spawn", "os.spawn"}
_EVENTS = {
    "open",
    "ctypes.dlopen",
    "sqlite3.connect",
    "os.rename",
    "os.remove",
    "glob.glob",
    "pathlib.Path.glob",
    "pathlib.Path.rglob",
    "os.listdir",
    "os.scandir",
    *_PROGRAM_EVENTS,
}
# The standard library's functions that list a folder for their caller, and not for internal use.
_LISTING_FUNCTIONS = ("iterdir", "walk", "_walk")
_is_reporting = ContextVar("is_reporting", default=False)


class Use(StrEnum):
    """What is done with a path."""

    READ = "read"
    UPDATE = "update"  # the file is read, and may be written
    WRITE = "write"
    LOOK = "look"  # a test of whether the path exists
    LIST = "list"  # the path is a glob


class OpenWatcher:
    """A context in which `on_use(path, use, callers)` is called for each path of the user's.

    `callers` are the user's files that have code on the stack. It is None in a thread with no such
    code, such as a pool's thread. `on_program` is called when the user's code starts a program.
    """

    def __init__(
        self, on_use: Callable[[Path, Use, set[Path] | None], None], on_program: Callable[[], None]
    ) -> None:
        self._on_use = on_use
        self._on_program = on_program
        self._usual_stat = os.stat

    def __enter__(self) -> Self:
        # `os.stat` raises no audit event, so it is wrapped instead.
        def stat(path: Any, **options: Any) -> os.stat_result:
            if options.get("dir_fd") is None:
                self.handle("os.stat", (path,), sys._getframe(1))
            return self._usual_stat(path, **options)

        os.stat = stat
        _active_watchers().append(self)
        return self

    def __exit__(self, *exception: object) -> None:
        _active_watchers().remove(self)
        os.stat = self._usual_stat

    def handle(self, event: str, arguments: tuple[Any, ...], frame: FrameType) -> None:
        """Report an event that arose in a frame, unless reporting another one has caused it."""
        if _is_reporting.get():
            return
        token = _is_reporting.set(True)
        try:
            self._report(event, arguments, frame)
        finally:
            _is_reporting.reset(token)

    def _report(self, event: str, arguments: tuple[Any, ...], frame: FrameType) -> None:
        if _is_internal_use(frame):
            return
        callers = _callers(frame)
        if not callers and threading.current_thread() is threading.main_thread():
            return
        if event in _PROGRAM_EVENTS:
            self._on_program()
            return
        name, use = _name_and_use(event, arguments, frame)
        if not isinstance(name, str | bytes | os.PathLike):  # such as a file descriptor
            return
        path = Path(os.path.abspath(os.fsdecode(name)))  # noqa: PTH100
        is_ignored = "__pycache__" in path.parts or any(map(path.is_relative_to, _SYSTEM_FOLDERS))
        if is_users(path) and not is_ignored:
            self._on_use(path, use, callers or None)


def _name_and_use(event: str, arguments: tuple[Any, ...], frame: FrameType) -> tuple[object, Use]:
    match event, arguments:
        case "open", (name, _, flags):
            if flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
                return name, Use.WRITE
            return name, Use.UPDATE if flags & os.O_RDWR else Use.READ
        case "sqlite3.connect", (name,):
            is_uri = str(name).startswith("file:")
            database = unquote(urlsplit(name).path) if is_uri else name
            return database, Use.UPDATE
        case ("os.rename", (_, name, *_)) | ("os.remove", (name, *_)):
            return name, Use.WRITE
        case "ctypes.dlopen", (name,):
            return name, Use.READ
        case "os.stat", (name,):
            return name, Use.LOOK
        case "glob.glob", (pattern, *_):
            return pattern, Use.LIST
        case "pathlib.Path.glob", (folder, pattern):
            return folder / pattern, Use.LIST
        case "pathlib.Path.rglob", (folder, pattern):
            return folder / "**" / pattern, Use.LIST
        case "os.listdir" | "os.scandir", (str() | Path() | None as folder,):
            if _users_file(frame.f_code.co_filename) or frame.f_code.co_name in _LISTING_FUNCTIONS:
                return Path(folder or ".", "*"), Use.LIST
    return None, Use.READ


def _is_internal_use(innermost: FrameType) -> bool:
    """Whether a file is used internally: by boardbench, or by a package that is being imported."""
    for frame, _ in traceback.walk_stack(innermost):
        module = str(frame.f_globals.get("__name__"))
        if _users_file(frame.f_code.co_filename) or module.startswith("boardsearch.files."):
            return False
        if frame.f_code.co_name == "<module>" or module.startswith(("boardsearch.", "boardbench.")):
            return True
    return False


def _callers(innermost: FrameType) -> set[Path]:
    """The user's files that have code on the stack."""
    names = (frame.f_code.co_filename for frame, _ in traceback.walk_stack(innermost))
    return {file for name in names if (file := _users_file(name))}


@cache
def _users_file(name: str) -> Path | None:
    file = Path(name).resolve()
    return file if file.is_file() and is_users(file) else None


@cache
def _active_watchers() -> list[OpenWatcher]:
    """The list of active watchers. An audit hook cannot be removed, so one hook serves them all."""
    watchers: list[OpenWatcher] = []

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _EVENTS:
            for watcher in watchers:
                watcher.handle(event, arguments, sys._getframe(1))

    sys.addaudithook(hook)
    return watchers
