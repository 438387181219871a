"""What the backtracking searches share: their state, and the three tasks."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from boardsearch.compiling import Array, Kernel, struct
from boardsearch.outcome import (
    BACKTRACKS,
    FOUND,
    ITERATIONS,
    SOLUTIONS,
    Answer,
    Status,
    counted,
    solved,
)
from boardsearch.queens.instance import Queens
from boardsearch.queens.symmetry import distinct_count
from boardsearch.run import Run

COUNTERS = (ITERATIONS, BACKTRACKS, SOLUTIONS)


@struct
class Placement(NamedTuple):
    """The queens on the board. Those that the instance gives come first, and are never undone."""

    row: Array  # [column]: its queen's row
    columns: Array  # the columns, in the order in which they are filled
    standing: Array  # [0]: how many queens are on the board
    given: int
    counting: bool  # whether to go on after a solution without returning

    def is_full(self) -> bool:
        return bool(self.standing[0] == len(self.row))


def new_placement(queens: Queens) -> Placement:
    """The given queens, with the empty columns after them from left to right."""
    row = np.full(queens.n, -1)
    for at, col in queens.placed:
        row[col] = at
    columns, given = np.argsort(row < 0, kind="stable"), len(queens.placed)
    return Placement(row, columns, np.array([given]), given, queens.task == "count")


def search(queens: Queens, run: Run, kernel: Kernel, board: Placement, *args: object) -> Answer:
    """Do the instance's task with a kernel that counts each solution, and returns FOUND for it."""
    run.trace(
        lambda: [
            (board.row.item(c), c) for c in board.columns[board.given : board.standing[0]].tolist()
        ]
    )
    listener = run.observer.solution
    if board.is_full():
        run.counters[SOLUTIONS] = 1
    found = board.is_full() or run.drive(kernel, board, *args) == FOUND
    while found:
        if queens.task == "first":
            return solved(board.row)
        if not (listener and listener(board.row.tolist())):
            listener, board = None, board._replace(counting=True)
        found = run.drive(kernel, board, *args) == FOUND
    if queens.task == "first":
        return Answer(Status.UNSOLVABLE, "the whole search found no solution")
    return total(queens, run.counters.item(SOLUTIONS), run)


def total(queens: Queens, count: int, run: Run) -> Answer:
    """The answer to a count."""
    return counted(count, distinct_count(queens.n, count, run) if queens.distinct else None)


def up_to(largest: int) -> Callable[..., str | None]:
    """An algorithm's `unsupported`, for one that takes boards up to a size."""
    return lambda queens, **params: f"supports n up to {largest:,}" if queens.n > largest else None
