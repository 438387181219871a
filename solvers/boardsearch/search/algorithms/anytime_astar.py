"""Anytime weighted A* (Hansen and Zhou, 2007)."""

from dataclasses import replace
from math import inf

from boardsearch import search
from boardsearch.search import WEIGHT, Graph

ANYTIME_WEIGHT = replace(
    WEIGHT, default=2.0, description="the weight on h; a higher one finds a path sooner"
)


@search.algorithm(title="Anytime A*", parameters=(ANYTIME_WEIGHT,), optimal=True, anytime=True)
def anytime_astar(graph: Graph, weight: float) -> int | None:
    """Weighted A* that goes on after each path, until no open node can lead to a cheaper one."""
    frontier = graph.queue(newest_first=True)
    frontier.push(graph.start)
    best = None
    upper = inf  # the cost of the best path so far
    while not frontier.empty():
        node = frontier.pop()
        if graph.g(node) + graph.h(node) >= upper:
            continue
        if graph.is_goal(node):
            best = node
            upper = graph.g(node)
            graph.report(node)
            continue
        for child, cost in graph.expand(node):
            g = graph.g(node) + cost
            h = graph.h(child)
            if g < graph.g(child) and g + h < upper:
                graph.link(child, node, cost)
                frontier.push(child, g + weight * h, -g)
    return best
