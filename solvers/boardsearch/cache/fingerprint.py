"""Identifies code by a hash of its sources. That hash names stored runs and cache entries."""

import json
import uuid
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from boardsearch.cache.hashing import checksum, digest
from boardsearch.cache.sources import parse_source

_LIBRARY = Path(__file__).parent.parent
STANDARD_LIBRARY = Path(json.__file__).parent.parent


def _stamp(file: Path) -> tuple[int, int]:
    status = file.stat()
    return status.st_mtime_ns, status.st_size


_STAMPS = {file: _stamp(file) for file in _LIBRARY.rglob("*.py")}  # as this process starts
# For each `code_digest`: the files that it was given, as they were then.
_stamps_of: dict[str, dict[Path, tuple[int, int]]] = {}


def is_installed(file: str | Path) -> bool:
    """Whether a file belongs to Python, a package or this library, and so is not the user's."""
    path = Path(file).absolute()
    if {"site-packages", "dist-packages"}.intersection(path.parts):
        return True
    return path.is_relative_to(STANDARD_LIBRARY) or path.is_relative_to(_LIBRARY)


def meaning_digest(path: Path) -> str:
    """A hash of one file. Python is hashed without its comments, docstrings and layout."""
    if path.suffix == ".py":
        return parse_source(path.read_bytes()).digest
    return checksum(path)


def code_digest(*sources: str | Path) -> str:
    """A hash of library modules, which are given by name, and of files, in their order.

    A module counts with every library module that it imports. Where a file lies does not count.
    """
    modules = tuple(source for source in sources if isinstance(source, str))
    files = [source for source in sources if isinstance(source, Path)]
    stamps = {file.absolute(): _stamp(file) for file in files}
    hashed = digest(_hash_modules(modules), [meaning_digest(file) for file in files])
    _stamps_of[hashed] = stamps
    return hashed


def files_behind(hashed: str) -> list[Path]:
    """The files that a `code_digest` was given."""
    return list(_stamps_of.get(hashed, ()))


def edited_files(hashed: str) -> list[Path]:
    """The files of a `code_digest` that were changed or removed after it was computed."""
    stamps = _stamps_of.get(hashed, {})
    return [file for file in stamps if not file.exists() or _stamp(file) != stamps[file]]


def with_helpers(file: Path) -> set[Path]:
    """A user's file, and the modules and packages beside it that it imports."""
    return _reached([file], file.parent, _user_files)


@cache
def _hash_modules(modules: tuple[str, ...]) -> str:
    root = _LIBRARY.parent
    named = [file for module in modules for file in _library_files(module, root)]
    files = _reached(named, root, _library_files)
    hashes = sorted(map(meaning_digest, files))
    if any(_stamp(file) != _STAMPS.get(file) for file in files):
        # A file was edited after this process started, so it may be running the old code. A random
        # hash keeps its output from being cached as the new code's.
        hashes.append(uuid.uuid4().hex)
    return digest(hashes)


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
