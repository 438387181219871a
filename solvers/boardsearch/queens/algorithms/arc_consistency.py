"""Maintaining arc consistency (Sabin and Freuder, 1994), with AC-3 (Mackworth, 1977).

A square stays legal only while every other column has a legal square that it does not attack. A
queen attacks at most three squares of another column, so only a column with three or fewer can
rule anything out.
"""

import numpy as np

from boardsearch.core.registry import algorithm
from boardsearch.core.result import Answer
from boardsearch.jit.compiling import Array, kernel, signed
from boardsearch.jit.objects import Fixed, Object
from boardsearch.queens.instance import TASKS, Queens, up_to
from boardsearch.queens.ordering import Ordering, choose_column
from boardsearch.queens.systematic import COUNTERS, Placement, search
from boardsearch.runtime.run import Run


class Squares(Object):
    """The legal squares of each column, and a list of those ruled out, to restore them."""

    legal: Fixed[Array]  # [column, row]
    size: Fixed[Array]  # [column]: how many are legal
    trail: Fixed[Array]  # the column and row of each square that was ruled out, in order
    removed: int
    pending: Fixed[Array]  # [column]: whether others have yet to be revised against it

    def assign(self, row: int, column: int) -> bool:
        """Leave a column just this square, and restore arc consistency. False if that fails."""
        for other in range(len(self.size)):
            if other != row and self.legal[column, other]:
                self.remove(other, column)
        return self.propagate()

    def propagate(self) -> bool:
        while self.pending.any():
            column = signed(self.pending.argmax())
            self.pending[column] = False
            if self.size[column] == 0:
                return False
            self.revise_against(column)
        return True

    def revise_against(self, column: int) -> None:
        """Rule out each square that attacks all the legal squares of this column."""
        n = len(self.size)
        first = self.legal[column].argmax()
        for other in range(n):
            gap = other - column
            for row in (first - gap, first, first + gap):
                legal = gap != 0 and 0 <= row < n and self.legal[other, row]
                if legal and self.attacked(column, row, gap) == self.size[column]:
                    self.remove(row, other)

    def attacked(self, column: int, row: int, gap: int) -> int:
        """How many legal squares of a column a queen attacks from this row, `gap` columns away."""
        count = 0
        for target in (row - gap, row, row + gap):
            count += 0 <= target < len(self.size) and self.legal[column, target]
        return signed(count)

    def remove(self, row: int, column: int) -> None:
        self.legal[column, row] = False
        self.size[column] -= 1
        self.trail[self.removed, 0] = column
        self.trail[self.removed, 1] = row
        self.removed += 1
        self.pending[column] = self.size[column] <= 3

    def undo_to(self, removed: int) -> None:
        while self.removed > removed:
            self.removed -= 1
            column = self.trail[self.removed, 0]
            row = self.trail[self.removed, 1]
            self.legal[column, row] = True
            self.pending[column] = False
            self.size[column] += 1


@algorithm(
    title="Arc consistency",
    default_heuristic="mrv",
    tasks=TASKS,
    counters=COUNTERS,
    unsupported=up_to(1000),
)
def arc_consistency(queens: Queens, ordering: Ordering, run: Run) -> Answer:
    """Backtracking that rules out every square that would leave some column without one."""
    n = queens.n
    legal = np.ones((n, n), np.bool_)
    for row, column in queens.placed:
        legal[column] = np.arange(n) == row
    size = legal.sum(axis=1)
    trail = run.zeros((n * n, 2), np.int16)
    squares = Squares(legal=legal, size=size, trail=trail, removed=0, pending=size <= 3)
    if not run.call(squares.propagate):
        squares.size[:] = 0  # the given queens leave no solution, so the search ends at once
    return search(queens, run, _backtrack, Placement(queens), ordering, squares)


@kernel
def _backtrack(board: Placement, ordering: Ordering, squares: Squares) -> bool:
    if board.is_full():
        return board.accept_solution()
    if not choose_column(board, ordering, squares.size):
        return False
    column = board.next_column()
    removed = squares.removed
    for row in ordering.rows:
        if squares.legal[column, row]:
            board.place(row, column)
            if squares.assign(row, column) and _backtrack(board, ordering, squares):
                return True
            squares.undo_to(removed)
            board.remove()
    return False
