"""The two hash functions: one for bytes, and one for values."""

import hashlib
import json
from pathlib import Path

_DIGITS = 16


def checksum(data: bytes | memoryview | Path) -> str:
    """A short hash of some bytes, or of a file's bytes. It is fit to name a file."""
    if isinstance(data, Path):
        with data.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:_DIGITS]
    return hashlib.sha256(data).hexdigest()[:_DIGITS]


def digest(*parts: object) -> str:
    """A short hash of JSON-like values, the same on any machine."""
    return checksum(json.dumps(parts, sort_keys=True, default=str).encode())
