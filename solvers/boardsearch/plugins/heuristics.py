"""Turns a plain function of a state into a heuristic, for tiles or for any other path problem."""

import inspect
import reprlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, ClassVar

import numpy as np

from boardsearch.base.errors import InputError, PluginError, blame, file_of, place_of
from boardsearch.base.notation import parse_bytes
from boardsearch.cache.tables import LookupTable, from_header
from boardsearch.core.components import Heuristic, Parameter, Params, Prepared
from boardsearch.core.registry import register
from boardsearch.jit.compiling import Array, Function
from boardsearch.jit.views import read_only
from boardsearch.plugins.callbacks import ESTIMATES, LARGEST_VALUE, Compiled, as_argument, bad_value
from boardsearch.plugins.loading import (
    LOADING_SEED,
    Files,
    declaration,
    own_params,
    requires_argument,
    run_setup,
)
from boardsearch.plugins.tables import TableBuilder
from boardsearch.runtime.seeding import keep, seeded


@dataclass(frozen=True)
class Estimator:
    """A heuristic's functions, and their machine code so far, which serves every goal."""

    function: Callable[..., Any]  # takes a state and then the constants
    update: Callable[..., Any] | None = None
    batch: bool = False
    noun: str = "state"  # what a message calls a state
    compiled: Compiled = field(default_factory=dict)

    def situation(self, state: Array) -> str:
        """A state, in the words of a message."""
        return f"on the {self.noun} {' '.join(map(str, state))}"

    def of_one_state(self) -> Callable[..., Any]:
        """The function, as one that takes a single state even if it is declared with `batch`."""
        if not self.batch:
            return self.function
        return lambda state, *constants: self.evaluate_batch(constants, state[None])[0]

    def batch_evaluator(self, constants: tuple[Any, ...]) -> Callable[[Array], Array] | None:
        """The value for `Prepared.evaluate_batch`."""
        return partial(self.evaluate_batch, constants) if self.batch else None

    def evaluate_batch(self, constants: tuple[Any, ...], states: Array) -> Array:
        """Call a batch heuristic on many states, and check that it returns an estimate for each."""
        function = self.function
        doing = f"{function.__name__}, given {len(states):,} {self.noun}s,"
        try:
            returned = function(read_only(states), *constants)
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
            raise bad_value(function, values[row], self.situation(states[row]), ESTIMATES)
        return values


class HeuristicDecorator(ABC):
    """The decorator that a problem offers as `heuristic`. A subclass describes the problem."""

    scope: str  # the problem's scope in the registry
    arguments: ClassVar[tuple[str, ...]]  # a function's first arguments: a state, then constants
    optional: ClassVar[str]  # a further constant, for a function whose next argument has this name
    move: ClassVar[tuple[str, ...]]  # the arguments in which an `update` gets a move

    @abstractmethod
    def constants(self, instance: Any, with_optional: bool) -> tuple[Any, ...]:
        """The values of the constants for an instance."""

    @abstractmethod
    def setup_arguments(
        self, setup: Callable[..., Any], with_optional: bool, instance: Any
    ) -> tuple[Any, ...]:
        """The first arguments of a heuristic's `setup` or `table`."""

    def uses_goal(self, setup: Callable[..., Any]) -> bool:
        """Whether those arguments depend on the goal, and not only on the world."""
        return True

    @abstractmethod
    def check_unsupported(self, unsupported: Callable[..., Any]) -> None:
        """Refuse a function `unsupported` that needs more than a plan knows of the instances."""

    def fits_any_cost(self, with_optional: bool) -> bool:
        """Whether a function estimates the cost under all move costs of the problem."""
        return True

    @abstractmethod
    def prepared(self, estimator: Estimator, constants: tuple[Any, ...], instance: Any) -> Prepared:
        """The heuristic as the kernels call it, with these arguments after the state."""

    def __call__(
        self,
        *,
        admissible: bool = False,
        consistent: bool = False,
        batch: bool = False,
        any_goal: bool = False,
        setup: Callable[..., Any] | None = None,
        table: Callable[..., Any] | None = None,
        table_memory: str | int = "1GB",
        update: Callable[..., Any] | None = None,
        unsupported: Callable[..., str | None] | None = None,
        title: str | None = None,
        parameters: Sequence[Parameter] = (),
        files: Files = (),
    ) -> Callable[[Function], Function]:
        """Declare a heuristic: a function of a state and some constants, such as the goal.

        The results of `setup` and of `table` are passed as further arguments, in that order. Any
        argument that has a default, of any of these functions, is a parameter. docs/plugins.md
        explains the options.
        """

        def decorate(function: Function) -> Function:
            with_optional = requires_argument(function, len(self.arguments), self.optional)
            arguments = list(self.arguments)
            if with_optional:
                arguments.append(self.optional)
            if setup:
                arguments.append("tables")
            if table:
                arguments.append("table")
            declared = declaration(
                function,
                tuple(arguments),
                files,
                type(self).__module__,
                setup,
                table,
                described=parameters,
            )
            if title:
                declared["title"] = title
            if update:
                self._check_update(update, function, batch)
            if unsupported:
                self.check_unsupported(unsupported)
            builder = None
            if table:
                builder = TableBuilder(
                    table,
                    declared["name"],
                    declared["plugin_digest"],
                    partial(self.setup_arguments, table, with_optional),
                    self.uses_goal(table),
                    _parse_memory(table_memory, function),
                )
                builder.register()
            estimator = Estimator(function, update, batch, self.arguments[0])
            parts = _Parts(self, estimator, with_optional, setup, builder, unsupported)
            component = Heuristic(
                prepare=parts.prepare,
                tables=parts.tables,
                unsupported=parts.why_unsupported,
                admissible=admissible or consistent,
                consistent=consistent,
                any_goal=any_goal,
                any_cost=self.fits_any_cost(with_optional),
                **declared,
            )
            register(self.scope, component, function)
            return function

        return decorate

    def _check_update(self, update: Any, function: Callable[..., Any], batch: bool) -> None:
        """Refuse an `update` that cannot take the arguments with which it will be called."""
        if batch:
            raise PluginError(f"{place_of(function)}: `update` is for a heuristic without `batch`")
        state, *further = inspect.signature(function).parameters
        names = [state, "h", *self.move, *further]
        try:
            inspect.signature(update).bind(*names)
        except TypeError:
            raise PluginError(
                f"{place_of(function)}: the `update` of {function.__name__} must be a function "
                f"that takes ({', '.join(names)})"
            ) from None


def _parse_memory(amount: object, function: Callable[..., Any]) -> int:
    try:
        return parse_bytes(amount)
    except InputError as error:
        raise PluginError(f"{place_of(function)}: table_memory: {error}") from None


@dataclass(frozen=True)
class _Parts:
    """The functions with which one heuristic was declared."""

    problem: HeuristicDecorator
    estimator: Estimator
    with_optional: bool
    setup: Callable[..., Any] | None
    builder: TableBuilder | None
    unsupported: Callable[..., str | None] | None

    def tables(self, instance: Any, **params: Any) -> list[LookupTable]:
        return [self.builder.table(instance, params)] if self.builder else []

    def why_unsupported(self, instance: Any, **params: Any) -> str | None:
        return self._call(self.unsupported, instance, params) if self.unsupported else None

    def prepare(self, first: Any, **params: Any) -> Prepared:
        """Prepare the heuristic for an instance, so that it can be aimed at other goals too."""
        estimator = replace(self.estimator, compiled={})
        own = tuple(own_params(estimator.function, params).values())

        def set_up(setup: Callable[..., Any], instance: Any) -> Any:
            made = self._call(setup, instance, params)
            return made if estimator.batch else as_argument(made)

        def load(builder: TableBuilder, instance: Any) -> Array:
            return from_header(builder.table(instance, params).load(keep=instance is first))

        makers = []  # each gives one argument for an instance
        if self.setup:
            make = partial(set_up, self.setup)
            makers.append(make if self.problem.uses_goal(self.setup) else _once(make, first))
        if self.builder:
            make = partial(load, self.builder)
            makers.append(make if self.builder.uses_goal else _once(make, first))

        def aimed(instance: Any) -> Prepared:
            made = [make(instance) for make in makers]
            keep(made)
            constants = *self.problem.constants(instance, self.with_optional), *made, *own
            return replace(self.problem.prepared(estimator, constants, instance), aimed=aimed)

        return aimed(first)

    def _call(self, function: Callable[..., Any], instance: Any, params: Params) -> Any:
        arguments = self.problem.setup_arguments(function, self.with_optional, instance)
        return run_setup(function, arguments, params)


def _once(make: Callable[[Any], Any], instance: Any) -> Callable[[Any], Any]:
    """Make a value for a whole world. Its seed is fixed, since any instance may come first."""
    with seeded(LOADING_SEED):
        made = make(instance)
    return lambda instance: made
