"""The priority of A* and of weighted A* (Pohl, 1970)."""

from boardsearch import search


@search.priority(bounded=True)
def linear(g: float, h: float, weight: float) -> float:
    """g + weight × h."""
    return g + weight * h
