"""The contract that a problem fulfils, and the way to find the problems and their parts."""

import importlib
import pkgutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from boardsearch.core.components import Algorithm, Component, Heuristic, Params
from boardsearch.core.errors import unknown
from boardsearch.core.result import Answer

Kind = TypeVar("Kind", bound=Component)


class Attempt(NamedTuple):
    """A solver to try when the user names none. The next is tried if it has no answer."""

    algorithm: str
    heuristic: str | None = None
    params: Params | None = None
    nodes: int | None = None


def no_path(instance: Any, solution: Sequence[int]) -> None:
    """The path length of a problem whose solutions are not paths."""


@dataclass(frozen=True)
class Problem:
    """A package of `boardsearch` with `algorithms/`, `heuristics/` and this in `definition.py`."""

    name: str
    description: str
    instance_type: type[Any]
    # True if it confirms the answer, None if it cannot tell; raises WrongAnswerError otherwise.
    verify: Callable[[Any, Answer], bool | None]
    attempts: Callable[[Any], Sequence[Attempt]]
    render: Callable[[Any, Sequence[int]], str]
    path_length: Callable[[Any, Sequence[int]], int | None] = no_path
    # Why an instance has no solution, where that is decided before any algorithm starts.
    why_unsolvable: Callable[[Any], str | None] = lambda instance: None
    has_shortest: bool = False  # whether some solutions are better than others
    maximum: Callable[[Sequence[Heuristic]], Heuristic] | None = None

    @cached_property
    def algorithms(self) -> dict[str, Algorithm]:
        """By name. Every module in `algorithms/` is searched, so a new one is a new file."""
        return {component.name: component for component in self._discover("algorithms", Algorithm)}

    @cached_property
    def heuristics(self) -> dict[str, Heuristic]:
        """By name, from the modules in `heuristics/`."""
        return {component.name: component for component in self._discover("heuristics", Heuristic)}

    def _discover(self, folder: str, kind: type[Kind]) -> Iterator[Kind]:
        package = importlib.import_module(f"boardsearch.{self.name}.{folder}")
        for found in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
            members = vars(importlib.import_module(found.name)).values()
            yield from (member for member in members if isinstance(member, kind))


@cache
def problem_names() -> tuple[str, ...]:
    """The problems that exist."""
    files = Path(__file__).parent.parent.glob("*/definition.py")
    return tuple(sorted((file.parent.name for file in files), reverse=True))


@cache
def find_problem(name: str) -> Problem:
    """The problem of this name."""
    if name not in problem_names():
        raise unknown("problem", name, problem_names())
    return cast(Problem, importlib.import_module(f"boardsearch.{name}.definition").PROBLEM)
