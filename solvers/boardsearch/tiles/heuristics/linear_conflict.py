"""Linear conflicts (Hansson, Mayer and Yung, 1992).

Of the tiles that are in their goal row, only those already in the right order can stay in it. Each
of the others must step out and back, which costs 2 moves that Manhattan distance does not count.
Charging 2 for each reversed pair instead would overestimate.
"""

from typing import NamedTuple

import numpy as np

from boardsearch.core.registry import heuristic
from boardsearch.jit.compiling import Array, struct
from boardsearch.tiles.geometry import distances_home
from boardsearch.tiles.heuristics.cell_costs import CellCosts, cell_costs
from boardsearch.tiles.instance import Puzzle


@struct
class LinearConflict(NamedTuple):
    """The tables of the heuristic. A "line" is a row or a column; rows are numbered first."""

    manhattan: CellCosts
    span: Array  # [line]: its first cell, the step between its cells, and their number
    place: Array  # [line, tile]: 1 << the tile's goal place along the line; 0 if it is elsewhere
    crossed: Array  # [source, target]: the line that a sliding tile leaves

    def leavers(self, board: Array, line: int, changed: int, newcomer: int) -> int:
        """How many tiles must leave a line, supposing that cell `changed` held `newcomer`.

        That is the number of tiles whose goal is in the line, minus the length of their longest
        increasing subsequence, which is found by patience sorting.
        """
        cell, piles, leavers = self.span[line, 0], 0, 0
        for _ in range(self.span[line, 2]):
            place = self.place[line, newcomer if cell == changed else board[cell]]
            higher = piles & -place
            piles = piles ^ (higher & -higher) | place
            leavers += higher != 0
            cell += self.span[line, 1]
        return leavers

    def initial(self, board: Array) -> int:
        total = self.manhattan.initial(board)
        for line in range(len(self.span)):
            total += 2 * self.leavers(board, line, -1, 0)
        return total

    def update(self, board: Array, depth: int, h: int, source: int, target: int) -> int:
        h, tile = self.manhattan.update(board, depth, h, source, target), board[source]
        left, entered = self.crossed[source, target], self.crossed[target, source]
        if self.place[left, tile]:
            h += 2 * (self.leavers(board, left, source, 0) - self.leavers(board, left, -1, 0))
        elif self.place[entered, tile]:
            before = self.leavers(board, entered, -1, 0)
            h += 2 * (self.leavers(board, entered, target, tile) - before)
        return h


@heuristic(title="linear conflict", admissible=True, consistent=True)
def linear_conflict(puzzle: Puzzle) -> LinearConflict:
    """Manhattan distance, plus 2 for each tile that must leave its goal line to let others by."""
    rows, cols, goal = puzzle.setting
    span = [(row * cols, 1, cols) for row in range(rows)]
    span += [(col, cols, rows) for col in range(cols)]
    place = np.zeros((len(span), len(goal)), np.int64)
    for line, (first, step, length) in enumerate(span):
        place[line, list(goal[first::step][:length])] = 1 << np.arange(length)
    place[:, 0] = 0
    row, col = np.divmod(np.arange(len(goal)), cols)
    crossed = np.where(row[:, None] != row, row[:, None], rows + col[:, None]).astype(np.uint8)
    manhattan = cell_costs(distances_home(*puzzle.setting))
    return LinearConflict(manhattan, np.array(span, np.uint8), place, crossed)
