"""Cuts an instance set into shards: first by size and goal, then into ranges."""

import inspect
import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path
from typing import Any

from boardbench.contract import Listing, Series, SetContents, folder_of, module_of, recorder_of
from boardbench.planning.plan import SetShard, Shard
from boardsearch.cache.fingerprint import code_digest
from boardsearch.cache.hashing import digest
from boardsearch.core.components import Instance, size_name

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


def groups_by_setting(contents: SetContents) -> list[list[Any]]:
    """Group a set's series, or its listed (instance, info) pairs, by setting."""
    by_setting: dict[Hashable, list[Any]] = defaultdict(list)
    if isinstance(contents.parts, Listing):
        for instance, info in zip(contents.parts.instances, contents.parts.infos, strict=True):
            by_setting[instance.setting].append((instance, info))
    else:
        for series in contents.parts:
            by_setting[series.example.setting].append(series)
    return list(by_setting.values())


def instance_count(group: Sequence[Any]) -> int:
    """The number of instances in one of the `groups_by_setting`."""
    if isinstance(group[0], Series):
        return sum(series.count for series in group)
    return len(group)


def cut(
    name: str, contents: SetContents, time_limit: float | None, chosen: int | None
) -> Iterator[tuple[SetShard, Shard]]:
    """Yield each shard of a set, after the record of its place in the set."""
    number = 1
    for group in groups_by_setting(contents):
        count = instance_count(group)
        length = shard_length(count, time_limit, chosen)
        for first in range(0, count, length):
            last = min(first + length, count)
            if isinstance(group[0], Series):
                shard = _shard_of_series(group, first, last)
                infos = ()
            else:
                instances, infos = zip(*group[first:last], strict=True)
                shard_id = _shard_id(instances[0], [instance.identity for instance in instances])
                shard = Shard(shard_id, instances[0], last - first, listed=instances)
            yield SetShard(name, shard.id, number, infos), shard
            number += shard.count


def _shard_of_series(group: Sequence[Series], first: int, last: int) -> Shard:
    """The shard of instances `first` to `last - 1`, numbered through the series in turn."""
    ranges = []
    start = 0
    for series in group:
        low = max(first - start, 0)
        high = min(last - start, series.count)
        if low < high:
            ranges.append((series, low, high))
        start += series.count
    example = group[0].example
    # Besides the library's generators, a problem's `sets` module has code that makes instances.
    sets = module_of(folder_of(example.problem), "sets")
    code = code_digest(Path(inspect.getfile(sets)))
    recipes = [(series.recipe, low, high) for series, low, high in ranges]
    return Shard(_shard_id(example, [code, *recipes]), example, last - first, ranges)


def _shard_id(example: Instance, contents: object) -> str:
    columns = recorder_of(folder_of(example.problem)).columns
    hashed = digest(contents, columns, code_digest(type(example).__module__))
    return f"{example.problem}-{size_name(example)}-{hashed}"
