"""The contract that a problem fulfils, and the way to find a problem and its components."""

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, cast

from boardsearch.base.errors import unknown
from boardsearch.core.components import Algorithm, Component, Generator, Heuristic, Params, Twin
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
    # For a heuristic or parameters that none of the attempts takes.
    default_algorithm: str = "astar"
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
    def scope(self) -> str:
        """Where its components are registered."""
        return plugin_scope(self.name) if self.plugin_digest else self.name

    @property
    def algorithms(self) -> dict[str, Algorithm]:
        """By name: its own, and the generic ones if it is a domain."""
        scopes = [ANY_DOMAIN, self.scope] if self.has_shortest else [self.scope]
        found = components(Algorithm, *scopes)
        return {
            name: replace(one, default_heuristic=self.default_heuristic)
            if one.default_heuristic == PROBLEM_DEFAULT
            else one
            for name, one in found.items()
        }

    @property
    def heuristics(self) -> dict[str, Heuristic]:
        """By name."""
        return components(Heuristic, self.scope)

    @property
    def generators(self) -> dict[str, Generator]:
        """By name, those that are plain functions. The pipeline has others of its own."""
        return components(Generator, self.scope)

    @property
    def twins(self) -> dict[str, Twin]:
        """By the name of the algorithm that each stands in for."""
        return components(Twin, self.scope)


def plugin_scope(problem: str) -> str:
    """The scope of a plug-in's problem. It shares nothing with a built-in problem of that name."""
    return f"{problem} (plug-in)"


@cache
def built_in_problems() -> tuple[str, ...]:
    """Their names."""
    files = Path(__file__).parent.parent.glob("*/definition.py")
    return tuple(sorted((file.parent.name for file in files), reverse=True))


def plugin_problems() -> dict[str, Problem]:
    """By name, the problems of the plug-ins that are loaded."""
    return components(Problem, ANY_DOMAIN)


def problem_names() -> tuple[str, ...]:
    """The built-in problems, and then those of plug-ins."""
    return tuple(dict.fromkeys([*built_in_problems(), *plugin_problems()]))


def find_problem(name: str) -> Problem:
    """The problem of this name. A plug-in's comes before a built-in one."""
    if name in plugin_problems():
        return plugin_problems()[name]
    return built_in_problem(name)


def built_in_problem(name: str) -> Problem:
    """The built-in problem of this name, whatever the plug-ins declare."""
    if name not in built_in_problems():
        raise unknown("problem", name, problem_names())
    return cast(Problem, importlib.import_module(f"boardsearch.{name}.definition").PROBLEM)
