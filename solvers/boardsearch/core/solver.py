"""A solver is an algorithm, a heuristic and the values of their parameters."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from boardsearch.base.errors import InputError, nearest
from boardsearch.cache.fingerprint import code_digest, edited_files, files_behind
from boardsearch.cache.hashing import digest
from boardsearch.cache.tables import LookupTable
from boardsearch.core.components import Algorithm, Component, Heuristic, Instance, Params, Twin
from boardsearch.core.parameters import changed_params, resolve_params, settable_names
from boardsearch.core.problem import Problem, find_problem, problem_names
from boardsearch.core.registry import Kind, find_in, namesakes
from boardsearch.core.result import Result


class UninformedError(InputError):
    """A heuristic was named for an algorithm that takes none."""


@dataclass(frozen=True)
class Solver:
    """An algorithm, its heuristic and their parameters. `make_solver` makes and checks one."""

    problem: Problem
    algorithm: Algorithm
    heuristic: Heuristic | None
    params: Params  # every parameter, defaults included

    @property
    def components(self) -> tuple[Component, ...]:
        """The algorithm, and the heuristic if there is one."""
        return components_of(self.algorithm, self.heuristic)

    @property
    def label(self) -> str:
        """Such as `astar+manhattan(weight=2)`: the parts, and the values that are not defaults."""
        names = "+".join(component.name for component in self.components)
        return names + changed_params(self.components, self.params)

    def value_of(self, name: str) -> object:
        """A parameter's value, by its key or by PART.NAME."""
        if name in self.params:
            return self.params[name]
        bare_name = name.rpartition(".")[2]
        return self.params[bare_name]

    @cached_property
    def bound(self) -> float | None:
        """The solver's paths cost at most this × the optimum; None if it guarantees nothing."""
        heuristic = self.heuristic
        if not self.problem.has_shortest or (heuristic and not heuristic.admissible):
            return None
        consistent = not heuristic or heuristic.is_consistent(self.params)
        return self.algorithm.bound_with(self.params, consistent)

    @property
    def needs_consistency(self) -> bool:
        """Whether the bound would differ if the heuristic were admissible but not consistent."""
        if self.bound is None:
            return False
        return self.algorithm.bound_with(self.params, consistent=False) != self.bound

    @cached_property
    def claims_optimal(self) -> bool | None:
        """Whether its paths are guaranteed cheapest; None if the problem has no such notion."""
        return self.bound == 1 if self.problem.has_shortest else None

    def with_claims(self, result: Result) -> Result:
        """Add the solver's claims of optimality and bound to a result that no driver made."""
        return result._replace(claims_optimal=self.claims_optimal, bound=self.bound)

    @property
    def twin(self) -> Twin | None:
        """The tuned kernel that may run in place of the algorithm. A plug-in never has one."""
        if self.algorithm.plugin_digest:
            return None
        return self.problem.twins.get(self.algorithm.name)

    @property
    def parts(self) -> list[Component]:
        """The components, and those that their parameters name, such as a priority."""
        found = list(self.components)
        for component in self.components:
            found += component.named_by(self.params).values()
        return found

    @cached_property
    def _all_code(self) -> tuple[Component, ...]:
        """Every component whose code the results depend on."""
        found: list[Component] = [self.problem, *self.parts]
        if twin := self.twin:
            found.append(twin)
        return tuple(found)

    @property
    def random(self) -> bool:
        """Whether a component is declared random. A plug-in may draw numbers even if it is not."""
        return any(component.random for component in self.components)

    @property
    def threads(self) -> int:
        """How many threads the algorithm searches on."""
        return int(self.algorithm.own(self.params).get("threads", 1))

    @cached_property
    def has_plugin(self) -> bool:
        """Whether the problem or any part of the solver is a user's code."""
        return any(component.plugin_digest for component in self._all_code)

    @cached_property
    def code(self) -> str:
        """A hash of all the code that the solver's results depend on."""
        modules = [module for component in self._all_code for module in component.modules]
        plugins = [component.plugin_digest for component in self._all_code]
        return digest(code_digest("boardsearch.runtime.driver", *modules), plugins)

    def check_unedited(self) -> None:
        """Refuse to go on if a user's file has changed, since `code` hashes its old contents."""
        for hashed in self._plugin_digests:
            if edited := edited_files(hashed):
                raise InputError(f"{edited[0]} changed while {self.label} ran; start it again")

    @property
    def plugin_files(self) -> set[Path]:
        """The user's files, of code and of data, whose contents `code` hashes."""
        return {file for hashed in self._plugin_digests for file in files_behind(hashed)}

    @property
    def functions(self) -> list[Callable[..., Any]]:
        """The plain Python functions from which the problem and the solver's parts were made."""
        return [function for component in self._all_code for function in component.functions]

    @cached_property
    def _plugin_digests(self) -> set[str]:
        leaves = (leaf for component in self._all_code for leaf in component.leaves)
        return {leaf.plugin_digest for leaf in leaves if leaf.plugin_digest}

    def unsupported(self, instance: Instance) -> str | None:
        """Why the solver cannot take this instance, or None if it can."""
        if instance.task not in self.algorithm.tasks:
            tasks = ", ".join(map(str, self.algorithm.tasks))
            return f"{self.algorithm.name} cannot do the task {instance.task!r}, only {tasks}"
        for component in self.components:
            if reason := component.why_unfit(instance, self.params):
                return reason
        if self.heuristic and self.algorithm.backward:
            return self._why_not_backward(self.heuristic, instance)
        return None

    def _why_not_backward(self, heuristic: Heuristic, instance: Instance) -> str | None:
        """Why the heuristic cannot estimate the distance to the start, or None if it can."""
        if not heuristic.any_goal:
            when = ""
        elif instance.weighted and not heuristic.any_goal_under_costs:
            when = " under move costs"
        else:
            return None
        return (
            f"{heuristic.name} cannot estimate the distance to the start{when}, "
            f"which {self.algorithm.name} needs"
        )

    def tables(self, instance: Instance) -> Sequence[LookupTable]:
        """The lookup tables that the heuristic needs for this instance."""
        if self.heuristic is None:
            return ()
        return self.heuristic.tables(instance, **self.heuristic.own(self.params))


def components_of(algorithm: Algorithm, heuristic: Heuristic | None) -> tuple[Component, ...]:
    """The `components` of a solver that is not made yet."""
    return (algorithm, heuristic) if heuristic else (algorithm,)


def make_solver(
    problem: Problem, algorithm: str, heuristic: str | None = None, params: Params | None = None
) -> Solver:
    """The solver of these names, or an InputError that says what does not fit."""
    search, chosen = find_components(problem, algorithm, heuristic)
    components = components_of(search, chosen)
    for name in params or {}:
        if name not in settable_names(components):
            refuse_param_of_others(name, [components], [problem])
    return Solver(problem, search, chosen, resolve_params(components, params or {}))


def refuse_param_of_others(
    name: str, solvers: Sequence[Sequence[Component]], problems: Sequence[Problem]
) -> None:
    """Refuse a name that these solvers lack, if it is or resembles another part's parameter."""
    owners = defaultdict[str, dict[str, None]](dict)  # by parameter, as ordered sets
    for problem in problems:
        for component in (*problem.algorithms.values(), *problem.heuristics.values()):
            for settable in settable_names([component]):
                owners[settable][component.name] = None
    meant = name if name in owners else nearest(name, list(owners), likeness=0.8)
    own = [settable for parts in solvers for settable in settable_names(parts)]
    if meant is None or meant in own:
        return
    labels = dict.fromkeys("+".join(part.name for part in parts) for parts in solvers)
    lacks = f"{', '.join(labels)} {'has' if len(labels) == 1 else 'have'} no parameter {name!r}"
    if meant == name:
        raise InputError(f"{lacks}; leave it out, or use what has it: {', '.join(owners[meant])}")
    raise InputError(f"{lacks}; did you mean {meant!r}, which is for {', '.join(owners[meant])}?")


def find_components(
    problem: Problem, algorithm: str, heuristic: str | None
) -> tuple[Algorithm, Heuristic | None]:
    """The named algorithm and heuristic. With no heuristic named, the algorithm's default."""
    search = _find_here(problem, problem.algorithms, "algorithm", algorithm)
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
    distinct: dict[str, Heuristic] = {}
    for member_name in _members(problem, name):
        member = _find_here(problem, problem.heuristics, "heuristic", member_name)
        distinct[member.name] = member
    members = list(distinct.values())
    if problem.maximum and len(members) > 1:
        return problem.maximum(members)
    return members[0]


def refuse_shared_names(problem: Problem, algorithm: str | None, heuristic: str | None) -> None:
    """Refuse a name that a user wrote for one solver, if a plug-in and a built-in both have it.

    In a solver's label and in stored runs such a name means the built-in component, so the
    functions above accept it without this check.
    """
    # `find_in` is called only for the error that it raises if a name is ambiguous.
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


def _find_here(problem: Problem, choices: Mapping[str, Kind], kind: str, name: str) -> Kind:
    """One of a problem's algorithms or heuristics. The error says if another problem has it."""
    if name in choices:
        return choices[name]
    if not namesakes(name, choices):
        for other in problem_names():
            if name in getattr(find_problem(other), f"{kind}s"):
                raise InputError(
                    f"{kind} {name!r} is for {other}, not {problem.name}; "
                    f"choose from {', '.join(choices)}"
                )
        if meant := _meant_by_title(name, choices):
            raise InputError(f"unknown {problem.name} {kind} {name!r}; did you mean {meant!r}?")
        if choices and not nearest(name, list(choices), likeness=0.6):  # Dijkstra is no idastar
            raise InputError(
                f"unknown {problem.name} {kind} {name!r}; choose from {', '.join(choices)}"
            )
    return find_in(choices, f"{problem.name} {kind}", name)


def _meant_by_title(written: str, choices: Mapping[str, Component]) -> str | None:
    """The component that is meant by a name from a textbook, such as A* or Manhattan distance."""
    names = {_letters(one.title.partition("{")[0]): name for name, one in choices.items()}
    names |= {_letters(name): name for name in choices}
    letters = _letters(written)
    if close := nearest(letters, list(names), likeness=0.85):
        return names[close]
    # The longest name or title with which it starts or ends, as in "weighted A*".
    within = [one for one in names if letters.startswith(one) or letters.endswith(one)]
    longest = max(within, key=len, default="")
    return names[longest] if len(longest) > 2 else None


def _letters(name: str) -> str:
    """A name without its case, spaces and punctuation, and with * spelt out."""
    return re.sub(r"[\W_]", "", name.lower().replace("*", "star"))
