"""What the knight's algorithms share: the walk so far, and the contract with heuristics.

Squares are numbered on a board with a margin two squares wide, so no move needs a bounds test.
"""

from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np

from boardsearch.base.notation import Square
from boardsearch.jit.compiling import Array, inlined, signed, unsigned
from boardsearch.jit.intrinsics import lowest_one
from boardsearch.jit.structs import Struct, struct
from boardsearch.knight.instance import MOVES, Tour
from boardsearch.runtime.run import Run

MARGIN = 2
# A rank is a square's degree in the high bits and a tie-break in the low ones.
TIE_BITS = 32


@struct
class Walk(NamedTuple):
    """A knight part of the way through a tour."""

    free: Array  # [square]: 1 if it is on the board and not visited
    # [square]: its number of free neighbours. On a closed tour the start counts as free, because
    # the knight must return to it.
    degree: Array
    path: Array
    length: Array  # [0]: how many squares of `path` are visited
    step: Array  # [move]: its change of square; moves are in the instance's order
    number: Array  # [move]: which of MOVES it is
    start: int
    closed: bool
    seed: int

    def end(self) -> int:
        return signed(self.path[self.length[0] - 1])

    def open_moves(self, square: int) -> int:
        """A bit mask of the moves that lead from `square` to a free square."""
        moves = 0
        for move in range(8):
            moves |= self.free[unsigned(square + self.step[move])] << move
        return moves

    def adjacent(self, square: int, other: int) -> bool:
        found = False
        for move in range(8):
            found |= square + self.step[move] == other
        return found

    def is_tour(self) -> bool:
        if self.length[0] < len(self.path):
            return False
        return not self.closed or self.adjacent(self.end(), self.path[0])

    def mark(self, square: int, change: int) -> None:
        """Mark a square as visited (-1) or free (1), and update its neighbours' degrees."""
        self.free[unsigned(square)] += change
        if not (self.closed and square == self.start):
            for move in range(8):
                self.degree[unsigned(square + self.step[move])] += change

    def enter(self, square: int, heuristic: "MoveHeuristic") -> None:
        self.path[self.length[0]] = square
        self.length[0] += 1
        self.mark(square, -1)
        heuristic.notice(self, square)

    def leave(self, heuristic: "MoveHeuristic") -> None:
        square = self.end()
        self.length[0] -= 1
        self.mark(square, 1)
        heuristic.notice(self, square)

    def best_move(self, moves: int, heuristic: "MoveHeuristic") -> int:
        """The move of lowest rank in the bit mask `moves`. Ties go to the earliest move."""
        end = self.end()
        best = 0
        lowest = 2**62
        while moves:
            move = lowest_one(moves)
            moves &= moves - 1
            rank = heuristic.rank(self, move, unsigned(end + self.step[move]))
            best, lowest = (move, rank) if rank < lowest else (best, lowest)
        return best


class MoveHeuristic(Protocol):
    """A knight heuristic, as the kernels see it: a `struct` with two methods."""

    def rank(self, walk: Walk, move: int, square: int) -> int:
        """How soon to try the move from the walk's end to `square`; lowest first."""

    def notice(self, walk: Walk, square: int) -> None:
        """Called when a square has been entered or left."""


def stateless(cls: Struct) -> Struct:
    """Like `struct`, but adds an empty `notice` method, for a heuristic that keeps no state."""

    def notice(self: object, walk: Walk, square: int) -> None:
        pass

    cls.notice = notice  # type: ignore[attr-defined]
    return struct(cls)


@inlined
def by_degree(walk: Walk, square: int, tie: int) -> int:
    """Warnsdorff's rule as a rank, with a tie-break of under 2³²."""
    return (signed(walk.degree[square]) << TIE_BITS) + tie


def width_of(tour: Tour) -> int:
    """The row width, with one margin that serves both this row's right and the next one's left."""
    return tour.cols + MARGIN


def square_at(tour: Tour, row: int, col: int) -> int:
    """The number of a square."""
    return (row + MARGIN) * width_of(tour) + col + MARGIN


def coordinates(tour: Tour, squares: Array) -> tuple[Array, Array]:
    """The rows and columns of some squares."""
    return np.divmod(squares - square_at(tour, 0, 0), width_of(tour))


def solution_of(tour: Tour, path: Array) -> Array:
    """Convert a path from the numbering with margins to `row * cols + col`."""
    shifted: Array = path - square_at(tour, 0, 0)
    shifted -= MARGIN * (shifted // width_of(tour))
    return shifted


def new_walk(tour: Tour, run: Run, start: Square | None = None) -> Walk:
    """An empty walk: the knight is not yet on its start square."""
    area = tour.rows * tour.cols
    path = run.zeros(area, np.int32)
    marks = run.zeros((2, square_at(tour, tour.rows + MARGIN, 0)), np.int8)
    marks[:] = _empty_board(tour.rows, tour.cols)
    free, degree = marks
    number = np.frombuffer(tour.order.encode(), np.uint8) - ord("1")
    step = _steps(width_of(tour))[number]
    first = square_at(tour, *(start or tour.start))
    walk = Walk(
        free, degree, path, np.zeros(1, np.int64), step, number, first, tour.closed, run.seed
    )

    def pieces() -> list[Square]:
        rows, cols = coordinates(tour, path[: walk.length[0]])
        return list(zip(rows.tolist(), cols.tolist(), strict=True))

    run.trace(pieces)
    return walk


@lru_cache(maxsize=4)
def _steps(width: int) -> Array:
    return np.array([down * width + right for down, right in MOVES])


@lru_cache(maxsize=1)
def _empty_board(rows: int, cols: int) -> Array:
    """`free` and `degree` before the first step."""
    grid = np.zeros((rows + 2 * MARGIN, cols + MARGIN), np.int8)
    grid[MARGIN:-MARGIN, MARGIN:] = 1
    free = np.append(grid, np.zeros(MARGIN, np.int8))
    degree = sum(np.roll(free, step) for step in _steps(cols + MARGIN))
    return np.stack([free, degree])
