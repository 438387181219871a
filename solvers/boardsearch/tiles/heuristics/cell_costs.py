"""Heuristics that add up a cost for each tile in its cell."""

from typing import Any, NamedTuple

import numpy as np

from boardsearch.core.components import Prepared
from boardsearch.jit.compiling import Array, unsigned
from boardsearch.jit.structs import struct
from boardsearch.tiles.costs import tile_costs
from boardsearch.tiles.instance import Puzzle

_TILES = 128  # a constant power of two makes the index a shift, where a variable needs a multiply


@struct
class CellCosts(NamedTuple):
    """A sum of per-tile costs. A move updates it with two table look-ups."""

    base: Any  # the cost of a board with the blank in every cell
    extra: Array  # [cell × _TILES + tile]: what the tile costs there, beyond what the blank would

    def cost(self, tile: int, cell: int) -> Any:
        return self.extra[unsigned(cell * _TILES + tile)]

    def initial(self, board: Array) -> Any:
        total = self.base
        for cell in range(len(board)):
            total += self.cost(board[cell], cell)
        return total

    def update(self, board: Array, depth: int, h: Any, move: tuple[int, int]) -> Any:
        source, target = move
        tile = board[unsigned(source)]
        return h + self.cost(tile, target) - self.cost(tile, source)


def cell_costs(cost: Array) -> CellCosts:
    """The heuristic with these costs, by tile and cell. Row 0 is the blank's."""
    extra = np.zeros((len(cost), _TILES), np.int8)
    extra[:, : len(cost)] = (cost.astype(np.int8) - cost[0]).T
    return CellCosts(int(cost[0].sum()), extra.ravel())


def moves_at_cost(moves: Array, puzzle: Puzzle) -> Prepared:
    """The heuristic that sums `moves[tile, cell]` times the tile's cost over all tiles."""
    if not puzzle.weighted:
        return Prepared(cell_costs(moves))
    extra = np.zeros((len(moves), _TILES))
    extra[:, : len(moves)] = moves.T * tile_costs(puzzle)
    return Prepared(CellCosts(0.0, extra.ravel()), integer=False)
