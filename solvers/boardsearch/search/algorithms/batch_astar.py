"""Batch weighted A* (Agostinelli, McAleer, Shmakov and Baldi, 2019), for learned heuristics."""

from boardsearch import search
from boardsearch.base.notation import parse_integer
from boardsearch.search import WEIGHT, Graph, Parameter

BATCH = Parameter(
    "batch",
    100,
    lambda value: parse_integer(value, 1, 10**6),
    "how many nodes are expanded at once",
)


@search.algorithm(title="Batch A*", parameters=(BATCH, WEIGHT), bound=lambda weight: weight)
def batch_astar(graph: Graph, batch: int, weight: float) -> int | None:
    """Expand the `batch` open nodes of lowest f, then evaluate their children in one call."""
    frontier = graph.queue(newest_first=True)
    children = graph.queue()
    frontier.push(graph.start)
    while not frontier.empty():
        if graph.is_goal(frontier.peek()):
            return frontier.peek()
        for _ in range(min(batch, frontier.size())):
            if graph.is_goal(frontier.peek()):
                break  # a child of this batch may still lead to the goal more cheaply
            node = frontier.pop()
            children.remove(node)  # if this batch has lowered its g, that g is the one expanded
            for child, cost in graph.expand(node):
                if graph.g(node) + cost < graph.g(child):
                    graph.link(child, node, cost)
                    children.push(child)
        while not children.empty():
            child = children.pop()
            g = graph.g(child)
            h = graph.h(child)
            frontier.push(child, g + weight * h, -g)
    return None
