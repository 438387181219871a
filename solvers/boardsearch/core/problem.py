"""The contract that a problem fulfils, and the way to find a problem and its components."""

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, cast

from boardsearch.core.components import Algorithm, Component, Generator, Heuristic, Params, Twin
from boardsearch.core.errors import unknown
from boardsearch.core.registry import ANY_DOMAIN, components
from boardsearch.core.result import Answer

# As a generic algorithm's default heuristic, this stands for that of the problem.
PROBLEM_DEFAULT = "the problem's default"


class Attempt(NamedTuple):
    """A solver to try when the user names none. The next is tried if it has no answer."""

    algorithm: str
    heuristic: str | None = None
    params: Params | None = None
    nodes: int | None = None
    time: float | None = None  # unless the user gives a limit


def no_path(instance: Any, solution: Sequence[int]) -> None:
    """The path length of a problem whose solutions are not paths."""


@dataclass(frozen=True, kw_only=True)
class Problem(Component):
    """A package of `boardsearch` with this in its `definition.py`, or a user's `search.problem`."""

    kind = "problems"

    instance_type: type[Any]
    # True if it confirms the answer, None if it cannot tell; raises WrongAnswerError otherwise.
    verify: Callable[[Any, Answer], bool | None]
    attempts: Callable[[Any], Sequence[Attempt]]
    render: Callable[[Any, Sequence[int]], str]
    path_length: Callable[[Any, Sequence[int]], int | None] = no_path
    # Why an instance has no solution, where that is decided before any algorithm starts.
    why_unsolvable: Callable[[Any], str | None] = lambda instance: None
    # The rest is for a problem whose task is a cheapest path, which gets the generic algorithms.
    # Its instances have a `start` and a `goal`, `reversed()`, which swaps them, and `unweighted()`.
    domain: Callable[[Any], Any] | None = None  # a `search.domain.Domain`
    # The same for one position at unit cost, without duplicate move sequences.
    pruned_domain: Callable[[Any], Any] | None = None
    path_cost: Callable[[Any, Sequence[int]], float] | None = None  # of a weighted instance
    reversible: bool = False  # whether a search can run backwards from one goal, by the same moves
    default_heuristic: str | None = None
    lower_bound: str | None = None  # an admissible heuristic that is quick on any instance
    maximum: Callable[[Sequence[Heuristic]], Heuristic] | None = None
    definition: Any = None  # of a user's problem, what `search.problem` returned

    @property
    def has_shortest(self) -> bool:
        """Whether some solutions are better than others."""
        return self.domain is not None

    @property
    def algorithms(self) -> dict[str, Algorithm]:
        """By name: its own, and the generic ones if it is a domain."""
        found = components(Algorithm, *[ANY_DOMAIN] * self.has_shortest, self.name)
        return {
            name: replace(one, default_heuristic=self.default_heuristic)
            if one.default_heuristic == PROBLEM_DEFAULT
            else one
            for name, one in found.items()
        }

    @property
    def heuristics(self) -> dict[str, Heuristic]:
        """By name."""
        return components(Heuristic, self.name)

    @property
    def generators(self) -> dict[str, Generator]:
        """By name, those that are plain functions. The pipeline has others of its own."""
        return components(Generator, self.name)

    @property
    def twins(self) -> dict[str, Twin]:
        """By the name of the algorithm that each stands in for."""
        return components(Twin, self.name)


@cache
def built_in_problems() -> tuple[str, ...]:
    """Their names."""
    files = Path(__file__).parent.parent.glob("*/definition.py")
    return tuple(sorted((file.parent.name for file in files), reverse=True))


def problem_names() -> tuple[str, ...]:
    """The built-in problems, and those of the plug-ins that are loaded."""
    return *built_in_problems(), *components(Problem, ANY_DOMAIN)


def find_problem(name: str) -> Problem:
    """The problem of this name."""
    if name in built_in_problems():
        return cast(Problem, importlib.import_module(f"boardsearch.{name}.definition").PROBLEM)
    if name not in (declared := components(Problem, ANY_DOMAIN)):
        raise unknown("problem", name, problem_names())
    return declared[name]
