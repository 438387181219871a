"""A solver is an algorithm, a heuristic and the values of their parameters."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from boardsearch.base.errors import InputError
from boardsearch.cache.fingerprint import code_digest, edited_files, files_behind
from boardsearch.cache.hashing import digest
from boardsearch.cache.tables import LookupTable
from boardsearch.core.components import Algorithm, Component, Heuristic, Instance, Params, Twin
from boardsearch.core.parameters import changed_params, resolve_params
from boardsearch.core.problem import Problem, find_problem, problem_names
from boardsearch.core.registry import find_in, namesakes
from boardsearch.core.result import Result


class UninformedError(InputError):
    """A heuristic was named for an algorithm that takes none."""


@dataclass(frozen=True)
class Solver:
    """Make one with `make_solver`, which checks the names and values."""

    problem: Problem
    algorithm: Algorithm
    heuristic: Heuristic | None
    params: Params  # every parameter, defaults included

    @property
    def components(self) -> tuple[Component, ...]:
        """The algorithm, and the heuristic if there is one."""
        return (self.algorithm, self.heuristic) if self.heuristic else (self.algorithm,)

    @property
    def label(self) -> str:
        """Such as `astar+manhattan(weight=2)`: the parts, and the values that are not defaults."""
        return "+".join(component.name for component in self.components) + changed_params(
            self.components, self.params
        )

    def value_of(self, name: str) -> object:
        """A parameter's value, by its key or by PART.NAME."""
        return self.params[name if name in self.params else name.rpartition(".")[2]]

    @cached_property
    def bound(self) -> float | None:
        """Its paths cost at most this × the optimum; None if it guarantees nothing."""
        heuristic = self.heuristic
        if not self.problem.has_shortest or (heuristic and not heuristic.admissible):
            return None
        consistent = not heuristic or heuristic.is_consistent(self.params)
        return self.algorithm.bound_with(self.params, consistent)

    @property
    def needs_consistency(self) -> bool:
        """Whether its bound would be another if its heuristic were only admissible."""
        return (
            self.bound is not None and self.algorithm.bound_with(self.params, False) != self.bound
        )

    @cached_property
    def claims_optimal(self) -> bool | None:
        """Whether its paths are guaranteed cheapest; None if the problem has no such notion."""
        return self.bound == 1 if self.problem.has_shortest else None

    def with_claims(self, result: Result) -> Result:
        """Add what it guarantees to a result that did not come from the driver."""
        return result._replace(claims_optimal=self.claims_optimal, bound=self.bound)

    @property
    def twin(self) -> Twin | None:
        """The tuned kernel that may stand in for its algorithm."""
        return None if self.algorithm.plugin_digest else self.problem.twins.get(self.algorithm.name)

    @cached_property
    def _all_code(self) -> tuple[Component, ...]:
        named = [other for one in self.components for other in one.named_by(self.params).values()]
        return self.problem, *self.components, *named, *filter(None, [self.twin])

    @property
    def random(self) -> bool:
        """Whether it declares that the seed matters. A plug-in may draw numbers without that."""
        return any(component.random for component in self.components)

    @property
    def threads(self) -> int:
        """How many threads it searches on."""
        return int(self.algorithm.own(self.params).get("threads", 1))

    @cached_property
    def has_plugin(self) -> bool:
        """Whether any of it is a user's code."""
        return any(component.plugin_digest for component in self._all_code)

    @cached_property
    def code(self) -> str:
        """A hash of all the code that its results depend on."""
        modules = [module for component in self._all_code for module in component.modules]
        plugins = [component.plugin_digest for component in self._all_code]
        return digest(code_digest("boardsearch.runtime.driver", *modules), plugins)

    def check_unedited(self) -> None:
        """Refuse to go on if a user's file has changed, since `code` no longer stands for it."""
        for hashed in self._plugin_digests:
            if edited := edited_files(hashed):
                raise InputError(f"{edited[0]} changed while {self.label} ran; start it again")

    @property
    def plugin_files(self) -> set[Path]:
        """The user's files, of code and of data, that `code` stands for."""
        return {file for hashed in self._plugin_digests for file in files_behind(hashed)}

    @property
    def functions(self) -> list[Callable[..., Any]]:
        """The plain functions that it is declared by."""
        return [function for component in self._all_code for function in component.functions]

    @cached_property
    def _plugin_digests(self) -> set[str]:
        leaves = (leaf for component in self._all_code for leaf in component.leaves)
        return {leaf.plugin_digest for leaf in leaves if leaf.plugin_digest}

    def unsupported(self, instance: Instance) -> str | None:
        """Why it cannot take this instance, or None if it can."""
        if instance.task not in self.algorithm.tasks:
            tasks = ", ".join(map(str, self.algorithm.tasks))
            return f"{self.algorithm.name} cannot do the task {instance.task!r}, only {tasks}"
        for component in self.components:
            if reason := component.why_unfit(instance, self.params):
                return reason
        heuristic = self.heuristic if self.algorithm.backward else None
        # Under costs, a table is for one goal alone, so each instance would need its own.
        if heuristic and (not heuristic.any_goal or (instance.weighted and self.tables(instance))):
            when = " under move costs" if heuristic.any_goal else ""
            return f"{heuristic.name} cannot aim at the start{when}, as {self.algorithm.name} needs"
        return None

    def tables(self, instance: Instance) -> Sequence[LookupTable]:
        """The tables that it needs for this instance."""
        if self.heuristic is None:
            return ()
        return self.heuristic.tables(instance, **self.heuristic.own(self.params))


def make_solver(
    problem: Problem, algorithm: str, heuristic: str | None = None, params: Params | None = None
) -> Solver:
    """The solver of these names, or an InputError that says what does not fit."""
    search, chosen = find_components(problem, algorithm, heuristic)
    components = (search, chosen) if chosen else (search,)
    return Solver(problem, search, chosen, resolve_params(components, params or {}))


def find_components(
    problem: Problem, algorithm: str, heuristic: str | None
) -> tuple[Algorithm, Heuristic | None]:
    """An algorithm and the named heuristic, or else its default one."""
    search = _find_here(problem, "algorithm", algorithm)
    if search.default_heuristic is None:
        if heuristic is not None:
            takers = [a.name for a in problem.algorithms.values() if a.default_heuristic]
            raise UninformedError(
                f"{algorithm} takes no heuristic, so not {heuristic!r}; "
                f"leave it out, or use {', '.join(takers)}"
            )
        return search, None
    chosen = find_heuristic(problem, search.default_heuristic if heuristic is None else heuristic)
    if search.only_heuristics and chosen.name not in search.only_heuristics:
        fitting = " or ".join(search.only_heuristics)
        raise InputError(f"heuristic {chosen.name!r} does not fit {algorithm}; use {fitting}")
    return search, chosen


def find_heuristic(problem: Problem, name: str) -> Heuristic:
    """The heuristic of this name, which may be `max(A, B, ...)`."""
    found = [_find_here(problem, "heuristic", member) for member in _members(problem, name)]
    members: list[Heuristic] = list({member.name: member for member in found}.values())
    if problem.maximum and len(members) > 1:
        return problem.maximum(members)
    return members[0]


def refuse_shared_names(problem: Problem, algorithm: str | None, heuristic: str | None) -> None:
    """Refuse a name that a user wrote for one solver, if a plug-in and a built-in both have it.

    In a solver's label and in stored runs such a name is the built-in's, so the functions above
    take it for that.
    """
    if algorithm in problem.algorithms:
        find_in(problem.algorithms, f"{problem.name} algorithm", algorithm)
    if not heuristic:
        return
    for member in _members(problem, heuristic):
        if member in problem.heuristics:
            find_in(problem.heuristics, f"{problem.name} heuristic", member)


def _members(problem: Problem, heuristic: str) -> list[str]:
    """The names within `max(A, B, ...)`, or the name of a single heuristic."""
    if not (problem.maximum and re.match(r"\s*max\s*\(", heuristic)):
        return [heuristic]
    if heuristic.count("(") != heuristic.count(")") or not heuristic.rstrip().endswith(")"):
        raise InputError(f'{heuristic!r} is not closed; write "max(A, B)", in quotes')
    # The maximum is associative, so nested ones flatten.
    names = re.sub(r"\bmax\s*\(|\)", "", heuristic).split(",")
    return [name.strip() for name in names]


def _find_here(problem: Problem, kind: str, name: str) -> Any:
    choices = getattr(problem, f"{kind}s")
    if name in choices:
        return choices[name]
    if not namesakes(name, choices):
        for other in problem_names():
            if name in getattr(find_problem(other), f"{kind}s"):
                raise InputError(
                    f"{kind} {name!r} is for {other}, not {problem.name}; "
                    f"choose from {', '.join(choices)}"
                )
    return find_in(choices, f"{problem.name} {kind}", name)
