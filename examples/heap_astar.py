"""A* as most programs write it: on a binary heap, which settles ties of f and g by its own layout.

The order is that of Python's heapq and of GCC's std::priority_queue, so this gives the node counts
of such a program. It never reopens a node. config/korf100.yaml sets it beside the built-in A*.
"""

from heapq import heappop, heappush

from boardsearch import search


@search.algorithm(
    title="A* on a heap",
    parameters=(search.WEIGHT, search.PRIORITY),
    bound=lambda weight, priority, consistent: priority.bound(weight, False, consistent),
)
def heap_astar(graph, weight, priority):
    """Weighted A* without reopening, with ties to high g and then to the heap's order."""
    is_open = graph.queue()
    is_open.push(graph.start)
    # NaN is neither less nor greater than another, so a comparison never gets as far as the node.
    heap = [(0.0, 0.0, float("nan"), graph.start)]
    while heap:
        node = heappop(heap)[-1]
        if not is_open.contains(node):
            continue  # it was pushed again with a lower g, and has been expanded
        is_open.remove(node)
        if graph.is_goal(node):
            return node
        for child, cost in graph.expand(node):
            g = graph.g(node) + cost
            if g < graph.g(child) and (is_open.contains(child) or not graph.reached(child)):
                graph.link(child, node, cost)
                is_open.push(child)
                f = round(priority.f(g, graph.h(child), weight), 9)
                heappush(heap, (f, -g, float("nan"), child))
