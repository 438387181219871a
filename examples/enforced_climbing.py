"""An algorithm for any domain: enforced hill climbing (Hoffmann and Nebel, 2001)."""

from boardsearch import search


@search.algorithm()
def enforced_climbing(graph):
    """Search breadth-first for a node of lower h, move there, and start again."""
    frontier = graph.queue()
    frontier.push(graph.start)
    lowest = graph.h(graph.start)
    while not frontier.empty():
        node = frontier.pop()
        if graph.is_goal(node):
            return node
        if graph.h(node) < lowest:
            lowest = graph.h(node)
            while not frontier.empty():
                graph.unlink(frontier.pop())
        for child, cost in graph.expand(node):
            if not graph.reached(child):
                graph.link(child, node, cost)
                frontier.push(child)
    return None
