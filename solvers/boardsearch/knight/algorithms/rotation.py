"""Warnsdorff's rule, with Pósa's path rotations (1976) when it is stuck.

If the end of a path is a knight's move from an earlier square, the part after that square can be
reversed: the same squares are covered, and the path has a new end. Rotations are steered towards
the nearest free square, or towards the first once none is left and the tour has to close.
"""

from typing import NamedTuple

import numpy as np

from boardsearch.core.registry import algorithm
from boardsearch.core.result import Answer, Status, solved
from boardsearch.jit.compiling import Array, inlined, kernel, signed, unsigned
from boardsearch.jit.intrinsics import count_ones, lowest_one
from boardsearch.knight.instance import Tour
from boardsearch.knight.rules import why_impossible
from boardsearch.knight.walk import MoveHeuristic, Walk, new_walk, solution_of, square_at, width_of
from boardsearch.runtime.counts import Counts
from boardsearch.runtime.randomness import Rng, new_rng
from boardsearch.runtime.run import Run

_STARTS = 1000
_OPENING = 16  # how many first squares get extra randomness; they matter on narrow boards


class Steering(NamedTuple):
    """The state that rotations need in addition to the walk."""

    place: Array  # [square]: 1 + its index in the path; 0 if it has none
    ends: Array  # [square]: how often it has been the end, which pushes the search elsewhere
    width: int
    patience: int
    straying: bool


@algorithm(
    title="Rotations", default_heuristic="roth", tasks=("first",), complete=False, random=True
)
def rotation(tour: Tour, heuristic: MoveHeuristic, run: Run) -> Answer:
    """Follow the heuristic; when stuck, reverse the path's tail to get a new end."""
    if reason := why_impossible(tour):
        return Answer(Status.GAVE_UP, f"it did not try, because {reason}")
    # A closed tour may start anywhere. Roth's tie-break leaves the centre until last, so a path
    # that starts there also ends near its start.
    start = (tour.rows // 2, tour.cols // 2) if tour.closed else tour.start
    rng = new_rng(run.seed)
    patience = 200 + 10 * (tour.rows + tour.cols)
    counts = Counts()
    for attempt in range(_STARTS):
        walk = new_walk(tour, run, start)
        place, ends = run.zeros((2, len(walk.free)), np.int32)
        steering = Steering(place, ends, width_of(tour), patience, straying=attempt > 0)
        if counts.search(run, _attempt, walk, heuristic, steering, rng, counts):
            first = place[square_at(tour, *tour.start)] - 1
            return solved(solution_of(tour, np.roll(walk.path, -first)))
    return Answer(Status.GAVE_UP, f"rotations found no tour in {_STARTS} starts")


@kernel
def _attempt(
    walk: Walk, heuristic: MoveHeuristic, steering: Steering, rng: Rng, counts: Counts
) -> bool:
    """Returns False if the path cannot be rotated, or if many rotations do not lengthen it."""
    walk.enter(walk.start, heuristic)
    steering.place[walk.start] = 1
    counts.count_iteration()
    rotations = 0  # since the path last grew
    target = walk.start
    while not walk.is_tour():
        counts.check_limits()
        moves = walk.open_moves(walk.end())
        if moves:
            square = walk.end() + walk.step[_choose(walk, moves, heuristic, steering, rng)]
            walk.enter(square, heuristic)
            steering.place[square] = walk.length[0]
            rotations = 0
        else:
            if rotations == 0:
                target = _nearest_target(walk, steering.width)
                counts.count_work(len(walk.free))
            rotations += 1
            kept = _best_pivot(walk, target, steering, rng)
            if not kept or rotations > steering.patience:
                return False
            _reverse_tail(walk, steering.place, kept)
            steering.ends[walk.end()] += 1
            counts.count_work(walk.length[0] - kept)
        counts.count_iteration()
    return True


@inlined
def _choose(walk: Walk, moves: int, heuristic: MoveHeuristic, steering: Steering, rng: Rng) -> int:
    """Pick the heuristic's move. After a restart, sometimes pick a random one to vary the path."""
    odds = 3 if walk.length[0] <= _OPENING else len(walk.path)
    if not steering.straying or rng.below(odds):
        return walk.best_move(moves, heuristic)
    for _ in range(rng.below(count_ones(moves))):
        moves &= moves - 1
    return lowest_one(moves)


@inlined
def _offset(square: int, other: int, width: int) -> tuple[int, int]:
    return abs(square // width - other // width), abs(square % width - other % width)


@inlined
def _nearest_target(walk: Walk, width: int) -> int:
    """The nearest free square of the opposite colour to the path's end, or else the start.

    A rotation never changes the colour of the end, so only such a square can be entered next.
    """
    end = walk.end()
    best = walk.start
    nearest = 2**62
    for square in range(len(walk.free)):
        if walk.free[square]:
            down, across = _offset(square, end, width)
            if (down + across) % 2 and down + across < nearest:
                best = square
                nearest = down + across
    return best


@inlined
def _best_pivot(walk: Walk, target: int, steering: Steering, rng: Rng) -> int:
    """How many squares to keep before the reversed tail; 0 if there is no rotation."""
    best = 0
    lowest = 2**62
    full = walk.length[0] == len(walk.path)
    for move in range(8):
        kept = signed(steering.place[walk.end() + walk.step[move]])
        if 0 < kept < walk.length[0] - 1:
            end = signed(walk.path[kept])
            if walk.adjacent(end, walk.start) if full else walk.open_moves(end) != 0:
                return kept
            down, across = _offset(end, target, steering.width)
            cost = down + across + 2 * steering.ends[end] + rng.below(4)
            if cost < lowest:
                best = kept
                lowest = cost
    return best


@inlined
def _reverse_tail(walk: Walk, place: Array, kept: int) -> None:
    low = kept
    high = walk.length[0] - 1
    while low < high:
        early = walk.path[unsigned(low)]
        late = walk.path[unsigned(high)]
        walk.path[unsigned(low)] = late
        walk.path[unsigned(high)] = early
        place[unsigned(late)] = low + 1
        place[unsigned(early)] = high + 1
        low = low + 1
        high = high - 1
