"""A* (Hart, Nilsson and Raphael, 1968) and weighted A* (Pohl, 1970); the loop is `best_first`."""

from decimal import Decimal

from boardsearch.core.components import Parameter, algorithm, one_of
from boardsearch.core.notation import parse_number
from boardsearch.core.result import Answer
from boardsearch.runtime.run import Run
from boardsearch.tiles.geometry import GUIDED_COUNTERS, TileHeuristic
from boardsearch.tiles.instance import Puzzle
from boardsearch.tiles.tuned.best_first import Ranking, best_first

# Priorities are integers, so that ties are exact. Rounding the weight down keeps its bound.
_SCALE = 1000
# Among nodes of equal f: the weight of g, and whether the oldest goes first.
_TIE_BREAKS = {"high_g": (-1, False), "low_g": (1, False), "fifo": (0, True), "lifo": (0, False)}

_PARAMETERS = (
    Parameter(
        "weight",
        1.0,
        lambda value: parse_number(value, 1, 1000),
        "f = g + weight × h, to three decimals; paths are at most weight × the shortest",
    ),
    Parameter(
        "tie_break",
        "high_g",
        one_of("tie_break", list(_TIE_BREAKS)),
        f"which of the nodes of equal f goes first: {', '.join(_TIE_BREAKS)}",
    ),
)


@algorithm(
    title="A*",
    default_heuristic="manhattan",
    parameters=_PARAMETERS,
    counters=GUIDED_COUNTERS,
    optimal=lambda weight, tie_break: weight == 1,
)
def astar(
    puzzle: Puzzle, heuristic: TileHeuristic, run: Run, weight: float, tie_break: str
) -> Answer:
    """Take the open node of lowest g + h; reopen a node when a shorter way to it turns up."""
    h_weight = int(Decimal(str(weight)) * _SCALE)
    return best_first(puzzle, heuristic, run, Ranking(_SCALE, h_weight, *_TIE_BREAKS[tie_break]))
