"""Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983), with geometric cooling."""

from math import exp

from boardsearch.base.notation import format_count, parse_integer, parse_number
from boardsearch.core.components import Parameter
from boardsearch.core.registry import algorithm
from boardsearch.core.result import Answer
from boardsearch.jit.compiling import kernel
from boardsearch.queens.instance import Queens, up_to
from boardsearch.queens.local import COUNTERS, Board, improve
from boardsearch.runtime.randomness import Rng
from boardsearch.runtime.run import Run

_PARAMETERS = (
    Parameter("temperature", 1.0, parse_number, "T at the start"),
    Parameter(
        "cooling",
        0.999,
        lambda value: parse_number(value, 0, 1),
        "what T is multiplied by after each step",
    ),
    Parameter(
        "steps",
        10_000,
        lambda value: parse_integer(value, least=1),
        "how many moves it tries before it gives up",
        as_limit="iterations",
    ),
)


@algorithm(
    title="Annealing",
    parameters=_PARAMETERS,
    tasks=("first",),
    counters=COUNTERS,
    complete=False,
    random=True,
    unsupported=up_to(10_000),
)
def annealing(
    queens: Queens, _: None, run: Run, temperature: float, cooling: float, steps: int
) -> Answer:
    """Try random moves, and take one that adds Δ conflicts with the probability exp(−Δ ÷ T)."""
    ending = f"it tried {format_count(steps, 'move')}"
    return improve(queens, run, _search, ending, temperature, cooling, steps)


@kernel
def _search(board: Board, rng: Rng, temperature: float, cooling: float, steps: int) -> None:
    while board.conflicts and board.iterations() < steps:
        board.step()
        move = rng.below(board.moves)
        change = board.change(move)
        if change <= 0 or rng.uniform() < exp(-change / temperature):
            board.make(move)
        temperature *= cooling
