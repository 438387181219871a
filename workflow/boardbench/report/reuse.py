"""Keeps chapters, tables and figures in the cache folder, by a hash of what they are made from."""

import pickle
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import cloudpickle

from boardbench.provenance import DRAWING, matplotlibrc, pipeline_digest, versions
from boardsearch.cache.entries import CacheEntry
from boardsearch.cache.hashing import checksum, digest

Value = TypeVar("Value")


@cache
def _code() -> str:
    return digest(pipeline_digest(), versions(DRAWING), checksum(matplotlibrc()))


def entry_for(*inputs: object) -> CacheEntry:
    """The entry of the cache for the thing that is made from these inputs."""
    return CacheEntry("report", checksum(cloudpickle.dumps((_code(), inputs))))


def kept(entry: CacheEntry, make: Callable[..., Value], *arguments: Any) -> Value:
    """The value in an entry. If that is missing or damaged, it is `make(*arguments)`.

    A new value is returned as it will be read next time, so that it hashes alike now and then.
    """
    pickled = entry.read_or_make(lambda: cloudpickle.dumps(make(*arguments)))
    value: Value = pickle.loads(pickled)
    return value
