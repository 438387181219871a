"""A generator: `{problem: tiles, generator: swapped_tiles, sizes: 3, count: 20, pairs: [1, 2]}`."""

import numpy as np

from boardsearch import tiles


@tiles.generator()
def swapped_tiles(goal, rows, cols, rng, pairs=1):
    """The goal after some pairs of swaps. An odd number of swaps would make it unsolvable."""
    board = goal.copy()
    for _ in range(2 * pairs):
        cells = rng.choice(np.flatnonzero(board), 2, replace=False)
        board[cells] = board[cells[::-1]]
    return board
