"""Generates a shard's instances into a file, and reads them back."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from itertools import islice
from operator import attrgetter
from pathlib import Path
from types import GenericAlias

import msgspec
import pyarrow as pa

from boardbench.contract import folder_of, recorder_of
from boardbench.planning.plan import Shard
from boardbench.planning.plugins import load_quietly
from boardbench.running.used_files import UsageLog, read_log
from boardbench.store import format
from boardbench.store.layout import Layout
from boardbench.store.receipts import write_receipt
from boardsearch.core.components import Instance
from boardsearch.core.problem import find_problem
from boardsearch.jit.compiling import Array
from boardsearch.runtime.randomness import derive_seed
from boardsearch.search.defining.world import World

_ARGUMENTS = "arguments"  # JSON, from which the instance can be made again


def write_shard(shard: Shard, layout: Layout) -> None:
    """Write a shard's instances as rows of instances.parquet, without set and instance names."""
    path = layout.shard(shard.id)
    receipt = layout.receipt(shard.id)
    log = receipt.with_suffix(".used")
    with UsageLog(bool(shard.plugins)) as usage:
        load_quietly(shard.plugins)
        usage.follow(list(map(Path, shard.plugins)), log)
        _write(shard, path)
    write_receipt(receipt, [path], read_log(log))


def _write(shard: Shard, path: Path) -> None:
    example = shard.example
    describe = recorder_of(folder_of(example.problem)).describe
    arguments = attrgetter(*(field.name for field in fields(example)))  # type: ignore[arg-type]
    shared = {
        "problem": example.problem,
        "rows": example.rows,
        "cols": example.cols,
        "task": example.task,
        "size": getattr(example, "size", None),
    }
    # The rows go through JSON, since PyArrow imports pandas to convert Python's values, and is
    # slower at converting them.
    # All the instances have one world. If that is a `World`, it is stored once, in the metadata.
    encode = msgspec.json.Encoder(enc_hook=lambda world: 0).encode
    world = example.world.text if isinstance(example.world, World) else None
    lines = []
    for instance, settings in _instances(shard):
        row = {
            **shared,
            **settings,
            **describe(instance),
            "instance_key": derive_seed(example.problem, instance.identity),
            _ARGUMENTS: encode(arguments(instance)).decode(),
        }
        lines.append(encode(row))
    axes = {axis: kind for series, *_ in shard.ranges for axis, kind in series.axis_types.items()}
    schema = format.instance_schema(axes).append(pa.field(_ARGUMENTS, pa.string()))
    used = pa.schema(field for field in schema if field.name in row)  # all rows have the same keys
    text = pa.py_buffer(b"\n".join(lines))
    table = format.from_json_lines(text, used, max(map(len, lines)))
    format.write(table, path, weighted=example.weighted, world=world)


def read_keys(path: Path) -> Array:
    """The `instance_key` of each instance in a shard's file."""
    return format.to_numpy(format.read(path, ["instance_key"])[0])


def read_instances(path: Path, problem: str, rows: Sequence[int] | None = None) -> list[Instance]:
    """The instances of a shard's file: all, or those in these rows."""
    make = find_problem(problem).instance_type
    field_types = tuple(field.type for field in fields(make))
    text = format.fact(format.open_file(path), "world")
    world = World.from_text(text) if text else None
    decoder = msgspec.json.Decoder(GenericAlias(tuple, field_types), dec_hook=lambda *_: world)
    texts = format.read(path, [_ARGUMENTS])[0].to_pylist()
    if rows is not None:
        texts = [texts[row] for row in rows]
    return [make(*decoder.decode(text)) for text in texts]


def _instances(shard: Shard) -> Iterator[tuple[Instance, Mapping[str, object]]]:
    """Yield each instance of a shard, with the settings of the generator that made it."""
    for instance in shard.listed:
        yield instance, {}
    for series, first, last in shard.ranges:
        for instance in islice(series.make(first), last - first):
            yield instance, series.settings
