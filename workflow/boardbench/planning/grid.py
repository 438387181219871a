"""Expands an experiment's solver entries, in which every list is an axis, into labelled solvers."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any, NoReturn

from boardbench.config.fields import as_list, parse_values
from boardbench.config.model import SolverEntry
from boardbench.config.source import ConfigError, at
from boardbench.planning.plugins import Plugins
from boardsearch.base.errors import InputError, nearest
from boardsearch.core.components import Algorithm, Heuristic, Instance
from boardsearch.core.parameters import (
    Declared,
    declared_params,
    format_value,
    meant_by,
    parse_param,
    resolve_params,
    settable_names,
)
from boardsearch.core.problem import Problem, find_problem
from boardsearch.core.registry import namesakes
from boardsearch.core.solver import (
    Solver,
    components_of,
    find_components,
    find_heuristic,
    refuse_param_of_others,
    refuse_shared_names,
)

Pairing = tuple[Problem, Algorithm, Heuristic | None]


@dataclass(frozen=True)
class LabelledSolver:
    """A solver in an experiment."""

    label: str
    solver: Solver
    entry: int  # the index of its entry in the experiment's `solvers`
    by_default: bool  # whether no entry names its heuristic, which is then a problem's default

    def unsupported(self, instance: Instance) -> str | None:
        """Why the solver is left out on an instance, or None if it runs."""
        solver = self.solver
        reason = solver.unsupported(instance)
        if reason or not (self.by_default and solver.heuristic):
            return reason
        problem = find_problem(instance.problem).fitted_to(instance)
        default = problem.algorithms[solver.algorithm.name].default_heuristic
        if problem.preferred_heuristics and solver.problem.default_heuristic != default:
            return f"the default heuristic there is {default}"
        return None


def expand(
    entries: Sequence[Any], problems: Sequence[Problem], most: int, plugins: Plugins
) -> list[LabelledSolver]:
    """Expand the entries into solvers, in the order written and without duplicates.

    `plugins` decides which faults only leave a solver out, and records them.
    """
    labelled_solvers: dict[tuple[str, str], LabelledSolver] = {}
    for index, given in enumerate(entries):
        with at("solvers", index):
            written = _parse(given)
            entry = _without_missing_names(written, problems, plugins)
            if entry is None:
                continue
            pairings = list(_pairings(entry, problems))
            has_lost_names = (
                entry.algorithm != written.algorithm or entry.heuristic != written.heuristic
            )
            axes = _parameter_axes(entry, pairings, plugins, has_lost_names)
            for label, solver in _expand_entry(entry, pairings, axes, most, plugins):
                key = solver.problem.name, label
                first = labelled_solvers.setdefault(key, LabelledSolver(label, solver, index, True))
                if entry.heuristic or not solver.heuristic:
                    labelled_solvers[key] = replace(first, by_default=False)
                if first.solver.label != solver.label:
                    raise ConfigError(("name",), f"another solver is called {label!r} already")
    return list(labelled_solvers.values())


def _parse(given: Any) -> SolverEntry:
    if isinstance(given, dict) and "algorithm" not in given:
        for key in given:
            if nearest(key, ["algorithm"]):
                with at(key):
                    raise SolverEntry.unknown_key(key, given[key], ["algorithm"])
        if given.keys() - {"name"}:
            raise InputError(
                "the key 'algorithm' is missing; if these keys belong to the entry above, "
                "leave out the dash before them"
            )
    return SolverEntry.parse(given)


def _without_missing_names(
    entry: SolverEntry, problems: Sequence[Problem], plugins: Plugins
) -> SolverEntry | None:
    """An entry without the names that a file which was left out may have declared, if any stay."""

    def declared(names: Sequence[str], find: Callable[[str], object]) -> tuple[str, ...]:
        kept = []
        for name in names:
            try:
                find(name)
            except InputError as error:
                if plugins.excuse_name(str(error)):
                    continue
            kept.append(name)  # if it is unknown, the error comes later, with its place
        return tuple(kept)

    def find_any_heuristic(name: str) -> None:
        refusals = []
        for problem in problems:
            try:
                if namesakes(name, problem.heuristics) or find_heuristic(problem, name):
                    return
            except InputError as refusal:
                refusals.append(refusal)
        raise refusals[0]

    algorithms = declared(entry.algorithm, partial(_algorithms_called, problems=problems))
    heuristics = entry.heuristic and declared(entry.heuristic, find_any_heuristic)
    if not algorithms or heuristics == ():
        return None
    return entry.model_copy(update={"algorithm": algorithms, "heuristic": heuristics})


def _expand_entry(
    entry: SolverEntry,
    pairings: Sequence[Pairing],
    axes: Mapping[str, list[Any]],
    most: int,
    plugins: Plugins,
) -> Iterator[tuple[str, Solver]]:
    """Yield the label and the solver of each point in one entry's grid."""
    size = len(pairings) * math.prod(map(len, axes.values()))
    if size > most:
        raise InputError(
            f"this grid has {size:,} solvers, more than the limit of {most:,} jobs (max_jobs)"
        )
    varied = [key for key in axes if len(axes[key]) > 1]
    algorithms = {algorithm.name for _, algorithm, _ in pairings}
    heuristics = {heuristic.name for *_, heuristic in pairings if heuristic and entry.heuristic}
    for pairing in pairings:
        try:
            settings = list(_settings(pairing, axes))
        except InputError as error:  # such as a parameter that has the name of the algorithm's
            if plugins.excuse(filter(None, pairing[1:]), str(error)):
                continue
            raise
        for solver, own_axes in settings:
            if entry.name is None:
                yield solver.label, solver
                continue
            # A named grid tells its solvers apart by the axes that vary.
            details = []
            if len(algorithms) > 1:
                details.append(solver.algorithm.name)
            if solver.heuristic and len(heuristics) > 1:
                details.append(solver.heuristic.name)
            for key in varied:
                if key in own_axes:
                    details.append(f"{key}={format_value(solver.value_of(key))}")
            label = f"{entry.name}({', '.join(details)})" if details else entry.name
            yield label, solver


def _parameter_axes(
    entry: SolverEntry, pairings: Sequence[Pairing], plugins: Plugins, has_lost_names: bool
) -> dict[str, list[Any]]:
    """The values that an entry lists for each parameter.

    An unknown parameter is refused, unless it may belong to a file that was left out.
    """
    solvers = [components_of(algorithm, heuristic) for _, algorithm, heuristic in pairings]
    declared = [one for components in solvers for one in declared_params(components).values()]
    axes = {}
    for written, values in (entry.model_extra or {}).items():
        with at(written):
            key = _without_needless_file(written, declared)
            if key in axes:
                raise InputError(f"{key} is given already; give it once")
            if meant := meant_by(key, declared):
                axes[key] = [one for one in as_list(values) if not _is_lost(one, meant, plugins)]
                continue
            try:
                _refuse_key(key, values, pairings)
            except InputError as error:
                may_be_lost = has_lost_names or plugins.is_left_out(key.rsplit(".", 2)[0])
                if not (may_be_lost and plugins.excuse_name(str(error))):
                    raise
    return axes


def _without_needless_file(key: str, declared: Sequence[Declared]) -> str:
    """A key FILE.PART.NAME as PART.NAME, if no other file declares a part of that name."""
    part, _, name = key.rpartition(".")
    if "." in part:
        for one in declared:
            if one.parameter.name == name and namesakes(part, {one.component.name: one.component}):
                return one.full_name
    return key


def _is_lost(value: Any, meant: Sequence[Declared], plugins: Plugins) -> bool:
    """Whether a value names a component, such as a priority, of a file that was left out."""
    if not all(one.parameter.find for one in meant):
        return False
    try:
        parse_param(meant[0].parameter, value)
    except InputError as error:
        return plugins.excuse_name(str(error))
    return False


def _refuse_key(key: str, values: Any, pairings: Sequence[Pairing]) -> NoReturn:
    """Refuse a key that is no parameter of these solvers, and say what may be meant."""
    solvers = [components_of(algorithm, heuristic) for _, algorithm, heuristic in pairings]
    problems = list({problem.name: problem for problem, *_ in pairings}.values())
    refuse_param_of_others(key, solvers, problems)
    names = (name for components in solvers for name in settable_names(components))
    # Suggest only names of the same form as the key: bare, or PART.NAME.
    choices = (name for name in names if ("." in name) == ("." in key))
    raise SolverEntry.unknown_key(key, values, [*SolverEntry.model_fields, *dict.fromkeys(choices)])


def _pairings(entry: SolverEntry, problems: Sequence[Problem]) -> Iterator[Pairing]:
    """Yield each (problem, algorithm, heuristic) that an entry names.

    A name selects every component of that name. An algorithm that takes no heuristic ignores the
    entry's heuristic, provided that another algorithm in the entry does take one.
    """
    by_name = {name: _algorithms_called(name, problems) for name in entry.algorithm}
    any_takes_heuristic = any(
        algorithm.default_heuristic for matches in by_name.values() for _, algorithm in matches
    )
    for matches in by_name.values():
        for written in entry.heuristic or [None]:
            fits = []
            refusals = []
            for problem, algorithm in matches:
                ignored = any_takes_heuristic and not algorithm.default_heuristic
                for heuristic in _heuristics_called(None if ignored else written, problem):
                    try:
                        fits.append((problem, *find_components(problem, algorithm.name, heuristic)))
                    except InputError as refusal:
                        refusals.append(refusal)
            if not fits:
                raise ConfigError(("heuristic",), str(refusals[0]))
            yield from fits


def _algorithms_called(name: str, problems: Sequence[Problem]) -> list[tuple[Problem, Algorithm]]:
    found = [
        (problem, problem.algorithms[key])
        for problem in problems
        for key in namesakes(name, problem.algorithms)
    ]
    if not found:
        with at("algorithm"):
            find_components(problems[0], name, None)  # raises the error for an unknown algorithm
    return found


def _heuristics_called(name: str | None, problem: Problem) -> Sequence[str | None]:
    if name and (found := namesakes(name, problem.heuristics)):
        return found
    with at("heuristic"):
        refuse_shared_names(problem, None, name)  # within max(...), a name must not be ambiguous
    return [name]


def _settings(
    pairing: Pairing, axes: Mapping[str, list[Any]]
) -> Iterator[tuple[Solver, list[str]]]:
    """Yield a solver for each combination of parameter values, with the axes that apply to it."""
    problem, algorithm, heuristic = pairing
    components = components_of(algorithm, heuristic)
    own_axes = []
    for key in axes:
        meant = meant_by(key, declared_params(components).values())
        # A key PART.NAME overrides the bare name, which the entry may have for its other solvers.
        if any(declared.full_name == key or declared.full_name not in axes for declared in meant):
            own_axes.append(key)
            if len(meant) == 1 and axes[key]:  # all its values may have been skipped
                with at(key):  # `resolve_params` would not know the key's line
                    parse_values(meant[0].parameter, axes[key])
    for values in product(*(axes[key] for key in own_axes)):
        params = resolve_params(components, dict(zip(own_axes, values, strict=True)))
        yield Solver(problem, algorithm, heuristic, params), own_axes
