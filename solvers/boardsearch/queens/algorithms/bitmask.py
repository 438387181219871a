"""Backtracking on bit masks (Richards, 1997): the same tree, with no squares to test."""

import numpy as np

from boardsearch.core.registry import algorithm
from boardsearch.core.result import Answer
from boardsearch.jit.compiling import Array, kernel, unsigned
from boardsearch.jit.intrinsics import lowest_one
from boardsearch.jit.objects import Fixed, Object
from boardsearch.queens.instance import TASKS, Queens, up_to
from boardsearch.queens.systematic import COUNTERS, Placement, search
from boardsearch.runtime.run import Run


class EmptyColumns(Object):
    """The rows of each empty column that no given queen attacks."""

    allowed: Fixed[Array]  # [column]: a bit for each row that no given queen attacks
    gap: Fixed[Array]  # [column]: the distance to the next column with no given queen


@algorithm(title="Bitmask backtracking", tasks=TASKS, counters=COUNTERS, unsupported=up_to(64))
def bitmask(queens: Queens, _: None, run: Run) -> Answer:
    """The same search as backtracking, with the attacked rows kept as bits; n up to 64."""
    board = Placement(queens)
    n = queens.n
    empty = board.columns[board.placed :]
    allowed = np.zeros(n, np.uint64)
    for column in empty.tolist():
        attacked = {row + way * (column - col) for row, col in queens.placed for way in (-1, 0, 1)}
        allowed[column] = sum(1 << row for row in range(n) if row not in attacked)
    gap = np.zeros(n, np.uint64)
    gap[empty[:-1]] = np.diff(empty)
    columns = EmptyColumns(allowed=allowed, gap=gap)
    no_rows = np.uint64(0)
    return search(queens, run, _backtrack, board, columns, no_rows, no_rows, no_rows)


@kernel
def _backtrack(
    board: Placement, columns: EmptyColumns, rows: int, rising: int, falling: int
) -> bool:
    """The masks have the rows of the next column that are attacked along a row or a diagonal."""
    if board.is_full():
        return board.accept_solution()
    column = board.next_column()
    gap = columns.gap[unsigned(column)]
    untried = columns.allowed[unsigned(column)] & ~(rows | rising | falling)
    while untried:
        row = lowest_one(untried)
        queen = unsigned(1) << unsigned(row)
        untried ^= queen
        board.place(row, column)
        if _backtrack(
            board, columns, rows | queen, (rising | queen) >> gap, (falling | queen) << gap
        ):
            return True
        board.remove()
    return False
