"""Breadth-first search from both ends (Pohl, 1971)."""

from boardsearch import search
from boardsearch.search import Graph, Queue


@search.algorithm(title="Bidirectional breadth-first", optimal=True, informed=False, any_cost=False)
def bidirectional_bfs(forward: Graph, backward: Graph) -> int | None:
    """Breadth-first from the start and from the goal, the smaller layer first, until they meet."""
    if forward.is_goal(forward.start):
        return forward.start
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
    """Replace the frontier by the next layer, unless the other side has reached a node of that.

    Both sides have reached whole layers, and share no node yet. So the first node that they come
    to share is on a shortest path.
    """
    for _ in range(frontier.size()):
        node = frontier.pop()
        for child, cost in graph.expand(node):
            if not graph.reached(child):
                graph.link(child, node, cost)
                if other.reached(child):
                    return child
                frontier.push(child)
    return None
