"""Backtracking on bit masks (Richards, 1997): the same tree, with no squares to test."""

import numpy as np

from boardsearch.core.registry import algorithm
from boardsearch.core.result import (
    BACKTRACKS,
    EXHAUSTED,
    FOUND,
    ITERATIONS,
    PAUSED,
    SOLUTIONS,
    Answer,
)
from boardsearch.jit.compiling import Array, kernel, unsigned
from boardsearch.jit.intrinsics import lowest_one
from boardsearch.queens.instance import TASKS, Queens, up_to
from boardsearch.queens.systematic import COUNTERS, Placement, new_placement, search
from boardsearch.runtime.run import Run

# The stack has one entry for each number of queens placed. The first five fields are masks over the
# rows of the next column to fill: attacked along a row, attacked along each diagonal, not yet
# tried, and allowed by the given queens. _GAP is the distance to the next empty column.
_ROWS, _RISING, _FALLING, _UNTRIED, _ALLOWED, _GAP = range(6)


@algorithm(title="Bitmask backtracking", tasks=TASKS, counters=COUNTERS, unsupported=up_to(64))
def bitmask(queens: Queens, _: None, run: Run) -> Answer:
    """The same search as backtracking, with the attacked rows kept as bits; n up to 64."""
    board, n = new_placement(queens), queens.n
    stack = np.zeros((n + 1, 6), np.uint64)
    columns = board.columns[board.given :].tolist()
    for level, column in enumerate(columns, board.given):
        attacked = {row + way * (column - col) for row, col in queens.placed for way in (-1, 0, 1)}
        stack[level, _ALLOWED] = 2**n - 1 - sum(1 << row for row in attacked if 0 <= row < n)
    stack[board.given : n - 1, _GAP] = np.diff(columns)
    stack[board.given, _UNTRIED] = stack[board.given, _ALLOWED]
    return search(queens, run, _advance, board, stack)


@kernel
def _advance(board: Placement, stack: Array, counters: Array, stop: int) -> int:
    level, placed, signal = board.queens[0], counters[ITERATIONS], PAUSED
    while placed < stop:
        here = stack[unsigned(level)]
        if not here[_UNTRIED]:
            if level == board.given:
                signal = EXHAUSTED
                break
            level -= 1
            continue
        row = lowest_one(here[_UNTRIED])
        queen = unsigned(1) << unsigned(row)
        here[_UNTRIED] ^= queen
        board.row[unsigned(board.columns[unsigned(level)])] = row
        level, placed = level + 1, placed + 1
        after, rows = stack[unsigned(level)], here[_ROWS] | queen
        rising = (here[_RISING] | queen) >> here[_GAP]
        falling = (here[_FALLING] | queen) << here[_GAP]
        after[_ROWS], after[_RISING], after[_FALLING] = rows, rising, falling
        after[_UNTRIED] = after[_ALLOWED] & ~(rows | rising | falling)
        if level == len(board.row):
            counters[SOLUTIONS] += 1
            if board.keep():
                signal = FOUND
                break
    board.queens[0], counters[ITERATIONS] = level, placed
    counters[BACKTRACKS] = placed - (level - board.given)
    return signal
