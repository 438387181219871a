"""The heuristics of a problem that functions define, as the kernels call them."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from boardsearch.base.errors import PluginError, place_of
from boardsearch.core.components import Prepared
from boardsearch.jit.compiling import Array
from boardsearch.jit.objects import Fixed, Object
from boardsearch.plugins.callbacks import ESTIMATES, RANKS, Call, Callback, PlainPythonWarning
from boardsearch.plugins.heuristics import Estimator, HeuristicDecorator
from boardsearch.plugins.loading import requires_argument
from boardsearch.search.defining import adapters
from boardsearch.search.defining.adapters import MESSAGE
from boardsearch.search.defining.definition import Definition, as_array
from boardsearch.search.defining.rules import describe_state
from boardsearch.search.defining.world import PathInstance
from boardsearch.search.domain import EDGE
from boardsearch.search.updates import check_update

# The kernels get every estimate as a real number, so that one compiled search serves them all.
_REAL_ESTIMATES = ESTIMATES._replace(returns=float)


class FunctionHeuristic(Object):
    """Makes one call to evaluate a state, and another for the states after some moves."""

    afresh: Fixed[Callback]
    after_moves: Fixed[Callback]
    one_edge: Fixed[Array]

    def initial(self, state: Array) -> Any:
        self.afresh.message[0]["state"] = state.ctypes.data
        return self.afresh.ask()

    def update(self, state: Array, depth: int, h: float, move: int) -> float:
        edge = self.one_edge[0]
        edge["move"] = move
        edge["h"] = 0
        self.evaluate_moves(state, h, self.one_edge)
        return float(edge["h"])

    def evaluate_moves(self, state: Array, h: float, edges: Array) -> None:
        message = self.after_moves.message[0]
        message["state"] = state.ctypes.data
        message["h"] = h
        message["edges"] = edges.ctypes.data
        message["count"] = len(edges)
        self.after_moves.ask()


class ProblemHeuristics(HeuristicDecorator):
    """Declares `f(state, goal)` or `f(state, goal, world)`.

    A `setup` or a `table` takes `(goal)`, `(goal, world)` or `(world)`.
    """

    arguments = ("state", "goal")
    optional = "world"
    move = ("move",)

    def __init__(self, definition: Definition, scope: str) -> None:
        self.scope = scope
        self._definition = definition

    def constants(self, instance: PathInstance, with_optional: bool) -> tuple[Any, ...]:
        goal = as_array(instance.goal)
        return (goal, instance.world.argument) if with_optional else (goal,)

    def setup_arguments(
        self, setup: Callable[..., Any], with_optional: bool, instance: PathInstance
    ) -> tuple[Any, ...]:
        if not self.uses_goal(setup):
            return (instance.world.argument,)
        return self.constants(instance, requires_argument(setup, 1, "world"))

    def uses_goal(self, setup: Callable[..., Any]) -> bool:
        return not requires_argument(setup, 0, "world")

    def check_unsupported(self, unsupported: Callable[..., Any]) -> None:
        if self.uses_goal(unsupported):
            raise PluginError(
                f"{place_of(unsupported)}: `unsupported` must take (world), since the goals that "
                "a generator draws are not known when the runs are planned"
            )

    def prepared(
        self, estimator: Estimator, constants: tuple[Any, ...], instance: PathInstance
    ) -> Prepared:
        is_first_goal = not estimator.compiled
        length = len(instance.goal)
        built_in_length = adapters.built_in_length(length)
        current_move = np.zeros(1, np.int64)
        room = np.zeros((adapters.BATCH, length), np.int64)
        largest = self._definition.largest_in(instance.world)
        given = instance.world.argument, largest, room, current_move, constants

        def on_state(message: Array) -> str:
            return f"on the state {describe_state(message, length)}"

        def after_move(message: Array) -> str:
            return f"after the move {current_move[0]} from {describe_state(message, length)}"

        def callback(call: Call, compile: bool) -> Callback:
            return Callback(call, np.zeros(1, MESSAGE), compile, estimator.compiled)

        function = estimator.of_one_state()
        adapter = partial(adapters.evaluator, built_in_length)
        call = Call((function,), adapter, given, _REAL_ESTIMATES, on_state, specialised=False)
        afresh = callback(call, not estimator.batch)
        if estimator.update:
            number = int if afresh.gives_integers else float
            adapter = partial(adapters.updater, built_in_length, number)
            call = Call((estimator.update,), adapter, given, RANKS, after_move, specialised=False)
            second = callback(call, compile=True)
        else:
            functions = function, self._definition.apply
            adapter = partial(adapters.child_evaluator, built_in_length)
            call = Call(functions, adapter, given, RANKS, after_move, specialised=False)
            with warnings.catch_warnings():  # if `apply` cannot be compiled, the rules say so
                warnings.simplefilter("ignore", PlainPythonWarning)
                second = callback(call, afresh.compiled)
        prepared = Prepared(
            FunctionHeuristic(afresh=afresh, after_moves=second, one_edge=np.zeros(1, EDGE)),
            compiled=afresh.compiled and second.compiled,
            integer=False,
            incremental=estimator.update is not None,
            evaluate_batch=estimator.batch_evaluator(constants),
        )
        if estimator.update:
            check_update(prepared, estimator.update, instance, is_first_goal)
        return prepared
