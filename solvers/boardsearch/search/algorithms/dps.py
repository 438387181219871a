"""Dynamic potential search (Gilon, Felner and Stern, 2016)."""

from math import inf

from boardsearch import search
from boardsearch.search import WEIGHT, Graph, Queue


@search.algorithm(title="Dynamic potential", parameters=(WEIGHT,), bound=lambda weight: weight)
def dps(graph: Graph, weight: float) -> int | None:
    """Expand the node that is likeliest to lead to a path within weight × the lowest f."""
    by_f = graph.queue()
    frontier = graph.queue(newest_first=True)
    spare = graph.queue(newest_first=True)
    by_f.push(graph.start)
    frontier.push(graph.start)
    allowed = 0.0
    while not by_f.empty():
        lowest = graph.g(by_f.peek()) + graph.h(by_f.peek())
        if weight * lowest > allowed:
            # The potentials depend on the allowed cost, so all open nodes are pushed again.
            allowed = weight * lowest
            frontier, spare = spare, frontier
            while not spare.empty():
                push(graph, frontier, spare.pop(), allowed)
        node = frontier.pop()
        by_f.remove(node)
        if graph.is_goal(node):
            return node
        for child, cost in graph.expand(node):
            if graph.g(node) + cost < graph.g(child):
                graph.link(child, node, cost)
                by_f.push(child, graph.g(child) + graph.h(child))
                push(graph, frontier, child, allowed)
    return None


def push(graph: Graph, frontier: Queue, node: int, allowed: float) -> None:
    """Push a node so that the greatest potential, (allowed − g) / h, is popped first."""
    g = graph.g(node)
    h = graph.h(node)
    if h > 0:
        potential = (allowed - g) / h
    elif g <= allowed:
        potential = inf
    else:
        potential = -inf
    frontier.push(node, -potential, h)
