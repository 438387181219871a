"""Brings the columns and the facts of an older result file up to the current format, as it is read.

No other module knows what the older formats lacked.
"""

import json
from collections.abc import Sequence
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from boardbench.store.descriptions import Experiment, ProblemInfo, SolverInfo, describe_solver
from boardsearch.base.errors import InputError
from boardsearch.core.components import title_from
from boardsearch.core.counters import NAMED
from boardsearch.core.problem import built_in_problem
from boardsearch.core.result import LIMIT_OF, Status
from boardsearch.core.solver import find_components, make_solver

# Each column that an older file may lack, with the columns that it is computed from. A column with
# no such sources is filled with nulls.
ADDED_COLUMNS: dict[str, tuple[str, ...]] = {
    # Since version 2. In version 1 every move cost 1, and every estimate was an integer.
    "path_cost": ("path_length",),
    "optimal_cost": ("optimal_length",),
    "initial_estimate": ("initial_h",),
    "reference_seconds": (),
    "bound": (),
    "tuned": (),
    "improvements": (),
    "size": (),
    "source": (),
    "steps_per_cell": (),
    "state": (),
    "cost": (),
    # Since version 3.
    "limit": ("status", "detail"),
    "random": (),
    "world": (),
    **{counter.name: () for counter in NAMED},
}
_SOLVER = ["experiment", "problem", "solver", "algorithm", "heuristic", "params"]


def added_column(field: pa.Field, table: pa.Table) -> pa.Array | pa.ChunkedArray:
    """Compute a column that a table from an older file lacks."""
    sources = ADDED_COLUMNS[field.name]
    if field.name == "limit":
        endings = zip(*(table[name].to_pylist() for name in sources), strict=True)
        return pa.array([_limit(status, detail) for status, detail in endings], field.type)
    if sources:
        return table[sources[0]].cast(field.type)
    return pa.nulls(len(table), field.type)


def _limit(status: Status, detail: str | None) -> str | None:
    """The name of the limit that ended a run, if one did.

    An anytime run that a limit ended was stored as solved, with the limit in its detail.
    """
    if status == Status.SOLVED and detail:
        words = {"time limit": "time", "memory": "memory", "reached the limit of": "nodes"}
        return next((name for word, name in words.items() if word in detail), None)
    return LIMIT_OF.get(status)


def current_facts(facts: dict[str, Any], runs: pq.ParquetFile) -> dict[str, Any]:
    """The facts in the metadata of a runs.parquet, as the current format has them."""
    if "experiments" not in facts:
        return _from_version_1(facts, runs)
    if facts["format_version"] == 2:
        return _from_version_2(facts)
    return facts


def _from_version_2(facts: dict[str, Any]) -> dict[str, Any]:
    """Add what version 2 lacked: which problems are plug-ins, and each solver's `method`."""
    for experiment in facts["experiments"]:
        for name, problem in experiment["problems"].items():
            problem["from_plugin"] = name not in ("tiles", "queens", "knight")
        for solver in experiment["solvers"]:
            solver["method"] = [
                key for key in ("threads", "tuned", "join") if key in solver["params"]
            ]
    return facts


def _from_version_1(facts: dict[str, Any], runs: pq.ParquetFile) -> dict[str, Any]:
    """Add what version 1 lacked: the descriptions of the experiments, and the config.

    The experiments are rebuilt from the rows, which show everything but the limits.
    """
    experiments = _experiments_in(runs)
    unknown = {"instances": "unknown", "solvers": "unknown"}
    config = {
        "instance_sets": {"unknown": None},
        "experiments": {experiment.name: unknown for experiment in experiments},
    }
    return facts | {
        "experiments": msgspec.to_builtins(experiments),
        "config": config,
        "config_is_recorded": False,
        "failed_audit": _failed_audits(experiments, facts.get("alerts", [])),
    }


def _experiments_in(runs: pq.ParquetFile) -> list[Experiment]:
    keys = [*_SOLVER, "rows", "cols"]
    table = runs.read([*keys, "repetition"]).group_by(keys, use_threads=False)
    shapes: dict[tuple[str, ...], set[tuple[int, int]]] = {}
    repetitions: dict[str, int] = {}
    for row in table.aggregate([("repetition", "max")]).to_pylist():
        solver_key = tuple(row[column] for column in _SOLVER)
        shapes.setdefault(solver_key, set()).add((row["rows"], row["cols"]))
        repetitions[row["experiment"]] = row["repetition_max"]
    experiments = []
    for name, most in repetitions.items():
        solvers = tuple(
            _describe_stored(own_shapes, *stored)
            for (experiment, *stored), own_shapes in shapes.items()
            if experiment == name
        )
        problems = {}
        for solver in solvers:
            problem = built_in_problem(solver.problem)
            problems[problem.name] = ProblemInfo(problem.description, problem.has_shortest)
        experiments.append(Experiment(name, solvers, None, most, problems=problems))
    return experiments


def _describe_stored(shapes: set[tuple[int, int]], *stored: str) -> SolverInfo:
    """Describe a solver from the columns that its rows have."""
    problem, label, algorithm, heuristic, text = stored
    params = json.loads(text)
    try:
        solver = make_solver(built_in_problem(problem), algorithm, heuristic, params)
    except InputError:  # the solver uses a plug-in, which is not loaded
        return _describe_plugin(problem, label, algorithm, heuristic, params)
    return describe_solver(label, solver, shapes)


def _describe_plugin(
    problem: str, label: str, algorithm: str, heuristic: str | None, params: dict[str, object]
) -> SolverInfo:
    try:
        built_in, _ = find_components(built_in_problem(problem), algorithm, None)
        title = built_in.title
        random = built_in.random
        method = [parameter.name for parameter in built_in.parameters if parameter.changes_method]
    except InputError:
        title = title_from(algorithm)
        random = True
        method = []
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
        title=f"{title}, {title_from(heuristic)}" if heuristic else title,
        params=params,
        changed=tuple(name for name in params if f"{name}=" in label),
        random=random,
        method=tuple(name for name in method if name in params),
    )


def _failed_audits(experiments: Sequence[Experiment], alerts: Sequence[str]) -> list[list[str]]:
    """The [experiment, label] of each failed audit. Version 1 has these only in its alert text."""
    failed = []
    for experiment in experiments:
        for info in experiment.solvers:
            # The name is followed by a space, or by the heuristic's parameters in brackets.
            openings = (f"The heuristic {info.heuristic} ", f"The heuristic {info.heuristic}(")
            if any(alert.startswith(openings) for alert in alerts):
                failed.append([experiment.name, info.label])
    return failed
