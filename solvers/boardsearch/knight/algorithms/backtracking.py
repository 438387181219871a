"""Depth-first search over the knight's moves."""

import numpy as np

from boardsearch.base.notation import parse_flag
from boardsearch.core.components import TUNED, Parameter
from boardsearch.core.registry import algorithm
from boardsearch.core.result import (
    BACKTRACKS,
    EXHAUSTED,
    FOUND,
    ITERATIONS,
    PAUSED,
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
    counters=(ITERATIONS, BACKTRACKS, SOLUTIONS),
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
    signal = run.drive(_advance, walk, heuristic, untried, scarce, prune, counting)
    return conclusion(tour, run, signal, solution_of(tour, walk.path))


def conclusion(tour: Tour, run: Run, signal: int, path: Array) -> Answer:
    """The answer of a search that has ended with this signal."""
    if tour.task == "count":
        # The search finds each closed tour twice, once in each direction.
        return counted(run.counters.item(SOLUTIONS) // (2 if tour.closed else 1))
    if signal == FOUND:
        return solved(path)
    return Answer(Status.UNSOLVABLE, "the whole search found no tour")


@kernel
def _advance(
    walk: Walk,
    heuristic: MoveHeuristic,
    untried: Array,
    scarce: Array,
    prune: bool,
    counting: bool,
    counters: Array,
    stop: int,
) -> int:
    while counters[ITERATIONS] < stop:
        length, square = walk.length[0], walk.start
        if length:
            moves = signed(untried[length])
            if not moves:
                if length == 1:
                    return EXHAUSTED
                walk.leave(heuristic)
                counters[BACKTRACKS] += 1
                continue
            move = walk.best_move(moves, heuristic)
            untried[length] = moves ^ 1 << move
            square = walk.end() + walk.step[move]
        walk.enter(square, heuristic)
        counters[ITERATIONS] += 1
        hopeless = prune and _strands(walk, scarce)
        untried[length + 1] = 0 if hopeless else walk.open_moves(square)
        if walk.is_tour():
            counters[SOLUTIONS] += 1
            if not counting:
                return FOUND
    return PAUSED


@inlined
def _strands(walk: Walk, scarce: Array) -> bool:
    """Whether the last step has made a tour impossible.

    A free square with one way in and no way on must come next or last; on a closed tour, next.
    `scarce[length]` counts the free squares of degree 0 or 1, and is brought up to date here.
    """
    length, square, stranded, single = walk.length[0], walk.end(), 0, 0
    for move in range(8):
        beside = unsigned(square + walk.step[move])
        stranded += walk.free[beside] & (walk.degree[beside] == 0)
        single += walk.free[beside] & (walk.degree[beside] == 1)
    lowered = not (walk.closed and length == 1)  # the start of a closed tour lowers no degree
    scarce[length] = scarce[length - 1] - (walk.degree[square] <= 1) + single * lowered
    if length >= len(walk.path) - 1:
        return False
    if stranded or (walk.closed and walk.degree[walk.start] == 0):
        return True
    return bool(scarce[length] - (single > 0) > (0 if walk.closed else 1))
