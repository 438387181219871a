"""Hill climbing (Russell and Norvig, Artificial Intelligence, chapter 4)."""

import numpy as np

from boardsearch.base.notation import parse_flag, parse_integer
from boardsearch.core.components import Parameter
from boardsearch.core.registry import algorithm
from boardsearch.core.result import Answer
from boardsearch.jit.compiling import Array, inlined, kernel
from boardsearch.queens.instance import Queens, up_to
from boardsearch.queens.local import COUNTERS, Board, improve
from boardsearch.runtime.randomness import Rng
from boardsearch.runtime.run import Run

_PARAMETERS = (
    Parameter(
        "sideways", 0, parse_integer, "how many moves in a row may leave the conflicts equal"
    ),
    Parameter("restarts", 0, parse_integer, "how often it starts again from a random board"),
    Parameter("first_choice", False, parse_flag, "take the first better move, and not the best"),
)


@algorithm(
    title="Hill climbing",
    parameters=_PARAMETERS,
    tasks=("first",),
    counters=COUNTERS,
    complete=False,
    random=True,
    unsupported=up_to(1000),
)
def hill_climbing(
    queens: Queens, _: None, run: Run, sideways: int, restarts: int, first_choice: bool
) -> Answer:
    """Move to the neighbour with the fewest conflicts, until none is better."""
    order = np.arange((queens.n - len(queens.placed)) * (queens.n - 1), dtype=np.int32)
    ending = f"it was stuck in each of {restarts + 1:,} climbs" if restarts else "it was stuck"
    return improve(queens, run, _search, ending, order, sideways, restarts, first_choice)


@kernel
def _search(
    board: Board, rng: Rng, order: Array, sideways: int, restarts: int, first_choice: bool
) -> None:
    level = 0  # sideways moves in a row
    while board.conflicts:
        move, change = _best_move(board, rng, order, first_choice)
        if change < 0 or (change == 0 and level < sideways):
            level = 0 if change < 0 else level + 1
            board.step()
            board.make(move)
        elif restarts:
            level = 0
            restarts = restarts - 1
            board.restart(rng)
        else:
            return


@inlined
def _best_move(board: Board, rng: Rng, order: Array, first_choice: bool) -> tuple[int, int]:
    """The moves are evaluated in random order, which also breaks ties at random."""
    best = 0
    lowest = 1
    for index in range(board.moves):
        pick = index + rng.below(board.moves - index)
        order[index], order[pick] = order[pick], order[index]
        change = board.change(order[index])
        if change < lowest:
            best = order[index]
            lowest = change
        if first_choice and change < 0:
            break
    return best, lowest
