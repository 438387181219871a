"""What the local searches share: a full board, its conflicts, and its neighbours.

There is one queen in each column. A conflict is a pair of queens on one row or diagonal, whatever
stands between them. A move takes one queen to another row of its column; given queens never move.
"""

import numpy as np

from boardsearch.base.notation import Square, format_count
from boardsearch.core.result import GENERATED, ITERATIONS, Answer, Status, solved
from boardsearch.jit.compiling import Array, Kernel, signed
from boardsearch.jit.objects import Fixed
from boardsearch.queens.instance import Queens
from boardsearch.runtime.counts import Counts
from boardsearch.runtime.randomness import Rng, new_rng
from boardsearch.runtime.run import Run

COUNTERS = (ITERATIONS, GENERATED)


class Board(Counts):
    """A queen in each column. Each board whose conflicts are worked out counts as generated.

    Moves are numbered from 0 to `moves` − 1.
    """

    row: Fixed[Array]  # [column]: its queen's row
    movable: Fixed[Array]  # columns
    moves: Fixed[int]
    conflicts: int
    occupants: Fixed[Array]  # [line]: how many queens are on each row, then on each diagonal
    restarts: int
    traced: bool

    def __init__(self, queens: Queens, run: Run) -> None:
        self.run = run
        n = queens.n
        row = np.full(n, -1)
        for given_row, column in queens.placed:
            row[column] = given_row
        movable = np.flatnonzero(row < 0)
        super().__init__(
            row=row.clip(min=0),
            movable=movable,
            moves=len(movable) * (n - 1),
            conflicts=0,
            occupants=np.zeros(5 * n, np.int64),
            restarts=0,
            traced=run.observer.tracer is not None,
        )

    def scatter(self, rng: Rng) -> None:
        """Put each queen on a random row."""
        for column in self.movable:
            self.row[column] = rng.below(len(self.row))
        self.evaluate()

    def restart(self, rng: Rng) -> None:
        """Give up this board for a random one. A trace shows both."""
        if self.traced:
            self.check()
        self.restarts += 1
        self.scatter(rng)
        if self.traced:
            self.check()

    def evaluate(self) -> None:
        """Work out the conflicts of a new board, which was written into `row`."""
        self.recount()
        self.generated += 1
        self.count_work(len(self.row))

    def load(self, rows: Array) -> None:
        """Go back to a board that was evaluated before."""
        for column in range(len(rows)):
            self.row[column] = rows[column]
        self.recount()

    def target(self, move: int) -> tuple[int, int]:
        """The row and column to which a move takes a queen."""
        queen, shift = divmod(move, len(self.row) - 1)
        column = signed(self.movable[queen])
        return (self.row[column] + 1 + shift) % len(self.row), column

    def change(self, move: int) -> int:
        """By how much a move would change the conflicts."""
        row, column = self.target(move)
        self.generated += 1
        self.count_work(1)
        # The queen is on all three lines of its own square, and on none of the other's.
        return self.attackers(row, column) - (self.attackers(self.row[column], column) - 3)

    def make(self, move: int) -> None:
        """Make a move."""
        row, column = self.target(move)
        self.lift(column)
        self.row[column] = row
        self.put(column)

    def step(self) -> None:
        """Count an iteration. Call this before it changes the board."""
        self.check_limits()
        self.count_iteration()

    # The rest serves the methods above.

    def lines(self, row: int, column: int) -> tuple[int, int, int]:
        n = len(self.row)
        return row, n + row + column, 4 * n + row - column

    def attackers(self, row: int, column: int) -> int:
        across, rising, falling = self.lines(row, column)
        return signed(self.occupants[across] + self.occupants[rising] + self.occupants[falling])

    def put(self, column: int) -> None:
        self.conflicts += self.attackers(self.row[column], column)
        for line in self.lines(self.row[column], column):
            self.occupants[line] += 1

    def lift(self, column: int) -> None:
        for line in self.lines(self.row[column], column):
            self.occupants[line] -= 1
        self.conflicts -= self.attackers(self.row[column], column)

    def recount(self) -> None:
        self.conflicts = 0
        for line in range(len(self.occupants)):
            self.occupants[line] = 0
        for column in range(len(self.row)):
            self.put(column)


def improve(queens: Queens, run: Run, kernel: Kernel, ending: str, *args: object) -> Answer:
    """Run `kernel(board, rng, *args)` from a random board. `ending` says why it may give up."""
    board = Board(queens, run)
    rng = new_rng(run.seed)
    board.scatter(rng)

    def pieces() -> list[Square]:
        return [(board.row.item(column), column) for column in board.movable.tolist()]

    def summary() -> dict[str, int]:
        step = run.counters.item(ITERATIONS)
        return {"step": step, "restarts": board.restarts, "conflicts": board.conflicts}

    run.trace(pieces, summary)
    board.search(run, kernel, board, rng, *args)
    if board.conflicts:
        left = format_count(board.conflicts, "conflict")
        return Answer(Status.GAVE_UP, f"{ending}, with {left} left")
    return solved(board.row)
