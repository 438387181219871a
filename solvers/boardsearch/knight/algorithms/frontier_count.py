"""Counts tours without listing them, by dynamic programming over a frontier (Knuth's DYNAHAM).

The squares are taken in order along the board's short side, and each is given its two moves. What
has been chosen so far is then a set of paths. All that matters for the rest is the frontier, the
later squares that those paths can reach: which are untouched, which are inside a path, and which
are the two ends of one. Choices that agree on this are one state, with the number of ways to it.

An open tour is counted as a closed one through an extra square, which joins its end to its start.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from boardsearch.core.registry import algorithm
from boardsearch.core.result import GENERATED, ITERATIONS, Answer, Status, counted
from boardsearch.jit.compiling import Array, inlined, kernel
from boardsearch.knight.instance import MOVES, Tour
from boardsearch.knight.rules import PRECHECK, why_impossible
from boardsearch.knight.tally import MOST, Tally
from boardsearch.runtime.counts import Counts
from boardsearch.runtime.run import Run

# A state has a byte for each slot of the frontier: one of these, or _END + the other end's slot.
_UNTOUCHED, _INNER, _END = range(3)
_NONE = -1
_WIDEST = 100  # a slot must fit in a byte


class Step(NamedTuple):
    """How one square gets its moves. Squares are given by their slots."""

    square: int
    choices: Array  # [choice]: the two later squares that it is joined to, or _NONE for no move
    needs: Array  # [neighbour]: its slot, and the degree below which it can no longer reach 2
    later: int  # how many squares come after it


@algorithm(
    title="Frontier count",
    tasks=("count",),
    parameters=(PRECHECK,),
    counters=(ITERATIONS, GENERATED),
)
def frontier_count(tour: Tour, _: None, run: Run, precheck: bool) -> Answer:
    """Add one square at a time, and merge the partial tours that agree at the frontier."""
    if precheck and (reason := why_impossible(tour)):
        return Answer(Status.UNSOLVABLE, reason, total=0)
    if tour.rows * tour.cols == 1:  # a tour of no moves, which the extra square cannot close
        return counted(int(not tour.closed))
    width, length = sorted((tour.rows, tour.cols))
    if width > _WIDEST:
        return Answer(Status.MEMORY_LIMIT, "no machine can hold the states of so wide a board")
    slots = _slots(width) if tour.closed else _slots(width) + 1
    words = (slots + 7) // 8
    states = np.array([[0] * words + [1]], np.uint64)  # each is followed by its count
    counts = Counts()
    for number in range(width * length):
        step = _step(tour, number)
        counters_before = run.counters.copy()
        room = 2 * len(states)
        while True:  # a step that fills its table is done again, in one of twice the size
            tally = Tally(words, room, run)
            if counts.search(run, _add_square, step, states.view(np.uint8), tally, counts):
                break
            run.counters[:] = counters_before
            counts.generated = counters_before[GENERATED]
            room *= 2
            del tally
        del states
        states = tally.rows()
        del tally
        row, col = _square(tour, number)
        run.note(row=row, col=col, states=len(states))
    total = int(states[:, -1].sum())  # at most the empty state is left
    if total >= MOST:
        return Answer(Status.GAVE_UP, "the count is past 2⁶³, which the results cannot hold")
    return counted(total)


def _slots(width: int) -> int:
    """One for a square, and one for each of the 2 × width + 1 after it that a move can reach."""
    return 2 * width + 2


def _square(tour: Tour, number: int) -> tuple[int, int]:
    """The squares are numbered from the end nearer the start, which makes fewer states."""
    width, length = sorted((tour.rows, tour.cols))
    line, place = divmod(number, width)
    tall = tour.rows >= tour.cols
    if not tour.closed and 2 * tour.start[not tall] >= length:
        line = length - 1 - line
    return (line, place) if tall else (place, line)


def _step(tour: Tour, number: int) -> Step:
    width, length = sorted((tour.rows, tour.cols))
    extra = slots = _slots(width)

    def onward(square: int) -> list[int]:
        """The neighbours that come after this step's square."""
        line, place = divmod(square, width)
        reached = ((line + down, place + right) for down, right in MOVES)
        found = (a * width + b for a, b in reached if 0 <= a < length and 0 <= b < width)
        return [other for other in found if other > number]

    def may_end(square: int) -> bool:
        """Colours alternate, so an open tour can end on only one of them."""
        colour = sum(_square(tour, square)) + sum(tour.start) + width * length - 1
        return not tour.closed and (colour % 2 == 0 or _square(tour, square) == tour.start)

    targets = [square % slots for square in onward(number)] + ([extra] if may_end(number) else [])
    choices = [
        (*chosen, _NONE, _NONE)[:2] for size in range(3) for chosen in combinations(targets, size)
    ]
    if not tour.closed and _square(tour, number) == tour.start:
        choices = [chosen for chosen in choices if extra in chosen]
    needs = [(one % slots, 2 - len(onward(one)) - may_end(one)) for one in onward(number)]
    return Step(
        number % slots,
        np.array(choices, np.int64).reshape(-1, 2),
        np.array([need for need in needs if need[1] > 0], np.int64).reshape(-1, 2),
        width * length - number - tour.closed,
    )


@kernel
def _add_square(step: Step, states: Array, tally: Tally, counts: Counts) -> bool:
    """Enter the successors of every state in the tally. Returns False if that has no room."""
    for index in range(len(states)):
        counts.check_limits()
        if tally.is_full():
            return False
        state = states[index]
        for choice in range(len(step.choices)):
            one = step.choices[choice, 0]
            other = step.choices[choice, 1]
            if _degree(state, step.square) + (one != _NONE) + (other != _NONE) != 2:
                continue
            child = tally.draft_bytes[tally.draft(state)]
            if _join(step, child, one) and _join(step, child, other) and _can_finish(step, child):
                child[step.square] = _UNTOUCHED  # the slot is free for a later square
                tally.add_draft()
                counts.generated += 1
        counts.count_iteration()
    tally.flush()
    return True


@inlined
def _degree(state: Array, slot: int) -> int:
    return 0 if state[slot] == _UNTOUCHED else 2 if state[slot] == _INNER else 1


@inlined
def _far_end(state: Array, slot: int) -> int:
    """An untouched square is both ends of a path of no moves."""
    return slot if state[slot] == _UNTOUCHED else int(state[slot]) - _END


@inlined
def _join(step: Step, state: Array, target: int) -> bool:
    """Add the move from the step's square to another. False if no tour can come of it."""
    if target == _NONE:
        return True
    if state[target] == _INNER:
        return False
    one = _far_end(state, step.square)
    other = _far_end(state, target)
    state[step.square] = state[target] = _INNER
    if one == target:  # this closes a cycle, which must hold every square
        inner = 0
        for slot in range(len(state) - 8):  # the last eight bytes are the count
            inner += state[slot] == _INNER
        return inner == 1 + step.later
    state[one] = _END + other
    state[other] = _END + one
    return True


@inlined
def _can_finish(step: Step, state: Array) -> bool:
    for neighbour in range(len(step.needs)):
        if _degree(state, step.needs[neighbour, 0]) < step.needs[neighbour, 1]:
            return False
    return True
