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

from boardsearch.core.notation import parse_path


def cache_folder() -> Path:
    """Where compiled code and tables are kept."""
    chosen = os.environ.get("BOARDBENCH_CACHE")
    return parse_path(chosen or platformdirs.user_cache_dir("boardbench")).absolute()


def bytes_digest(data: bytes) -> str:
    """A short hash, fit to name a file."""
    return hashlib.sha256(data).hexdigest()[:16]


def read_entry(path: Path) -> bytes | None:
    """What `write_entry` put in a file, unless that is missing or fails zlib's checksum."""
    try:
        data = zlib.decompress(path.read_bytes())
    except (OSError, zlib.error):
        return None
    with suppress(OSError):  # a shared cache may be read-only
        os.utime(path)  # the date says when it was last used
    return data


def write_entry(path: Path, data: bytes) -> None:
    """Keep something that can be made again, if the cache folder has room."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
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
