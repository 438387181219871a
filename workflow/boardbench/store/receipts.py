"""A receipt says what a step wrote, and from what, so that damaged or stale files are remade."""

import json
from collections.abc import Sequence
from pathlib import Path

from boardbench.store.dependencies import Helpers, changed_files
from boardsearch.cache.hashing import checksum, digest
from boardsearch.cache.storage import replacing


def write_receipt(
    path: Path, outputs: Sequence[Path], helpers: Helpers = (), inputs: object = None
) -> None:
    """Record the outputs' checksums, and the user's files and other `inputs` that they need."""
    with replacing(path) as draft:
        draft.write_text(json.dumps([_summary(outputs, helpers, inputs), helpers]))


def receipt_is_valid(path: Path, outputs: Sequence[Path], inputs: object = None) -> bool:
    """Whether the outputs, and all that they depend on, are unchanged since the receipt."""
    try:
        recorded, helpers = json.loads(path.read_bytes())
        return recorded == _summary(outputs, helpers, inputs) and not changed_files(helpers)
    except (OSError, ValueError, TypeError):
        return False


def _summary(outputs: Sequence[Path], helpers: Helpers, inputs: object) -> str:
    return digest(list(map(checksum, outputs)), helpers, inputs)
