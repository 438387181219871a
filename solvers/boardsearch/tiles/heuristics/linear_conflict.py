"""Linear conflicts (Hansson, Mayer and Yung, 1992).

Of the tiles that are in their goal row, only those already in the right order can stay in it. Each
of the others must step out and back, which costs 2 moves that Manhattan distance does not count.
Charging 2 for each reversed pair instead would overestimate.
"""

from typing import Any, NamedTuple

import numpy as np

from boardsearch.core.components import Prepared
from boardsearch.core.registry import heuristic
from boardsearch.jit.compiling import Array
from boardsearch.jit.intrinsics import lowest_one
from boardsearch.jit.structs import struct
from boardsearch.tiles.costs import tile_costs
from boardsearch.tiles.geometry import distances_home
from boardsearch.tiles.heuristics.cell_costs import CellCosts, moves_at_cost
from boardsearch.tiles.instance import Puzzle


@struct
class FewestLeavers(NamedTuple):
    """Counts the tiles that must leave a line: all but their longest increasing subsequence."""

    unused: int = 0  # Numba cannot pass an empty struct

    def begin_line(self) -> int:
        return 0

    def add_tile(self, piles: int, tile: int, place: int) -> tuple[int, int]:
        """One step of patience sorting. `piles` has a bit for the top of each pile.

        Returns the new `piles`, and 1 if one more tile must leave the line.
        """
        higher = piles & -place
        return piles ^ (higher & -higher) | place, higher != 0


@struct
class CheapestLeavers(NamedTuple):
    """Sums the costs of the tiles that must leave a line, when moves have costs.

    The tiles that stay are the increasing subsequence of greatest cost.
    """

    by_tile: Array
    dearest: Array  # [place]: the greatest cost so far of a subsequence that ends there or lower

    def begin_line(self) -> int:
        for place in range(len(self.dearest)):
            self.dearest[place] = 0
        return 0

    def add_tile(self, piles: int, tile: int, place: int) -> tuple[int, float]:
        """Returns `piles` unchanged, and how much this tile adds to the cost of the leavers."""
        if not place:
            return piles, 0.0
        first = lowest_one(place)
        before = self.dearest[-1]
        cost = self.by_tile[tile]
        run = self.dearest[first] + cost
        for later in range(first, len(self.dearest)):
            self.dearest[later] = max(self.dearest[later], run)
        return piles, cost - (self.dearest[-1] - before)


@struct
class LinearConflict(NamedTuple):
    """Lines are the rows, then the columns."""

    manhattan: CellCosts
    selection: FewestLeavers | CheapestLeavers
    span: Array  # [line]: its first cell, the step between its cells, and their number
    place: Array  # [line, tile]: 1 << the tile's goal place along the line; 0 if it is elsewhere
    crossed: Array  # [source, target]: the line that a sliding tile leaves

    def leavers(self, board: Array, line: int, changed: int, newcomer: int) -> Any:
        """The number or cost of the tiles that must leave a line.

        The cell `changed` is read as if the tile `newcomer` were in it. Pass -1 to change no cell.
        """
        cell = self.span[line, 0]
        piles = self.selection.begin_line()
        total: Any = 0
        for _ in range(self.span[line, 2]):
            tile = newcomer if cell == changed else board[cell]
            piles, more = self.selection.add_tile(piles, tile, self.place[line, tile])
            total += more
            cell += self.span[line, 1]
        return total

    def initial(self, board: Array) -> Any:
        total = self.manhattan.initial(board)
        for line in range(len(self.span)):
            total += 2 * self.leavers(board, line, -1, 0)
        return total

    def update(self, board: Array, depth: Any, h: Any, move: tuple[int, int]) -> Any:
        source, target = move
        h = self.manhattan.update(board, depth, h, move)
        tile = board[source]
        left = self.crossed[source, target]
        entered = self.crossed[target, source]
        if self.place[left, tile]:
            h += 2 * (self.leavers(board, left, source, 0) - self.leavers(board, left, -1, 0))
        elif self.place[entered, tile]:
            before = self.leavers(board, entered, -1, 0)
            h += 2 * (self.leavers(board, entered, target, tile) - before)
        return h


@heuristic(title="linear conflict", admissible=True, consistent=True)
def linear_conflict(puzzle: Puzzle) -> Prepared:
    """Manhattan distance, plus 2 moves of each tile that must leave its goal line for others."""
    rows, cols, goal = puzzle.shape_and_goal
    span = [(row * cols, 1, cols) for row in range(rows)]
    span += [(col, cols, rows) for col in range(cols)]
    place = np.zeros((len(span), len(goal)), np.int64)
    for line, (first, step, length) in enumerate(span):
        place[line, list(goal[first::step][:length])] = 1 << np.arange(length)
    place[:, 0] = 0
    row, col = np.divmod(np.arange(len(goal)), cols)
    crossed = np.where(row[:, None] != row, row[:, None], rows + col[:, None]).astype(np.uint8)
    manhattan = moves_at_cost(distances_home(*puzzle.shape_and_goal), puzzle)
    cheapest = CheapestLeavers(tile_costs(puzzle), np.zeros(max(rows, cols)))
    selection = cheapest if puzzle.weighted else FewestLeavers()
    tables = LinearConflict(manhattan.value, selection, np.array(span, np.uint8), place, crossed)
    return Prepared(tables, integer=manhattan.integer)
