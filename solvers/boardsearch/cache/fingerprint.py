"""Hashes of source code, which name job outputs, tables and folders of compiled code."""

import hashlib
import json
import uuid
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from pathlib import Path

from boardsearch.cache.sources import parse_source
from boardsearch.cache.storage import bytes_digest

_LIBRARY = Path(__file__).parent.parent
STANDARD_LIBRARY = Path(json.__file__).parent.parent


def _stamp(file: Path) -> tuple[int, int]:
    status = file.stat()
    return status.st_mtime_ns, status.st_size


_STAMPS = {file: _stamp(file) for file in _LIBRARY.rglob("*.py")}  # as this process starts
_plugin_stamps: dict[str, dict[Path, tuple[int, int]]] = {}


def is_installed(file: str | Path) -> bool:
    """Whether a file belongs to Python, a package or this library, and so is not the user's."""
    path = Path(file).absolute()
    if {"site-packages", "dist-packages"}.intersection(path.parts):
        return True
    return path.is_relative_to(STANDARD_LIBRARY) or path.is_relative_to(_LIBRARY)


def digest(*parts: object) -> str:
    """A short hash of JSON-like values, the same on any machine."""
    return bytes_digest(json.dumps(parts, sort_keys=True, default=str).encode())


def file_digest(path: Path) -> str:
    """A short hash of a file's bytes."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def meaning_digest(path: Path) -> str:
    """The same, but for Python, which is hashed without its comments, docstrings and layout."""
    return parse_source(path.read_bytes()).digest if path.suffix == ".py" else file_digest(path)


@cache
def code_digest(*modules: str) -> str:
    """A hash of these library modules and of every library module that they import."""
    root = _LIBRARY.parent
    named = [file for module in modules for file in _library_files(module, root)]
    files = _reached(named, root, _library_files)
    hashes = sorted(map(meaning_digest, files))
    if any(_stamp(file) != _STAMPS.get(file) for file in files):
        # A file was edited after this process started, so it may be running the old code. A random
        # hash keeps its output from being cached as the new code's.
        hashes.append(uuid.uuid4().hex)
    return digest(hashes)


def with_helpers(file: Path) -> set[Path]:
    """A user's file, and the modules and packages beside it that it imports."""
    return _reached([file], file.parent, _user_files)


def plugin_digest(*groups: Collection[Path]) -> str:
    """A hash of some groups of a user's files. `edited_files` tells whether it still holds."""
    stamps = {file.absolute(): _stamp(file) for group in groups for file in group}
    hashed = digest([sorted(set(map(meaning_digest, group))) for group in groups])
    _plugin_stamps[hashed] = stamps
    return hashed


def plugin_files_of(hashed: str) -> list[Path]:
    """The files behind a `plugin_digest`."""
    return list(_plugin_stamps.get(hashed, ()))


def edited_files(hashed: str) -> list[Path]:
    """The files behind a `plugin_digest` that have been written or removed since it was taken."""
    stamps = _plugin_stamps.get(hashed, {})
    return [file for file in stamps if not file.exists() or _stamp(file) != stamps[file]]


def _user_files(module: str, folder: Path) -> Iterator[Path]:
    """The files of a user's module and of its parent packages, which importing it also runs."""
    for name in filter(None, module.split(".")):
        folder /= name
        yield from _files_at(folder)


@cache
def _library_files(module: str, folder: Path) -> list[Path]:
    """The file of a library module, without its parent packages, which import unrelated code."""
    path = folder.joinpath(*module.split("."))
    return _files_at(path) if _LIBRARY in path.parents else []


def _files_at(path: Path) -> list[Path]:
    return [file for file in (Path(f"{path}.py"), path / "__init__.py") if file.is_file()]


def _reached(
    files: Iterable[Path], root: Path, files_of: Callable[[str, Path], Iterable[Path]]
) -> set[Path]:
    """These files and all that they import. Absolute imports start at `root`."""
    reached = set(files)
    waiting = list(reached)
    while waiting:
        importer = waiting.pop()
        for dots, module in parse_source(importer.read_bytes()).imports:
            folder = importer.parents[:dots][-1] if dots else root
            found = set(files_of(module, folder))
            waiting += found - reached
            reached |= found
    return reached
