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
from boardsearch.plugins.loading import (
    Files,
    declaration,
    keyword_defaults,
    requires_argument,
    run_setup,
)


class StateCallback(Object):
    """A heuristic that has a plug-in evaluate each state from scratch. The message is the state."""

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
    """The decorator that a problem offers to users as `heuristic`."""

    scope: str  # the problem's scope in the registry
    arguments: tuple[str, ...]  # the names of a function's first arguments: state, then constants
    constants: Callable[[Any], tuple[Any, ...]]  # the values of the constants for an instance
    wrapper: type[StateCallback] = StateCallback
    # Set if instances differ in their move costs. It gives an instance's costs, which are passed to
    # a function that takes `costs`.
    costs: Callable[[Any], Any] | None = None
    # Set if the problem's heuristics can be incremental. It adds a user's `update` to a prepared
    # heuristic: `with_update(prepared, update, constants, instance)`.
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

        `setup` is called with the constants, once for each size and goal, and its result is passed
        as one more argument. Any further argument that has a default, of the function or of
        `setup`, is a parameter. With `batch`, the function is plain Python, gets one state a row,
        and returns a number for each. `any_goal` claims that the function is right for every goal.
        `files` are data files that the results depend on. On tiles,
        `update(board, h, source, target, home, ...)` gives the value after a move, from the value
        `h` before the move.
        """

        def decorate(function: Function) -> Function:
            if update and (batch or not self.with_update):
                raise PluginError(
                    f"{place_of(function)}: `update` is for a tile heuristic without `batch`"
                )
            takes_costs = self._takes_costs(function)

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
        return self.costs is not None and requires_argument(function, len(self.arguments), "costs")

    def _prepared(
        self, function: Callable[..., Any], constants: tuple[Any, ...], length: int, batch: bool
    ) -> Prepared:
        def evaluate_batch(states: Array) -> Array:
            return self._evaluate_batch(function, read_only(states), constants)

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

    def _evaluate_batch(
        self, function: Callable[..., Any], states: Array, constants: tuple[Any, ...]
    ) -> Array:
        """Call a batch heuristic on many states, and check that it returns an estimate for each."""
        doing = f"{function.__name__}, given {len(states):,} {self.arguments[0]}s,"
        try:
            returned = function(states, *constants)
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            raise blame(error, file_of(function), doing) from None
        try:
            values = np.asarray(returned, np.float64).reshape(len(states))
        except Exception as error:  # a tensor, for example, may raise any kind of exception
            raise PluginError(
                f"{place_of(function)}: {doing} returned {reprlib.repr(returned)}; "
                f"it must return one number for each ({error})"
            ) from None
        is_valid = (values >= 0) & (values <= LARGEST_VALUE)
        if not is_valid.all():
            row = is_valid.argmin()  # the first that is not valid
            raise bad_value(function, values[row], self._situation(states[row]), ESTIMATES)
        return values

    def _situation(self, state: Array) -> str:
        return f"on the {self.arguments[0]} {' '.join(map(str, state))}"


def _check_update(update: Any, function: Callable[..., Any]) -> None:
    """Refuse an `update` that cannot take the arguments with which it will be called."""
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
