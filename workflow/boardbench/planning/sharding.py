"""Cuts an instance set into shards: first by size and goal, then into ranges."""

import inspect
import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path
from typing import Any

from boardbench.contract import Listing, Series, SetContents, folder_of, recorder_of, set_reader_of
from boardbench.planning.plan import SetShard, Shard
from boardsearch.cache.fingerprint import code_digest
from boardsearch.cache.hashing import digest
from boardsearch.core.components import size_name

_SHARD_SECONDS = 600  # the smallest shard takes this long if every run times out
_MOST_SHARDS = 16  # per board size, unless the config sets `shard_size`


def shard_length(count: int, time_limit: float | None, chosen: int | None) -> int:
    """The number of instances per shard.

    It changes with `count` only by doubling, so few shards are generated again when a set grows.
    """
    if chosen:
        return chosen
    length = math.ceil(_SHARD_SECONDS / (time_limit or 60))
    while length * _MOST_SHARDS < count:
        length *= 2
    return length


def batches(contents: SetContents) -> list[list[Any]]:
    """Group a set's series, or its listed (instance, info) pairs, by setting."""
    by_setting: dict[Hashable, list[Any]] = defaultdict(list)
    if isinstance(contents.parts, Listing):
        for pair in zip(contents.parts.instances, contents.parts.infos, strict=True):
            by_setting[pair[0].setting].append(pair)
    else:
        for series in contents.parts:
            by_setting[series.example.setting].append(series)
    return list(by_setting.values())


def batch_size(batch: Sequence[Any]) -> int:
    """How many instances a batch has."""
    return sum(series.count for series in batch) if isinstance(batch[0], Series) else len(batch)


def cut(
    name: str, contents: SetContents, time_limit: float | None, chosen: int | None
) -> Iterator[tuple[SetShard, Shard]]:
    """The shards of a set."""
    number = 1
    for batch in batches(contents):
        count = batch_size(batch)
        length = shard_length(count, time_limit, chosen)
        for first in range(0, count, length):
            last = min(first + length, count)
            if isinstance(batch[0], Series):
                shard = _of_series(batch, first, last)
                infos = ()
            else:
                instances, infos = zip(*batch[first:last], strict=True)
                key = _key(instances[0], [instance.identity for instance in instances])
                shard = Shard(key, instances[0], last - first, listed=instances)
            yield SetShard(name, shard.id, number, infos), shard
            number += shard.count


def _of_series(batch: Sequence[Series], first: int, last: int) -> Shard:
    ranges = []
    start = 0
    for series in batch:
        low = max(first - start, 0)
        high = min(last - start, series.count)
        if low < high:
            ranges.append((series, low, high))
        start += series.count
    # A problem's `sets` has its own code that makes instances, beside the library's generators.
    reader = set_reader_of(folder_of(batch[0].example.problem))
    code = code_digest(Path(inspect.getfile(reader.read)))
    key = _key(batch[0].example, [code, *((one.recipe, low, high) for one, low, high in ranges)])
    return Shard(key, batch[0].example, last - first, ranges)


def _key(example: Any, contents: object) -> str:
    columns = recorder_of(folder_of(example.problem)).columns
    hashed = digest(contents, columns, code_digest(type(example).__module__))
    return f"{example.problem}-{size_name(example)}-{hashed}"
