"""Counts solutions with all eight symmetries and vector instructions.

Every solution has one queen on each edge of the board: call those its ring. A symmetry maps the
completions of a ring onto those of its image, so only one ring of each family is searched, and its
count is multiplied by the size of the family. No solution needs to be looked at.

Why it is fast: within a ring, each row still to fill has a stack of partial boards. A batch of them
all place their next queen in one loop without a branch, which LLVM vectorises, and the surviving
boards are compacted onto this stack and the next. Arithmetic is cheap compared with those writes,
so a board is dropped as soon as any of the next three rows has no legal square.
"""

from typing import NamedTuple

import numpy as np

from boardsearch.base.notation import Square
from boardsearch.core.result import EXHAUSTED, ITERATIONS, PAUSED, SOLUTIONS
from boardsearch.jit.compaction import SPARE, Compactor, new_compactor
from boardsearch.jit.compiling import Array, inlined, kernel, u32, unsigned
from boardsearch.jit.intrinsics import align_frame, shift_left_32, shift_right_32
from boardsearch.queens.counting.ranges import LAST, NEXT, WEIGHT, RangeWorker
from boardsearch.runtime.threads import unshared

_BATCH = 512
_WIDTH = _BATCH + SPARE
_HEIGHT = 2 * _BATCH + SPARE
# A partial board is four masks over the columns of the next row to fill.
_MASKS = _TAKEN, _LEFTWARD, _RIGHTWARD, _UNTRIED = 0, 1, 2, 3
_TOP, _ALLOWED, _ROW = range(3)  # per level: stack height, allowed columns, and board row
_LAST_LEVEL = WEIGHT + 1  # one more slot of a worker's state


class Arrays(NamedTuple):
    """One thread's state."""

    state: Array
    levels: Array
    stacks: Array  # [level, mask, board]
    batch: Array  # [parents or children, mask, board]
    flat_stacks: Array  # the same memory; constant offsets let LLVM prove that rows never overlap
    flat_batch: Array


class RingCounter(RangeWorker):
    """A worker over a range of rings. A ring is four digits in base n: top, bottom, left, right."""

    def __init__(self, n: int, rings: int) -> None:
        stacks = unshared(n, 4, _HEIGHT, dtype=np.uint32)
        batch = unshared(2, 4, _WIDTH, dtype=np.uint32)
        self._state = unshared(4)
        levels = unshared(n, 3)
        self._state[LAST] = rings
        self._arrays = Arrays(self._state, levels, stacks, batch, stacks.ravel(), batch.ravel())
        self._n = n
        self._compactor = new_compactor(_BATCH)

    def advance(self, counters: Array, stop: int, cap: int) -> int:
        return int(_advance(self._n, self._arrays, self._compactor, counters, stop, cap))

    def ring_queens(self) -> list[Square]:
        """The queens of the ring that is being searched, for a trace."""
        ring = _digits(self._n, self._state.item(NEXT) - 1)
        return list(_squares(self._n, *ring)) if self._state[WEIGHT] else []


@kernel
def _advance(
    n: int, arrays: Arrays, compactor: Compactor, counters: Array, stop: int, cap: int
) -> int:
    align_frame()
    state = arrays.state
    levels = arrays.levels
    while counters[ITERATIONS] < stop:
        level = _busiest_level(levels, state[_LAST_LEVEL])
        if level >= 0:
            count = min(_BATCH, levels[level, _TOP], cap - counters[ITERATIONS])
            _place_batch(arrays, compactor, level, count)
            counters[ITERATIONS] += count
        elif state[NEXT] < state[LAST]:
            _begin_ring(n, arrays, state[NEXT])
            state[NEXT] += 1
        else:
            state[WEIGHT] = 0
            return EXHAUSTED
        # One column is left for the last row, so a board that has a square there is a solution.
        counters[SOLUTIONS] += state[WEIGHT] * levels[state[_LAST_LEVEL], _TOP]
        levels[state[_LAST_LEVEL], _TOP] = 0
    return PAUSED


@inlined
def _busiest_level(levels: Array, depth: int) -> int:
    """The level to expand next, or -1 if every stack is empty.

    It is the deepest level with a full batch, or else the shallowest that is not empty. This order
    keeps the stacks from overflowing.
    """
    shallowest = -1
    for level in range(depth - 1, -1, -1):
        if levels[level, _TOP] >= _BATCH:
            return level
        shallowest = level if levels[level, _TOP] else shallowest
    return shallowest


@inlined
def _place_batch(arrays: Arrays, compactor: Compactor, level: int, count: int) -> None:
    """Place one more queen on each of the top `count` boards of a level.

    A board with more squares to try goes back on its level, and its child goes on the next level.
    """
    levels = arrays.levels
    stacks = arrays.flat_stacks
    batch = arrays.flat_batch
    top = levels[level, _TOP] - count
    first = unsigned(level * 4 * _HEIGHT + top)
    children = 4 * _WIDTH
    gap, allowed = _row_ahead(arrays, level, 1)
    second = _row_ahead(arrays, level, 2)
    third = _row_ahead(arrays, level, 3)
    for board in range(count):
        at = first + unsigned(board)
        taken = stacks[at]
        untried = stacks[at + unsigned(_UNTRIED * _HEIGHT)]
        leftward = stacks[at + unsigned(_LEFTWARD * _HEIGHT)]
        rightward = stacks[at + unsigned(_RIGHTWARD * _HEIGHT)]
        rest = u32(untried & u32(untried - u32(1)))
        queen = u32(untried ^ rest)
        _store(batch, board, taken, leftward, rightward, rest)
        taken = u32(taken | queen)
        leftward = u32(leftward | queen)
        rightward = u32(rightward | queen)
        untried = _free(taken, leftward, rightward, gap, allowed)
        free_in_second = _free(taken, leftward, rightward, *second)
        free_in_third = _free(taken, leftward, rightward, *third)
        doomed = (free_in_second == 0) | (free_in_third == 0)
        untried = u32(0) if doomed else untried
        leftward = shift_right_32(leftward, gap)
        rightward = shift_left_32(rightward, gap)
        _store(batch, children + board, taken, leftward, rightward, untried)
    for step, height in ((0, top), (1, levels[level + 1, _TOP])):
        stack = arrays.stacks[level + step]
        levels[level + step, _TOP] = compactor.append(
            arrays.batch[step], _MASKS, count, stack, height
        )


@inlined
def _row_ahead(arrays: Arrays, level: int, ahead: int) -> tuple[int, int]:
    """The distance to the row `ahead` levels down, and the columns that the ring allows there.

    Past the last level, the last row is used.
    """
    there = arrays.levels[min(level + ahead, arrays.state[_LAST_LEVEL])]
    distance = there[_ROW] - arrays.levels[level, _ROW]
    return u32(distance), u32(there[_ALLOWED])


@inlined
def _free(taken: int, leftward: int, rightward: int, distance: int, allowed: int) -> int:
    """The legal squares of a row ahead."""
    attacked = taken | shift_right_32(leftward, distance) | shift_left_32(rightward, distance)
    return u32(allowed & u32(~attacked))


@inlined
def _store(batch: Array, at: int, taken: int, leftward: int, rightward: int, untried: int) -> None:
    batch[at + _TAKEN * _WIDTH] = taken
    batch[at + _UNTRIED * _WIDTH] = untried
    batch[at + _LEFTWARD * _WIDTH] = leftward
    batch[at + _RIGHTWARD * _WIDTH] = rightward


@inlined
def _begin_ring(n: int, arrays: Arrays, ring: int) -> None:
    """Set up the levels for a ring, unless it is illegal or not the least of its family."""
    state = arrays.state
    levels = arrays.levels
    edge = n - 1
    top, bottom, left, right = _digits(n, ring)
    queens = _squares(n, top, bottom, left, right)
    state[_LAST_LEVEL] = 0
    state[WEIGHT] = _family_size(n, top, bottom, left, right)
    if not (state[WEIGHT] and _is_legal(queens)):
        return
    depth = 0
    for row in range(1, edge):
        if edge - row != left and edge - row != right:
            attacked = 0
            for at, col in queens:
                queen = 1 << col
                distance = abs(row - at)
                attacked |= queen | queen << distance | queen >> distance
            levels[depth, _ALLOWED] = (1 << n) - 1 & ~attacked
            levels[depth, _ROW] = row
            depth += 1
    state[_LAST_LEVEL] = max(depth - 1, 0)
    root = arrays.stacks[0]
    root[_TAKEN, 0] = root[_LEFTWARD, 0] = root[_RIGHTWARD, 0] = 0
    root[_UNTRIED, 0] = levels[0, _ALLOWED]
    levels[0, _TOP] = depth == 0 or levels[0, _ALLOWED] != 0


@inlined
def _digits(n: int, ring: int) -> tuple[int, int, int, int]:
    return ring // n**3, ring // n**2 % n, ring // n % n, ring % n


@inlined
def _squares(n: int, top: int, bottom: int, left: int, right: int) -> tuple[Square, ...]:
    """The squares of a ring's queens.

    The least ring of a family has its queen nearest a corner in the top row. Searching from the
    opposite side takes a third fewer placements, so the ring is laid out upside down.
    """
    edge = n - 1
    return (edge, top), (0, bottom), (edge - left, 0), (edge - right, edge)


@inlined
def _is_legal(queens: tuple[tuple[int, int], ...]) -> bool:
    """Whether no two ring queens attack each other. A corner queen is listed twice."""
    for row, col in queens:
        for other_row, other_col in queens:
            down = abs(row - other_row)
            across = abs(col - other_col)
            if down + across and (down == across or not down or not across):
                return False
    return True


@inlined
def _family_size(n: int, top: int, bottom: int, left: int, right: int) -> int:
    """The number of rings symmetric to this one, or 0 if it is not the least of them."""
    ring = (top, bottom, left, right)
    unchanged = 0
    for symmetry in range(8):
        if (top, bottom, left, right) < ring:
            return 0
        unchanged += (top, bottom, left, right) == ring
        # Transposing and mirroring in turn goes through all eight.
        if symmetry % 2:
            top, bottom, left, right = left, right, top, bottom
        else:
            top, bottom, left, right = n - 1 - top, n - 1 - bottom, right, left
    return 8 // unchanged
