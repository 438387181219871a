"""A receipt says what a step wrote, and from what, so that damaged or stale files are remade."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from boardsearch.cache.fingerprint import digest, file_digest, meaning_digest
from boardsearch.cache.storage import replacing

# The user's files that were imported or opened, but are in no id: each path, with its
# `current_digest` at the time.
Helpers = Sequence[tuple[str, str]]

_LARGE_BYTES = 10**6


def unchanged(helpers: Helpers) -> bool:
    """Whether each still holds the same code or data."""
    return all(hashed == current_digest(Path(name)) for name, hashed in helpers)


def current_digest(file: Path) -> str:
    """A hash of a user's file, or the empty string if there is none to read."""
    try:
        status = file.stat()
        if not file.is_file():
            return ""
        if status.st_size < _LARGE_BYTES:
            return meaning_digest(file)
        return _digest_of_large(file.absolute(), status.st_ctime_ns, status.st_size)
    except (OSError, ValueError):
        return ""


@cache
def _digest_of_large(file: Path, changed: int, size: int) -> str:
    """A model may be behind hundreds of batches, and is read only once for them."""
    return meaning_digest(file)


def write_receipt(
    path: Path, outputs: Sequence[Path], helpers: Helpers = (), inputs: object = None
) -> None:
    """`inputs` is anything else that the outputs depend on."""
    with replacing(path) as draft:
        draft.write_text(json.dumps([_checksum(outputs, helpers, inputs), helpers]))


def receipt_holds(path: Path, outputs: Sequence[Path], inputs: object = None) -> bool:
    """Whether the outputs are as they were written, and would be written so again."""
    try:
        checksum, helpers = json.loads(path.read_bytes())
        return checksum == _checksum(outputs, helpers, inputs) and unchanged(helpers)
    except (OSError, ValueError, TypeError):
        return False


def _checksum(outputs: Sequence[Path], helpers: Helpers, inputs: object) -> str:
    return digest(list(map(file_digest, outputs)), helpers, inputs)
