"""What the tile kernels share: the geometry of a board, and the contract with heuristics."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple, Protocol

import numpy as np

from boardsearch.core.result import EXPANDED, GENERATED, INITIAL_H, ITERATIONS
from boardsearch.jit.compiling import Array, inlined, signed, unsigned
from boardsearch.jit.structs import struct
from boardsearch.tiles.instance import Board

UNINFORMED_COUNTERS = (ITERATIONS, EXPANDED, GENERATED)
INFORMED_COUNTERS = (*UNINFORMED_COUNTERS, INITIAL_H)

# The blank's steps as (row, column): up, left, right, down. This order gives Korf's node counts.
KORF_ORDER = ((-1, 0), (0, -1), (0, 1), (1, 0))
# Up, down, left, right: the order of `classic_astar` and of random walks.
CLASSIC_ORDER = ((-1, 0), (1, 0), (0, -1), (0, 1))

_STRIDE = 128


class TileHeuristic(Protocol):
    """A tile heuristic, as the kernels see it: a `struct` of tables with two methods."""

    def initial(self, board: Array) -> int:
        """The value of a board, from scratch. That board becomes the one at depth 0."""

    def update(self, board: Array, depth: int, h: int, move: tuple[int, int]) -> int:
        """The value after a move, given as the cell of the tile that slides and the blank's.

        `board`, `depth` and `h` are the parent's, before the move. A heuristic that needs more
        than `h` keeps a memo for each depth, and writes the child's at `depth + 1`.
        """


@struct
class Geometry(NamedTuple):
    """A shape and its goal, as arrays."""

    goal: Array
    # [blank, previous cell]: the result of `moves_from`. The array is flat, with a constant
    # stride, so that the index needs no multiplication.
    move_lists: Array
    steps_home: Array  # `distances_home`, flattened with the same stride

    def comes_nearer(self, tile: int, source: int, target: int) -> bool:
        """Whether a move takes a tile towards its goal cell."""
        row = unsigned(tile) * unsigned(_STRIDE)
        return bool(
            self.steps_home[row + unsigned(target)] < self.steps_home[row + unsigned(source)]
        )

    def moves_from(self, blank: int, previous: int) -> int:
        """The cells that the blank can move to, except `previous`, packed for `next_move`.

        Pass the blank's own cell as `previous` to get every move.
        """
        return signed(self.move_lists[unsigned(blank * _STRIDE + previous)])

    def moves_at(self, depth: int, blank: int, previous: int) -> int:
        """`moves_from`, with the signature of `Pruner.moves_at`, so a search can use either."""
        return self.moves_from(blank, previous)

    def is_dead_end(self, moves: int) -> bool:
        """Always False without pruning. The result is a constant, so the test is compiled away."""
        return False


@inlined
def next_move(moves: int) -> tuple[int, int]:
    """The first cell of a packed list, and the rest of the list. Each byte is a cell plus 1."""
    return (moves - 1) & 255, moves >> 8


@lru_cache(maxsize=256)
def neighbours(
    rows: int, cols: int, order: tuple[tuple[int, int], ...] = KORF_ORDER
) -> tuple[tuple[int, ...], ...]:
    """For each cell, the cells beside it."""
    beside = []
    for row, col in product(range(rows), range(cols)):
        cells = []
        for down, right in order:
            if 0 <= row + down < rows and 0 <= col + right < cols:
                cells.append((row + down) * cols + col + right)
        beside.append(tuple(cells))
    return tuple(beside)


@lru_cache(maxsize=64)
def geometry_of(
    rows: int, cols: int, goal: Board, order: tuple[tuple[int, int], ...] = KORF_ORDER
) -> Geometry:
    """The geometry for a board shape and goal."""
    moves = np.zeros((len(goal), _STRIDE), np.uint32)
    for blank, cells in enumerate(neighbours(rows, cols, order)):
        for previous in (blank, *cells):
            onward = bytes(cell + 1 for cell in cells if cell != previous)
            moves[blank, previous] = int.from_bytes(onward, "little")
    steps = np.zeros(moves.shape, np.uint8)
    steps[:, : len(goal)] = distances_home(rows, cols, goal)
    return Geometry(as_array(goal), moves.ravel(), steps.ravel())


def as_array(board: Board) -> Array:
    """A board as the kernels take it."""
    return np.array(board, np.uint8)


def distances_home(rows: int, cols: int, goal: Board) -> Array:
    """[tile, cell]: the steps from a cell to the tile's goal cell; 0 for the blank."""
    row, col = np.divmod(np.arange(rows * cols), cols)
    home = np.argsort(goal)[:, None]
    steps: Array = abs(row - home // cols) + abs(col - home % cols)
    steps[0] = 0
    return steps


@inlined
def same_board(board: Array, other: Array) -> bool:
    """Whether two boards are equal."""
    cell = 0
    while cell < len(board) and board[cell] == other[cell]:
        cell += 1
    return cell == len(board)
