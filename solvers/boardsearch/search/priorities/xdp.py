"""The convex downward parabola (Chen and Sturtevant, 2019)."""

from math import sqrt

from boardsearch import search


@search.priority(bounded=True)
def xdp(g: float, h: float, weight: float) -> float:
    """Nearly optimal near the start, and greedier than the weight near the goal."""
    return (g + (2 * weight - 1) * h + sqrt((g - h) ** 2 + 4 * weight * g * h)) / (2 * weight)
