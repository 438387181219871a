"""Plain backtracking, as in a first course."""

import numpy as np

from boardsearch.core.registry import algorithm
from boardsearch.core.result import (
    BACKTRACKS,
    EXHAUSTED,
    FOUND,
    GENERATED,
    ITERATIONS,
    PAUSED,
    SOLUTIONS,
    Answer,
)
from boardsearch.jit.compiling import Array, inlined, kernel
from boardsearch.queens.instance import TASKS, Queens, up_to
from boardsearch.queens.systematic import COUNTERS, Placement, new_placement, search
from boardsearch.runtime.run import Run


@algorithm(
    title="Backtracking", tasks=TASKS, counters=(*COUNTERS, GENERATED), unsupported=up_to(1000)
)
def backtracking(queens: Queens, _: None, run: Run) -> Answer:
    """One queen a column: test each square against the earlier queens, and undo at dead ends."""
    return search(queens, run, _advance, new_placement(queens), np.zeros(1, np.int64))


@inlined
def _is_safe(board: Placement, row: int, column: int) -> bool:
    for earlier in board.columns[: board.queens[0]]:
        if board.row[earlier] == row or abs(board.row[earlier] - row) == abs(earlier - column):
            return False
    return True


@kernel
def _advance(board: Placement, next_row: Array, counters: Array, stop: int) -> int:
    while counters[ITERATIONS] < stop:
        if board.is_full() or next_row[0] == len(board.row):
            if board.queens[0] == board.given:
                return EXHAUSTED
            board.queens[0] -= 1
            counters[BACKTRACKS] += 1
            next_row[0] = board.row[board.columns[board.queens[0]]] + 1
            continue
        row, column = next_row[0], board.columns[board.queens[0]]
        next_row[0] += 1
        counters[GENERATED] += 1
        if _is_safe(board, row, column):
            board.row[column], next_row[0] = row, 0
            board.queens[0] += 1
            counters[ITERATIONS] += 1
            if board.is_full():
                counters[SOLUTIONS] += 1
                if board.keep():
                    return FOUND
    return PAUSED
