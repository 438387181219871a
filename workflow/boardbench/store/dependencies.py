"""The user's files that a stored result depends on, beyond those in the hash of its code."""

import glob
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from boardsearch.cache.entries import CacheEntry
from boardsearch.cache.fingerprint import meaning_digest
from boardsearch.cache.hashing import digest

# Each path, with what the job found there: a `content_digest`, or one of the marks below.
Helpers = Sequence[tuple[str, str]]

PRESENT = "present"  # the job only asked whether it exists
WRITTEN = "written"  # the job both read and wrote it, as with a table that is built once and kept
_MATCHES = "matches "  # before a digest of the files that match a glob, which is then the path
_LARGE_BYTES = 10**6


def changed_files(helpers: Helpers) -> list[str]:
    """The paths at which a job would now find something else."""
    return [name for name, found in helpers if not is_unchanged(name, found)]


def is_unchanged(name: str, found: str) -> bool:
    """Whether a job would still find the same at this path."""
    file = Path(name)
    if found == PRESENT:
        return file.exists()
    if found == WRITTEN:  # jobs may write it again, but a change by the user counts
        return not file.exists() or _record_of(file).read() is not None
    if found.startswith(_MATCHES):
        return found == matches_digest(name)
    return found == content_digest(file)


def record_as_written(file: Path) -> None:
    """Remember that a job gave a file its present contents."""
    _record_of(file).read_or_make(lambda: b"")


def _record_of(file: Path) -> CacheEntry:
    return CacheEntry("written", digest(file.resolve(), content_digest(file)))


def matches_digest(pattern: str) -> str:
    """A hash of the names of the files that match a glob."""
    matches = glob.glob(pattern, recursive=True)  # noqa: PTH207
    return _MATCHES + digest(sorted({Path(match).name for match in matches} - {"__pycache__"}))


def content_digest(file: Path) -> str:
    """A hash of a user's file, or the empty string if there is none to read."""
    try:
        status = file.stat()
        if not file.is_file():
            return PRESENT
        if status.st_size < _LARGE_BYTES:
            return meaning_digest(file)
        return _digest_of_large(file.absolute(), status.st_ctime_ns, status.st_size)
    except (OSError, ValueError):
        return ""


@cache
def _digest_of_large(file: Path, changed: int, size: int) -> str:
    """Hash a large file only once, since hundreds of batches may depend on one trained model.

    `changed` and `size` are there only as part of the cache's key.
    """
    return meaning_digest(file)
