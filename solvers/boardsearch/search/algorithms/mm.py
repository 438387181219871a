"""MM, which meets in the middle (Holte, Felner, Sharon and Sturtevant, 2016), as MMε."""

from math import inf

from boardsearch import search
from boardsearch.search import Graph, Queue

Frontier = tuple[Queue, Queue, Queue]  # the open nodes, in three orders
BY_PRIORITY, BY_F, BY_G = range(3)


@search.algorithm(title="MM", optimal=True)
def mm(forward: Graph, backward: Graph) -> int | None:
    """Expand from either end the node of lowest max(f, 2g + ε), where ε is the least move cost."""
    ahead = forward.queue(newest_first=True), forward.queue(), forward.queue()
    behind = backward.queue(newest_first=True), backward.queue(), backward.queue()
    push(forward, ahead, forward.start)
    push(backward, behind, backward.start)
    meeting = forward.start
    upper = backward.g(forward.start)  # the best cost so far: 0 if the start is the goal, else ∞
    while upper > lower_bound(ahead, behind, forward.least_cost):
        if ahead[BY_PRIORITY].min_key() <= behind[BY_PRIORITY].min_key():
            graph = forward
            frontier = ahead
            other = backward
        else:
            graph = backward
            frontier = behind
            other = forward
        node = frontier[BY_PRIORITY].peek()
        for queue in frontier:
            queue.remove(node)
        for child, cost in graph.expand(node):
            g = graph.g(node) + cost
            if g < graph.g(child):
                graph.link(child, node, cost)
                push(graph, frontier, child)
                if g + other.g(child) < upper:
                    meeting = child
                    upper = g + other.g(child)
        drop_hopeless(forward, ahead, upper)
        drop_hopeless(backward, behind, upper)
    return meeting if upper < inf else None


def push(graph: Graph, frontier: Frontier, node: int) -> None:
    g = graph.g(node)
    f = graph.g(node) + graph.h(node)
    frontier[BY_PRIORITY].push(node, max(f, 2 * g + graph.least_cost), -g)
    frontier[BY_F].push(node, f)
    frontier[BY_G].push(node, g)


def drop_hopeless(graph: Graph, frontier: Frontier, upper: float) -> None:
    """Let the least g rise past the nodes that cannot lead to a cheaper path."""
    while not frontier[BY_G].empty():
        node = frontier[BY_G].peek()
        if graph.g(node) + graph.h(node) < upper:
            return
        for queue in frontier:
            queue.remove(node)


def lower_bound(ahead: Frontier, behind: Frontier, least_cost: float) -> float:
    """No path that has yet to be found costs less than this."""
    priority = min(ahead[BY_PRIORITY].min_key(), behind[BY_PRIORITY].min_key())
    joined = ahead[BY_G].min_key() + behind[BY_G].min_key() + least_cost
    return max(priority, ahead[BY_F].min_key(), behind[BY_F].min_key(), joined)
