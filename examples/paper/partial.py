"""The algorithm that the paper studies, with two counters of its own."""

from math import inf

from boardsearch import search

ROUNDING = 1e-6  # values of f that are closer than this are equal


@search.algorithm(
    title="Partial expansion",
    parameters=(search.WEIGHT,),
    bound=lambda weight: weight,
    counters=("put_back", "largest_open"),
)
def partial(graph, weight):
    """Weighted A* that opens only the children whose f is within their parent's key."""
    frontier = graph.queue(newest_first=True)
    frontier.push(graph.start, weight * graph.h(graph.start))
    while not frontier.empty():
        key = frontier.min_key()
        node = frontier.pop()
        if graph.is_goal(node):
            return node
        next_f = inf  # the lowest f among the children that have to wait
        for child, cost in graph.expand(node):
            g = graph.g(node) + cost
            if g < graph.g(child):
                f = g + weight * graph.h(child)
                if f <= key + ROUNDING:
                    graph.link(child, node, cost)
                    frontier.push(child, f, -g)
                else:
                    next_f = min(next_f, f)
        if next_f < inf:
            graph.count("put_back")
            frontier.push(node, next_f, -graph.g(node))
        graph.peak("largest_open", frontier.size())
    return None
