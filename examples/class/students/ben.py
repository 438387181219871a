"""Inadmissible, and claims nothing: it counts the blank as a tile."""

from boardsearch import tiles


@tiles.heuristic()
def estimate(board, home, cols):
    total = 0
    for cell, tile in enumerate(board):
        total += abs(cell // cols - home[tile] // cols) + abs(cell % cols - home[tile] % cols)
    return total
