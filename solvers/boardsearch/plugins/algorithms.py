"""Turns a user's plain function into an algorithm."""

import inspect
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
from boardsearch.plugins.loading import Files, declaration, keyword_defaults, run_setup
from boardsearch.runtime.run import LimitError, Run

_LIMITS = {name: status for status, name in LIMIT_OF.items()}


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
    """The decorator behind each problem's `algorithm`. `setup_arguments` come from an instance."""

    def decorate(function: Function) -> Function:
        if not set(tasks) <= {None, "first", "count"}:
            raise PluginError(
                f"{place_of(function)}: {function.__name__} declares tasks={tasks!r}; "
                "a plug-in takes a list of 'first' and 'count'"
            )

        fixed = ("instance", "prepared") if setup else ("instance",)
        following = list(inspect.signature(function).parameters.values())[len(fixed) :][:1]
        reads_limits = any(one.name == "limits" and one.default is one.empty for one in following)
        required = (*fixed, "limits") if reads_limits else fixed
        own = list(keyword_defaults(function, after=len(fixed)))

        def prepare(instance: Instance, heuristic_for: object, **params: object) -> Prepared:
            made = run_setup(setup, setup_arguments(instance), params) if setup else None
            return Prepared(made, compiled=False)

        def search(instance: Instance, prepared: Any, run: Run, **params: object) -> Answer:
            arguments: list[object] = [instance, prepared] if setup else [instance]
            if reads_limits:
                arguments.append(run.limits)
            params = {name: params[name] for name in own}
            run.meter.begin_search()
            try:
                # A generator runs the plug-in's code only as its answer is read.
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
            random=True,  # since another program may draw numbers unseen
            any_cost=any_cost,
            bound=lambda: 1 if optimal else None,
            **declaration(function, required, files, __name__, setup),
        )
        register(problem, component, function)
        return function

    return decorate


def _answer(returned: Any, function: Callable[..., Any], run: Run) -> Answer:
    found = returned if isinstance(returned, Found) else Found(returned)
    for slot, name in enumerate(COUNTER_NAMES[:4]):
        if (value := getattr(found, name)) is not None:
            run.counters[slot] = _count(value, name, function)
    if run.limits.nodes is not None and run.counters[ITERATIONS] > run.limits.nodes:
        raise LimitError(Status.NODE_LIMIT)
    if found.limit is not None:
        if found.limit not in _LIMITS or getattr(run.limits, found.limit) is None:
            raise PluginError(
                f"{place_of(function)}: {function.__name__} reported limit={found.limit!r}; "
                f"it must be one of {', '.join(_LIMITS)}, and one that the run has"
            )
        raise LimitError(_LIMITS[found.limit])
    if found.unsolvable:
        return Answer(Status.UNSOLVABLE, f"{function.__name__} says that there is no solution")
    if found.count is not None:
        distinct = None if found.distinct is None else _count(found.distinct, "distinct", function)
        return counted(_count(found.count, "count", function), distinct)
    if found.solution is None:
        return Answer(Status.GAVE_UP, f"{function.__name__} returned no solution")
    try:
        solution = [operator.index(entry) for entry in found.solution]
        np.array(solution, np.int32)
    except (TypeError, OverflowError):
        raise WrongAnswerError(
            f"{place_of(function)}: {function.__name__} returned {reprlib.repr(found.solution)}, "
            "which is not a list of tiles, rows or squares as integers"
        ) from None
    return solved(solution)


def _count(value: Any, name: str, function: Callable[..., Any]) -> int:
    if not isinstance(value, int | np.integer) or not 0 <= value < 2**63:
        raise PluginError(
            f"{place_of(function)}: {function.__name__} reported {name}={value!r}; "
            "it must be a whole number, 0 or more"
        )
    return int(value)
