"""Heuristics that add up a cost for each tile in its cell."""

from typing import NamedTuple

import numpy as np

from boardsearch.jit.compiling import Array, signed, struct, unsigned

_TILES = 128  # a constant power of two makes the index a shift, where a variable needs a multiply


@struct
class CellCosts(NamedTuple):
    """A sum of per-tile costs. A move updates it with two table look-ups."""

    base: int  # the cost of a board with the blank in every cell
    extra: Array  # [cell × _TILES + tile]: what the tile costs there, beyond what the blank would

    def cost(self, tile: int, cell: int) -> int:
        return signed(self.extra[unsigned(cell * _TILES + tile)])

    def initial(self, board: Array) -> int:
        total = self.base
        for cell in range(len(board)):
            total += self.cost(board[cell], cell)
        return total

    def update(self, board: Array, depth: int, h: int, source: int, target: int) -> int:
        tile = board[unsigned(source)]
        return h + self.cost(tile, target) - self.cost(tile, source)


def cell_costs(cost: Array) -> CellCosts:
    """The heuristic with these costs, by tile and cell. Row 0 is the blank's."""
    extra = np.zeros((len(cost), _TILES), np.int8)
    extra[:, : len(cost)] = (cost.astype(np.int8) - cost[0]).T
    return CellCosts(int(cost[0].sum()), extra.ravel())
