"""Iterative-deepening A* (Korf, 1985)."""

from math import inf

from boardsearch import search
from boardsearch.search import Position

FOUND = -1.0


@search.algorithm(title="IDA*", optimal=True)
def idastar(position: Position) -> bool:
    """Depth-first search within a threshold on f = g + h, raised until the goal is inside it."""
    threshold = position.h()
    while threshold != FOUND and threshold < inf:
        threshold = probe(position, 0.0, threshold)
    return threshold == FOUND


def probe(position: Position, g: float, threshold: float) -> float:
    """FOUND, with the position left on the goal; or else the lowest f beyond the threshold."""
    if position.is_goal():
        return FOUND
    lowest = inf
    for move, cost in position.expand():
        h = position.h_after(move)
        f = g + cost + h
        if f <= threshold:
            position.make(move)
            f = probe(position, g + cost, threshold)
            if f == FOUND:
                return FOUND
            position.undo()
        lowest = min(lowest, f)
    return lowest
