"""Reconstructs, from the rows, the experiment metadata that format version 1 did not store."""

import json
from collections.abc import Sequence
from pathlib import Path

from boardbench.store import format
from boardbench.store.outline import Experiment, SolverInfo, describe_solver
from boardsearch.core.components import title_from
from boardsearch.core.errors import InputError
from boardsearch.core.problem import find_problem
from boardsearch.core.solver import find_components, make_solver

_SOLVER = ["experiment", "problem", "solver", "algorithm", "heuristic", "params"]


def experiments_in(runs: Path) -> list[Experiment]:
    """The experiments in a version 1 file. Their limits were not recorded, so they are None."""
    keys = [*_SOLVER, "rows", "cols"]
    table = format.read(runs, [*keys, "repetition"]).group_by(keys, use_threads=False)
    shapes: dict[tuple[str, ...], set[tuple[int, int]]] = {}
    repetitions: dict[str, int] = {}
    for row in table.aggregate([("repetition", "max")]).to_pylist():
        shapes.setdefault(tuple(row[key] for key in _SOLVER), set()).add((row["rows"], row["cols"]))
        repetitions[row["experiment"]] = row["repetition_max"]
    return [
        Experiment(
            name,
            tuple(_info(own, *key[1:]) for key, own in shapes.items() if key[0] == name),
            None,
            most,
        )
        for name, most in repetitions.items()
    ]


def _info(shapes: set[tuple[int, int]], *stored: str) -> SolverInfo:
    problem, label, algorithm, heuristic, text = stored
    params = json.loads(text)
    try:
        solver = make_solver(find_problem(problem), algorithm, heuristic, params)
    except InputError:  # it has a plug-in, which is not loaded
        return _of_plugin(problem, label, algorithm, heuristic, params)
    return describe_solver(label, solver, shapes)


def _of_plugin(
    problem: str, label: str, algorithm: str, heuristic: str | None, params: dict[str, object]
) -> SolverInfo:
    try:
        built_in, _ = find_components(find_problem(problem), algorithm, None)
        title, random = built_in.title, built_in.random
    except InputError:
        title, random = title_from(algorithm), True
    # An automatic label is the component names, then any changed parameters in brackets. Any other
    # label is a name from the config.
    parts = "+".join(filter(None, (algorithm, heuristic)))
    named = label != parts and not label.startswith(f"{parts}(")
    return SolverInfo(
        problem=problem,
        label=label,
        full_label=parts if named else label,
        algorithm=algorithm,
        heuristic=heuristic,
        title=", ".join([title, *[title_from(heuristic or "")] * bool(heuristic)]),
        params=params,
        changed=tuple(name for name in params if f"{name}=" in label),
        random=random,
    )


def failed_audits(experiments: Sequence[Experiment], alerts: Sequence[str]) -> list[list[str]]:
    """The [experiment, label] of each failed audit. Version 1 has these only in its alert text."""
    return [
        [experiment.name, info.label]
        for experiment in experiments
        for info in experiment.solvers
        if any(
            alert.startswith(tuple(f"The heuristic {info.heuristic}{end}" for end in " ("))
            for alert in alerts
        )
    ]
