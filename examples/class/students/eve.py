"""Printing: it is right, but prints each value."""

from boardsearch import tiles


@tiles.heuristic(admissible=True)
def estimate(board, home, cols):
    misplaced = 0
    for cell, tile in enumerate(board):
        if tile and home[tile] != cell:
            misplaced += 1
    print("misplaced:", misplaced)
    return misplaced
