"""The files that plug-ins read, as far as a cached table may depend on them.

A table is named before it is built. The name covers the plug-in's code, the `files` that it lists,
and all that was read in loading any plug-in that its job loads. A table's builder may read no other
file.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from boardsearch.base.errors import PluginError, place_of
from boardsearch.cache.fingerprint import files_behind, is_installed, meaning_digest, with_helpers
from boardsearch.cache.folder import cache_folder
from boardsearch.cache.hashing import digest

_SYSTEM_FOLDERS = ("/proc", "/sys", "/dev", "/etc")

_read_at_loading: dict[Path, dict[Path, str]] = {}  # by plug-in: each file, with its hash
_kept_apart: set[Path] = set()


@contextmanager
def loading(plugin: Path) -> Iterator[None]:
    """Note the files that are read while a plug-in is loaded."""
    with _files_read() as files:
        yield
    data = files - {file.resolve() for file in with_helpers(plugin)}
    _read_at_loading[plugin] = {file: meaning_digest(file) for file in data if file.is_file()}


def forget(plugin: Path) -> None:
    """Drop the notes on a plug-in that is unloaded."""
    _read_at_loading.pop(plugin, None)
    _kept_apart.discard(plugin)


def keep_apart(plugin: Path) -> None:
    """Note that no process will load this plug-in to build another plug-in's table."""
    _kept_apart.add(plugin)


def source_digest(*plugin_digests: str | None) -> str | None:
    """A hash of all that a table from these plug-ins may depend on; None if there is no plug-in."""
    if not any(plugin_digests):
        return None
    own = {file for hashed in filter(None, plugin_digests) for file in files_behind(hashed)}
    plugins = _read_at_loading.keys() - (_kept_apart - own)
    loaded = {hashed for plugin in plugins for hashed in _read_at_loading[plugin].values()}
    return digest(plugin_digests, sorted(loaded))


@contextmanager
def building_table(function: Callable[..., Any], plugin_digest: str | None) -> Iterator[None]:
    """Refuse a table if the block reads a file that the table's name does not cover."""
    if plugin_digest is None:
        yield
        return
    with _files_read() as files:
        yield
    covered = {file.resolve() for file in files_behind(plugin_digest)}.union(
        *_read_at_loading.values()
    )
    for file in sorted(files - covered):
        if file.is_file():
            raise PluginError(
                f"{place_of(function)}: {file} is read while a table is built. List it in `files`, "
                "so that the table is built again when the file changes"
            )


@contextmanager
def _files_read() -> Iterator[set[Path]]:
    """When the block has ended, the set has the user's files that it opened for reading."""
    names: list[str] = []
    files: set[Path] = set()
    _listeners().append(names)
    try:
        yield files
    finally:
        _listeners().pop()
    for name in names:
        is_byte_code = Path(name).parent.name == "__pycache__" and name.endswith(".pyc")
        file = Path(source_from_cache(name) if is_byte_code else name).resolve()
        others = [*map(Path, _SYSTEM_FOLDERS), cache_folder().resolve()]
        if not is_installed(file) and not any(file.is_relative_to(other) for other in others):
            files.add(file)


@cache
def _listeners() -> list[list[str]]:
    """The lists that get the name of each file that is read. An audit hook cannot be removed."""
    listeners: list[list[str]] = []

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if not listeners or event not in ("open", "sqlite3.connect", "ctypes.dlopen"):
            return
        is_written = event == "open" and arguments[2] & (os.O_WRONLY | os.O_TRUNC)
        if isinstance(arguments[0], str | bytes | os.PathLike) and not is_written:
            for names in listeners:
                names.append(os.fsdecode(arguments[0]))

    sys.addaudithook(hook)
    return listeners
