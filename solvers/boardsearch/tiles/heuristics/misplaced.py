"""Tiles out of place (Hamming distance)."""

from boardsearch.core.registry import heuristic
from boardsearch.tiles.geometry import distances_home
from boardsearch.tiles.heuristics.cell_costs import CellCosts, cell_costs
from boardsearch.tiles.instance import Puzzle


@heuristic(title="misplaced tiles", admissible=True, consistent=True)
def misplaced(puzzle: Puzzle) -> CellCosts:
    """The number of tiles that are not in their goal cell."""
    return cell_costs(distances_home(*puzzle.setting) > 0)
