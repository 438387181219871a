"""The decorators with which a user declares a tile heuristic, generator or algorithm."""

from collections.abc import Callable
from typing import Any

import numpy as np

from boardsearch.jit.compiling import Function
from boardsearch.plugins.algorithms import algorithm_decorator
from boardsearch.plugins.generators import GeneratorDecorator
from boardsearch.plugins.loading import Files
from boardsearch.tiles.instance import parse
from boardsearch.tiles.user_heuristics import TileHeuristics, home_and_cols

heuristic = TileHeuristics()

# Declares `function(goal, rows, cols, rng)`, which returns a board.
generator = GeneratorDecorator(
    "tiles",
    ("goal", "rows", "cols"),
    lambda solved: (np.array(solved.goal), solved.rows, solved.cols),
    lambda solved, board: parse(np.ravel(board).tolist(), (solved.rows, solved.cols), solved.goal),
)


def algorithm(
    *,
    optimal: bool = False,
    any_cost: bool = False,
    setup: Callable[..., Any] | None = None,
    files: Files = (),
) -> Callable[[Function], Function]:
    """Declare `function(instance)`, which returns the tiles moved, a `Found`, or None.

    If `setup` is given, the result of `setup(home, cols)` is passed as a second argument. If the
    next parameter is called `limits`, it receives the run's limits.
    """
    return algorithm_decorator("tiles", (None,), optimal, files, setup, home_and_cols, any_cost)
