"""The decorators with which a user declares a tile heuristic, generator or algorithm."""

from functools import partial

import numpy as np

from boardsearch.plugins.algorithms import solver
from boardsearch.plugins.generators import GeneratorDecorator
from boardsearch.tiles.instance import parse
from boardsearch.tiles.user_heuristics import TileHeuristics

heuristic = TileHeuristics()

# Declares `function(goal, rows, cols, rng)`, which returns a board.
generator = GeneratorDecorator(
    "tiles",
    ("goal", "rows", "cols"),
    lambda solved: (np.array(solved.goal), solved.rows, solved.cols),
    lambda solved, board: parse(np.ravel(board).tolist(), (solved.rows, solved.cols), solved.goal),
)

algorithm = partial(solver, "tiles", any_cost=False)
