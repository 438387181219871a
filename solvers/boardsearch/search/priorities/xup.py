"""The convex upward parabola (Chen and Sturtevant, 2019)."""

from math import sqrt

from boardsearch import search


@search.priority(bounded=True)
def xup(g: float, h: float, weight: float) -> float:
    """Greedier than the weight near the start, and nearly optimal near the goal."""
    return (g + h + sqrt((g + h) ** 2 + 4 * weight * (weight - 1) * h**2)) / (2 * weight)
