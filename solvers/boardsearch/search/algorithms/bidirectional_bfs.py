"""Breadth-first search from both ends (Pohl, 1971)."""

from boardsearch import search
from boardsearch.search import Graph, Queue


@search.algorithm(title="Bidirectional breadth-first", optimal=True, informed=False, any_cost=False)
def bidirectional_bfs(forward: Graph, backward: Graph) -> int | None:
    """Breadth-first from the start and from the goal, the smaller layer first, until they meet."""
    ahead = forward.queue()
    behind = backward.queue()
    ahead.push(forward.start)
    behind.push(backward.start)
    while not ahead.empty() and not behind.empty():
        if ahead.size() <= behind.size():
            meeting = expand_layer(forward, ahead, backward)
        else:
            meeting = expand_layer(backward, behind, forward)
        if meeting is not None:
            return meeting
    return None


def expand_layer(graph: Graph, frontier: Queue, other: Graph) -> int | None:
    """Replace the frontier by the next layer, unless the other side has reached a node of it.

    Both sides have reached whole layers, and only their frontiers can overlap. So the first node
    that they are found to share is on a shortest path.
    """
    for _ in range(frontier.size()):
        node = frontier.pop()
        if other.reached(node):
            return node
        for child, cost in graph.expand(node):
            if not graph.reached(child):
                graph.link(child, node, cost)
                frontier.push(child)
    return None
