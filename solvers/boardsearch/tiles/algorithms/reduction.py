"""Solving as people do: finish the top row, then the next, and the last two column by column.

Each stage brings one tile home (or the last two of a line together) and leaves finished cells
alone. It is a breadth-first search over the cells of just those tiles and the blank.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from boardsearch.core.registry import algorithm
from boardsearch.core.result import EXPANDED, FOUND, GENERATED, ITERATIONS, PAUSED, Answer, solved
from boardsearch.jit.compiling import Array, kernel
from boardsearch.runtime.run import Run
from boardsearch.tiles.geometry import UNINFORMED_COUNTERS, Geometry, geometry_of, next_move
from boardsearch.tiles.instance import Puzzle

# A stage's state is three cells of 7 bits: the first tile's, the second's and the blank's.
_BITS = 7
_CELL = 127
_HEAD, _TAIL = range(2)


@algorithm(title="Row by row", counters=UNINFORMED_COUNTERS)
def reduction(puzzle: Puzzle, _: None, run: Run) -> Answer:
    """Place the tiles row by row. It solves any board in moments, by a path that is not short."""
    return solved(row_by_row(puzzle, run))


def row_by_row(puzzle: Puzzle, run: Run) -> list[int]:
    """Solve a puzzle stage by stage, and return the tiles to move."""
    rows = puzzle.rows
    cols = puzzle.cols
    cells = len(puzzle.goal)
    geometry = geometry_of(*puzzle.shape_and_goal)
    board = list(puzzle.board)
    goal = list(puzzle.goal)
    # The stages end with the blank in the last cell, so aim for the goal with its blank slid there.
    row, col = divmod(goal.index(0), cols)
    down_the_column = range(row * cols + col, cells, cols)
    along_the_last_row = range(cells - cols + col + 1, cells)
    way_back = slide(goal, [*down_the_column, *along_the_last_row])[::-1]
    parent, queue = run.zeros((2, cells << 2 * _BITS), np.int32, lazy=True)
    finished = np.zeros(cells, np.bool_)
    moves = []
    run.counters[GENERATED] += 1
    for first, second in _stages(rows, cols):
        start = _state(board.index(goal[first]), board.index(goal[second]), board.index(0))
        queue[0] = start
        parent[start] = -1
        ends = np.array([0, 1])  # the head and the tail of the queue
        run.drive(_advance, geometry, finished, _state(first, second, 0), parent, queue, ends)
        states = [queue.item(ends[_HEAD])]
        while states[-1] != start:
            states.append(parent.item(states[-1]))
        moves += slide(board, [state & _CELL for state in reversed(states)])
        parent[queue[: ends[_TAIL]]] = 0
        finished[[first, second]] = True
    # Two cells are left. By parity the last tile is the right one, though perhaps in the corner.
    if board[-1]:
        moves += slide(board, [cells - 2, cells - 1])
    return _without_reversals(moves + way_back)


def _stages(rows: int, cols: int) -> Iterator[tuple[int, int]]:
    """The cells to fill, in pairs; a cell that is filled alone is paired with itself."""
    for start in range(0, (rows - 2) * cols, cols):
        for cell in range(start, start + cols - 2):
            yield cell, cell
        yield start + cols - 2, start + cols - 1
    upper = (rows - 2) * cols
    for col in range(cols - 2):
        yield upper + col, upper + cols + col
    yield upper + cols - 2, upper + cols - 1


def _state(first: int, second: int, blank: int) -> int:
    return (first << _BITS | second) << _BITS | blank


def slide(board: list[int], route: list[int]) -> list[int]:
    """Take the blank along some cells, and return the tiles that moved."""
    moved = []
    for blank, cell in pairwise(route):
        moved.append(board[cell])
        board[blank] = board[cell]
        board[cell] = 0
    return moved


def _without_reversals(moves: list[int]) -> list[int]:
    kept: list[int] = []
    for tile in moves:
        if kept and kept[-1] == tile:
            kept.pop()
        else:
            kept.append(tile)
    return kept


@kernel
def _advance(
    geometry: Geometry,
    finished: Array,
    target: int,
    parent: Array,
    queue: Array,
    ends: Array,
    counters: Array,
    stop: int,
) -> int:
    while counters[ITERATIONS] < stop:
        state = queue[ends[_HEAD]]
        counters[ITERATIONS] += 1
        if state & ~_CELL == target:
            return FOUND
        ends[_HEAD] += 1
        counters[EXPANDED] += 1
        first = state >> 2 * _BITS
        second = state >> _BITS & _CELL
        blank = state & _CELL
        onward = geometry.moves_from(blank, blank)
        while onward:
            cell, onward = next_move(onward)
            next_first = blank if first == cell else first
            next_second = blank if second == cell else second
            child = (next_first << _BITS | next_second) << _BITS | cell
            if not finished[cell] and not parent[child]:
                counters[GENERATED] += 1
                parent[child] = state
                queue[ends[_TAIL]] = child
                ends[_TAIL] += 1
    return PAUSED
