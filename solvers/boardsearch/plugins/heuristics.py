"""Turns a user's function of a state into a heuristic, for tiles or for the user's own problem."""

import inspect
import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from boardsearch.base.errors import PluginError, blame, file_of, place_of
from boardsearch.core.components import Heuristic, Prepared
from boardsearch.core.registry import register
from boardsearch.jit.compiling import Array, Function
from boardsearch.jit.objects import Fixed, Object
from boardsearch.plugins.callbacks import (
    ESTIMATES,
    LARGEST_VALUE,
    Call,
    Callback,
    as_argument,
    bad_value,
    read_only,
)
from boardsearch.plugins.loading import Files, declaration, keyword_defaults, run_setup


class StateCallback(Object):
    """Asks a plug-in about every state from scratch. The message is the state."""

    callback: Fixed[Callback]

    def send(self, state: Array) -> None:
        message = self.callback.message
        for index in range(len(state)):
            message[index] = state[index]

    def initial(self, state: Array) -> Any:
        self.send(state)
        return self.callback.ask()


@dataclass(frozen=True)
class HeuristicDecorator:
    """A problem's `heuristic`."""

    scope: str  # the problem's, in the registry
    arguments: tuple[str, ...]  # the names of a function's first few: the state, then the constants
    constants: Callable[[Any], tuple[Any, ...]]  # their values for an instance
    wrapper: type[StateCallback] = StateCallback
    # If instances differ in their move costs: an instance's, for a function that takes `costs`.
    costs: Callable[[Any], Any] | None = None
    # If the problem has an incremental form: `(prepared, update, constants, instance)` adds it.
    with_update: Callable[..., Prepared] | None = None

    def __call__(
        self,
        *,
        admissible: bool = False,
        consistent: bool = False,
        batch: bool = False,
        any_goal: bool = False,
        setup: Callable[..., Any] | None = None,
        update: Callable[..., Any] | None = None,
        files: Files = (),
    ) -> Callable[[Function], Function]:
        """Declare a heuristic: a function of a state and some constants, such as the goal.

        What `setup` makes of the constants, once for each size and goal, is one more argument. Any
        further argument of either that has a default is a parameter. With `batch`, the function is
        plain Python, gets one state a row, and returns a number for each. `any_goal` promises that
        it is right for every goal. `files` are data files that the results depend on. On tiles,
        `update(board, h, source, target, home, ...)` gives the value after a move from that before.
        """

        def decorate(function: Function) -> Function:
            def prepare(instance: Any, **params: Any) -> Prepared:
                constants = self.constants(instance)
                if self.costs and takes_costs:
                    constants += (self.costs(instance),)
                if setup:
                    made = run_setup(setup, constants, params)
                    constants += (made if batch else as_argument(made),)
                constants += tuple(params[name] for name in keyword_defaults(function))
                prepared = self._prepared(function, constants, len(instance.goal), batch)
                if update and self.with_update:
                    return self.with_update(prepared, update, constants, instance)
                return prepared

            if update and (batch or not self.with_update):
                raise PluginError(
                    f"{place_of(function)}: `update` is for a tile heuristic without `batch`"
                )

            takes_costs = self._takes_costs(function)
            arguments = self.arguments
            if takes_costs:
                arguments += ("costs",)
            if setup:
                arguments += ("tables",)
            component = Heuristic(
                prepare=prepare,
                admissible=admissible or consistent,
                consistent=consistent,
                any_goal=any_goal,
                any_cost=takes_costs or not self.costs,
                **declaration(function, arguments, files, self.wrapper.__module__, setup),
            )
            if update:
                _check_update(update, function)
            register(self.scope, component, function)
            return function

        return decorate

    def _takes_costs(self, function: Callable[..., Any]) -> bool:
        """Whether the argument after the constants is called `costs`, and is no parameter."""
        further = list(inspect.signature(function).parameters.values())[len(self.arguments) :]
        if not (self.costs and further):
            return False
        return further[0].name == "costs" and further[0].default is inspect.Parameter.empty

    def _prepared(
        self, function: Callable[..., Any], constants: tuple[Any, ...], length: int, batch: bool
    ) -> Prepared:
        def evaluate_batch(states: Array) -> Array:
            return self._rate(function, read_only(states), constants)

        def batch_of_one(function: Any) -> Any:
            return lambda state, constants: evaluate_batch(state[None])[0]

        adapter = batch_of_one if batch else _adapter
        call = Call((function,), adapter, constants, ESTIMATES, self._situation)
        callback = Callback(call, np.zeros(length, np.int64), compile=not batch)
        return Prepared(
            self.wrapper(callback=callback),
            callback.compiled,
            callback.integer,
            incremental=False,
            evaluate_batch=evaluate_batch if batch else None,
        )

    def _rate(
        self, function: Callable[..., Any], states: Array, constants: tuple[Any, ...]
    ) -> Array:
        doing = f"{function.__name__}, given {len(states):,} {self.arguments[0]}s,"
        try:
            returned = function(states, *constants)
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            raise blame(error, file_of(function), doing) from None
        try:
            values = np.asarray(returned, np.float64).reshape(len(states))
        except Exception as error:  # a tensor, for one, refuses in its own way
            raise PluginError(
                f"{place_of(function)}: {doing} returned {reprlib.repr(returned)}; "
                f"it must return one number for each ({error})"
            ) from None
        is_valid = (values >= 0) & (values <= LARGEST_VALUE)
        if not is_valid.all():
            row = is_valid.argmin()
            raise bad_value(function, values[row], self._situation(states[row]), ESTIMATES)
        return values

    def _situation(self, state: Array) -> str:
        return f"on the {self.arguments[0]} {' '.join(map(str, state))}"


def _check_update(update: Any, function: Callable[..., Any]) -> None:
    board, *further = inspect.signature(function).parameters
    names = [board, "h", "source", "target", *further]
    try:
        inspect.signature(update).bind(*names)
    except TypeError:
        raise PluginError(
            f"{place_of(function)}: the `update` of {function.__name__} must be a function that "
            f"takes ({', '.join(names)})"
        ) from None


def _adapter(function: Any) -> Any:
    return lambda state, constants: function(state, *constants)
