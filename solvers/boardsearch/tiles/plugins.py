"""The decorators with which a user declares a tile heuristic, generator or algorithm."""

from collections.abc import Callable
from typing import Any

import numpy as np

from boardsearch.jit.compiling import Array, Function, unsigned
from boardsearch.plugins.algorithms import algorithm_decorator
from boardsearch.plugins.callbacks import as_argument
from boardsearch.plugins.generators import GeneratorDecorator
from boardsearch.plugins.heuristics import HeuristicDecorator, StateCallback
from boardsearch.plugins.loading import Files
from boardsearch.tiles.costs import tile_costs
from boardsearch.tiles.incremental import with_update
from boardsearch.tiles.instance import Puzzle, parse


class TileCallback(StateCallback):
    """Adds `update`, which applies the move to a copy of the board and evaluates that copy."""

    def update(self, board: Array, depth: int, h: Any, source: int, target: int) -> Any:
        self.send(board)
        self.callback.message[unsigned(target)] = board[unsigned(source)]
        self.callback.message[unsigned(source)] = 0
        return self.callback.ask()


def _home_and_cols(puzzle: Puzzle) -> tuple[Array, int]:
    return as_argument(np.argsort(puzzle.goal)), puzzle.cols


# Declares `function(board, home, cols)`: `board[cell]` is a tile, and `home[tile]` its goal cell.
heuristic = HeuristicDecorator(
    "tiles",
    ("board", "home", "cols"),
    _home_and_cols,
    TileCallback,
    lambda puzzle: as_argument(tile_costs(puzzle)),
    with_update,
)

# Declares `function(goal, rows, cols, rng)`, which returns a board.
generator = GeneratorDecorator(
    "tiles",
    ("goal", "rows", "cols"),
    lambda solved: (np.array(solved.goal), solved.rows, solved.cols),
    lambda solved, board: parse(board, (solved.rows, solved.cols), solved.goal),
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
    return algorithm_decorator("tiles", (None,), optimal, files, setup, _home_and_cols, any_cost)
