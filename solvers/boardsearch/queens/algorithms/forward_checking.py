"""Forward checking (Haralick and Elliott, 1980): undo a queen that leaves a column no square."""

from typing import NamedTuple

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
from boardsearch.jit.compiling import Array, inlined, kernel
from boardsearch.jit.structs import struct
from boardsearch.queens.instance import TASKS, Queens, up_to
from boardsearch.queens.ordering import Ordering, choose_column
from boardsearch.queens.systematic import COUNTERS, Placement, new_placement, search
from boardsearch.runtime.run import Run

_UNCHOSEN = -1


@struct
class Domains(NamedTuple):
    """Which lines hold a queen, and how many legal squares each empty column has."""

    rows: Array
    rising: Array
    falling: Array
    legal: Array

    def is_legal(self, row: int, column: int) -> bool:
        n = len(self.rows)
        return not (self.rows[row] | self.rising[row + column] | self.falling[row - column + n])

    def mark(self, row: int, column: int, taken: bool) -> None:
        n = len(self.rows)
        self.rows[row] = self.rising[row + column] = self.falling[row - column + n] = taken

    def adjust(self, row: int, column: int, empty: Array, change: int) -> None:
        """Add `change` for each legal square of the empty columns that a queen here attacks."""
        for other in empty:
            for attacked in (row - (other - column), row, row + (other - column)):
                if 0 <= attacked < len(self.rows):
                    self.legal[other] += change * self.is_legal(attacked, other)


@algorithm(
    title="Forward checking",
    default_heuristic="mrv",
    tasks=TASKS,
    counters=COUNTERS,
    unsupported=up_to(10_000),
)
def forward_checking(queens: Queens, ordering: Ordering, run: Run) -> Answer:
    """Backtracking that tracks each column's legal squares, and undoes as soon as one has none."""
    board, n = new_placement(queens), queens.n
    rising, falling = np.zeros((2, 2 * n), np.bool_)
    domains = Domains(np.zeros(n, np.bool_), rising, falling, np.full(n, n))
    for first in range(0, board.given, 256):
        _occupy_given(board, domains, first, min(first + 256, board.given))
        run.check()
    return search(queens, run, _advance, board, ordering, domains, np.full(n + 1, _UNCHOSEN))


@inlined
def _occupy(board: Placement, domains: Domains, level: int) -> None:
    column = board.columns[level]
    domains.adjust(board.row[column], column, board.columns[level + 1 :], -1)
    domains.mark(board.row[column], column, True)


@inlined
def _vacate(board: Placement, domains: Domains, level: int) -> None:
    column = board.columns[level]
    domains.mark(board.row[column], column, False)
    domains.adjust(board.row[column], column, board.columns[level + 1 :], 1)


@kernel
def _occupy_given(board: Placement, domains: Domains, first: int, last: int) -> None:
    for level in range(first, last):
        _occupy(board, domains, level)


@kernel
def _advance(
    board: Placement, ordering: Ordering, domains: Domains, tried: Array, counters: Array, stop: int
) -> int:
    """Continue the search. `tried[level]` counts the rows already tried at that level."""
    n = len(board.row)
    while counters[ITERATIONS] < stop:
        level = board.queens[0]
        if tried[level] == _UNCHOSEN:
            tried[level] = 0 if choose_column(board.columns, ordering, domains.legal, level) else n
        if tried[level] == n:
            if level == board.given:
                return EXHAUSTED
            board.queens[0] -= 1
            counters[BACKTRACKS] += 1
            _vacate(board, domains, level - 1)
            continue
        row, column = ordering.rows[tried[level]], board.columns[level]
        tried[level] += 1
        if domains.is_legal(row, column):
            board.row[column], tried[level + 1] = row, _UNCHOSEN
            _occupy(board, domains, level)
            board.queens[0] += 1
            counters[ITERATIONS] += 1
            if board.is_full():
                counters[SOLUTIONS] += 1
                if board.keep():
                    return FOUND
    return PAUSED
