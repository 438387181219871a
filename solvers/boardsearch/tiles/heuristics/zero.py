"""The zero heuristic, for uninformed search."""

import numpy as np

from boardsearch.core.registry import heuristic
from boardsearch.tiles.heuristics.cell_costs import CellCosts, cell_costs
from boardsearch.tiles.instance import Puzzle


@heuristic(title="no heuristic", admissible=True, consistent=True)
def zero(puzzle: Puzzle) -> CellCosts:
    """Always 0, which makes a search uninformed."""
    return cell_costs(np.zeros((len(puzzle.goal), len(puzzle.goal))))
