"""The tuned twin of `backtracking` with `fixed` and no pruning, on boards of up to 64 squares.

Why it is fast: the free squares are the bits of one word, so a square's onward moves are one `and`,
and nothing is ever undone. The search saves its state only where it has a choice, so a dead end
returns to the last such place in one step.
"""

from functools import lru_cache

import numpy as np

from boardsearch.base.notation import Square
from boardsearch.core.components import Prepared
from boardsearch.core.registry import twin
from boardsearch.core.result import (
    EXHAUSTED,
    FOUND,
    ITERATIONS,
    PAUSED,
    SOLUTIONS,
    Answer,
)
from boardsearch.jit.compiling import Array, inlined, kernel, signed, unsigned
from boardsearch.jit.intrinsics import lowest_one
from boardsearch.knight.algorithms.backtracking import conclusion
from boardsearch.knight.heuristics.fixed import FixedOrder
from boardsearch.knight.instance import MOVES, Tour
from boardsearch.knight.rules import why_impossible
from boardsearch.runtime.run import Run

_MOST_SQUARES = 64
# A choice is four words: the free squares, those left to try, the knight's square, and the length.
_FREE, _OPTIONS, _SQUARE, _LENGTH, _WORDS = range(5)


def _applies(tour: Tour, heuristic: Prepared, precheck: bool, prune: bool) -> bool:
    fits = isinstance(heuristic.value, FixedOrder) and tour.rows * tour.cols <= _MOST_SQUARES
    return fits and not prune and not (precheck and why_impossible(tour))


@twin(applies=_applies)
def backtracking(
    tour: Tour, heuristic: FixedOrder, run: Run, precheck: bool, prune: bool
) -> Answer:
    area = tour.rows * tour.cols
    start = tour.start[0] * tour.cols + tour.start[1]
    onward, reach = _moves(tour.rows, tour.cols, tour.order)
    choices = np.zeros((area + 1) * _WORDS, np.uint64)
    path = np.zeros(area, np.int64)
    choices[:_WORDS] = (2**area - 1, 1 << start, start, 0)
    top = np.zeros(1, np.int64)  # [0]: where the current choice starts in `choices`
    last_squares = reach[start] if tour.closed else np.uint64(2**area - 1)

    def pieces() -> list[Square]:
        length = choices[top[0] + _LENGTH]
        return [divmod(square, tour.cols) for square in path[:length].tolist()]

    run.trace(pieces)
    counting = tour.task == "count"
    backtracks = run.meter.counter("backtracks")
    run.drive(_advance, onward, reach, last_squares, counting, choices, top, path, backtracks)
    return conclusion(tour, run, path)


@lru_cache(maxsize=4)
def _moves(rows: int, cols: int, order: str) -> tuple[Array, Array]:
    """Each square's neighbours, as a list of 8 slots in move order and as a bit mask."""
    steps = np.array([MOVES[int(move) - 1] for move in order])
    from_row, from_col = np.divmod(np.arange(rows * cols), cols)
    row = from_row[:, None] + steps[:, 0]  # [square, move]
    col = from_col[:, None] + steps[:, 1]
    legal = (row >= 0) & (row < rows) & (col >= 0) & (col < cols)
    squares = np.where(legal, row * cols + col, 0).astype(np.uint64)
    legal_first = np.argsort(~legal, axis=1, kind="stable")
    onward = np.take_along_axis(squares, legal_first, axis=1)
    reach = (legal.astype(np.uint64) << squares).sum(axis=1)
    return onward.ravel(), reach


@kernel
def _advance(
    onward: Array,
    reach: Array,
    last_squares: int,
    counting: bool,
    choices: Array,
    saved_top: Array,
    path: Array,
    backtracks: Array,
    counters: Array,
    stop: int,
) -> int:
    top = saved_top[0]
    entered = counters[ITERATIONS]
    signal = PAUSED
    one = unsigned(1)
    free, options, square, length = _load(choices, top)
    while entered < stop:
        if not options:
            if top == 0:
                length = one
                signal = EXHAUSTED
                break
            top -= _WORDS
            free, options, square, length = _load(choices, top)
        if options & options - one:  # several options: take the first in move order, save the rest
            slot = square << unsigned(3)
            while not options >> onward[slot] & one:
                slot += one
            _save(choices, top, free, options ^ one << onward[slot], square, length)
            top = top + _WORDS
            square = onward[slot]
        else:
            square = unsigned(lowest_one(options))
        path[length] = square
        free = free ^ one << square
        options = free & reach[square]
        length = length + one
        entered = entered + 1
        if not free and last_squares >> square & one:
            counters[SOLUTIONS] += 1
            if not counting:
                signal = FOUND
                break
    _save(choices, top, free, options, square, length)
    saved_top[0] = top
    counters[ITERATIONS] = entered
    backtracks[0] = entered - signed(length)
    return signal


@inlined
def _load(choices: Array, top: int) -> tuple[int, int, int, int]:
    free = choices[unsigned(top + _FREE)]
    options = choices[unsigned(top + _OPTIONS)]
    return free, options, choices[unsigned(top + _SQUARE)], choices[unsigned(top + _LENGTH)]


@inlined
def _save(choices: Array, top: int, free: int, options: int, square: int, length: int) -> None:
    choices[unsigned(top + _FREE)] = free
    choices[unsigned(top + _OPTIONS)] = options
    choices[unsigned(top + _SQUARE)] = square
    choices[unsigned(top + _LENGTH)] = length
