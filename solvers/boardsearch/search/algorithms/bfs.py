"""Breadth-first search (Moore, 1959)."""

from boardsearch import search
from boardsearch.search import Graph


@search.algorithm(title="Breadth-first", optimal=True, informed=False, any_cost=False)
def bfs(graph: Graph) -> int | None:
    """Expand every state one move away, then two, and so on, until the goal."""
    frontier = graph.queue()
    frontier.push(graph.start)
    while not frontier.empty():
        node = frontier.pop()
        if graph.is_goal(node):
            return node
        for child, cost in graph.expand(node):
            if not graph.reached(child):
                graph.link(child, node, cost)
                frontier.push(child)
    return None
