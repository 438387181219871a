"""Explicit estimation search (Thayer and Ruml, 2011).

d estimates the moves to go, and h their cost. The corrected values add the mean error of one step,
over all expansions so far, once for each move to go. That is the global model of Thayer, Dionne and
Ruml (2011); their other model takes the mean along each node's own path.
"""

from math import inf

from boardsearch import search
from boardsearch.search import WEIGHT, Graph, Queue


@search.algorithm(title="EES", parameters=(WEIGHT,), bound=lambda weight: weight)
def ees(graph: Graph, distance: Graph, weight: float) -> int | None:
    """Expand the node nearest a goal among those that seem to be within the bound."""
    by_f = graph.queue(newest_first=True)
    by_corrected_f = graph.queue(newest_first=True)
    # Each open node is in one of the next two queues: `focal`, ordered by d, if its corrected f is
    # within weight × the lowest, and otherwise `waiting`, ordered by corrected f.
    focal = graph.queue(newest_first=True)
    waiting = graph.queue(newest_first=True)
    for queue in (by_f, by_corrected_f, waiting):
        queue.push(graph.start, graph.h(graph.start))
    h_errors = 0.0
    d_errors = 0.0
    steps = 1
    while not by_f.empty():
        h_error = max(h_errors / steps, 0.0)
        d_error = min(max(d_errors / steps, 0.0), 0.99)
        near_best = weight * by_corrected_f.min_key()
        while not focal.empty() and by_corrected_f.key_of(focal.peek()) > near_best:
            node = focal.pop()
            waiting.push(node, by_corrected_f.key_of(node))
        while waiting.min_key() <= near_best:
            f = waiting.min_key()
            node = waiting.pop()
            focal.push(node, distance.h(node), f)
        node = select(focal, by_corrected_f, by_f, weight)
        for queue in (by_f, by_corrected_f, focal, waiting):
            queue.remove(node)
        if graph.is_goal(node):
            return node
        best_child = (inf, inf)  # the move's cost + the child's h, and the child's d
        for child, cost in graph.expand(node):
            g = graph.g(node) + cost
            h = graph.h(child)
            d = distance.h(child)
            if (cost + h, d) < best_child:
                best_child = (cost + h, d)
            if g < graph.g(child):
                graph.link(child, node, cost)
                focal.remove(child)
                by_f.push(child, g + h, -g)
                for queue in (by_corrected_f, waiting):
                    queue.push(child, g + h + h_error * d / (1 - d_error), d)
        if best_child[0] < inf:
            h_errors += best_child[0] - graph.h(node)
            d_errors += 1 + best_child[1] - distance.h(node)
            steps += 1
    return None


def select(focal: Queue, by_corrected_f: Queue, by_f: Queue, weight: float) -> int:
    """The node to expand: the best by d, else the best by corrected f, else the best by f.

    Either of the first two is taken only if its corrected f is within weight × the lowest f.
    """
    for node in (focal.peek(), by_corrected_f.peek()):
        if by_corrected_f.key_of(node) <= weight * by_f.min_key():
            return node
    return by_f.peek()
