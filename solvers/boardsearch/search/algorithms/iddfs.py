"""Iterative-deepening depth-first search (Korf, 1985)."""

from boardsearch import search
from boardsearch.search import Position

FOUND, CUT_OFF, NO_PATH = range(3)  # best first, so that `min` combines the outcomes of moves


@search.algorithm(title="Iterative deepening", optimal=True, informed=False, any_cost=False)
def iddfs(position: Position) -> bool:
    """Depth-first search to depth 0, then 1, and so on, until the goal."""
    limit = 0
    while True:
        outcome = limited(position, limit)
        if outcome != CUT_OFF:
            return outcome == FOUND
        limit += 1


def limited(position: Position, moves_left: int) -> int:
    """Depth-limited search.

    FOUND leaves the position on the goal. CUT_OFF says that a deeper search may find a path.
    """
    if position.is_goal():
        return FOUND
    if moves_left == 0:
        return CUT_OFF
    outcome = NO_PATH
    for move, _ in position.expand():
        position.make(move)
        outcome = min(outcome, limited(position, moves_left - 1))
        if outcome == FOUND:
            return FOUND
        position.undo()
    return outcome
