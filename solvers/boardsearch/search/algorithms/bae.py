"""BAE*, bidirectional A* with error (Sadhukhan, 2013), with the refinements of Siag's program."""

from math import inf

from boardsearch import search
from boardsearch.search import Graph


@search.algorithm(title="BAE*", bound=lambda consistent: 1 if consistent else None)
def bae(forward: Graph, backward: Graph) -> int | None:
    """Expand from each end in turn the node of lowest f plus the error of h on the way so far."""
    # `graph` and `frontier` belong to the side whose turn it is, `other` and `opposite` do not.
    graph = forward
    other = backward
    frontier = forward.queue(newest_first=True)
    opposite = backward.queue(newest_first=True)
    frontier.push(forward.start, forward.h(forward.start))
    opposite.push(backward.start, backward.h(backward.start))
    meeting = forward.start
    upper = backward.g(forward.start)  # the best cost so far: 0 if the start is the goal, else ∞
    while upper > graph.round_up((frontier.min_key() + opposite.min_key()) / 2):
        node = frontier.pop()
        if other.reached(node) and not opposite.contains(node):
            continue  # the other side has expanded it, so the best path through it is known
        for child, cost in graph.expand(node):
            g = graph.g(node) + cost
            if g < graph.g(child) and g + graph.h(child) < upper:
                graph.link(child, node, cost)
                f = g + graph.h(child)
                error = g - other.h(child)
                frontier.push(child, f + error, -g)
                if g + other.g(child) < upper:
                    meeting = child
                    upper = g + other.g(child)
        graph, other = other, graph
        frontier, opposite = opposite, frontier
    return meeting if upper < inf else None
