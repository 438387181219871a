r"""A tile heuristic with a table of its own, a parameter and a helper function.

boardbench solve tiles "8 6 7 2 5 4 3 0 1" --plugin examples/first_tiles.py \
    --algorithm astar --heuristic "max(first_tiles, linear_conflict)" --param tracked=4
"""

from collections import deque

import numpy as np

from boardsearch import tiles


def index_of(cells, size):
    """Some cells as the digits of one number."""
    index = 0
    for cell in cells:
        index = index * size + cell
    return index


def distances(home, cols, tracked=3):
    """How many moves bring the blank and tiles 1 to `tracked` home, whatever the others do."""
    size = len(home)
    goal = tuple(home[: tracked + 1])
    table = np.full(size ** len(goal), -1, np.int16)
    table[index_of(goal, size)] = 0
    queue = deque([goal])
    while queue:
        cells = queue.popleft()
        blank = cells[0]
        for cell in (blank - cols, blank - 1, blank + 1, blank + cols):
            if 0 <= cell < size and (cell // cols == blank // cols or cell % cols == blank % cols):
                child = (cell, *(blank if other == cell else other for other in cells[1:]))
                if table[index_of(child, size)] < 0:
                    table[index_of(child, size)] = table[index_of(cells, size)] + 1
                    queue.append(child)
    return table


@tiles.heuristic(admissible=True, consistent=True, setup=distances)
def first_tiles(board, home, cols, table, tracked=3):
    """The exact cost of placing the blank and the first few tiles."""
    cells = np.zeros(tracked + 1, np.int64)
    for cell, tile in enumerate(board):
        if tile <= tracked:
            cells[tile] = cell
    return table[index_of(cells, len(board))]
