"""`@search.algorithm`, with which we and users alike write an algorithm for any domain."""

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from boardsearch.base.errors import PluginError, blame, place_of
from boardsearch.core.components import PRUNE, TUNED, Algorithm, Parameter, Prepared
from boardsearch.core.parameters import resolve_params
from boardsearch.core.problem import PROBLEM_DEFAULT, find_problem
from boardsearch.core.registry import ANY_DOMAIN, is_built_in, register
from boardsearch.core.result import (
    EXPANDED,
    GENERATED,
    INITIAL_H,
    ITERATIONS,
    Answer,
    Status,
    WrongAnswerError,
    solved,
)
from boardsearch.jit import failures, user_code
from boardsearch.jit.compiling import Array, Function
from boardsearch.plugins.callbacks import as_argument, warn_not_compiled
from boardsearch.plugins.loading import SOLVER_KEYS, Files, counter_names, declaration
from boardsearch.runtime.run import LimitError, Run
from boardsearch.search.domain import Domain, Use
from boardsearch.search.heuristics import Zero
from boardsearch.search.workspaces import (
    GraphWorkspace,
    HeuristicFor,
    PositionWorkspace,
    Workspace,
)

# The workspace that an algorithm gets, by the names of its first arguments. The first match counts.
_WORKSPACES: dict[tuple[str, ...], Callable[..., Workspace]] = {
    ("graph", "distance"): partial(GraphWorkspace, second="distance"),
    ("graph",): GraphWorkspace,
    ("forward", "backward"): partial(GraphWorkspace, second="backward"),
    ("position",): PositionWorkspace,
}


class _Ready(NamedTuple):
    """An algorithm that is prepared for one world. `call(*arguments)` runs it."""

    workspace: Workspace
    call: Callable[..., Any]
    arguments: tuple[Any, ...]


def algorithm(
    *,
    optimal: bool = False,
    bound: Callable[..., float | None] | None = None,
    complete: bool | None = None,
    informed: bool = True,
    any_cost: bool = True,
    anytime: bool = False,
    random: bool = False,
    title: str | None = None,
    parameters: Sequence[Parameter] = (),
    counters: Sequence[str] = (),
    files: Files = (),
) -> Callable[[Function], Function]:
    """Declare a function of `graph`, of `position`, or of `forward` and `backward`.

    A graph search returns the goal's node. A bidirectional search returns the node where its two
    directions meet. A search of a position returns True, with the position on the goal. Further
    arguments are parameters, which have defaults or are described in `parameters`.
    docs/algorithms.md explains the options.
    """

    def decorate(function: Function) -> Function:
        names = tuple(inspect.signature(function).parameters)
        given = next((key for key in _WORKSPACES if names[: len(key)] == key), None)
        if given is None:
            raise PluginError(
                f"{place_of(function)}: {function.__name__} must take (graph), (position) or "
                "(forward, backward), by those names, and then its parameters"
            )
        declared = declaration(
            function,
            given,
            files,
            __name__,
            described=parameters,
            reserved=(*SOLVER_KEYS, TUNED.name),
        )
        own = declared["parameters"]
        guaranteed = optimal or bound is not None
        is_complete = guaranteed if complete is None else complete
        runner = _Runner(function, given, own, informed, is_complete)
        common = (PRUNE, TUNED) if runner.can_prune else (TUNED,)
        declared["parameters"] = (*own, *common)
        if title:
            declared["title"] = title
        slots = [ITERATIONS, EXPANDED, GENERATED]
        if informed:
            slots.append(INITIAL_H)
        component = Algorithm(
            **declared,
            search=runner.search,
            prepare=runner.prepare,
            default_heuristic=PROBLEM_DEFAULT if informed else None,
            backward="backward" in given,
            any_cost=any_cost,
            anytime=anytime,
            counters=(*slots, *counter_names(function, counters)),
            complete=runner.complete,
            random=random,
            bound=bound or (lambda: 1 if optimal else None),
            unsupported=runner.unsupported,
        )
        _check_bound(component, function)
        register(ANY_DOMAIN, component, function)
        return function

    return decorate


def _check_bound(component: Algorithm, function: Callable[..., Any]) -> None:
    """Refuse a plug-in's faulty `bound` at once, since planning a study will call it."""
    defaults = resolve_params([component], {})
    try:
        if component.plugin_digest:
            component.bound_with(defaults, True)
    except Exception as error:
        raise PluginError(
            f"{place_of(function)}: the bound of {function.__name__} must be a function of its "
            f"parameters, such as `lambda weight: weight` ({error!r})"
        ) from None


class _Runner:
    """Compiles an algorithm for each domain and heuristic that it meets, and runs it."""

    def __init__(
        self,
        function: Callable[..., Any],
        given: tuple[str, ...],
        parameters: Sequence[Parameter],
        informed: bool,
        complete: bool,
    ) -> None:
        self.function = function
        self.given = given  # the names of the first arguments, a key of _WORKSPACES
        self.parameters = parameters
        self.informed = informed
        self.complete = complete
        self.built_in = is_built_in(function)
        self.compiled: dict[object, Callable[..., Any]] = {}  # by the types of the arguments
        self.can_prune = "position" in given and all(p.name != PRUNE.name for p in parameters)

    def unsupported(self, instance: Any, **params: Any) -> str | None:
        problem = find_problem(instance.problem)
        if "backward" in self.given and not problem.reversible:
            return "searches backwards too, which needs one goal and reversible moves"
        return problem.why_no_pruning(instance) if self._prunes(params) else None

    def _prunes(self, params: dict[str, Any]) -> bool:
        return self.can_prune and params[PRUNE.name]

    def prepare(self, instance: Any, heuristic_for: HeuristicFor, **params: Any) -> Prepared:
        """Make the workspace and the other arguments for a world, and compile for their types."""
        domain = find_problem(instance.problem).domain
        assert domain is not None
        use = Use.POSITION if "position" in self.given else Use.GRAPH
        if self._prunes(params):
            use = Use.PRUNED

        def domain_of(instance: object) -> Domain:
            return domain(instance, use)  # type: ignore[no-any-return]

        zero = Prepared(Zero())

        def zero_for(instance: object) -> Prepared:
            return zero

        make_workspace = _WORKSPACES[self.given]
        estimate = heuristic_for if self.informed else zero_for
        workspace = make_workspace(domain_of, instance, estimate)
        values = list(workspace.arguments)
        parts_compiled = domain_of(instance).compiled
        for parameter in self.parameters:
            value = parameter.for_kernel(params[parameter.name])
            if isinstance(value, Prepared):  # such as A*'s priority
                parts_compiled = parts_compiled and value.compiled
                values.append(value.value)
            else:
                values.append(value)
        arguments = tuple(values)
        call = self._compiled_for(arguments)
        compiled = parts_compiled and call is not self.function

        def aimed(instance: object) -> Prepared:
            workspace.aim(instance)
            return prepared

        prepared = Prepared(_Ready(workspace, call, arguments), compiled, aimed=aimed)
        return prepared

    def _compiled_for(self, arguments: tuple[Any, ...]) -> Callable[..., Any]:
        kinds = user_code.types_of(arguments)
        if kinds not in self.compiled:
            self.compiled[kinds] = self._compile(arguments)
        return self.compiled[kinds]

    def _compile(self, arguments: tuple[Any, ...]) -> Callable[..., Any]:
        """The compiled function; or the plain one, with a warning, if Numba refuses it."""
        try:
            if self.built_in:
                return user_code.cached_function(self.function, arguments)
            return user_code.checked_function(self.function, arguments, as_argument)
        except user_code.NotCompilableError as refusal:
            warn_not_compiled(refusal)
            return self.function

    def search(self, instance: Any, ready: _Ready, run: Run, **params: Any) -> Answer:
        workspace = ready.workspace
        solution: Array | list[int] | None = None
        if not self.built_in:
            failures.reset_failure()
        try:
            workspace.counts.on_report = partial(_report, workspace, run)
            initial_h = workspace.begin(instance, run)
            if self.informed:
                run.record_initial_h(initial_h)
            solution = workspace.solution(run.call(ready.call, *ready.arguments))
            if solution is None and run.incumbent:
                solution = run.incumbent.solution
        except (MemoryError, LimitError, PluginError, WrongAnswerError, OSError):
            raise
        except (Exception, SystemExit) as error:
            if self.built_in:
                raise
            code = self.function.__code__
            place = failures.failed_line() or (code.co_filename, code.co_firstlineno)
            raise blame(error, code.co_filename, self.function.__name__, place) from None
        finally:
            workspace.counts.publish(found=solution is not None)
            run.measure_memory()
            workspace.release(run)
        if solution is not None:
            return solved(solution)
        if self.complete:
            return Answer(Status.UNSOLVABLE, "no state that can be reached is a goal")
        return Answer(Status.GAVE_UP, f"{self.function.__name__} ended without a path")


def _report(workspace: Workspace, run: Run, where: int | bool) -> None:
    """Pass a path that the algorithm reports on to the run. `where` is a goal's node, or True."""
    workspace.counts.publish()
    with run.meter.paused():
        path = workspace.solution(where)
    assert path is not None
    run.report(path)
