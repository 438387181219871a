"""A tile heuristic in a few lines.

boardbench check tiles --plugin examples/wrong_row.py --heuristic wrong_row
"""

from boardsearch import tiles


@tiles.heuristic(admissible=True, consistent=True)
def wrong_row(board, home, cols):
    """Tiles outside their goal row."""
    total = 0
    for cell, tile in enumerate(board):
        if tile != 0 and home[tile] // cols != cell // cols:
            total += 1
    return total
