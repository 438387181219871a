"""One call that solves one instance."""

import numbers
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from boardsearch.base.errors import InputError
from boardsearch.base.machine import usable_memory
from boardsearch.core.arguments import check_instance, check_keywords, check_names
from boardsearch.core.components import Instance, Params
from boardsearch.core.problem import Problem, find_problem
from boardsearch.core.result import Result, Status
from boardsearch.core.shown import ShownResult
from boardsearch.core.solver import Solver, UninformedError, make_solver, refuse_shared_names
from boardsearch.runtime.driver import DEFAULT_SEED, Driver
from boardsearch.runtime.run import Limits, Observer
from boardsearch.search.domain import Use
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
    check_instance(instance, algorithm, heuristic)
    check_names(instance, algorithm, heuristic)
    check_keywords(instance, params)
    _check_settings(limits, seed, observer)
    limits = limits or Limits()
    for solver, attempt_limits in choose(instance, algorithm, heuristic, params, limits):
        driver = Driver(solver, attempt_limits, seed)
        result = driver.run(instance, observer=observer or Observer())
        if is_final(result, attempt_limits, limits):
            break
    return ShownResult.of(result, instance, solver.label)


def _check_settings(limits: object, seed: object, observer: object) -> None:
    """Refuse limits, a seed or an observer of the wrong kind."""
    if not isinstance(limits, Limits | None):
        raise InputError(
            f"limits cannot be {limits!r}; write limits=Limits(time=10, memory=10**9, nodes=10**6),"
            " with seconds, bytes and iterations as numbers"
        )
    if not isinstance(seed, numbers.Integral):
        raise InputError(f"the seed is an integer, not {seed!r}")
    if not isinstance(observer, Observer | None):
        raise InputError(f"observer cannot be {observer!r}; put a function in an Observer(…)")


def is_final(result: Result, attempt_limits: Limits, user_limits: Limits) -> bool:
    """Whether to stop after this attempt, rather than try the next solver.

    The next solver is tried if this one gave up, or hit a node limit other than the user's. Where
    the solution is a path, the next solver is also tried after a time or memory limit, since it may
    settle for a longer path.
    """
    if result.status is Status.NODE_LIMIT:
        return attempt_limits.nodes == user_limits.nodes
    if result.status in (Status.TIME_LIMIT, Status.MEMORY_LIMIT):
        solution_is_path = result.claims_optimal is not None
        return not solution_is_path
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
    problem = problem.fitted_to(instance)
    limits = replace(limits, memory=limits.memory or usable_memory() * 3 // 4)
    if algorithm is None and heuristic is None and not params:
        yield from _defaults(problem, instance, limits)
        return
    refuse_shared_names(problem, algorithm, heuristic)
    if algorithm:
        candidates = [(algorithm, heuristic)]
    else:
        candidates = _candidates(problem, instance, heuristic)
    yield _first_that_fits(problem, instance, candidates, params), limits


def _first_that_fits(
    problem: Problem,
    instance: Instance,
    candidates: list[tuple[str, str | None]],
    params: Params,
) -> Solver:
    """The first pair of algorithm and heuristic that accepts the parameters and the instance."""
    refusals = []
    for algorithm, heuristic in candidates:
        try:
            solver = make_solver(problem, algorithm, heuristic, params)
            if reason := solver.unsupported(instance):
                raise InputError(reason)
        except InputError as refusal:
            refusals.append(refusal)
        else:
            return solver
    # That an algorithm takes no heuristic is the least helpful reason, so it is the last resort.
    helpful = [error for error in refusals if not isinstance(error, UninformedError)]
    raise helpful[0] if helpful else refusals[0]


def _candidates(
    problem: Problem, instance: Instance, heuristic: str | None
) -> list[tuple[str, str | None]]:
    """The pairs of algorithm and heuristic to try if the user names only a heuristic or parameters.

    The problem's defaults come first. The anytime algorithms come last, as they run to a limit.
    """
    defaults = [(one.algorithm, heuristic or one.heuristic) for one in problem.attempts(instance)]
    others = sorted(problem.algorithms.values(), key=lambda algorithm: algorithm.anytime)
    names = [problem.default_algorithm, *(algorithm.name for algorithm in others)]
    return defaults + [(name, heuristic) for name in names]


def _defaults(problem: Problem, instance: Instance, limits: Limits) -> list[tuple[Solver, Limits]]:
    """The problem's default solvers that support the instance, each with its limits."""
    fitting = []
    reason = None
    for attempt in problem.attempts(instance):
        solver = make_solver(problem, attempt.algorithm, attempt.heuristic, attempt.params)
        reason = solver.unsupported(instance)
        if reason:
            continue
        node_limits = [limit for limit in (attempt.nodes, limits.nodes) if limit]
        nodes = min(node_limits, default=None)
        time = limits.time or attempt.time
        fitting.append((solver, replace(limits, nodes=nodes, time=time)))
    if not fitting:
        raise InputError(f"this instance is too large: {reason}")
    return fitting


def lower_bound(instance: Instance) -> float | None:
    """A lower bound on an instance's optimal cost, if its problem has a quick heuristic for one."""
    problem = find_problem(instance.problem)
    if not (problem.lower_bound and problem.domain):
        return None
    prepared = problem.heuristics[problem.lower_bound].prepared(instance, {})
    dtype = problem.domain(instance, Use.GRAPH).goal.dtype
    start = np.array([instance.start], dtype)  # type: ignore[attr-defined]
    return float(evaluate_states(prepared, start)[0])
