"""Keeps chapters, tables and figures in the cache folder, by a hash of what they are made from."""

import pickle
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import cloudpickle

from boardbench.provenance import DRAWING, matplotlibrc_digest, pipeline_digest, versions
from boardsearch.cache.fingerprint import digest
from boardsearch.cache.storage import bytes_digest, cache_part, read_entry, write_entry

Value = TypeVar("Value")


@cache
def _code() -> str:
    return digest(pipeline_digest(), versions(DRAWING), matplotlibrc_digest())


def place_for(*inputs: object) -> Path:
    """Where the thing that is made from these is kept."""
    return cache_part("report") / bytes_digest(cloudpickle.dumps((_code(), inputs)))


def kept(path: Path, make: Callable[..., Value], *arguments: Any) -> Value:
    """What is kept at a place. It is made first if it is missing or damaged.

    A new value is returned as it will be read next time, so that it hashes alike now and then.
    """
    if not (pickled := read_entry(path)):
        pickled = cloudpickle.dumps(make(*arguments))
        write_entry(path, pickled)
    value: Value = pickle.loads(pickled)
    return value
