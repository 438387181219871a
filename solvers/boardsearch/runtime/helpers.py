"""Lets each plug-in import the modules beside it, even if another plug-in's have the same names."""

import pkgutil
import sys
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any

from boardsearch.base.errors import file_of

_plugins: set[Path] = set()


def add_plugin(file: Path) -> None:
    """Make the modules beside a plug-in importable. Call this before the plug-in's file runs."""
    _plugins.add(file)
    _prefer_modules_in(file.parent)


def remove_plugin(file: Path) -> None:
    """Forget a plug-in's file. Call this when the plug-in is unloaded."""
    _plugins.discard(file)


def hide_folders(folders: Collection[Path]) -> None:
    """Make the modules of these plug-ins' folders unknown to this process."""
    hidden = set(map(str, folders))
    sys.path[:] = [entry for entry in sys.path if entry not in hidden]
    for module in pkgutil.iter_modules(hidden):
        if _folder_loaded_from(module.name) in hidden:
            _unload(module.name)


def prefer_helpers_of(functions: Iterable[Callable[..., Any]]) -> None:
    """Make imports inside these functions find the modules beside them. Call it before they run."""
    for file in dict.fromkeys(Path(file_of(function)) for function in functions):
        if file in _plugins:
            _prefer_modules_in(file.parent)


def _prefer_modules_in(folder: Path) -> None:
    """Make imports find a folder's modules, and not those in the other plug-ins' folders."""
    others = {str(file.parent) for file in _plugins} - {str(folder)}
    _put_before(str(folder), others)
    for module in pkgutil.iter_modules([str(folder)]):
        if _folder_loaded_from(module.name) in others:
            _unload(module.name)


def _put_before(folder: str, others: set[str]) -> None:
    """Put a folder on `sys.path`, ahead of the other folders."""
    if folder not in sys.path:
        sys.path.append(folder)
    own_index = sys.path.index(folder)
    other_indices = [index for index, entry in enumerate(sys.path) if entry in others]
    if other_indices and other_indices[0] < own_index:
        del sys.path[own_index]
        sys.path.insert(other_indices[0], folder)


def _folder_loaded_from(name: str) -> str:
    """The folder in which a loaded module or package was found; "." if none has this name."""
    file = Path(getattr(sys.modules.get(name), "__file__", None) or "")
    is_package = file.stem == "__init__"
    return str(file.parent.parent if is_package else file.parent)


def _unload(name: str) -> None:
    """Remove a module and its submodules from `sys.modules`."""
    for loaded in list(sys.modules):
        if loaded.partition(".")[0] == name:
            del sys.modules[loaded]
