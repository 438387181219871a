"""Near-optimal bidirectional search (Chen, Holte, Zilles and Sturtevant, 2017)."""

from math import inf

from boardsearch import search
from boardsearch.search import Graph, Queue

# A graph and two queues of its open nodes. The waiting nodes are ordered by f. The ready nodes,
# whose f is within the lower bound, are ordered by g.
Side = tuple[Graph, Queue, Queue]


@search.algorithm(title="NBS", optimal=True)
def nbs(forward: Graph, backward: Graph) -> int | None:
    """Expand both ends of the pair with the lowest max(f, f, g + g + ε), until that is too high."""
    ahead = forward, forward.queue(newest_first=True), forward.queue(newest_first=True)
    behind = backward, backward.queue(newest_first=True), backward.queue(newest_first=True)
    for graph, waiting, _ in (ahead, behind):
        waiting.push(graph.start, graph.h(graph.start))
    meeting = forward.start
    upper = backward.g(forward.start)  # the best cost so far: 0 if the start is the goal, else ∞
    lower = ready_pair(ahead, behind, 0.0)
    while lower < upper:
        for (graph, waiting, ready), other in ((ahead, backward), (behind, forward)):
            node = ready.pop()
            for child, cost in graph.expand(node):
                g = graph.g(node) + cost
                if g < graph.g(child) and g + graph.h(child) < upper:
                    graph.link(child, node, cost)
                    ready.remove(child)
                    waiting.push(child, g + graph.h(child), -g)
                    if g + other.g(child) < upper:
                        meeting = child
                        upper = g + other.g(child)
        lower = ready_pair(ahead, behind, lower)
    return meeting if upper < inf else None


def ready_pair(ahead: Side, behind: Side, lower: float) -> float:
    """Raise the lower bound until the first ready nodes of the two sides are a pair within it."""
    forward, waiting_ahead, ready_ahead = ahead
    _, waiting_behind, ready_behind = behind
    while lower < inf:
        for graph, waiting, ready in (ahead, behind):
            while waiting.min_key() < lower:
                make_ready(graph, waiting, ready)
        joined = ready_ahead.min_key() + ready_behind.min_key() + forward.least_cost
        if joined <= lower:
            break
        lowest_f = min(waiting_ahead.min_key(), waiting_behind.min_key())
        if lowest_f > lower:
            lower = min(lowest_f, joined)
            continue
        # Nodes whose f equals the bound become ready one at a time, the deepest first. Most of
        # those whose f is the optimum are then never expanded.
        for graph, waiting, ready in (ahead, behind):
            if waiting.min_key() <= lower:
                make_ready(graph, waiting, ready)
    return lower


def make_ready(graph: Graph, waiting: Queue, ready: Queue) -> None:
    """Move a side's first waiting node to its ready nodes."""
    f = waiting.min_key()
    node = waiting.pop()
    ready.push(node, graph.g(node), f)
