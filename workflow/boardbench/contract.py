"""What each folder of `problems/` provides.

| module | holds |
|---|---|
| `sets` | `SETS`, a `SetReader`, and `MODEL`: the keys of its instance sets |
| `records` | `RECORDS`, a `Recorder`: its columns, its groupings and its audit |
| `command` | `solve`, and any other of its commands |
| `notation` | reads a written solution, for `verify` |
| `frames` | for `--animate`: `frames` and `key`; for a path also `scenery` and `states_along` |
| `outputs` | `FIGURES` and `TABLES`, which make its own kinds, and its `automatic(section)` |
| `board.js` | draws an instance and the steps of a solution on the report's pages |

They are separate so that a job imports only what it uses. The folder `paths` serves every problem
that `search.problem` defines, ours or a user's. Its `command` makes the commands for one problem.
"""

import importlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import ModuleType
from typing import Any

from boardsearch.core.components import Instance
from boardsearch.core.problem import Problem, packaged_problems, plugin_problems
from boardsearch.files.optima import StatedOptimum

PATHS = "paths"
Event = Mapping[str, Any]  # of a trace, as `--json` prints it


@dataclass(frozen=True, slots=True)
class InstanceInfo:
    """What a file says about an instance. None of it affects a run."""

    id: str
    origin: str | None = None
    optimum: StatedOptimum | None = None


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
    # Those of the settings that are parameters of a user's generator, with their Arrow types.
    axis_types: Mapping[str, str] = field(default_factory=dict)
    uses_plugins: bool = False  # whether `make` needs them loaded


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
    """`read(problem, mapping, seed)` validates a set's config. It generates nothing yet."""

    read: Callable[[Problem, Mapping[str, Any], int], SetContents]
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
    # `audit(heuristic, params, instance, settings)` tests a heuristic on its size and goal.
    audit: Callable[..., Any] | None = None
    # `draw(instance, state)` gives the shapes and the backdrop of an audit's counterexample.
    draw: Callable[[Any, Any], tuple[list[Any], Any]] | None = None

    def with_axes(self, axes: Sequence[str]) -> "Recorder":
        """With the parameters of users' generators, by which one can group too."""
        new = tuple(axis for axis in axes if axis not in self.groupings)
        facts = {axis: axis.replace("_", " ").capitalize() for axis in new} | dict(self.facts)
        return replace(
            self, groupings=self.groupings + new, settings=self.settings + new, facts=facts
        )


def folder_of(problem: str, from_plugin: bool | None = None) -> str:
    """The folder that serves a problem. By default the loaded plug-ins tell where it is from."""
    if from_plugin is None:
        from_plugin = problem in plugin_problems()
    return problem if problem in packaged_problems() and not from_plugin else PATHS


def package_of(folder: str) -> str:
    """The name of a problem's folder, as a package."""
    return f"boardbench.problems.{folder}"


def module_of(folder: str, name: str) -> ModuleType:
    """One of a problem's modules."""
    return importlib.import_module(f"{package_of(folder)}.{name}")


def recorder_of(folder: str) -> Recorder:
    """A problem's recorder."""
    recorder: Recorder = module_of(folder, "records").RECORDS
    return recorder


def set_reader_of(folder: str) -> SetReader:
    """A problem's reader of instance sets."""
    reader: SetReader = module_of(folder, "sets").SETS
    return reader
