"""A priority for A*: `{algorithm: astar, priority: clamped, weight: 2}`."""

from boardsearch import search


@search.priority(bounded=True)
def clamped(g, h, weight):
    """Greedier than the weight allows, but never above weight × (g + h), which keeps the bound."""
    return min(g + 2 * weight * h, weight * (g + h))
