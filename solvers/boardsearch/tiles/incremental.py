"""A user's tile heuristic that is updated move by move, in place of reading the whole board."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from boardsearch.base.errors import PluginError, place_of
from boardsearch.core.components import Prepared
from boardsearch.jit.compiling import Array, inlined, kernel, modules_of, signed
from boardsearch.jit.intrinsics import bytes_at
from boardsearch.jit.objects import Fixed, Object
from boardsearch.plugins.callbacks import ESTIMATES, LARGEST_VALUE, RANKS, Call, Callback
from boardsearch.plugins.heuristics import StateCallback
from boardsearch.runtime.randomness import Stream
from boardsearch.tiles.geometry import as_array, neighbours
from boardsearch.tiles.instance import Puzzle

_CHECKED_MOVES = 20_000
_CHECKED_IN_PYTHON = 500  # fewer moves are checked if the user's functions are not compiled
_BOARD, _H, _SOURCE, _TARGET = range(4)  # slots of the message; _BOARD is the board's address
_ROUNDING = 1e-9  # how far a sum of real updates may stray from the heuristic's own value


@inlined
def _nearly_in_range(value: Any) -> bool:
    return bool(value >= -_ROUNDING and value <= LARGEST_VALUE)


_UPDATES = ESTIMATES._replace(accept=_nearly_in_range)


class UpdatedCallback(Object):
    """Asks one function of a plug-in about a new board, and another about each move."""

    afresh: Fixed[StateCallback]
    callback: Fixed[Callback]

    def initial(self, board: Array) -> Any:
        return self.afresh.initial(board)

    def update(self, board: Array, depth: int, h: Any, source: int, target: int) -> Any:
        message = self.callback.message
        message[_BOARD] = board.ctypes.data
        message[_H] = h
        message[_SOURCE] = source
        message[_TARGET] = target
        return max(self.callback.ask(), self.callback.zero)


def with_update(
    prepared: Prepared, update: Callable[..., Any], constants: tuple[Any, ...], puzzle: Puzzle
) -> Prepared:
    """Add `update` to a heuristic, after checking on a random walk that the two agree."""
    cells = len(puzzle.goal)

    def adapter(function: Any) -> Any:
        def call(message: Array, constants: tuple[Any, ...]) -> Any:
            board = bytes_at(signed(message[_BOARD]), cells)
            move = signed(message[_SOURCE]), signed(message[_TARGET])
            return function(board, message[_H], *move, *constants)

        return call

    def situation(message: Array) -> str:
        board = " ".join(map(str, bytes_at(int(message[_BOARD]), cells)))
        return f"moving the tile in cell {int(message[_SOURCE])} of the board {board}"

    accepted = RANKS if prepared.integer else _UPDATES
    call = Call((update,), adapter, constants, accepted, situation)
    callback = Callback(call, np.zeros(4, np.int64 if prepared.integer else np.float64))
    heuristic = UpdatedCallback(afresh=prepared.value, callback=callback)
    compiled = prepared.compiled and callback.compiled
    board = as_array(puzzle.goal)
    values = np.zeros(2)
    walk = _random_walk(puzzle, _CHECKED_MOVES if compiled else _CHECKED_IN_PYTHON)
    agrees = _agrees.compiled_with(modules_of(heuristic))
    if not agrees(heuristic, board, walk, values):
        raise PluginError(
            f"{place_of(update)}: {update.__name__}, {situation(callback.message)}, returned "
            f"{values[0]:.12g}, but the heuristic gives {values[1]:.12g} after that move"
        )
    return replace(prepared, value=heuristic, compiled=compiled, incremental=True)


def _random_walk(puzzle: Puzzle, moves: int) -> Array:
    """The cells that the blank visits on a random walk from the goal."""
    beside = neighbours(puzzle.rows, puzzle.cols)
    random = Stream("update")
    walk = [puzzle.goal.index(0)]
    for _ in range(moves):
        cells = beside[walk[-1]]
        walk.append(cells[random.below(len(cells))])
    return np.array(walk)


@kernel
def _agrees(heuristic: UpdatedCallback, board: Array, walk: Array, values: Array) -> bool:
    """Whether `update` and `initial` give the same value after each move of the walk.

    If they differ, `board` is left as it was before that move, and `values` has the two values.
    """
    h = heuristic.initial(board)
    for step in range(len(walk) - 1):
        target = walk[step]
        source = walk[step + 1]
        values[0] = heuristic.update(board, 0, h, source, target)
        board[target] = board[source]
        board[source] = 0
        h = heuristic.initial(board)
        values[1] = h
        if abs(values[0] - h) > _ROUNDING * max(h, 1):
            board[source] = board[target]
            board[target] = 0
            return False
    return True
