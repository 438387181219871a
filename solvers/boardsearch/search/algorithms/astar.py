"""A* (Hart, Nilsson and Raphael, 1968) and weighted A* (Pohl, 1970)."""

from boardsearch import search
from boardsearch.search import PRIORITY, REOPEN, TIE_BREAK, WEIGHT, Formula, Graph, TieBreak


@search.algorithm(
    title="A*",
    parameters=(WEIGHT, TIE_BREAK, PRIORITY, REOPEN),
    bound=lambda weight, priority, reopen, consistent: priority.bound(weight, reopen, consistent),
)
def astar(
    graph: Graph, weight: float, tie_break: TieBreak, priority: Formula, reopen: bool
) -> int | None:
    """Expand the open node of lowest f = g + h; reopen a node when a cheaper way to it turns up."""
    frontier = graph.queue(tie_break.newest_first)
    frontier.push(graph.start)
    while not frontier.empty():
        node = frontier.pop()
        if graph.is_goal(node):
            return node
        for child, cost in graph.expand(node):
            g = graph.g(node) + cost
            closed = not reopen and graph.reached(child) and not frontier.contains(child)
            if g < graph.g(child) and not closed:
                graph.link(child, node, cost)
                h = graph.h(child)
                f = priority.f(g, h, weight)
                frontier.push(child, f, tie_break.by_g * g)
    return None
