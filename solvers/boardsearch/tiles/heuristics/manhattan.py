"""Manhattan distance."""

from boardsearch.core.registry import heuristic
from boardsearch.tiles.geometry import distances_home
from boardsearch.tiles.heuristics.cell_costs import CellCosts, cell_costs
from boardsearch.tiles.instance import Puzzle


@heuristic(title="Manhattan", admissible=True, consistent=True)
def manhattan(puzzle: Puzzle) -> CellCosts:
    """The sum of each tile's rows and columns from its goal cell."""
    return cell_costs(distances_home(*puzzle.setting))
