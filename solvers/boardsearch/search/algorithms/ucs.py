"""Uniform-cost search (Dijkstra, 1959)."""

from boardsearch import search
from boardsearch.search import Graph


@search.algorithm(title="Uniform cost", optimal=True, informed=False)
def ucs(graph: Graph) -> int | None:
    """Expand the open node of lowest g."""
    frontier = graph.queue()
    frontier.push(graph.start)
    while not frontier.empty():
        node = frontier.pop()
        if graph.is_goal(node):
            return node
        for child, cost in graph.expand(node):
            g = graph.g(node) + cost
            if g < graph.g(child):
                graph.link(child, node, cost)
                frontier.push(child, g)
    return None
