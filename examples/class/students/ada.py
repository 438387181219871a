"""Right: Manhattan distance."""

from boardsearch import tiles


@tiles.heuristic(admissible=True)
def estimate(board, home, cols):
    total = 0
    for cell, tile in enumerate(board):
        if tile:
            total += abs(cell // cols - home[tile] // cols) + abs(cell % cols - home[tile] % cols)
    return total
