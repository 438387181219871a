"""A tie-break for Warnsdorff's rule.

boardbench solve knight 50 --plugin examples/edge_first.py --algorithm greedy --heuristic edge_first
"""

from boardsearch import knight


@knight.heuristic()
def edge_first(square, visited, rows, cols):
    """The square nearest to the edges, and so to a corner."""
    row, col = divmod(square, cols)
    return min(row, rows - 1 - row) + min(col, cols - 1 - col)
