"""Beam search: breadth-first search that keeps only the most promising states of each layer."""

from boardsearch import search
from boardsearch.base.notation import parse_integer
from boardsearch.search import Graph, Parameter

WIDTH = Parameter(
    "width", 1000, lambda value: parse_integer(value, 1, 10**6), "how many states a layer keeps"
)


@search.algorithm(title="Beam search", parameters=(WIDTH,))
def beam(graph: Graph, width: int) -> int | None:
    """Go layer by layer, keeping the `width` states of lowest h that were not kept before."""
    layer = graph.queue()
    children = graph.queue()
    ranked = graph.queue()
    layer.push(graph.start)
    while not layer.empty():
        while not layer.empty():
            node = layer.pop()
            if graph.is_goal(node):
                return node
            for child, cost in graph.expand(node):
                if not graph.reached(child):
                    graph.link(child, node, cost)
                    children.push(child)
        # Asking for h only now lets a batch heuristic evaluate the whole layer in one call.
        while not children.empty():
            child = children.pop()
            ranked.push(child, graph.h(child))
        while not ranked.empty():
            if layer.size() < width:
                layer.push(ranked.pop())
            else:
                graph.unlink(ranked.pop())
    return None
