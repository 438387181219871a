"""What each folder of `problems/` provides.

| module | holds |
|---|---|
| `sets` | `SETS`, a `SetReader`: its instance sets in the config |
| `records` | `RECORDS`, a `Recorder`: its columns, its groupings and its audit |
| `command` | `solve`, and any other of its commands |
| `outputs` | `FIGURES` and `TABLES`, which make its own kinds, and its `automatic(section)` |
| `board.js` | draws an instance and the steps of a solution on the report's pages |

They are separate so that a job imports only what it uses.
"""

import importlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from boardsearch.core.components import Instance


@dataclass(frozen=True, slots=True)
class InstanceInfo:
    """What a file says about an instance. None of it affects a run."""

    id: str
    origin: str | None = None
    stated_length: int | None = None


@dataclass(frozen=True)
class Series:
    """Instances of one setting: `make(first)` yields them from that index on.

    `recipe` is all that decides them but their number, which leaves the first as they are.
    """

    example: Instance
    count: int
    make: Callable[[int], Iterable[Instance]]
    recipe: object
    settings: Mapping[str, object] = field(default_factory=dict)  # columns of instances.parquet


@dataclass(frozen=True)
class Listing:
    """Instances that were written out, not generated."""

    instances: Sequence[Instance]
    infos: Sequence[InstanceInfo]


@dataclass(frozen=True)
class SetContents:
    """An instance set, and anything that the user should be told about it."""

    parts: Sequence[Series] | Listing
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class SetReader:
    """`read(mapping, seed)` validates a set's config. It generates nothing yet."""

    read: Callable[[Mapping[str, Any], int], SetContents]
    generators: Mapping[str, str]  # name: description


@dataclass(frozen=True)
class Recorder:
    """`describe(instance)` gives the values of `columns`, which map names to Arrow type aliases."""

    columns: Mapping[str, str]
    describe: Callable[[Any], Mapping[str, object]]
    groupings: tuple[str, ...]  # what `group_by` takes beside size and set
    settings: tuple[
        str, ...
    ] = ()  # the columns in which instances of one set and size differ in kind
    figures: tuple[str, ...] = ()  # its own kinds
    tables: tuple[str, ...] = ()
    facts: Mapping[str, str] = field(default_factory=dict)  # column: heading, in lists of instances
    one_stands_for_all: bool = True  # whether a curve may rest on one instance of each size
    # `audit(heuristic, params, instance, heartbeat)`: in words, how admissibility fails; or None.
    audit: Callable[..., str | None] | None = None


def module_of(problem: str, name: str) -> Any:
    """One of a problem's modules."""
    return importlib.import_module(f"boardbench.problems.{problem}.{name}")


def recorder_of(problem: str) -> Recorder:
    """A problem's recorder."""
    recorder: Recorder = module_of(problem, "records").RECORDS
    return recorder
