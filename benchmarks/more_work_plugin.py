"""IDA* and A* that search on after the goal, for a known share of extra nodes.

`copy` changes nothing, but makes another solver.
"""

from math import inf

import numpy as np

from boardsearch import search

FOUND = -inf


@search.algorithm(optimal=True)
def longer_idastar(position, extra=0.0, copy=0):
    left = np.full(1, 2**62)  # counts down the nodes
    threshold = position.h()
    last = threshold
    while threshold != FOUND:
        last = threshold
        threshold = probe(position, threshold, left, 1)
    left[0] = int(extra * (2**62 - left[0]))
    while left[0] > 0:  # from the goal, to which each probe returns
        probe(position, last, left, 0)
    return True


def probe(position, threshold, left, wants_goal):
    if wants_goal and position.is_goal():
        return FOUND
    left[0] -= 1
    lowest = inf
    for move, cost in position.expand():
        h = position.h_after(move)
        if h <= threshold - cost and left[0] > 0:
            position.make(move)
            h = probe(position, threshold - cost, left, wants_goal)
            if h <= FOUND:
                return FOUND
            position.undo()
        lowest = min(lowest, cost + h)
    return lowest


@search.algorithm(optimal=True)
def longer_astar(graph, extra=0.0, copy=0):
    frontier = graph.queue(newest_first=True)
    frontier.push(graph.start)
    goal = -1
    expanded = 0
    last = 2**62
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
