"""What the backtracking searches share: the board that they fill, and the three tasks."""

import numpy as np

from boardsearch.base.notation import Square
from boardsearch.core.result import (
    ITERATIONS,
    SOLUTIONS,
    Answer,
    Status,
    counted,
    solved,
)
from boardsearch.jit.compiling import Array, Kernel, signed, unsigned
from boardsearch.jit.objects import Fixed, in_python
from boardsearch.queens.instance import Queens
from boardsearch.queens.symmetry import distinct_count
from boardsearch.runtime.counts import Counts
from boardsearch.runtime.run import Run

COUNTERS = (ITERATIONS, "backtracks", SOLUTIONS)
_BUFFERED_QUEENS = 2**14  # solutions are buffered, since a call to Python for each would be slow


class Placement(Counts):
    """The queens on the board. Those that the instance gives come first, and are never removed.

    Placing a queen counts as an iteration, and removing it as a backtrack.
    """

    n: Fixed[int]
    row: Fixed[Array]  # [column]: its queen's row
    columns: Fixed[Array]  # the columns, in the order in which they are filled
    placed: int  # how many queens are on the board
    solutions: int  # how many have been found
    stops_at_first: Fixed[bool]
    listing: bool  # whether a listener wants the solutions
    buffer: Fixed[Array]  # solutions that the listener has not had yet, one a row
    buffered: int

    def __init__(self, queens: Queens) -> None:
        """The given queens, with the empty columns after them from left to right."""
        n = queens.n
        row = np.full(n, -1)
        for given_row, column in queens.placed:
            row[column] = given_row
        super().__init__(
            n=n,
            row=row,
            columns=np.argsort(row < 0, kind="stable"),
            placed=len(queens.placed),
            solutions=0,
            stops_at_first=queens.task == "first",
            listing=False,
            buffer=np.empty((max(1, _BUFFERED_QUEENS // n), n), np.int32),
            buffered=0,
        )

    def is_full(self) -> bool:
        """Whether every column has a queen."""
        return self.placed == self.n

    def next_column(self) -> int:
        """The first empty column, in the order of `columns`."""
        return signed(self.columns[unsigned(self.placed)])

    def place(self, row: int, column: int) -> None:
        """Put a queen in an empty column."""
        self.row[unsigned(column)] = row
        self.columns[unsigned(self.placed)] = column
        self.placed += 1
        self.count_iteration()
        if not self.is_full():  # a solution counts even if its last queen reaches a limit
            self.check_limits()

    def remove(self) -> None:
        """Take the last queen off again."""
        self.placed -= 1
        self.count("backtracks")

    def accept_solution(self) -> bool:
        """Count the full board as a solution. Returns whether the search should stop here."""
        self.solutions += 1
        if self.stops_at_first:
            return True
        if self.listing:
            for column in range(self.n):
                self.buffer[self.buffered, column] = self.row[column]
            self.buffered += 1
            if self.buffered == len(self.buffer):
                self.hand_over()
        self.check_limits()
        return False

    @in_python
    def hand_over(self) -> None:
        """Give the buffered solutions to the listener, off the clock."""
        listener = self.run.observer.solution
        if listener and self.buffered:
            with self.run.meter.paused():
                self.listing = all(map(listener, self.buffer[: self.buffered].tolist()))
            self.buffered = 0

    @in_python
    def publish(self) -> None:
        super().publish()
        self.run.counters[SOLUTIONS] = self.solutions


def search(
    queens: Queens, run: Run, kernel: Kernel, board: Placement, *arguments: object
) -> Answer:
    """Do the instance's task with `kernel(board, *arguments)`.

    The kernel tries every way to fill the board. It calls `accept_solution` on each full board, and
    returns True as soon as that does.
    """

    def pieces() -> list[Square]:
        filled = board.columns[len(queens.placed) : board.placed].tolist()
        return [(board.row.item(column), column) for column in filled]

    run.trace(pieces)
    if queens.task == "all" and run.observer.solution:
        board.listing = True
        run.after_slice.append(board.hand_over)
    stopped = board.search(run, kernel, board, *arguments)
    if queens.task != "first":
        return total(queens, board.solutions, run)
    if stopped:
        return solved(board.row)
    return Answer(Status.UNSOLVABLE, "the whole search found no solution")


def total(queens: Queens, count: int, run: Run) -> Answer:
    """The answer to a counting task, with the count up to symmetry if that was asked for."""
    return counted(count, distinct_count(queens.n, count, run) if queens.distinct else None)
