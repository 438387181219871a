"""Depth-first graph search (Russell and Norvig, Artificial Intelligence, chapter 3)."""

from boardsearch import search
from boardsearch.search import Graph


@search.algorithm(title="Depth-first", complete=True, informed=False)
def dfs(graph: Graph) -> int | None:
    """Expand the newest node, and never a state twice. Its paths can be very long."""
    frontier = graph.queue(newest_first=True)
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
