"""Cuts an instance set into shards: first by world, then into ranges."""

import inspect
import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from boardbench.contract import Listing, Series, SetContents, folder_of, module_of, recorder_of
from boardbench.planning.plan import SetShard, Shard
from boardsearch.cache.fingerprint import code_digest
from boardsearch.cache.hashing import digest
from boardsearch.core.components import Instance, size_name
from boardsearch.core.solver import Solver

# Settings that must not share a shard with the rest of their world, each with its kind.
Apart = tuple[tuple[Hashable, Hashable], ...]

_SHARD_SECONDS = 600  # the smallest shard takes this long if every run times out
_MOST_SHARDS = 16  # per world, unless the config sets `shard_size`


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


def groups_by_world(contents: SetContents, apart: Apart = ()) -> list[list[Any]]:
    """Group a set's series, or its listed (instance, info) pairs, by world."""
    kind_of = dict(apart)
    groups: dict[Hashable, list[Any]] = defaultdict(list)
    if isinstance(contents.parts, Listing):
        for instance, info in zip(contents.parts.instances, contents.parts.infos, strict=True):
            groups[instance.world, kind_of.get(instance.setting)].append((instance, info))
    else:
        for series in contents.parts:
            groups[series.example.world].append(series)
    return list(groups.values())


def examples_of(instances: Iterable[Instance]) -> tuple[Instance, ...]:
    """The first instance of each setting."""
    examples: dict[Hashable, Instance] = {}
    for instance in instances:
        examples.setdefault((instance.world, instance.setting), instance)
    return tuple(examples.values())


def to_keep_apart(examples: Iterable[Instance], solvers: Sequence[Solver]) -> Apart:
    """The settings that these solvers treat otherwise than the first of their world.

    A solver runs on all of a shard or on none of it, but may support only some goals.
    """
    first_reasons: dict[Hashable, Hashable] = {}
    apart = []
    for example in examples:
        reasons = tuple(solver.unsupported(example) for solver in solvers)
        if first_reasons.setdefault(example.world, reasons) != reasons:
            apart.append((example.setting, reasons))
    return tuple(apart)


def instance_count(group: Sequence[Any]) -> int:
    """The number of instances in one of the `groups_by_world`."""
    if isinstance(group[0], Series):
        return sum(series.count for series in group)
    return len(group)


def cut(
    name: str, contents: SetContents, time_limit: float | None, chosen: int | None, apart: Apart
) -> Iterator[tuple[SetShard, Shard]]:
    """Yield each shard of a set, after the record of its place in the set."""
    number = 1
    for group in groups_by_world(contents, apart):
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
                shard = Shard(shard_id, examples_of(instances), last - first, listed=instances)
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
    return Shard(_shard_id(example, [code, *recipes]), (example,), last - first, ranges)


def _shard_id(example: Instance, contents: object) -> str:
    columns = recorder_of(folder_of(example.problem)).columns
    hashed = digest(contents, repr(example.world), columns, code_digest(type(example).__module__))
    return f"{example.problem}-{size_name(example)}-{hashed}"
