"""The cache folder, which only its owner can enter."""

import os
from contextlib import suppress
from pathlib import Path

import platformdirs

from boardsearch.base.errors import InputError
from boardsearch.base.notation import parse_path

_CACHE_PARTS = {"compiled", "report", "sources", "tables", "written"}
_OWNER_ONLY = 0o700


def cache_folder() -> Path:
    """Where compiled code and tables are kept."""
    chosen = os.environ.get("BOARDBENCH_CACHE")
    return parse_path(chosen or platformdirs.user_cache_dir("boardbench")).absolute()


def cache_part(name: str) -> Path:
    """One of the cache's folders, which only its owner can enter.

    The cache holds pickles and machine code, so whoever can write to it can run code as its user.
    """
    root = cache_folder()
    with suppress(OSError):  # an entry explains this, if it has to be written
        root.mkdir(_OWNER_ONLY, parents=True, exist_ok=True)
        (root / name).mkdir(_OWNER_ONLY, exist_ok=True)
    _make_private(root / name)
    # BOARDBENCH_CACHE may name a folder that has other uses too. Its permissions are left alone.
    if root.is_dir() and all(entry.name in _CACHE_PARTS for entry in root.iterdir()):
        _make_private(root)
    return root / name


def _make_private(folder: Path) -> None:
    """Close a folder to other users, or refuse it if one of them has put something there."""
    if not folder.is_dir():
        return
    is_open = folder.stat().st_mode & 0o077
    suspects = [folder, *folder.iterdir()] if is_open else [folder]
    for path in suspects:
        if path.lstat().st_uid != os.getuid():
            raise InputError(
                f"{path} belongs to another user, and the cache holds code that boardbench runs; "
                "set BOARDBENCH_CACHE to a folder of your own"
            )
    if is_open:
        with suppress(OSError):  # the file system is read-only, or has no permissions
            folder.chmod(_OWNER_ONLY)
