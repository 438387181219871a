"""The contract that a problem fulfils, and the way to find a problem and its components."""

import importlib
import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, cast

from boardsearch.base.errors import unknown
from boardsearch.core.components import (
    Algorithm,
    Component,
    Generator,
    Heuristic,
    Parameter,
    Params,
    Twin,
)
from boardsearch.core.parameters import resolve_params
from boardsearch.core.registry import ANY_DOMAIN, components
from boardsearch.core.result import Answer

# A generic algorithm's `default_heuristic`. `Problem.algorithms` replaces it by the problem's own.
PROBLEM_DEFAULT = "the problem's default"
_LIBRARY = Path(__file__).parent.parent


class Attempt(NamedTuple):
    """A solver to try when the user names none. If it has no answer, the next attempt is tried."""

    algorithm: str
    heuristic: str | None = None
    params: Params | None = None
    nodes: int | None = None
    time: float | None = None  # a time limit, which applies unless the user gives one


def no_path(instance: Any, solution: Sequence[int]) -> None:
    """The path length of a problem whose solutions are not paths."""


@dataclass(frozen=True, kw_only=True)
class Problem(Component):
    """What a problem provides: its instances, its verifier and its default solvers.

    `search.problem` makes one, for a module of `boardsearch.domains` or for a plug-in. A problem
    with kernels of its own is a package that has one as `PROBLEM` in its `definition.py`.
    """

    kind = "problems"

    instance_type: type[Any]
    # True if it confirms the answer, None if it cannot tell; raises WrongAnswerError otherwise.
    verify: Callable[[Any, Answer], bool | None]
    attempts: Callable[[Any], Sequence[Attempt]]
    render: Callable[[Any, Sequence[int]], str]
    # Given a whole solver's `setup` and an instance: the arguments to call that `setup` with.
    setup_arguments: Callable[[Callable[..., Any], Any], tuple[Any, ...]]
    # Used if the user names only a heuristic or parameters, and none of the attempts takes them.
    default_algorithm: str = "astar"
    path_length: Callable[[Any, Sequence[int]], int | None] = no_path
    # Why an instance has no solution, where that is decided before any algorithm starts.
    why_unsolvable: Callable[[Any], str | None] = lambda instance: None

    # The rest is for a problem that asks for a cheapest path, which gets the generic algorithms.
    # Its instances have a `start` and a `goal`, `reversed()`, which swaps them, and `unweighted()`.

    # Given an instance and a `search.domain.Use`: the `Domain` that the generic algorithms search.
    domain: Callable[[Any, Any], Any] | None = None
    # Why a depth-first search of an instance cannot skip duplicate move sequences, or None.
    why_no_pruning: Callable[[Any], str | None] = lambda instance: None
    path_cost: Callable[[Any, Sequence[int]], float] | None = None  # for a weighted instance
    reversible: bool = False  # whether a search can run backwards from one goal, by the same moves
    default_heuristic: str | None = None
    # Heuristics that take the default's place on the instances that they support.
    preferred_heuristics: tuple[str, ...] = ()
    lower_bound: str | None = None  # an admissible heuristic that is quick on any instance
    maximum: Callable[[Sequence[Heuristic]], Heuristic] | None = None
    definition: Any = None  # the `Definition`, if `search.problem` made the problem

    def fitted_to(self, instance: Any) -> "Problem":
        """The problem with the default heuristic that suits an instance."""
        for name in self.preferred_heuristics:
            heuristic = self.heuristics.get(name)
            if heuristic and not heuristic.why_unfit(instance, resolve_params([heuristic], {})):
                return replace(self, default_heuristic=name)
        return self

    @property
    def has_shortest(self) -> bool:
        """Whether its solutions are paths, of which the cheapest is the best."""
        return self.domain is not None

    @property
    def scope(self) -> str:
        """The key under which the registry keeps this problem's components."""
        return plugin_scope(self.name) if self.plugin_digest else self.name

    @property
    def algorithms(self) -> dict[str, Algorithm]:
        """The problem's own algorithms by name, and the generic ones too if it has a domain."""
        scopes = [ANY_DOMAIN, self.scope] if self.has_shortest else [self.scope]
        found = {}
        for name, algorithm in components(Algorithm, *scopes).items():
            if algorithm.default_heuristic == PROBLEM_DEFAULT:
                algorithm = replace(algorithm, default_heuristic=self.default_heuristic)
            found[name] = algorithm
        return found

    @property
    def heuristics(self) -> dict[str, Heuristic]:
        """The problem's heuristics, by name."""
        return components(Heuristic, self.scope)

    @property
    def solver_parameters(self) -> dict[str, Parameter]:
        """The parameters of all its algorithms and heuristics, by bare name and as PART.NAME."""
        found = {}
        for component in (*self.algorithms.values(), *self.heuristics.values()):
            for parameter in component.parameters:
                found[parameter.name] = parameter
                found[f"{component.name}.{parameter.name}"] = parameter
        return found

    @property
    def generators(self) -> dict[str, Generator]:
        """The generators that are plain functions, by name. The pipeline has others of its own."""
        return components(Generator, self.scope)

    @property
    def twins(self) -> dict[str, Twin]:
        """The tuned kernels, by the name of the algorithm that each can replace."""
        return components(Twin, self.scope)


def plugin_scope(problem: str) -> str:
    """The scope of a plug-in's problem. It shares nothing with a built-in problem of that name."""
    return f"{problem} (plug-in)"


@cache
def packaged_problems() -> tuple[str, ...]:
    """The names of the built-in problems that have a package and kernels of their own."""
    files = _LIBRARY.glob("*/definition.py")
    return tuple(sorted((file.parent.name for file in files), reverse=True))


@cache
def built_in_problems() -> tuple[str, ...]:
    """The names of all the built-in problems."""
    modules = pkgutil.iter_modules([str(_LIBRARY / "domains")])
    domains = [module.name for module in modules if module.name != "verifiers"]
    return *packaged_problems(), *domains


def plugin_problems() -> dict[str, Problem]:
    """The problems that the loaded plug-ins declare, by name."""
    return components(Problem, ANY_DOMAIN)


def problem_names() -> tuple[str, ...]:
    """The names of the built-in problems, and then those of the plug-ins' problems."""
    return tuple(dict.fromkeys([*built_in_problems(), *plugin_problems()]))


def find_problem(name: str) -> Problem:
    """The problem of this name. A plug-in's problem hides a built-in one of the same name."""
    if name in plugin_problems():
        return plugin_problems()[name]
    return built_in_problem(name)


def built_in_problem(name: str) -> Problem:
    """The built-in problem of this name, whatever the plug-ins declare."""
    if name not in built_in_problems():
        raise unknown("problem", name, problem_names())
    if name in packaged_problems():
        return cast(Problem, importlib.import_module(f"boardsearch.{name}.definition").PROBLEM)
    importlib.import_module(f"boardsearch.domains.{name}")
    return components(Problem, name)[name]
