"""Beam search that starts again ever wider (Zhang, 1998)."""

from math import inf

from boardsearch import search
from boardsearch.search import Graph


@search.algorithm(title="Anytime beam", optimal=True, anytime=True)
def anytime_beam(graph: Graph) -> None:
    """Beams of width 1, 2, 4 and so on, each kept under the best cost, until one drops no node."""
    layer = graph.queue()
    children = graph.queue()
    ranked = graph.queue()
    width = 1
    upper = inf  # the cost of the best path so far
    dropped = True
    while dropped:
        graph.restart()
        layer.push(graph.start)
        dropped = False
        while not layer.empty():
            while not layer.empty():
                node = layer.pop()
                if graph.is_goal(node):
                    upper = min(upper, graph.g(node))
                    graph.report(node)
                    continue
                for child, cost in graph.expand(node):
                    if graph.g(node) + cost < graph.g(child):
                        graph.link(child, node, cost)
                        children.push(child)
            while not children.empty():
                child = children.pop()
                if graph.g(child) + graph.h(child) < upper:
                    ranked.push(child, graph.g(child) + graph.h(child), graph.h(child))
            dropped |= ranked.size() > width
            while not ranked.empty():
                child = ranked.pop()
                if layer.size() < width:
                    layer.push(child)
        width *= 2
