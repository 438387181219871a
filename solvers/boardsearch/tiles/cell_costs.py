"""Heuristics that add up a cost for each tile in its cell."""

from typing import NamedTuple

import numpy as np

from boardsearch.compiling import Array, signed, struct, unsigned


@struct
class CellCosts(NamedTuple):
    """A move changes the sum by an amount that can be looked up."""

    cost: Array  # [tile, cell]
    change: Array  # [source, target, tile]

    def initial(self, board: Array) -> int:
        total = 0
        for cell in range(len(board)):
            total += self.cost[board[cell], cell]
        return total

    def update(self, board: Array, depth: int, h: int, source: int, target: int) -> int:
        source, target = unsigned(source), unsigned(target)
        return h + signed(self.change[source, target, board[source]])


def cell_costs(cost: Array) -> CellCosts:
    """The heuristic with these costs, by tile and cell. Row 0 is the blank's."""
    cost = cost.astype(np.int8)
    of_tile = cost.T[None, :, :] - cost.T[:, None, :]
    return CellCosts(cost, np.ascontiguousarray(of_tile - of_tile[:, :, :1]))
