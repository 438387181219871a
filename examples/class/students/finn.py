"""Broken: it imports a module that was not handed in."""

from my_helpers import distance

from boardsearch import tiles


@tiles.heuristic(admissible=True)
def estimate(board, home, cols):
    return sum([distance(cell, home[tile], cols) for cell, tile in enumerate(board) if tile])
