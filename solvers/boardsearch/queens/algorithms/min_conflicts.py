"""Min-conflicts repair (Minton and others, 1990), by swaps (Sosič and Gu, 1994).

The rows are always a permutation, so only diagonals can clash. A greedy start leaves a few dozen
queens under attack however large the board is, and each repair step swaps the row of one of them
with the best of a few partners.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from boardsearch.base.notation import Square, parse_integer
from boardsearch.core.components import Parameter
from boardsearch.core.registry import algorithm
from boardsearch.core.result import ITERATIONS, Answer, Status, solved
from boardsearch.jit.compiling import Array, kernel, signed, unsigned
from boardsearch.jit.structs import struct
from boardsearch.queens.instance import Queens
from boardsearch.runtime.counts import Counts
from boardsearch.runtime.randomness import Rng, new_rng
from boardsearch.runtime.run import Run

_START_TRIES = 128  # rows that the greedy start tries for a column
_PARTNERS = 32
_START_BLOCK = 2**16  # columns between checks of the limits
_STARTS = Parameter(
    "starts",
    200,
    lambda value: parse_integer(value, least=1),
    "fresh starts before it gives up",
    as_limit="starts",
)


@struct
class Swaps(NamedTuple):
    """The movable queens. Of any two queens that clash, at least one is among the suspects."""

    row: Array
    column: Array
    rising: Array  # how many queens, given ones included, are on each diagonal
    falling: Array
    suspects: Array
    suspected: Array  # [queen]
    suspect_count: Array

    def diagonals(self, row: int, queen: int) -> tuple[int, int]:
        column = signed(self.column[unsigned(queen)])
        return unsigned(row + column), unsigned(row - column + len(self.falling) // 2)

    def clashes(self, row: int, queen: int) -> int:
        """How many queens are on the diagonals through this row of a queen's column."""
        rising, falling = self.diagonals(row, queen)
        return signed(self.rising[rising]) + signed(self.falling[falling])

    def put(self, queen: int, change: int) -> int:
        """Put a queen on (1) or take it off (-1). Returns the change in clashing pairs."""
        rising, falling = self.diagonals(self.row[queen], queen)
        self.rising[rising] += change
        self.falling[falling] += change
        return change * (self.clashes(self.row[queen], queen) - 1 - change)

    def swap(self, queen: int, partner: int) -> int:
        """Swap two queens' rows. Returns the change in clashing pairs."""
        change = self.put(queen, -1) + self.put(partner, -1)
        self.row[queen], self.row[partner] = self.row[partner], self.row[queen]
        return change + self.put(queen, 1) + self.put(partner, 1)

    def drop_unattacked(self) -> int:
        """Drop the suspects that are under no attack, and return how many are left."""
        kept = 0
        for queen in self.suspects[: self.suspect_count[0]]:
            self.suspects[kept] = queen
            self.suspected[queen] = self.clashes(self.row[queen], queen) > 2  # it adds 2 itself
            kept += self.suspected[queen]
        self.suspect_count[0] = kept
        return kept

    def suspect(self, queen: int) -> None:
        if not self.suspected[queen]:
            self.suspected[queen] = True
            self.suspects[self.suspect_count[0]] = queen
            self.suspect_count[0] += 1


@algorithm(
    title="Min-conflicts", parameters=(_STARTS,), tasks=("first",), complete=False, random=True
)
def min_conflicts(queens: Queens, _: None, run: Run, starts: int) -> Answer:
    """Start from a nearly right board and repair it, in linear memory. It places millions."""
    n = queens.n
    rng = new_rng(run.seed)
    given_rows, given_cols = np.array(queens.placed, np.int64).reshape(-1, 2).T
    rows = _all_but(given_rows, n, run)
    columns = _all_but(given_cols, n, run)
    free = len(rows)
    counts = Counts()

    def pieces() -> list[Square]:
        return list(zip(rows.tolist(), columns.tolist(), strict=True))

    for restarts in range(starts):
        rising, falling = run.zeros((2, 2 * n), np.uint8)
        rising[given_rows + given_cols] = falling[given_rows - given_cols + n] = 1
        suspects = run.zeros(free, np.int32, lazy=True), run.zeros(free, np.bool_, lazy=True)
        board = Swaps(rows, columns, rising, falling, *suspects, np.zeros(1, np.int64))
        for first in range(0, free, _START_BLOCK):
            run.call(_start_greedily, board, rng, first, min(first + _START_BLOCK, free))
            run.check()
        run.trace(pieces, partial(_summary, board, run, restarts))
        patience = run.counters.item(ITERATIONS) + min(50 * free, 20_000)
        if counts.search(run, _repair, board, rng, patience, counts):
            solution = run.zeros(n, np.int32)
            solution[given_cols] = given_rows
            solution[columns] = rows
            return solved(solution)
    return Answer(Status.GAVE_UP, f"{starts} starts all ended with queens under attack")


def _summary(board: Swaps, run: Run, restarts: int) -> dict[str, int]:
    queens = np.concatenate([board.rising, board.falling]).astype(np.int64)
    conflicts = int((queens * (queens - 1) // 2).sum())
    return {"step": run.counters.item(ITERATIONS), "restarts": restarts, "conflicts": conflicts}


def _all_but(taken: Array, n: int, run: Run) -> Array:
    run.require(8 * n)
    return np.delete(np.arange(n, dtype=np.int32), taken)


@kernel
def _start_greedily(board: Swaps, rng: Rng, first: int, last: int) -> None:
    for queen in range(first, last):
        pick = queen
        for _ in range(_START_TRIES):
            pick = queen + rng.below(len(board.row) - queen)
            if not board.clashes(board.row[unsigned(pick)], queen):
                break
        board.row[queen], board.row[pick] = board.row[pick], board.row[queen]
        if board.put(queen, 1):
            board.suspect(queen)


@kernel
def _repair(board: Swaps, rng: Rng, patience: int, counts: Counts) -> bool:
    """Returns False if some queen is still under attack after `patience` iterations in all."""
    while board.drop_unattacked():
        counts.check_limits()
        if counts.iterations() >= patience or len(board.row) == 1:
            return False
        counts.count_iteration()
        queen = board.suspects[rng.below(board.suspect_count[0])]
        best = -1
        least = 1
        for _ in range(_PARTNERS):
            partner = (queen + 1 + rng.below(len(board.row) - 1)) % len(board.row)
            change = board.swap(queen, partner)
            board.swap(queen, partner)
            if change < least:
                best = partner
                least = change
        if best >= 0:
            board.swap(queen, best)
            board.suspect(best)
    return True
