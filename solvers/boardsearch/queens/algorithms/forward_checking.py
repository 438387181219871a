"""Forward checking (Haralick and Elliott, 1980): undo a queen that leaves a column no square."""

import numpy as np

from boardsearch.core.registry import algorithm
from boardsearch.core.result import Answer
from boardsearch.jit.compiling import Array, kernel
from boardsearch.jit.objects import Fixed, Object
from boardsearch.queens.instance import TASKS, Queens, up_to
from boardsearch.queens.ordering import Ordering, choose_column
from boardsearch.queens.systematic import COUNTERS, Placement, search
from boardsearch.runtime.run import Run

_GIVEN_BETWEEN_CHECKS = 256


class Domains(Object):
    """Which lines have a queen, and how many legal squares each empty column has."""

    rows: Fixed[Array]
    rising: Fixed[Array]
    falling: Fixed[Array]
    legal: Fixed[Array]

    def __init__(self, n: int) -> None:
        super().__init__(
            rows=np.zeros(n, np.bool_),
            rising=np.zeros(2 * n, np.bool_),
            falling=np.zeros(2 * n, np.bool_),
            legal=np.full(n, n),
        )

    def is_legal(self, row: int, column: int) -> bool:
        n = len(self.rows)
        return not (self.rows[row] | self.rising[row + column] | self.falling[row - column + n])

    def occupy(self, row: int, column: int, empty: Array) -> None:
        """Take the squares that a new queen attacks from the `empty` columns."""
        self.adjust(row, column, empty, -1)
        self.mark(row, column, True)

    def vacate(self, row: int, column: int, empty: Array) -> None:
        """Undo `occupy`."""
        self.mark(row, column, False)
        self.adjust(row, column, empty, 1)

    def mark(self, row: int, column: int, taken: bool) -> None:
        self.rows[row] = taken
        self.rising[row + column] = taken
        self.falling[row - column + len(self.rows)] = taken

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
    board = Placement(queens)
    domains = Domains(queens.n)
    empty = board.columns[board.placed :]
    for index, (row, column) in enumerate(queens.placed):
        domains.occupy(row, column, empty)
        if index % _GIVEN_BETWEEN_CHECKS == 0:
            run.check()
    return search(queens, run, _backtrack, board, ordering, domains)


@kernel
def _backtrack(board: Placement, ordering: Ordering, domains: Domains) -> bool:
    if board.is_full():
        return board.accept_solution()
    if not choose_column(board, ordering, domains.legal):
        return False
    column = board.next_column()
    empty = board.columns[board.placed + 1 :]
    for row in ordering.rows:
        if domains.is_legal(row, column):
            board.place(row, column)
            domains.occupy(row, column, empty)
            if _backtrack(board, ordering, domains):
                return True
            domains.vacate(row, column, empty)
            board.remove()
    return False
