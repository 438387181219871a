"""The decorators with which a user declares a tile heuristic or algorithm."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from boardsearch.core.components import Heuristic, PreparedHeuristic
from boardsearch.core.registry import register
from boardsearch.jit.compiling import Array, Function, struct, unsigned
from boardsearch.plugins.algorithms import algorithm_decorator
from boardsearch.plugins.callbacks import Callback, as_argument, prepare_callback
from boardsearch.plugins.loading import declaration, keyword_defaults, run_setup
from boardsearch.tiles.instance import Puzzle


@struct
class TileCallback(NamedTuple):
    """Asks a plug-in about every board from scratch. The message is the board."""

    callback: Callback

    def send(self, board: Array) -> None:
        for cell in range(len(board)):
            self.callback.message[cell] = board[cell]

    def initial(self, board: Array) -> int:
        self.send(board)
        return self.callback.ask()

    def update(self, board: Array, depth: int, h: int, source: int, target: int) -> int:
        self.send(board)
        self.callback.message[unsigned(target)] = board[unsigned(source)]
        self.callback.message[unsigned(source)] = 0
        return self.callback.ask()


def heuristic(
    *,
    admissible: bool = False,
    consistent: bool = False,
    setup: Callable[..., Any] | None = None,
    files: Iterable[str | Path] | str | Path = (),
) -> Callable[[Function], Function]:
    """Declare `function(board, home, cols)` as a heuristic.

    `board[cell]` is a tile and `home[tile]` its goal cell. With `setup(home, cols)`, what that
    returns is a fourth argument, built once for each size and goal. Any further argument of either
    that has a default is a parameter. `files` are data files that the results depend on.
    """

    def decorate(function: Function) -> Function:
        def prepare(puzzle: Puzzle, **params: Any) -> PreparedHeuristic:
            fixed = _home_and_cols(puzzle)
            if setup:
                fixed += (as_argument(run_setup(setup, fixed, params)),)
            constants = (*fixed, *(params[name] for name in keyword_defaults(function)))
            message = np.zeros(len(puzzle.goal), np.int64)
            return prepare_callback(function, _call, message, constants, TileCallback, _situation)

        arguments = ("board", "home", "cols", *(["tables"] if setup else []))
        component = Heuristic(
            prepare=prepare,
            admissible=admissible or consistent,
            consistent=consistent,
            **declaration(function, arguments, files, __name__, setup),
        )
        register("tiles", component, function)
        return function

    return decorate


def algorithm(
    *,
    optimal: bool = False,
    setup: Callable[..., Any] | None = None,
    files: Iterable[str | Path] | str | Path = (),
) -> Callable[[Function], Function]:
    """Declare `function(instance)`, which returns the tiles moved, a `Found`, or None.

    What `setup(home, cols)` returns is a second argument. A next one, `limits`, gets the run's.
    """
    return algorithm_decorator("tiles", (None,), optimal, files, setup, _home_and_cols)


def _home_and_cols(puzzle: Puzzle) -> tuple[Any, ...]:
    return as_argument(np.argsort(puzzle.goal)), puzzle.cols


def _call(function: Any, board: Array, constants: tuple[Any, ...]) -> Any:
    return function(board, *constants)


def _situation(board: Array) -> str:
    return f"on the board {' '.join(map(str, board))}"
