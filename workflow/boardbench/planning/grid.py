"""Expands an experiment's solver entries, in which every list is an axis, into labelled solvers."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from boardbench.config.fields import as_list
from boardbench.config.model import SolverEntry
from boardbench.config.source import ConfigError, at
from boardsearch.core.components import Algorithm, Heuristic
from boardsearch.core.errors import InputError, nearest, unknown
from boardsearch.core.parameters import (
    Declared,
    declared_params,
    format_value,
    meant_by,
    resolve_params,
    settable_names,
)
from boardsearch.core.problem import Problem
from boardsearch.core.solver import Solver, find_components, namesakes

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
    entry = _with_namesakes(entry, problems)
    pairs, axes = list(_pairs(entry, problems)), {}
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
    declared = [one for pair in pairs for one in _declared(pair)]
    meant = {key: meant_by(key, declared) for key in axes}
    for solver, given in (found for pair in pairs for found in _settings(pair, axes, meant)):
        if entry.name is None:
            yield solver.label, solver
            continue
        # A named grid tells its solvers apart by the axes that vary.
        details = [solver.algorithm.name] if len(entry.algorithm) > 1 else []
        details += (
            [solver.heuristic.name] if solver.heuristic and len(entry.heuristic or ()) > 1 else []
        )
        details += [f"{key}={format_value(solver.value_of(key))}" for key in varied if key in given]
        yield entry.name + (f"({', '.join(details)})" if details else ""), solver


def _with_namesakes(entry: SolverEntry, problems: Sequence[Problem]) -> SolverEntry:
    """Expand a name that several plug-in files define into all of those components."""
    names = {}
    for kind in ("algorithm", "heuristic"):
        known = [name for problem in problems for name in getattr(problem, f"{kind}s")]
        if given := getattr(entry, kind):
            names[kind] = tuple(one for name in given for one in namesakes(name, known) or [name])
    return entry.model_copy(update=names)


def _pairs(entry: SolverEntry, problems: Sequence[Problem]) -> Iterator[Pair]:
    """Yield each (problem, algorithm, heuristic) that an entry names.

    An algorithm that takes no heuristic ignores the entry's, provided that another algorithm in the
    entry does take one.
    """
    found = {name: [p for p in problems if name in p.algorithms] for name in entry.algorithm}
    any_guided = any(p.algorithms[name].default_heuristic for name in found for p in found[name])
    for name, owners in found.items():
        if not owners:
            with at("algorithm"):
                find_components(problems[0], name, None)
        for heuristic in entry.heuristic or [None]:
            fits, refusals = [], []
            for problem in owners:
                ignored = any_guided and not problem.algorithms[name].default_heuristic
                try:
                    fits.append(
                        (problem, *find_components(problem, name, None if ignored else heuristic))
                    )
                except InputError as refusal:
                    refusals.append(refusal)
            if not fits:
                raise ConfigError(("heuristic",), str(refusals[0]))
            yield from fits


def _declared(pair: Pair) -> list[Declared]:
    return list(declared_params(list(filter(None, pair[1:]))).values())


def _settings(
    pair: Pair, axes: Mapping[str, list[Any]], meant: Mapping[str, list[Declared]]
) -> Iterator[tuple[Solver, list[str]]]:
    """Yield a solver for each combination of parameter values, with the axes that apply to it."""
    problem, algorithm, heuristic = pair
    components = (algorithm, heuristic) if heuristic else (algorithm,)
    declared = _declared(pair)
    own = [key for key in axes if any(one in meant[key] for one in declared)]
    for values in product(*(axes[key] for key in own)):
        params = resolve_params(components, dict(zip(own, values, strict=True)))
        yield Solver(problem, algorithm, heuristic, params), own
