"""A user's tile heuristic, as the kernels call it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from boardsearch.core.components import Prepared
from boardsearch.jit.compiling import Array, signed, unsigned
from boardsearch.jit.objects import Fixed, Object
from boardsearch.jit.views import bytes_at
from boardsearch.plugins.callbacks import ESTIMATES, RANKS, Call, Callback, as_argument
from boardsearch.plugins.heuristics import Estimator, HeuristicDecorator
from boardsearch.search.updates import check_update, is_estimate
from boardsearch.tiles.costs import tile_costs
from boardsearch.tiles.instance import Puzzle

_BOARD, _H, _SOURCE, _TARGET = range(4)  # slots of an update's message; _BOARD is an address


class TileCallback(Object):
    """Has a plug-in evaluate each board from scratch. The message is the board."""

    callback: Fixed[Callback]

    def send(self, board: Array) -> None:
        message = self.callback.message
        for cell in range(len(board)):
            message[cell] = board[cell]

    def initial(self, board: Array) -> Any:
        self.send(board)
        return self.callback.ask()

    def update(self, board: Array, depth: int, h: Any, move: tuple[int, int]) -> Any:
        source, target = move
        self.send(board)
        self.callback.message[unsigned(target)] = board[unsigned(source)]
        self.callback.message[unsigned(source)] = 0
        return self.callback.ask()


class UpdatedCallback(Object):
    """Asks one function of a plug-in about a new board, and another about each move."""

    afresh: Fixed[TileCallback]
    callback: Fixed[Callback]

    def initial(self, board: Array) -> Any:
        return self.afresh.initial(board)

    def update(self, board: Array, depth: int, h: Any, move: tuple[int, int]) -> Any:
        source, target = move
        message = self.callback.message
        message[_BOARD] = board.ctypes.data
        message[_H] = h
        message[_SOURCE] = source
        message[_TARGET] = target
        return max(self.callback.ask(), self.callback.zero)


def home_and_cols(puzzle: Puzzle) -> tuple[Array, int]:
    """The goal cell of each tile, and the board's width."""
    return as_argument(np.argsort(puzzle.goal)), puzzle.cols


class TileHeuristics(HeuristicDecorator):
    """Declares `f(board, home, cols)`: `board[cell]` is a tile, and `home[tile]` its goal cell."""

    scope = "tiles"
    arguments = ("board", "home", "cols")
    optional = "costs"
    move = ("source", "target")

    def constants(self, instance: Puzzle, with_optional: bool) -> tuple[Any, ...]:
        if with_optional:
            return *home_and_cols(instance), as_argument(tile_costs(instance))
        return home_and_cols(instance)

    def setup_arguments(
        self, setup: Callable[..., Any], with_optional: bool, instance: Puzzle
    ) -> tuple[Any, ...]:
        return self.constants(instance, with_optional)

    def check_unsupported(self, unsupported: Callable[..., Any]) -> None:
        pass  # a plan knows the goal of every board

    def fits_any_cost(self, with_optional: bool) -> bool:
        return with_optional

    def prepared(
        self, estimator: Estimator, constants: tuple[Any, ...], instance: Puzzle
    ) -> Prepared:
        is_first_goal = not estimator.compiled
        cells = len(instance.goal)
        call = Call(
            (estimator.of_one_state(),), _adapter, constants, ESTIMATES, estimator.situation
        )
        message = np.zeros(cells, np.int64)
        callback = Callback(call, message, not estimator.batch, estimator.compiled)
        afresh = Prepared(
            TileCallback(callback=callback),
            callback.compiled,
            callback.integer,
            incremental=False,
            evaluate_batch=estimator.batch_evaluator(constants),
        )
        if not estimator.update:
            return afresh
        call = _update_call(estimator.update, constants, cells, afresh.integer)
        message = np.zeros(4, np.int64 if afresh.integer else np.float64)
        callback = Callback(call, message, earlier=estimator.compiled)
        updated = replace(
            afresh,
            value=UpdatedCallback(afresh=afresh.value, callback=callback),
            compiled=afresh.compiled and callback.compiled,
            incremental=True,
        )
        check_update(updated, estimator.update, instance, is_first_goal)
        return updated


def _adapter(function: Any) -> Any:
    return lambda board, constants: function(board, *constants)


def _update_call(
    update: Callable[..., Any], constants: tuple[Any, ...], cells: int, integer: bool
) -> Call:
    def adapter(function: Any) -> Any:
        def call(message: Array, constants: tuple[Any, ...]) -> Any:
            board = bytes_at(signed(message[_BOARD]), cells)
            move = signed(message[_SOURCE]), signed(message[_TARGET])
            return function(board, message[_H], *move, *constants)

        return call

    def situation(message: Array) -> str:
        board = " ".join(map(str, bytes_at(int(message[_BOARD]), cells)))
        return f"moving the tile in cell {int(message[_SOURCE])} of the board {board}"

    values = RANKS if integer else ESTIMATES._replace(accept=is_estimate, returns=float)
    return Call((update,), adapter, constants, values, situation)
