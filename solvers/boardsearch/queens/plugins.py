"""The decorators with which a user declares a queens heuristic or algorithm."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from boardsearch.core.components import Heuristic, Prepared
from boardsearch.core.registry import register
from boardsearch.jit.compiling import Array, Function, signed
from boardsearch.jit.objects import Fixed, Object
from boardsearch.plugins.algorithms import solver
from boardsearch.plugins.callbacks import RANKS, Call, Callback
from boardsearch.plugins.loading import Files, declaration
from boardsearch.queens.instance import Queens


class ColumnCallback(Object):
    """Calls a user's heuristic. The message holds a column and its number of legal squares."""

    rows: Fixed[Array]
    callback: Fixed[Callback]

    def rank(self, column: int, legal_squares: int) -> int:
        self.callback.message[0] = column
        self.callback.message[1] = legal_squares
        return signed(self.callback.ask())


def heuristic(*, files: Files = ()) -> Callable[[Function], Function]:
    """Declare `function(column, legal_squares, n)`. The column of lowest value is filled next."""

    def decorate(function: Function) -> Function:
        def prepare(queens: Queens, **params: Any) -> Prepared:
            call = Call((function,), _adapter, (queens.n, *params.values()), RANKS, _situation)
            callback = Callback(call, np.zeros(2, np.int64))
            ordering = ColumnCallback(rows=np.arange(queens.n), callback=callback)
            return Prepared(ordering, callback.compiled)

        declared = declaration(function, ("column", "legal_squares", "n"), files, __name__)
        register("queens", Heuristic(prepare=prepare, **declared), function)
        return function

    return decorate


algorithm = partial(solver, "queens")


def _adapter(function: Any) -> Any:
    return lambda message, constants: function(message[0], message[1], *constants)


def _situation(message: Array) -> str:
    return f"on column {message[0]} with {message[1]} legal squares"
