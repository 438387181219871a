"""Expands an experiment's solver entries, in which every list is an axis, into labelled solvers."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from boardbench.config.fields import as_list
from boardbench.config.model import SolverEntry
from boardbench.config.source import ConfigError, at
from boardsearch.base.errors import InputError, nearest, unknown
from boardsearch.core.components import Algorithm, Heuristic
from boardsearch.core.parameters import (
    declared_params,
    format_value,
    meant_by,
    resolve_params,
    settable_names,
)
from boardsearch.core.problem import Problem
from boardsearch.core.registry import namesakes
from boardsearch.core.solver import Solver, find_components, refuse_shared_names

Pair = tuple[Problem, Algorithm, Heuristic | None]


@dataclass(frozen=True)
class LabelledSolver:
    """A solver in an experiment."""

    label: str
    solver: Solver
    entry: int


def expand(entries: Sequence[Any], problems: Sequence[Problem], most: int) -> list[LabelledSolver]:
    """Expand the entries into solvers, in the order written and without duplicates."""
    labelled_solvers: dict[tuple[str, str], LabelledSolver] = {}
    for index, given in enumerate(entries):
        with at("solvers", index):
            for label, solver in _entry(_parse(given), problems, most):
                first = labelled_solvers.setdefault(
                    (solver.problem.name, label), LabelledSolver(label, solver, index)
                )
                if first.solver.label != solver.label:
                    raise ConfigError(("name",), f"another solver is called {label!r} already")
    return list(labelled_solvers.values())


def _parse(given: Any) -> SolverEntry:
    if isinstance(given, dict) and "algorithm" not in given:
        for key in given:
            if nearest(key, ["algorithm"]):
                raise ConfigError((key,), str(unknown("key", key, ["algorithm"])))
    return SolverEntry.parse(given)


def _entry(
    entry: SolverEntry, problems: Sequence[Problem], most: int
) -> Iterator[tuple[str, Solver]]:
    pairs = list(_pairs(entry, problems))
    axes = {}
    names = [
        name for _, *components in pairs for name in settable_names(list(filter(None, components)))
    ]
    for key, values in (entry.model_extra or {}).items():
        with at(key):
            if key not in names:
                choices = (name for name in names if ("." in name) == ("." in key))
                raise unknown("key", key, [*SolverEntry.model_fields, *dict.fromkeys(choices)])
            axes[key] = as_list(values)
    if (size := len(pairs) * math.prod(map(len, axes.values()))) > most:
        raise InputError(
            f"this grid has {size:,} solvers, more than the limit of {most:,} jobs (max_jobs)"
        )
    varied = [key for key in axes if len(axes[key]) > 1]
    algorithms = {algorithm.name for _, algorithm, _ in pairs}
    heuristics = {heuristic.name for *_, heuristic in pairs if heuristic and entry.heuristic}
    for solver, given in (found for pair in pairs for found in _settings(pair, axes)):
        if entry.name is None:
            yield solver.label, solver
            continue
        # A named grid tells its solvers apart by the axes that vary.
        details = [solver.algorithm.name] if len(algorithms) > 1 else []
        if solver.heuristic and len(heuristics) > 1:
            details.append(solver.heuristic.name)
        details += [f"{key}={format_value(solver.value_of(key))}" for key in varied if key in given]
        yield entry.name + (f"({', '.join(details)})" if details else ""), solver


def _pairs(entry: SolverEntry, problems: Sequence[Problem]) -> Iterator[Pair]:
    """Yield each (problem, algorithm, heuristic) that an entry names.

    A name stands for every component that has it. An algorithm that takes no heuristic ignores the
    entry's, provided that another algorithm in the entry does take one.
    """
    found = {name: _algorithms_called(name, problems) for name in entry.algorithm}
    any_guided = any(one.default_heuristic for owned in found.values() for _, one in owned)
    for owned in found.values():
        for written in entry.heuristic or [None]:
            fits = []
            refusals = []
            for problem, algorithm in owned:
                ignored = any_guided and not algorithm.default_heuristic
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
            find_components(problems[0], name, None)  # for its error
    return found


def _heuristics_called(name: str | None, problem: Problem) -> Sequence[str | None]:
    if name and (found := namesakes(name, problem.heuristics)):
        return found
    with at("heuristic"):
        refuse_shared_names(problem, None, name)  # within max(...), a name must mean just one
    return [name]


def _settings(pair: Pair, axes: Mapping[str, list[Any]]) -> Iterator[tuple[Solver, list[str]]]:
    """Yield a solver for each combination of parameter values, with the axes that apply to it."""
    problem, algorithm, heuristic = pair
    components = (algorithm, heuristic) if heuristic else (algorithm,)
    own = []
    for key in axes:
        meant = meant_by(key, declared_params(components).values())
        # A key PART.NAME comes before the bare name, which may be there for other solvers.
        if any(one.full_name == key or one.full_name not in axes for one in meant):
            own.append(key)
    for values in product(*(axes[key] for key in own)):
        params = resolve_params(components, dict(zip(own, values, strict=True)))
        yield Solver(problem, algorithm, heuristic, params), own
