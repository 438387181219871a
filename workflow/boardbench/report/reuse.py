"""Keeps chapters, tables and figures in the cache folder, by a hash of what they are made from."""

import hashlib
import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import cloudpickle
from matplotlib import matplotlib_fname

from boardbench.provenance import pipeline_digest, versions
from boardsearch.cache.fingerprint import digest, file_digest
from boardsearch.cache.storage import cache_folder

Value = TypeVar("Value")


@cache
def _code() -> str:
    return digest(pipeline_digest(), versions(), file_digest(Path(matplotlib_fname())))


def place_for(*inputs: object) -> Path:
    """Where the thing that is made from these is kept."""
    hashed = hashlib.sha256(cloudpickle.dumps((_code(), inputs)))
    return cache_folder() / "report" / hashed.hexdigest()[:16]


def kept(path: Path, make: Callable[..., Value], *arguments: Any) -> Value:
    """What is kept at a place. It is made first if it is missing or damaged.

    A new value is returned as it will be read next time, so that it hashes alike now and then.
    """
    try:
        pickled = zlib.decompress(path.read_bytes())
        path.touch()  # the date says when it was last used
    except (OSError, zlib.error):
        pickled = cloudpickle.dumps(make(*arguments))
        with suppress(OSError):  # a report needs no cache
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(zlib.compress(pickled, 1))
    value: Value = pickle.loads(pickled)
    return value
