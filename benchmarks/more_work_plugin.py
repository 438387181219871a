"""IDA* and A* that search on after the goal, for a known share of extra nodes.

`copy` changes nothing, but makes another solver.
"""

from math import inf

import numpy as np

from boardsearch import search

FOUND = -inf
MANY = 2**62


@search.algorithm(optimal=True)
def longer_idastar(position, extra=0.0, copy=0):
    """It goes back to the start, searches the extra nodes again, and returns to the goal."""
    left = np.full(1, MANY)  # counts down the nodes
    path = np.full(100, -1)
    threshold = position.h()
    last = threshold
    while threshold != FOUND:
        last = threshold
        threshold = probe(position, threshold, left, path, 0)
    moves = path[: int(last)].copy()
    for _ in moves:
        position.undo()
    left[0] = int(extra * (MANY - left[0]))
    threshold = position.h()
    while left[0] > 0:
        threshold = probe(position, threshold, left, path, 0)
    for move in moves:
        position.make(move)
    return True


def probe(position, threshold, left, path, depth):
    if position.is_goal():
        return FOUND
    left[0] -= 1
    lowest = inf
    for move, cost in position.expand():
        h = position.h_after(move)
        if h <= threshold - cost and left[0] > 0:
            position.make(move)
            h = probe(position, threshold - cost, left, path, depth + 1)
            if h <= FOUND:
                path[depth] = move
                return FOUND
            position.undo()
        lowest = min(lowest, cost + h)
    return lowest


@search.algorithm(optimal=True)
def longer_astar(graph, extra=0.0, copy=0):
    """It goes on expanding after it has taken the goal from the open list."""
    frontier = graph.queue(newest_first=True)
    frontier.push(graph.start)
    goal = -1
    expanded = 0
    last = MANY
    while expanded < last:
        node = frontier.pop()
        if goal < 0 and graph.is_goal(node):
            goal = node
            last = int((1 + extra) * expanded)
            continue
        expanded += 1
        for child, cost in graph.expand(node):
            g = graph.g(node) + cost
            if g < graph.g(child):
                graph.link(child, node, cost)
                frontier.push(child, g + graph.h(child), -g)
    return goal
