"""Manhattan distance, as a user would write it."""

from boardsearch import tiles


@tiles.heuristic(admissible=True)
def plugin_manhattan(board, home, cols):
    total = 0
    for cell, tile in enumerate(board):
        if tile != 0:
            total += abs(home[tile] // cols - cell // cols) + abs(home[tile] % cols - cell % cols)
    return total
