"""`@search.solver`: a whole solver for any problem, in plain Python or as another program."""

import numbers
import operator
import reprlib
import resource
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from boardsearch.base.errors import InputError, PluginError, blame, file_of, place_of
from boardsearch.core.components import Algorithm, Instance, Prepared
from boardsearch.core.counters import BUILT_IN, STANDARD
from boardsearch.core.problem import find_problem
from boardsearch.core.registry import register
from boardsearch.core.result import (
    EXPANDED,
    GENERATED,
    ITERATIONS,
    LIMIT_OF,
    Answer,
    Status,
    WrongAnswerError,
    counted,
)
from boardsearch.jit.compiling import Function
from boardsearch.plugins.loading import (
    Files,
    counter_names,
    declaration,
    keyword_defaults,
    requires_argument,
    run_setup,
)
from boardsearch.runtime.run import LimitError, Run

_STATUS_OF_LIMIT = {name: status for status, name in LIMIT_OF.items()}


@dataclass(frozen=True)
class Found:
    """What a plug-in algorithm returns when it has more to report than a solution."""

    solution: Sequence[int] | None = None
    iterations: int | None = None
    expanded: int | None = None
    generated: int | None = None
    backtracks: int | None = None
    count: int | None = None  # the answer to the task `count`
    unsolvable: bool = False
    distinct: int | None = None  # the count up to symmetry, if the instance asks for it
    limit: str | None = None  # "time", "nodes" or "memory", if it stopped itself at that limit
    cost: float | None = None  # of its path. Without the path, the answer is not verified
    counters: Mapping[str, int] | None = None  # any counters of its own


def solver(
    problem: str,
    *,
    optimal: bool = False,
    any_cost: bool = True,
    tasks: Sequence[str] = ("first",),
    title: str | None = None,
    setup: Callable[..., Any] | None = None,
    files: Files = (),
) -> Callable[[Function], Function]:
    """Declare `function(instance)`, which returns a solution, a `Found`, or None.

    If `setup` is given, its result is passed as a second argument. If the next parameter is called
    `limits`, it receives the run's limits. docs/outside-solvers.md explains the rest.
    """
    if not isinstance(problem, str):
        raise InputError('name the problem first, as in @search.solver("pancake")')

    def decorate(function: Function) -> Function:
        declared_problem = find_problem(problem)
        is_path = declared_problem.has_shortest
        allowed = ["first"] if is_path else ["first", "count"]
        if not set(tasks) <= set(allowed):
            raise PluginError(
                f"{place_of(function)}: {function.__name__} declares tasks={tasks!r}; "
                f"a plug-in for {problem} takes a list of {' and '.join(map(repr, allowed))}"
            )
        fixed = ("instance", "prepared") if setup else ("instance",)
        reads_limits = requires_argument(function, len(fixed), "limits")
        required = (*fixed, "limits") if reads_limits else fixed
        parameter_names = list(keyword_defaults(function, after=len(fixed)))

        def prepare(instance: Instance, heuristic_for: object, **params: object) -> Prepared:
            made = None
            if setup:
                made = run_setup(setup, declared_problem.setup_arguments(setup, instance), params)
            return Prepared(made, compiled=False)

        def search(instance: Instance, prepared: Any, run: Run, **params: object) -> Answer:
            arguments: list[object] = [instance, prepared] if setup else [instance]
            if reads_limits:
                arguments.append(run.limits)
            params = {name: params[name] for name in parameter_names}
            children_before = _work_of_children()
            run.meter.begin_search()
            try:
                # `_answer` is inside the `try` because the function may be a Python generator,
                # whose code runs only as the solution is read.
                return _answer(function(*arguments, **params), function, run, is_path)
            except (MemoryError, LimitError, WrongAnswerError, PluginError):
                raise
            except (Exception, SystemExit) as error:
                raise blame(error, file_of(function), function.__name__) from None
            finally:
                run.ran_program = _work_of_children() > children_before

        declared = declaration(function, required, files, __name__, setup)
        if title:
            declared["title"] = title
        component = Algorithm(
            search=search,
            prepare=prepare,
            counters=(),
            tasks=(None,) if is_path else tuple(tasks),
            complete=False,
            reads_limits=reads_limits,
            any_cost=any_cost,
            bound=lambda: 1 if optimal else None,
            **declared,
        )
        register(declared_problem.scope, component, function)
        return function

    return decorate


def _work_of_children() -> int:
    """A number that rises whenever a child process ends: every program faults in some pages."""
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt


def _answer(returned: Any, function: Callable[..., Any], run: Run, is_path: bool) -> Answer:
    """Turn what a plug-in returned into an answer, and copy its counts to the run's counters."""
    found = returned if isinstance(returned, Found) else Found(returned)
    _copy_counts(found, function, run)
    _raise_if_at_limit(found, function, run)
    if found.unsolvable:
        return Answer(Status.UNSOLVABLE, f"{function.__name__} says that there is no solution")
    if found.count is not None:
        distinct = None if found.distinct is None else _count(found.distinct, "distinct", function)
        return counted(_count(found.count, "count", function), distinct)
    cost = None if found.cost is None else _cost(found.cost, function, is_path)
    if found.solution is None and cost is not None:
        return Answer(Status.SOLVED, "gave a cost and no path, so it is not verified", cost=cost)
    if found.solution is None:
        return Answer(Status.GAVE_UP, f"{function.__name__} returned no solution")
    try:
        solution = [operator.index(entry) for entry in found.solution]
        np.array(solution, np.int32)  # raises OverflowError if an entry needs more than 32 bits
    except (TypeError, OverflowError):
        raise WrongAnswerError(
            f"{place_of(function)}: {function.__name__} returned {reprlib.repr(found.solution)}, "
            "which is not a list of integers"
        ) from None
    return Answer(Status.SOLVED, solution=solution, cost=cost)


def _copy_counts(found: Found, function: Callable[..., Any], run: Run) -> None:
    if not isinstance(found.counters, Mapping | None):
        raise PluginError(
            f"{place_of(function)}: {function.__name__} reported counters="
            f"{reprlib.repr(found.counters)}; it must be a dict of names and counts"
        )
    # `Found` has fields for some of the built-in counters.
    counts = {name: getattr(found, name, None) for name in BUILT_IN} | dict(found.counters or {})
    counts = {name: count for name, count in counts.items() if count is not None}
    for slot, counter in zip((ITERATIONS, EXPANDED, GENERATED), STANDARD, strict=True):
        if counter.name in counts:
            run.counters[slot] = _count(counts.pop(counter.name), counter.name, function)
    names = counter_names(function, counts)
    run.meter.name_counters(names)
    for name in names:
        run.meter.counter(name)[0] = _count(counts[name], name, function)


def _cost(value: Any, function: Callable[..., Any], is_path: bool) -> float:
    """A path's cost that a plug-in reported."""
    claim = f"{place_of(function)}: {function.__name__} reported cost={reprlib.repr(value)}"
    if not is_path:
        raise PluginError(f"{claim}, but this problem's solutions have no cost")
    if (
        isinstance(value, bool)
        or not isinstance(value, numbers.Real)
        or not 0 <= float(value) < 2**53
    ):
        raise PluginError(f"{claim}; it must be a number, 0 or more")
    return float(value)


def _raise_if_at_limit(found: Found, function: Callable[..., Any], run: Run) -> None:
    """Raise LimitError if the plug-in passed the node limit, or says that a limit stopped it."""
    if run.limits.nodes is not None and run.counters[ITERATIONS] > run.limits.nodes:
        raise LimitError(Status.NODE_LIMIT)
    if found.limit is None:
        return
    if found.limit not in _STATUS_OF_LIMIT or getattr(run.limits, found.limit) is None:
        raise PluginError(
            f"{place_of(function)}: {function.__name__} reported limit={found.limit!r}; "
            f"it must be one of {', '.join(_STATUS_OF_LIMIT)}, and one that the run has"
        )
    raise LimitError(_STATUS_OF_LIMIT[found.limit])


def _count(value: Any, name: str, function: Callable[..., Any]) -> int:
    """A count that a plug-in reported, checked to be an integer that a counter can store."""
    if not isinstance(value, int | np.integer) or not 0 <= value < 2**63:
        raise PluginError(
            f"{place_of(function)}: {function.__name__} reported {name}={value!r}; "
            "it must be a whole number, 0 or more"
        )
    return int(value)
