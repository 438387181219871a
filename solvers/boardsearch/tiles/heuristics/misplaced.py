"""Tiles out of place (Hamming distance)."""

from boardsearch.core.components import Prepared
from boardsearch.core.registry import heuristic
from boardsearch.tiles.geometry import distances_home
from boardsearch.tiles.heuristics.cell_costs import moves_at_cost
from boardsearch.tiles.instance import Puzzle


@heuristic(title="misplaced tiles", admissible=True, consistent=True)
def misplaced(puzzle: Puzzle) -> Prepared:
    """The number of tiles that are not in their goal cell, or the sum of their costs."""
    return moves_at_cost(distances_home(*puzzle.shape_and_goal) > 0, puzzle)
