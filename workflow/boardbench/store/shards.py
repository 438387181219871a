"""Generates a shard's instances into a file, and reads them back."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import fields
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import Any

import pyarrow as pa

from boardbench.planning.plan import Shard
from boardbench.problems.contract import recorder_of
from boardbench.store import format
from boardsearch.parts import Instance
from boardsearch.problem import find_problem
from boardsearch.randomness import derive_seed

_ARGUMENTS = "arguments"  # JSON, from which the instance can be made again
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def write_shard(shard: Shard, path: Path) -> None:
    """Its rows are those of instances.parquet, but for the names that a set gives them."""
    example = shard.example
    describe = recorder_of(example.problem).describe
    arguments = attrgetter(*(field.name for field in fields(example)))  # type: ignore[arg-type]
    shared = {
        "problem": example.problem,
        "rows": example.rows,
        "cols": example.cols,
        "task": example.task,
    }
    rows = [
        {
            **shared,
            **settings,
            **describe(instance),
            "instance_key": derive_seed(example.problem, instance.identity),
            _ARGUMENTS: _encode(arguments(instance)),
        }
        for instance, settings in _instances(shard)
    ]
    schema = format.instance_schema().append(pa.field(_ARGUMENTS, pa.string()))
    used = pa.schema(field for field in schema if field.name in rows[0])
    format.write(pa.Table.from_pylist(rows, used), path)


def read_instances(path: Path, problem: str) -> list[Instance]:
    """The instances of a shard's file."""
    make, texts = (
        find_problem(problem).instance_type,
        format.read(path, [_ARGUMENTS])[0].to_pylist(),
    )
    return [make(*_as_tuples(arguments)) for arguments in json.loads(f"[{','.join(texts)}]")]


def _instances(shard: Shard) -> Iterator[tuple[Instance, Mapping[str, object]]]:
    yield from ((instance, {}) for instance in shard.listed)
    for series, first, last in shard.ranges:
        yield from ((one, series.settings) for one in islice(series.make(first), last - first))


def _as_tuples(values: list[Any]) -> list[Any]:
    """Lists as tuples, two levels down. A list's items are all of one kind."""
    return [
        tuple(map(tuple, value) if value and type(value[0]) is list else value)
        if type(value) is list
        else value
        for value in values
    ]
