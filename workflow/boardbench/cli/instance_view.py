"""An instance for `solve` or `verify`, and how its result is printed."""

import json
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

from boardbench.cli.written import Interpretation, Written
from boardbench.contract import Event
from boardsearch.base.notation import format_bytes, format_count
from boardsearch.core.components import Instance
from boardsearch.core.result import Result, Status, exceeds
from boardsearch.core.solver import Solver
from boardsearch.files.optima import StatedOptimum
from boardsearch.solving import lower_bound


@dataclass(frozen=True)
class InstanceView:
    """An instance, and how its problem presents it."""

    instance: Instance
    heading: str
    # For `verify`: the ways to read a written solution, with the one to judge by first.
    interpret: Callable[[Written], Sequence[Interpretation]]
    id: str = "1"
    facts: dict[str, object] = field(default_factory=dict)  # further fields for JSON
    optimum: StatedOptimum | None = None  # as its file states it
    # For a problem that traces the finished path, not the search: its events, each with its text.
    trace_path: Callable[[Solver, Result], Iterable[tuple[Event, str]]] | None = None
    source: str | None = None  # the file and the line that it came from
    # If the user has chosen a notation: a solution as text, and as further fields for JSON.
    render: Callable[[Sequence[int]], str] | None = None
    solution_facts: Callable[[Sequence[int]], dict[str, object]] | None = None


def as_row(view: InstanceView, solver: Solver, result: Result) -> dict[str, object]:
    """A result for `--json`, with the column names of runs.parquet."""
    from boardbench.store.format import counter_column  # here, because it loads PyArrow

    instance = view.instance
    optimal = result.claims_optimal and result.verified
    fields = result._asdict()
    del fields["counters"]
    if view.solution_facts and result.status is Status.SOLVED and result.solution is not None:
        fields |= view.solution_facts(result.solution)
    return {
        "experiment": None,
        "instance_set": None,
        "instance": view.id,
        "source": view.source,
        "problem": instance.problem,
        "rows": instance.rows,
        "cols": instance.cols,
        "size": None,
        "task": instance.task,
        **view.facts,
        "solver": solver.label,
        "algorithm": solver.algorithm.name,
        "heuristic": solver.heuristic.name if solver.heuristic else None,
        "params": json.dumps(solver.params, sort_keys=True),
        "repetition": 1,
        **fields,
        **{counter_column(name): count for name, count in result.counts().items()},
        "optimal_length": result.path_length if optimal and not instance.weighted else None,
        "optimal_cost": result.path_cost if optimal else None,
        "lower_bound": _lower_bound(instance, solver, result),
    }


def as_text(view: InstanceView, solver: Solver, result: Result) -> str:
    """A result as text for a person to read."""
    solver_line = f"Solver: {solver.label}"
    if not result.compiled:
        solver_line += " (plain Python)"
    lines = [view.heading, solver_line, ""]
    if result.status is Status.SOLVED and result.solution is not None:
        render = view.render or partial(solver.problem.render, view.instance)
        lines += [render(result.solution), ""]
    lines.append(_verdict(view.instance, solver, result))
    lines.append(_cost_line(solver, result))
    return "\n".join(lines)


def _cost_line(solver: Solver, result: Result) -> str:
    costs = []
    for name, count in result.counts().items():
        if count is not None:
            costs.append(f"{name.replace('_', ' ')} {count:,}")
    if result.initial_estimate is not None:
        costs.append(f"initial h {result.initial_estimate:,.9g}")
    if solver.threads > 1:
        costs.append(f"{result.wall_seconds:.3g} s wall")
    else:
        costs.append(f"{result.cpu_seconds:.3g} s CPU")
    costs.append(format_bytes(result.peak_memory_bytes))
    return f"Cost: {', '.join(costs)}"


def _lower_bound(instance: Instance, solver: Solver, result: Result) -> float | None:
    """A lower bound on the optimal cost, for a run that found a path.

    The bound does not depend on any claim of a plug-in.
    """
    if result.path_cost is None or result.claims_optimal is None:
        return None
    if result.claims_optimal and not solver.has_plugin:
        return result.path_cost
    bounds = [lower_bound(instance)]
    if not solver.has_plugin:
        if result.bound:
            bounds.append(result.path_cost / result.bound)
        if solver.heuristic and solver.heuristic.admissible:
            bounds.append(result.initial_estimate)
    known = [bound for bound in bounds if bound is not None]
    if not known:
        return None
    least = max(known)
    if not instance.weighted:  # every path's cost is an integer
        least = math.ceil(least - 1e-9)
    return min(result.path_cost, least) if result.verified else least


def _verdict(instance: Instance, solver: Solver, result: Result) -> str:
    """The sentence that says how a run ended."""
    if result.verified:
        checked = "verified"
    else:
        checked = "not verified: the verifier knows no answer for a board of this size"
        if solver.problem.definition:
            checked = "not verified: the problem declares no `solvable`"
    if result.status is Status.UNSOLVABLE:
        return f"Unsolvable, no solution exists: {result.detail} ({checked})."
    if result.status is not Status.SOLVED:
        return f"No answer ({result.status}): {result.detail}."
    if result.solution_count is not None:
        return _count_verdict(instance, result, checked)
    if result.solution is None:
        claim = ", and that no path costs less" if result.claims_optimal else ""
        text = f"It says that its path costs {result.path_cost:.9g}{claim} (not verified: no path)."
        least = _lower_bound(instance, solver, result)
        if least is not None and exceeds(least, result.path_cost):
            text += f" That is wrong: the lower bound is {least:,.9g}."
        return text
    return _solution_verdict(instance, solver, result, checked)


def _count_verdict(instance: Instance, result: Result, checked: str) -> str:
    """The verdict on a run that counted solutions. `checked` says whether it was verified."""
    distinct = ""
    if result.distinct_count is not None:
        distinct = f", {result.distinct_count:,} of them distinct under symmetry"
    elif getattr(instance, "distinct", False):
        checked = "not verified: it gave no count of the distinct ones"
    return f"Solutions: {result.solution_count:,}{distinct} ({checked})."


def _solution_verdict(instance: Instance, solver: Solver, result: Result, checked: str) -> str:
    """The verdict on a run that found one solution. `checked` says whether it was verified."""
    moves = ""
    if result.path_length is not None:
        moves = f" in {format_count(result.path_length, 'move')}"
    if instance.weighted:
        moves += f" that cost {result.path_cost:.9g}"
    best = "cheapest" if instance.weighted else "shortest"
    least = _lower_bound(instance, solver, result)
    limit = f" It {result.detail}." if result.detail else ""
    if least is not None and not exceeds(result.path_cost, least):
        return f"Solved{moves}, the {best} possible ({checked}).{limit}"
    if result.claims_optimal is None:
        quality = ""
    elif result.claims_optimal:
        quality = f", the {best} possible"
    else:
        quality = f", not guaranteed {best}"
    if result.bound and result.bound > 1:
        quality += f" but at most {result.bound:g} × that"
    floor = ""
    if least is not None and not result.claims_optimal:
        floor = f" The lower bound is {least:,.9g}."
    if solver.has_plugin and result.bound:  # only a study checks a claim against other runs
        return f"Solved{moves} ({checked}){quality} if the plug-in's claims are true.{floor}"
    return f"Solved{moves}{quality} ({checked}).{floor}{limit}"
