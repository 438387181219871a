"""Iterative-deepening A* (Korf, 1985), and its weighted form (Korf, 1993)."""

from math import inf

from boardsearch import search
from boardsearch.search import WEIGHT, Position

FOUND = -inf
ROUNDING = 1 + 1e-10  # values of f within this factor count as one threshold


@search.algorithm(
    title="IDA*", parameters=(WEIGHT,), counters=("thresholds",), bound=lambda weight: weight
)
def idastar(position: Position, weight: float) -> bool:
    """Depth-first search within a threshold on f = g + h, raised until the goal is inside it."""
    threshold = position.h()
    while threshold != FOUND and threshold < inf:
        position.count("thresholds")
        # Dividing g by the weight orders nodes as multiplying h does, and is cheaper.
        threshold = probe(position, 1 / weight, threshold * ROUNDING)
    return threshold == FOUND


def probe(position: Position, scale: float, threshold: float) -> float:
    """Return FOUND, with the position left on the goal, or else the lowest f beyond the threshold.

    g, f and the threshold are all counted from this position, and not from the start.
    """
    if position.is_goal():
        return FOUND
    lowest = inf
    for move, cost in position.expand():
        g = scale * cost
        h = position.h_after(move)
        if h <= threshold - g:  # f <= threshold, but the test need not wait for the sum
            position.make(move)
            h = probe(position, scale, threshold - g)  # a better h, backed up
            if h <= FOUND:
                return FOUND
            position.undo()
        f = g + h
        lowest = min(lowest, f)
    return lowest
