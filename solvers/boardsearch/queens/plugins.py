"""The decorators with which a user declares a queens heuristic or algorithm."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from boardsearch.core.components import Heuristic, PreparedHeuristic
from boardsearch.core.registry import register
from boardsearch.jit.compiling import Array, Function, struct
from boardsearch.plugins.algorithms import algorithm_decorator
from boardsearch.plugins.callbacks import Callback, prepare_callback
from boardsearch.plugins.loading import declaration
from boardsearch.queens.instance import Queens


@struct
class ColumnCallback(NamedTuple):
    """The message is a column and its number of legal squares."""

    rows: Array
    callback: Callback

    def rank(self, column: int, legal_squares: int) -> int:
        self.callback.message[0], self.callback.message[1] = column, legal_squares
        return self.callback.ask()


def heuristic(*, files: Iterable[str | Path] | str | Path = ()) -> Callable[[Function], Function]:
    """Declare `function(column, legal_squares, n)`: the lowest picks forward checking's column."""

    def decorate(function: Function) -> Function:
        def prepare(queens: Queens, **params: Any) -> PreparedHeuristic:
            def wrap(callback: Callback) -> ColumnCallback:
                return ColumnCallback(np.arange(queens.n), callback)

            message, constants = np.zeros(2, np.int64), (queens.n, *params.values())
            return prepare_callback(function, _call, message, constants, wrap, _situation)

        declared = declaration(function, ("column", "legal_squares", "n"), files, __name__)
        register("queens", Heuristic(prepare=prepare, **declared), function)
        return function

    return decorate


def algorithm(
    *,
    tasks: Sequence[str] = ("first",),
    setup: Callable[..., Any] | None = None,
    files: Iterable[str | Path] | str | Path = (),
) -> Callable[[Function], Function]:
    """Declare `function(instance)`, which returns each column's row, a `Found`, or None.

    What `setup(n)` returns is a second argument. A next one, `limits`, gets the run's.
    """
    return algorithm_decorator("queens", tasks, False, files, setup, lambda board: (board.n,))


def _call(function: Any, message: Array, constants: tuple[Any, ...]) -> Any:
    return function(message[0], message[1], *constants)


def _situation(message: Array) -> str:
    return f"on column {message[0]} with {message[1]} legal squares"
