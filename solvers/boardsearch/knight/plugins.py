"""The decorators with which a user declares a knight tie-break or algorithm."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from boardsearch.core.components import Heuristic, Prepared
from boardsearch.core.registry import register
from boardsearch.jit.compiling import Array, Function, signed
from boardsearch.jit.objects import Fixed, Object
from boardsearch.knight.instance import Tour
from boardsearch.knight.walk import MARGIN, Walk, by_degree, solution_of, square_at
from boardsearch.plugins.algorithms import solver
from boardsearch.plugins.callbacks import RANKS, Call, Callback
from boardsearch.plugins.loading import Files, declaration


class TieCallback(Object):
    """Calls a user's tie-break. The message holds a square, then a visited flag for each square."""

    plain: Fixed[Array]  # [square]: its number on the board without margins
    callback: Fixed[Callback]

    def notice(self, walk: Walk, square: int) -> None:
        message = self.callback.message
        if walk.length[0] == 1 and square == walk.start:
            for index in range(len(message)):
                message[index] = 0
        message[1 + self.plain[square]] = 1 - walk.free[square]

    def rank(self, walk: Walk, move: int, square: int) -> int:
        self.callback.message[0] = self.plain[square]
        return by_degree(walk, square, signed(self.callback.ask()))


def heuristic(*, files: Files = ()) -> Callable[[Function], Function]:
    """Declare `function(square, visited, rows, cols)`. The lowest value wins Warnsdorff's ties."""

    def decorate(function: Function) -> Function:
        def prepare(tour: Tour, **params: Any) -> Prepared:
            def situation(message: Array) -> str:
                return f"on square {message[0]} of {tour.rows}x{tour.cols}"

            constants = (tour.rows, tour.cols, *params.values())
            call = Call((function,), _adapter, constants, RANKS, situation)
            callback = Callback(call, np.zeros(1 + tour.rows * tour.cols, np.int64))
            squares = np.arange(square_at(tour, tour.rows + MARGIN, 0))
            plain = solution_of(tour, squares)
            return Prepared(TieCallback(plain=plain, callback=callback), callback.compiled)

        declared = declaration(function, ("square", "visited", "rows", "cols"), files, __name__)
        register("knight", Heuristic(prepare=prepare, **declared), function)
        return function

    return decorate


algorithm = partial(solver, "knight")


def _adapter(function: Any) -> Any:
    return lambda message, constants: function(message[0], message[1:], *constants)
