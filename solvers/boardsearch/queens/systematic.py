"""What the backtracking searches share: their state, and the three tasks."""

from typing import NamedTuple

import numpy as np

from boardsearch.core.result import (
    BACKTRACKS,
    FOUND,
    ITERATIONS,
    SOLUTIONS,
    Answer,
    Status,
    counted,
    solved,
)
from boardsearch.jit.compiling import Array, Kernel
from boardsearch.jit.structs import struct
from boardsearch.queens.instance import Queens
from boardsearch.queens.symmetry import distinct_count
from boardsearch.runtime.run import Run

COUNTERS = (ITERATIONS, BACKTRACKS, SOLUTIONS)
_KEPT, _ROOM = range(2)
_BATCH_QUEENS = 2**14  # solutions are buffered, as returning from the kernel for each is slow


@struct
class Placement(NamedTuple):
    """The queens on the board. Those that the instance gives come first, and are never undone."""

    row: Array  # [column]: its queen's row
    columns: Array  # the columns, in the order in which they are filled
    queens: Array  # [0]: how many queens are on the board
    given: int
    solutions: Array  # buffered solutions, one per row, not yet passed to the listener
    buffer: Array  # the number of buffered solutions, and the capacity (0 if only counting)

    def is_full(self) -> bool:
        return bool(self.queens[0] == len(self.row))

    def keep(self) -> bool:
        """Buffer the current solution, if solutions are wanted. True if the buffer is now full."""
        if not self.buffer[_ROOM]:
            return False
        for column in range(len(self.row)):
            self.solutions[self.buffer[_KEPT], column] = self.row[column]
        self.buffer[_KEPT] += 1
        return bool(self.buffer[_KEPT] == self.buffer[_ROOM])


def new_placement(queens: Queens) -> Placement:
    """The given queens, with the empty columns after them from left to right."""
    row = np.full(queens.n, -1)
    for at, col in queens.placed:
        row[col] = at
    columns, given = np.argsort(row < 0, kind="stable"), len(queens.placed)
    solutions = np.empty((max(1, _BATCH_QUEENS // queens.n), queens.n), np.int32)
    return Placement(row, columns, np.array([given]), given, solutions, np.zeros(2, np.int64))


def search(queens: Queens, run: Run, kernel: Kernel, board: Placement, *args: object) -> Answer:
    """Run the instance's task. The kernel counts solutions, and returns FOUND on a full buffer."""
    run.trace(
        lambda: [
            (board.row.item(c), c) for c in board.columns[board.given : board.queens[0]].tolist()
        ]
    )
    listener, buffer = run.observer.solution, board.buffer

    def hand_over() -> None:
        if listener and buffer[_KEPT]:
            with run.meter.paused():
                wants_more = all(map(listener, board.solutions[: buffer[_KEPT]].tolist()))
            buffer[:] = 0, buffer[_ROOM] * wants_more

    if queens.task == "first":
        buffer[_ROOM] = 1
        if board.is_full() or run.drive(kernel, board, *args) == FOUND:
            run.counters[SOLUTIONS] = 1
            return solved(board.row)
        return Answer(Status.UNSOLVABLE, "the whole search found no solution")
    if queens.task == "all" and listener:
        buffer[_ROOM] = len(board.solutions)
        run.after_slice.append(hand_over)
    if board.is_full():
        run.counters[SOLUTIONS] = 1
        board.keep()
        hand_over()
    else:
        while run.drive(kernel, board, *args) == FOUND:
            pass
    return total(queens, run.counters.item(SOLUTIONS), run)


def total(queens: Queens, count: int, run: Run) -> Answer:
    """The answer to a counting task, with the count up to symmetry if that was asked for."""
    return counted(count, distinct_count(queens.n, count, run) if queens.distinct else None)
