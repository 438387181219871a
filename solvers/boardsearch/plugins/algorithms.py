"""Turns a user's plain function into an algorithm."""

import operator
import reprlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from boardsearch.base.errors import PluginError, blame, file_of, place_of
from boardsearch.core.components import Algorithm, Instance, Prepared
from boardsearch.core.registry import register
from boardsearch.core.result import (
    COUNTER_NAMES,
    ITERATIONS,
    LIMIT_OF,
    Answer,
    Status,
    WrongAnswerError,
    counted,
    solved,
)
from boardsearch.jit.compiling import Function
from boardsearch.plugins.loading import (
    Files,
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


def algorithm_decorator(
    problem: str,
    tasks: Sequence[str | None],
    optimal: bool,
    files: Files,
    setup: Callable[..., Any] | None,
    setup_arguments: Callable[[Any], tuple[Any, ...]],
    any_cost: bool = True,
) -> Callable[[Function], Function]:
    """The decorator behind each problem's `algorithm`.

    `setup_arguments(instance)` gives the arguments with which the user's `setup` is called.
    """

    def decorate(function: Function) -> Function:
        if not set(tasks) <= {None, "first", "count"}:
            raise PluginError(
                f"{place_of(function)}: {function.__name__} declares tasks={tasks!r}; "
                "a plug-in takes a list of 'first' and 'count'"
            )

        fixed = ("instance", "prepared") if setup else ("instance",)
        reads_limits = requires_argument(function, len(fixed), "limits")
        required = (*fixed, "limits") if reads_limits else fixed
        parameter_names = list(keyword_defaults(function, after=len(fixed)))

        def prepare(instance: Instance, heuristic_for: object, **params: object) -> Prepared:
            made = run_setup(setup, setup_arguments(instance), params) if setup else None
            return Prepared(made, compiled=False)

        def search(instance: Instance, prepared: Any, run: Run, **params: object) -> Answer:
            arguments: list[object] = [instance, prepared] if setup else [instance]
            if reads_limits:
                arguments.append(run.limits)
            params = {name: params[name] for name in parameter_names}
            run.meter.begin_search()
            try:
                # `_answer` is inside the `try` because the function may be a Python generator,
                # whose code runs only as the solution is read.
                return _answer(function(*arguments, **params), function, run)
            except (MemoryError, LimitError, WrongAnswerError, PluginError):
                raise
            except (Exception, SystemExit) as error:
                raise blame(error, file_of(function), function.__name__) from None

        component = Algorithm(
            search=search,
            prepare=prepare,
            counters=(),
            tasks=tuple(tasks),
            complete=False,
            reads_limits=reads_limits,
            any_cost=any_cost,
            bound=lambda: 1 if optimal else None,
            **declaration(function, required, files, __name__, setup),
        )
        register(problem, component, function)
        return function

    return decorate


def _answer(returned: Any, function: Callable[..., Any], run: Run) -> Answer:
    """Turn what a plug-in returned into an answer, and copy its counts to the run's counters."""
    found = returned if isinstance(returned, Found) else Found(returned)
    for slot, name in enumerate(COUNTER_NAMES[:4]):  # the counters that `Found` has
        value = getattr(found, name)
        if value is not None:
            run.counters[slot] = _count(value, name, function)
    _raise_if_at_limit(found, function, run)
    if found.unsolvable:
        return Answer(Status.UNSOLVABLE, f"{function.__name__} says that there is no solution")
    if found.count is not None:
        distinct = None if found.distinct is None else _count(found.distinct, "distinct", function)
        return counted(_count(found.count, "count", function), distinct)
    if found.solution is None:
        return Answer(Status.GAVE_UP, f"{function.__name__} returned no solution")
    try:
        solution = [operator.index(entry) for entry in found.solution]
        np.array(solution, np.int32)  # raises OverflowError if an entry needs more than 32 bits
    except (TypeError, OverflowError):
        raise WrongAnswerError(
            f"{place_of(function)}: {function.__name__} returned {reprlib.repr(found.solution)}, "
            "which is not a list of tiles, rows or squares as integers"
        ) from None
    return solved(solution)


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
