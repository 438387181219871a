"""The textbook exercise's heuristic. One move from the goal it says 2, so it is inadmissible."""

import numpy as np

from boardsearch.core.registry import heuristic
from boardsearch.tiles.heuristics.cell_costs import CellCosts, cell_costs
from boardsearch.tiles.instance import Puzzle


@heuristic(title="misplaced tiles and blank", admissible=False, any_cost=False)
def misplaced_with_blank(puzzle: Puzzle) -> CellCosts:
    """The number of cells that differ from the goal, the blank's too."""
    return cell_costs(np.arange(len(puzzle.goal))[:, None] != np.array(puzzle.goal))
