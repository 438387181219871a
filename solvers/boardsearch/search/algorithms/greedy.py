"""Greedy best-first search (Doran and Michie, 1966)."""

from boardsearch import search
from boardsearch.search import Graph


@search.algorithm(title="Greedy best-first", complete=True)
def greedy(graph: Graph) -> int | None:
    """Expand the open node of lowest h, and of lowest g among equals. Quick, with long paths."""
    frontier = graph.queue(newest_first=True)
    frontier.push(graph.start)
    while not frontier.empty():
        node = frontier.pop()
        if graph.is_goal(node):
            return node
        for child, cost in graph.expand(node):
            if not graph.reached(child):
                graph.link(child, node, cost)
                frontier.push(child, graph.h(child), graph.g(child))
    return None
