"""Lets each plug-in import the modules beside it, though others have the same names."""

import pkgutil
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from boardsearch.base.errors import file_of

_plugins: set[Path] = set()


def add_plugin(file: Path) -> None:
    """Call this before a plug-in's file runs."""
    _plugins.add(file)
    _prefer_modules_in(file.parent)


def remove_plugin(file: Path) -> None:
    """Call this when a plug-in is unloaded."""
    _plugins.discard(file)


def prefer_helpers_of(functions: Iterable[Callable[..., Any]]) -> None:
    """Before these functions run: let an import inside them find their own folder's module."""
    for file in dict.fromkeys(Path(file_of(function)) for function in functions):
        if file in _plugins:
            _prefer_modules_in(file.parent)


def _prefer_modules_in(folder: Path) -> None:
    """Put a folder before the other plug-ins' on the path, and unload its namesakes."""
    others = {str(file.parent) for file in _plugins} - {str(folder)}
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    rivals = [place for place, entry in enumerate(sys.path) if entry in others]
    if rivals and rivals[0] < sys.path.index(str(folder)):
        sys.path.insert(rivals[0], sys.path.pop(sys.path.index(str(folder))))
    for name in (found.name for found in pkgutil.iter_modules([str(folder)])):
        file = Path(getattr(sys.modules.get(name), "__file__", None) or "")
        if str(file.parent.parent if file.stem == "__init__" else file.parent) in others:
            for loaded in [key for key in sys.modules if key.partition(".")[0] == name]:
                del sys.modules[loaded]
