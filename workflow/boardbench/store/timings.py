"""The stored results of timing in turns.

A timing is named by a hash of its budget and of the very runs that it repeats. So it is made again
if any of those runs is, and survives all that they survive. A checksum ends the name, so that
damage shows.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa

from boardbench.store import format
from boardbench.store.layout import Layout
from boardbench.store.runs import is_intact
from boardsearch.cache.hashing import checksum
from boardsearch.cache.storage import replacing

DEFAULT_BUDGET = 10.0  # CPU seconds for an experiment


@dataclass(frozen=True)
class TimingInfo:
    """What is true of all the turns of one experiment."""

    budget: float
    # For each problem on which only a sample was timed: the keys of the instances that were drawn.
    samples: dict[str, list[int]] = field(default_factory=dict)


def find_timing(layout: Layout, key: str) -> Path | None:
    """The undamaged file of the timing with this key, if there is one."""
    return next(filter(is_intact, sorted(layout.stored_timings.glob(f"{key}-*.parquet"))), None)


def save_timing(layout: Layout, key: str, rows: Sequence[dict[str, Any]], info: TimingInfo) -> None:
    """Store a timing, in place of any other with its key."""
    buffer = pa.BufferOutputStream()
    table = pa.Table.from_pylist(rows, format.STORED_TURNS)
    format.write_to(buffer, table, info=msgspec.to_builtins(info))
    data = buffer.getvalue()
    path = layout.stored_timings / f"{key}-{checksum(data)}.parquet"
    with replacing(path) as draft:
        draft.write_bytes(data)
    for other in layout.stored_timings.glob(f"{key}-*.parquet"):
        if other != path:
            other.unlink()


def timings_behind(layout: Layout) -> list[Path]:
    """The stored files that timings.parquet was made from."""
    if not layout.timings.exists():
        return []
    names = format.fact(format.open_file(layout.timings), "sources") or []
    return [layout.stored_timings / Path(name).name for name in names]
