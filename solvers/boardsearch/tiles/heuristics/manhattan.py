"""Manhattan distance."""

from boardsearch.core.components import Prepared
from boardsearch.core.registry import heuristic
from boardsearch.tiles.geometry import distances_home
from boardsearch.tiles.heuristics.cell_costs import moves_at_cost
from boardsearch.tiles.instance import Puzzle


@heuristic(title="Manhattan", admissible=True, consistent=True)
def manhattan(puzzle: Puzzle) -> Prepared:
    """The sum of each tile's rows and columns from its goal cell, times its cost."""
    return moves_at_cost(distances_home(*puzzle.shape_and_goal), puzzle)
