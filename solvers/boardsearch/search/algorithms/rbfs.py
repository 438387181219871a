"""Recursive best-first search (Korf, 1993)."""

from heapq import heapify, heappop, heappush
from math import inf

from boardsearch import search
from boardsearch.search import Position

FOUND = -1.0


@search.algorithm(title="RBFS", optimal=True)
def rbfs(position: Position) -> bool:
    """Go depth-first into the best child, until it is worse than the second best."""
    return descend(position, 0.0, position.h(), inf) == FOUND


def descend(position: Position, g: float, backed_up: float, limit: float) -> float:
    """Return FOUND, with the position left on the goal, or else the lowest f in the subtree."""
    if position.is_goal():
        return FOUND
    # A backed-up f above the node's own shows that it was searched before. Its children inherit it.
    inherited = backed_up if backed_up > g + position.h() else 0.0
    # A heap of (f, move, cost), so `children[0][0]` is the lowest f.
    children = [
        (max(g + cost + position.h_after(move), inherited), move, cost)
        for move, cost in position.expand()
    ]
    heapify(children)
    while children and children[0][0] <= limit and children[0][0] < inf:
        f, move, cost = heappop(children)
        second = children[0][0] if children else inf
        position.make(move)
        f = descend(position, g + cost, f, min(limit, second))
        if f == FOUND:
            return FOUND
        position.undo()
        heappush(children, (f, move, cost))
    return children[0][0] if children else inf
