"""What it costs to move each tile."""

import math
from collections.abc import Callable

import numpy as np

from boardsearch.jit.compiling import Array
from boardsearch.search.domain import COST_STEP
from boardsearch.tiles.instance import Puzzle

_COST_OF: dict[str, Callable[[int], float]] = {
    "unit": lambda tile: 1,
    "heavy": lambda tile: tile,
    "inverse": lambda tile: 1 / tile,
    "sqrt": math.sqrt,
}


def tile_costs(puzzle: Puzzle) -> Array:
    """The cost of moving each tile, and 0 for the blank, rounded so that sums are exact."""
    exact = np.array([0, *map(_COST_OF[puzzle.cost], range(1, len(puzzle.goal)))])
    costs: Array = np.round(exact / COST_STEP) * COST_STEP
    return costs
