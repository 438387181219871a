"""Budgeted tree search (Helmert, Lattimore, Lelis, Orseau and Sturtevant, 2019).

With real costs each threshold of IDA* may add just one node. This algorithm picks thresholds that
at least double the work. Such a threshold may pass the optimum, so it searches by branch and bound.
"""

from math import inf

import numpy as np

from boardsearch import search
from boardsearch.jit.compiling import Array
from boardsearch.search import Position

# Slots of the array `known`, which the functions below share.
UPPER = 0  # the cost of the best path so far
LOWER = 1  # a lower bound on the optimal cost
WORK = 2  # the expansions of the current attempt
BUDGET = 3  # the most expansions that the attempt may make
F_BELOW = 4  # the highest f that the attempt has expanded
F_BEYOND = 5  # the lowest f that the attempt has seen beyond its threshold


@search.algorithm(title="Budgeted tree search", optimal=True)
def budgeted(position: Position) -> bool:
    """IDA* while its work doubles; otherwise look for a threshold with 2 to 8 times the work."""
    known = np.array([inf, position.h(), 0, 0, 0, 0])
    work = 0.0
    while known[LOWER] < known[UPPER]:
        attempt(position, known, known[LOWER], inf)
        enough = known[WORK] >= 2 * work
        too_high = inf
        step = max(position.least_cost, 1.0)
        while not enough and known[LOWER] < min(too_high, known[UPPER]):
            # Raise the threshold exponentially until one overruns the budget, then bisect.
            threshold = known[LOWER] + step if too_high == inf else (known[LOWER] + too_high) / 2
            if attempt(position, known, threshold, 8 * work):
                enough = known[WORK] >= 2 * work
                step = 2 * step
            else:
                too_high = known[F_BELOW]
        work = max(2 * work, known[WORK])
    return False  # the best path has been reported


def attempt(position: Position, known: Array, threshold: float, budget: float) -> bool:
    """Search within a threshold, and return whether the search ended within the budget.

    If it did, the lower bound rises past the threshold.
    """
    known[WORK] = 0
    known[BUDGET] = budget
    known[F_BELOW] = 0
    known[F_BEYOND] = inf
    probe(position, known, 0.0, threshold)
    if known[WORK] < budget:
        known[LOWER] = max(known[LOWER], known[F_BEYOND])
    return bool(known[WORK] < budget)


def probe(position: Position, known: Array, g: float, threshold: float) -> None:
    """Depth-first branch and bound from this position, within the threshold and the budget."""
    if position.is_goal():
        known[UPPER] = g
        position.report()
        return
    known[WORK] += 1
    known[F_BELOW] = max(known[F_BELOW], g + position.h())
    for move, cost in position.expand():
        f = g + cost + position.h_after(move)
        if f > threshold:
            known[F_BEYOND] = min(known[F_BEYOND], f)
        elif max(f, known[LOWER]) < known[UPPER] and known[WORK] < known[BUDGET]:
            position.make(move)
            probe(position, known, g + cost, threshold)
            position.undo()
