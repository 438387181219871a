"""Move tables for the stacks that use pattern databases. A move is blank × 4 + direction."""

from functools import cache

import numpy as np

from boardsearch.jit.compiling import Array
from boardsearch.tiles.geometry import KORF_ORDER


@cache
def legal_moves(rows: int, cols: int) -> list[tuple[int, int, int]]:
    """Each move's blank, its direction, and the cell of the tile that slides."""
    moves = []
    for row, col in np.ndindex(rows, cols):
        for direction, (down, right) in enumerate(KORF_ORDER):
            if 0 <= row + down < rows and 0 <= col + right < cols:
                moves.append((row * cols + col, direction, (row + down) * cols + col + right))
    return moves


@cache
def onward_moves(rows: int, cols: int, in_order: bool) -> Array:
    """[blank × 16 + allowed directions]: a list of moves.

    The last move of a list is searched first. So with `in_order` the lists are reversed, and the
    search follows KORF_ORDER.
    """
    onward = np.zeros(16 * rows * cols, [("count", np.uint8), ("moves", np.uint8, 4)])
    moves = legal_moves(rows, cols)
    if in_order:
        moves = moves[::-1]
    for blank, direction, _ in moves:
        for allowed in range(16):
            if allowed >> direction & 1:
                listed = onward[16 * blank + allowed]
                listed["moves"][listed["count"]] = 4 * blank + direction
                listed["count"] += 1
    return onward
