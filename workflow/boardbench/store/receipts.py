"""A receipt says what a step wrote, and from what, so that damaged or stale files are remade."""

import json
from collections.abc import Sequence
from pathlib import Path

from boardsearch.cache.fingerprint import digest, file_digest, meaning_digest
from boardsearch.cache.storage import replacing

# Modules of the user's that were imported, but are in no id: each path, with its `meaning_digest`.
# That is empty for a place where a module was looked for in vain.
Helpers = Sequence[tuple[str, str]]


def unchanged(helpers: Helpers) -> bool:
    """Whether each still holds the same code."""
    return all(
        hashed == (meaning_digest(Path(name)) if Path(name).is_file() else "")
        for name, hashed in helpers
    )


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
