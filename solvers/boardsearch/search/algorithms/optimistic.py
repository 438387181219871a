"""Optimistic search (Thayer and Ruml, 2008)."""

from math import inf

from boardsearch import search
from boardsearch.search import WEIGHT, Graph


@search.algorithm(title="Optimistic search", parameters=(WEIGHT,), bound=lambda weight: weight)
def optimistic(graph: Graph, weight: float) -> int | None:
    """Search with the weight 2w − 1 while that promises a cheaper path, and otherwise by f."""
    eager = graph.queue(newest_first=True)
    by_f = graph.queue(newest_first=True)
    eager.push(graph.start)
    by_f.push(graph.start, graph.h(graph.start))
    best = None
    upper = inf  # the cost of the best path so far
    while weight * by_f.min_key() < upper:
        node = eager.peek() if eager.min_key() < upper else by_f.peek()
        eager.remove(node)
        by_f.remove(node)
        if graph.is_goal(node):
            if graph.g(node) < upper:
                best = node
                upper = graph.g(node)
            continue
        for child, cost in graph.expand(node):
            g = graph.g(node) + cost
            if g < graph.g(child) and g + graph.h(child) < upper:
                graph.link(child, node, cost)
                h = graph.h(child)
                by_f.push(child, g + h, -g)
                eager.push(child, g + (2 * weight - 1) * h, -g)
    return best
