"""The piecewise convex downward priority (Chen and Sturtevant, 2021)."""

from boardsearch import search


@search.priority(bounded=True)
def pwxd(g: float, h: float, weight: float) -> float:
    """A* while h > g, and from there weighted A* with the weight 2w − 1."""
    return g + h if h > g else (g + (2 * weight - 1) * h) / weight
