"""The cache folder, and ways to write files that survive crashes and rival processes."""

import fcntl
import hashlib
import os
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from boardsearch.base.errors import InputError
from boardsearch.base.notation import parse_path

_CACHE_PARTS = {"compiled", "plugins", "report", "sources", "tables", "written"}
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
    with suppress(OSError):  # `writing_cache` explains it, if anything has to be written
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


def bytes_digest(data: bytes) -> str:
    """A short hash, fit to name a file."""
    return hashlib.sha256(data).hexdigest()[:16]


def read_entry(path: Path) -> bytes | None:
    """What `write_entry` put in a file, unless that is missing or fails zlib's checksum."""
    try:
        data = zlib.decompress(path.read_bytes())
    except (OSError, zlib.error):
        return None
    with suppress(OSError):  # the file system may be read-only
        os.utime(path)  # the date says when it was last used
    return data


def write_entry(path: Path, data: bytes) -> None:
    """Keep something that can be made again, if the cache folder has room."""
    with suppress(OSError):
        path.write_bytes(zlib.compress(data, 1))


class CacheError(OSError):
    """The cache folder is full, or cannot be written."""


@contextmanager
def writing_cache() -> Iterator[None]:
    """Explain a failure to write by the folder, and by how to choose another."""
    try:
        yield
    except CacheError:
        raise
    except OSError as error:
        raise CacheError(
            f"cannot write to the cache {cache_folder()}: {error.strerror or error}; "
            "set BOARDBENCH_CACHE to a folder that can be written and has room"
        ) from error


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold the lock file `path`. The system releases it if the process dies."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def is_locked(path: Path) -> bool:
    """Whether some process holds the lock file `path`."""
    try:
        with path.open("r+") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, FileNotFoundError) as error:
        return isinstance(error, BlockingIOError)
    return False


def remove_drafts(path: Path) -> None:
    """Delete temporary files that `replacing` left in a killed process. The caller holds a lock."""
    for draft in path.parent.glob(f".{path.name}.*.partial"):
        draft.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary file that takes the place of `path` once it is whole and on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        yield draft
        with draft.open("rb") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
