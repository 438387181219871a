"""An instance for `solve`, and how its result is printed."""

import json
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from boardbench.contract import Event
from boardsearch.base.notation import format_bytes, format_count
from boardsearch.core.components import Instance
from boardsearch.core.result import Result, Status, exceeds
from boardsearch.core.solver import Solver
from boardsearch.solving import lower_bound

_COUNTS = ("iterations", "expanded", "generated", "backtracks")


@dataclass(frozen=True)
class InstanceView:
    """An instance, and how its problem presents it."""

    instance: Instance
    heading: str
    id: str = "1"
    facts: dict[str, object] = field(default_factory=dict)  # further fields for JSON
    stated_length: tuple[int, str] | None = None  # what a file says is optimal, and where
    # For a problem that traces the finished path, not the search: its events, each with its text.
    trace_path: Callable[[Solver, Result], Iterable[tuple[Event, str]]] | None = None
    source: str | None = None  # the file and the line that it came from


def as_row(task: InstanceView, solver: Solver, result: Result) -> dict[str, object]:
    """With the columns of runs.parquet."""
    instance = task.instance
    optimal = result.claims_optimal
    return {
        "experiment": None,
        "instance_set": None,
        "instance": task.id,
        "source": task.source,
        "problem": instance.problem,
        "rows": instance.rows,
        "cols": instance.cols,
        "size": None,
        "task": instance.task,
        **task.facts,
        "solver": solver.label,
        "algorithm": solver.algorithm.name,
        "heuristic": solver.heuristic.name if solver.heuristic else None,
        "params": json.dumps(solver.params, sort_keys=True),
        "repetition": 1,
        **result._asdict(),
        "optimal_length": result.path_length if optimal and not instance.weighted else None,
        "optimal_cost": result.path_cost if optimal else None,
        "lower_bound": _lower_bound(instance, solver, result),
    }


def as_text(task: InstanceView, solver: Solver, result: Result) -> str:
    """For a reader."""
    lines = [
        task.heading,
        f"Solver: {solver.label}" + ("" if result.compiled else " (plain Python)"),
        "",
    ]
    if result.status is Status.SOLVED and result.solution is not None:
        lines += [solver.problem.render(task.instance, result.solution), ""]
    counts = ((name, getattr(result, name)) for name in _COUNTS)
    costs = [f"{name.replace('_', ' ')} {count:,}" for name, count in counts if count is not None]
    if result.initial_estimate is not None:
        costs.append(f"initial h {result.initial_estimate:,.9g}")
    seconds = (
        f"{result.wall_seconds:.3g} s wall"
        if solver.threads > 1
        else f"{result.cpu_seconds:.3g} s CPU"
    )
    costs += [seconds, format_bytes(result.peak_memory_bytes)]
    return "\n".join(
        [
            *lines,
            _verdict(task.instance, solver, result),
            f"Cost: {', '.join(costs)}",
        ]
    )


def _lower_bound(instance: Instance, solver: Solver, result: Result) -> float | None:
    """On the cost of the best path, for a run that found one. It rests on no claim of a plug-in."""
    if result.path_cost is None or result.claims_optimal is None:
        return None
    if result.claims_optimal and not solver.has_plugin:
        return result.path_cost
    bounds = [lower_bound(instance)]
    if not solver.has_plugin:
        bounds.append(result.bound and result.path_cost / result.bound)
        admissible = solver.heuristic and solver.heuristic.admissible
        bounds.append(result.initial_estimate if admissible else None)
    if (least := max((one for one in bounds if one is not None), default=None)) is None:
        return None
    return min(result.path_cost, least if instance.weighted else math.ceil(least - 1e-9))


def _verdict(instance: Instance, solver: Solver, result: Result) -> str:
    weighted = instance.weighted
    checked = (
        "verified" if result.verified else "not verified: no independent check reaches this far"
    )
    if result.status is Status.UNSOLVABLE:
        return f"Unsolvable, no solution exists: {result.detail} ({checked})."
    if result.status is not Status.SOLVED:
        return f"No answer ({result.status}): {result.detail}."
    if result.solution_count is not None:
        distinct = (
            ""
            if result.distinct_count is None
            else f", {result.distinct_count:,} of them distinct under symmetry"
        )
        if getattr(instance, "distinct", False) and not distinct:
            checked = "not verified: it gave no count of the distinct ones"
        return f"Solutions: {result.solution_count:,}{distinct} ({checked})."
    moves = "" if result.path_length is None else f" in {format_count(result.path_length, 'move')}"
    moves += f" that cost {result.path_cost:.9g}" if weighted else ""
    best = "cheapest" if weighted else "shortest"
    least = _lower_bound(instance, solver, result)
    limit = f" It {result.detail}." if result.detail else ""
    if least is not None and not exceeds(result.path_cost, least):
        return f"Solved{moves}, the {best} possible ({checked}).{limit}"
    quality = {True: f", the {best} possible", False: f", not guaranteed {best}", None: ""}[
        result.claims_optimal
    ]
    quality += f" but at most {result.bound:g} × that" if (result.bound or 1) > 1 else ""
    floor = "" if least is None or result.claims_optimal else f" The lower bound is {least:,.9g}."
    if solver.has_plugin and result.bound:  # only a study holds a claim against other runs
        return f"Solved{moves} ({checked}){quality} if the plug-in's claims are true.{floor}"
    return f"Solved{moves}{quality} ({checked}).{floor}{limit}"
