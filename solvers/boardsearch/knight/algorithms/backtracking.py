"""Depth-first search over the knight's moves.

A tour may have a million squares, which is too deep for recursion, so the stack is an array.
"""

import numpy as np

from boardsearch.base.notation import parse_flag
from boardsearch.core.components import TUNED, Parameter
from boardsearch.core.registry import algorithm
from boardsearch.core.result import (
    ITERATIONS,
    SOLUTIONS,
    Answer,
    Status,
    counted,
    solved,
)
from boardsearch.jit.compiling import Array, inlined, kernel, signed, unsigned
from boardsearch.knight.instance import TASKS, Tour
from boardsearch.knight.rules import PRECHECK, why_impossible
from boardsearch.knight.walk import MoveHeuristic, Walk, new_walk, solution_of
from boardsearch.runtime.counts import Counts
from boardsearch.runtime.run import Run

_PARAMETERS = (
    PRECHECK,
    Parameter("prune", False, parse_flag, "cut branches that strand a square"),
    TUNED,
)


@algorithm(
    title="Backtracking",
    default_heuristic="warnsdorff",
    parameters=_PARAMETERS,
    tasks=TASKS,
    counters=(ITERATIONS, "backtracks", SOLUTIONS),
)
def backtracking(
    tour: Tour, heuristic: MoveHeuristic, run: Run, precheck: bool, prune: bool
) -> Answer:
    """Try the moves in the heuristic's order, and undo at dead ends."""
    counting = tour.task == "count"
    if precheck and (reason := why_impossible(tour)):
        return Answer(Status.UNSOLVABLE, reason, total=0 if counting else None)
    walk = new_walk(tour, run)
    untried = run.zeros(len(walk.path) + 1, np.uint8)  # [length]: a bit for each move left
    scarce = run.zeros(len(walk.path) + 1, np.int32)
    scarce[0] = np.count_nonzero(walk.free & (walk.degree <= 1))
    counts = Counts()
    arguments = walk, heuristic, untried, scarce, prune, counting, counts
    run.counters[SOLUTIONS] = counts.search(run, _backtrack, *arguments)
    return conclusion(tour, run, solution_of(tour, walk.path))


def conclusion(tour: Tour, run: Run, path: Array) -> Answer:
    """The answer of a search that has ended on this path, and has counted its solutions."""
    tours = run.counters.item(SOLUTIONS)
    if tour.task == "count":
        # The search finds each closed tour twice, once in each direction.
        return counted(tours // 2 if tour.closed else tours)
    if tours:
        return solved(path)
    return Answer(Status.UNSOLVABLE, "the whole search found no tour")


@kernel
def _backtrack(
    walk: Walk,
    heuristic: MoveHeuristic,
    untried: Array,
    scarce: Array,
    prune: bool,
    counting: bool,
    counts: Counts,
) -> int:
    """Returns the number of tours found. Unless it is `counting`, it stops on the first."""
    tours = 0
    square = walk.start
    while True:
        walk.enter(square, heuristic)
        counts.count_iteration()
        if walk.is_tour():
            tours += 1
            if not counting:
                return tours
        counts.check_limits()
        hopeless = prune and _strands(walk, scarce)
        moves = 0 if hopeless else walk.open_moves(square)
        while not moves:  # a dead end: go back to the last square that has a move left
            if walk.length[0] == 1:
                return tours
            walk.leave(heuristic)
            counts.count("backtracks")
            moves = signed(untried[walk.length[0]])
        move = walk.best_move(moves, heuristic)
        untried[walk.length[0]] = moves ^ (1 << move)
        square = walk.end() + walk.step[move]


@inlined
def _strands(walk: Walk, scarce: Array) -> bool:
    """Whether the last step has made a tour impossible.

    A free square with one way in and no way on must come next or last; on a closed tour, next.
    `scarce[length]` counts the free squares of degree 0 or 1, and is brought up to date here.
    """
    length = walk.length[0]
    square = walk.end()
    stranded = 0
    single = 0
    for move in range(8):
        beside = unsigned(square + walk.step[move])
        stranded += walk.free[beside] & (walk.degree[beside] == 0)
        single += walk.free[beside] & (walk.degree[beside] == 1)
    if walk.closed and length == 1:  # the start of a closed tour lowers no degree
        single = 0
    scarce[length] = scarce[length - 1] - (walk.degree[square] <= 1) + single
    if length >= len(walk.path) - 1:
        return False
    if stranded or (walk.closed and walk.degree[walk.start] == 0):
        return True
    return bool(scarce[length] - (single > 0) > (0 if walk.closed else 1))
