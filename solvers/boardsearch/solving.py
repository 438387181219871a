"""One call that solves one instance."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from boardsearch.base.errors import InputError
from boardsearch.base.machine import usable_memory
from boardsearch.core.components import Instance, Params
from boardsearch.core.problem import Problem, find_problem
from boardsearch.core.result import Result, Status
from boardsearch.core.solver import Solver, UninformedError, make_solver, refuse_shared_names
from boardsearch.runtime.driver import DEFAULT_SEED, Driver
from boardsearch.runtime.run import Limits, Observer
from boardsearch.search.heuristics import evaluate_states


def solve(
    instance: Instance,
    algorithm: str | None = None,
    heuristic: str | None = None,
    *,
    limits: Limits | None = None,
    seed: int = DEFAULT_SEED,
    observer: Observer | None = None,
    **params: object,
) -> Result:
    """Solve an instance and check the answer. With no algorithm, a good one is chosen."""
    limits = limits or Limits()
    for solver, capped in choose(instance, algorithm, heuristic, params, limits):
        result = Driver(solver, capped, seed).run(instance, observer=observer or Observer())
        if is_final(result, capped, limits):
            break
    return result


def is_final(result: Result, capped: Limits, limits: Limits) -> bool:
    """Whether to stop after this attempt, rather than try the next solver.

    The next is tried if this one gave up, or hit a node limit other than the user's. Where the task
    is a path, it is also tried after a time or memory limit, since it may settle for a longer one.
    """
    if result.status is Status.NODE_LIMIT:
        return capped.nodes == limits.nodes
    if result.status in (Status.TIME_LIMIT, Status.MEMORY_LIMIT):
        return result.claims_optimal is None
    return result.status is not Status.GAVE_UP


def choose(
    instance: Instance, algorithm: str | None, heuristic: str | None, params: Params, limits: Limits
) -> Iterator[tuple[Solver, Limits]]:
    """The solvers to try in turn, each with its limits: the user's own, or the problem's defaults.

    With no memory limit, a search is still stopped before it would exhaust the machine.
    """
    problem = find_problem(instance.problem)
    if not isinstance(instance, problem.instance_type):
        raise InputError(f"this is a built-in instance, but a plug-in has declared {problem.name}")
    limits = replace(limits, memory=limits.memory or usable_memory() * 3 // 4)
    if algorithm is None and heuristic is None and not params:
        yield from _defaults(problem, instance, limits)
        return
    refuse_shared_names(problem, algorithm, heuristic)
    candidates = (
        [(algorithm, heuristic)] if algorithm else _candidates(problem, instance, heuristic)
    )
    refusals = []
    for name, chosen in candidates:
        try:
            solver = make_solver(problem, name, chosen, params)
            if reason := solver.unsupported(instance):
                raise InputError(reason)
        except InputError as refusal:
            refusals.append(refusal)
        else:
            yield solver, limits
            return
    raise min(refusals, key=lambda refusal: isinstance(refusal, UninformedError))


def _candidates(
    problem: Problem, instance: Instance, heuristic: str | None
) -> list[tuple[str, str | None]]:
    """The algorithms that may go with a heuristic or parameters, each with its heuristic.

    The problem's defaults come first. The anytime algorithms come last, as they run to a limit.
    """
    defaults = [(one.algorithm, heuristic or one.heuristic) for one in problem.attempts(instance)]
    others = sorted(problem.algorithms.values(), key=lambda algorithm: algorithm.anytime)
    names = [problem.default_algorithm, *(algorithm.name for algorithm in others)]
    return defaults + [(name, heuristic) for name in names]


def _defaults(problem: Problem, instance: Instance, limits: Limits) -> list[tuple[Solver, Limits]]:
    fitting = []
    reason = None
    for attempt in problem.attempts(instance):
        solver = make_solver(problem, attempt.algorithm, attempt.heuristic, attempt.params)
        if not (reason := solver.unsupported(instance)):
            nodes = min(filter(None, (attempt.nodes, limits.nodes)), default=None)
            fitting.append((solver, replace(limits, nodes=nodes, time=limits.time or attempt.time)))
    if not fitting:
        raise InputError(f"this instance is too large: {reason}")
    return fitting


def lower_bound(instance: Instance) -> float | None:
    """A cost that no path of an instance is under, if its problem has a quick way to tell."""
    problem = find_problem(instance.problem)
    if not (problem.lower_bound and problem.domain):
        return None
    prepared = problem.heuristics[problem.lower_bound].prepared(instance, {})
    start = np.array([instance.start], problem.domain(instance).goal.dtype)  # type: ignore[attr-defined]
    return float(evaluate_states(prepared, start)[0])
