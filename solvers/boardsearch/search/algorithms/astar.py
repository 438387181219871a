"""A* (Hart, Nilsson and Raphael, 1968) and weighted A* (Pohl, 1970)."""

from boardsearch import search
from boardsearch.search import PRIORITY, REOPEN, TIE_BREAK, WEIGHT, Formula, Graph, TieBreak

ROUNDING = 1e-6  # values of f that are closer than this are equal


@search.algorithm(
    title="A*",
    parameters=(WEIGHT, TIE_BREAK, PRIORITY, REOPEN),
    counters=("reopened", "below_optimum"),
    bound=lambda weight, priority, reopen, consistent: priority.bound(weight, reopen, consistent),
)
def astar(
    graph: Graph, weight: float, tie_break: TieBreak, priority: Formula, reopen: bool
) -> int | None:
    """Expand the open node of lowest f = g + h; reopen a node when a cheaper way to it turns up."""
    frontier = graph.queue(tie_break.newest_first)
    highest_f = priority.f(0.0, graph.h(graph.start), weight)
    frontier.push(graph.start, highest_f)
    ties = 0  # the expansions at the highest f so far, which in the end is the optimum
    while not frontier.empty():
        f = frontier.min_key()
        if f > highest_f + ROUNDING:
            graph.count("below_optimum", ties)
            highest_f = f
            ties = 0
        node = frontier.pop()
        if graph.is_goal(node):
            return node
        if f < highest_f - ROUNDING:  # only if h is inconsistent
            graph.count("below_optimum")
        else:
            ties += 1
        for child, cost in graph.expand(node):
            g = graph.g(node) + cost
            if g < graph.g(child):
                if graph.reached(child) and not frontier.contains(child):
                    if not reopen:
                        continue
                    graph.count("reopened")
                graph.link(child, node, cost)
                h = graph.h(child)
                frontier.push(child, priority.f(g, h, weight), tie_break.by_g * g)
    return None
