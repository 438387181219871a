"""Slow: it sleeps for 10 ms on each board."""

import time

from boardsearch import tiles


@tiles.heuristic(admissible=True)
def estimate(board, home, cols):
    time.sleep(0.01)
    total = 0
    for cell, tile in enumerate(board):
        if tile:
            total += abs(cell // cols - home[tile] // cols) + abs(cell % cols - home[tile] % cols)
    return total
