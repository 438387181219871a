"""Batched IDA* under pattern databases.

Why it is fast: a look-up in a large table waits for main memory, and depth-first search can start
the next only when it has the answer. Here the indices of a whole batch's children are worked out
first, each with a prefetch, so the waits overlap. The children are then sifted without a branch,
and only the survivors are written out in full.
"""

from typing import NamedTuple

import numpy as np

from boardsearch.compiling import Array, inlined, kernel, signed, unsigned
from boardsearch.intrinsics import prefetch
from boardsearch.outcome import EXHAUSTED, EXPANDED, FOUND, FULL, GENERATED, ITERATIONS, PAUSED
from boardsearch.tiles.batched.stack import (
    GOAL_TRAIL,
    NEXT_THRESHOLD,
    THRESHOLD,
    TOP,
    TRAIL_MOVES,
    NodeStack,
)
from boardsearch.tiles.frame import Frame, as_array, frame_of, next_move
from boardsearch.tiles.instance import Board, Puzzle
from boardsearch.tiles.patterns.lookup import Patterns

_BATCH = 64
# A node is a row of words: four for the board's bytes, these, and then a memo as `Patterns` keeps.
_BLANK, _PREVIOUS, _G, _TRAIL, _MEMO = range(4, 9)
# A child, until it is known to survive.
_PARENT, _CELL, _DIRECT, _MIRRORED = range(4)


class Scratch(NamedTuple):
    """The batch in hand."""

    parents: Array
    boards: Array  # the same memory as bytes
    children: Array
    survivors: Array


class PatternStack(NodeStack):
    """Nodes are rows."""

    node_axis = 0

    def __init__(self, puzzle: Puzzle, patterns: Patterns) -> None:
        width = _MEMO + patterns.memo.shape[1]
        super().__init__(np.empty((16 * _BATCH, width), np.int64))
        self._patterns, self._frame = patterns, frame_of(*puzzle.setting)
        parents, children = np.empty((_BATCH, width), np.int64), np.empty((4 * _BATCH, 4), np.int64)
        survivors = np.empty(4 * _BATCH + 1, np.uint32)
        self._scratch = Scratch(parents, parents.view(np.uint8), children, survivors)

    def estimate(self, board: Board) -> int:
        return int(_estimate(self._patterns, as_array(board)))

    def plant(self, board: Board) -> None:
        self.estimate(board)
        root = self.nodes[0]
        root[_BLANK:] = board.index(0), board.index(0), 0, 0, *self._patterns.memo[0]
        root.view(np.uint8)[: len(board)] = board

    def search(self, counters: Array, stop: int, cap: int) -> int:
        arrays = (self._frame, self.nodes, self.nodes.view(np.uint8), self.state)
        return int(_advance(self._patterns, self._scratch, *arrays, counters, stop, cap))


@kernel
def _estimate(patterns: Patterns, board: Array) -> int:
    return patterns.initial(board)


@kernel
def _advance(
    patterns: Patterns,
    scratch: Scratch,
    frame: Frame,
    stack: Array,
    stack_boards: Array,
    state: Array,
    counters: Array,
    stop: int,
    cap: int,
) -> int:
    while state[TOP]:
        if counters[ITERATIONS] >= stop:
            return PAUSED
        if state[TOP] + 3 * _BATCH > len(stack):
            return FULL
        count = min(_BATCH, state[TOP], cap - counters[ITERATIONS])
        top, children = state[TOP] - count, 0
        for node in range(count):
            parent = scratch.parents[node]
            _copy(stack[unsigned(top + node)], parent)
            counters[ITERATIONS] += 1
            if parent[_MEMO] == 0:  # the groups hold every tile, so only the goal sums to 0
                state[GOAL_TRAIL] = parent[_TRAIL]
                return FOUND
            counters[EXPANDED] += 1
            children = _list_children(patterns, scratch, frame, node, children)
        counters[GENERATED] += children
        survivors = _sift(patterns, scratch, children, state)
        for place in range(survivors):
            child, slot = scratch.children[scratch.survivors[place]], unsigned(top + place)
            _write(patterns, scratch, child, stack[slot], stack_boards[slot])
        state[TOP] = top + survivors
    return EXHAUSTED


@inlined
def _copy(source: Array, target: Array) -> None:
    for word in range(len(source)):
        target[word] = source[word]


@inlined
def _slot(patterns: Patterns, view: int, tile: int) -> int:
    return unsigned(_MEMO + 2 + patterns.slot[view, tile])


@inlined
def _list_children(
    patterns: Patterns, scratch: Scratch, frame: Frame, node: int, listed: int
) -> int:
    parent, board = scratch.parents[node], scratch.boards[node]
    blank = parent[_BLANK]
    onward = frame.moves_from(blank, parent[_PREVIOUS])
    while onward:
        cell, onward = next_move(onward)
        direct, mirrored = patterns.index_changes(board, cell, blank)
        direct += parent[_slot(patterns, 0, board[cell])] >> 8
        mirrored += parent[_slot(patterns, 1, board[cell])] >> 8
        prefetch(patterns.table, direct)
        prefetch(patterns.table, mirrored)
        child = scratch.children[unsigned(listed)]
        child[_PARENT], child[_CELL], child[_DIRECT], child[_MIRRORED] = (
            node,
            cell,
            direct,
            mirrored,
        )
        listed += 1
    return listed


@inlined
def _new_sum(patterns: Patterns, parent: Array, view: int, tile: int, index: int) -> int:
    old_entry = parent[_slot(patterns, view, tile)] & 255
    return signed(parent[_MEMO + view] - old_entry + patterns.table[unsigned(index)])


@inlined
def _sift(patterns: Patterns, scratch: Scratch, children: int, state: Array) -> int:
    threshold, survivors = state[THRESHOLD], 0
    least_excess = unsigned(state[NEXT_THRESHOLD] - threshold - 1)
    for index in range(children):
        child = scratch.children[index]
        node = unsigned(child[_PARENT])
        parent, tile = scratch.parents[node], scratch.boards[node, unsigned(child[_CELL])]
        h = _new_sum(patterns, parent, 0, tile, child[_DIRECT])
        if patterns.views == 2:
            h = max(h, _new_sum(patterns, parent, 1, tile, child[_MIRRORED]))
        excess = parent[_G] + h - threshold
        scratch.survivors[unsigned(survivors)] = index
        survivors += excess < 0
        least_excess = min(least_excess, unsigned(excess))  # a survivor's wraps round to be huge
    state[NEXT_THRESHOLD] = threshold + 1 + signed(least_excess)
    return survivors


@inlined
def _write(patterns: Patterns, scratch: Scratch, child: Array, node: Array, board: Array) -> None:
    parent, cell = scratch.parents[unsigned(child[_PARENT])], child[_CELL]
    blank, g = parent[_BLANK], parent[_G]
    tile = scratch.boards[unsigned(child[_PARENT]), unsigned(cell)]
    _copy(parent, node)
    board[unsigned(blank)], board[unsigned(cell)] = tile, 0
    node[_BLANK], node[_PREVIOUS], node[_G] = cell, blank, g + 1
    if g < TRAIL_MOVES:
        node[_TRAIL] |= (cell >= blank - 1) + (cell > blank) + (cell > blank + 1) << 2 * g
    for view in range(patterns.views):
        index = child[_DIRECT + view]
        node[_MEMO + view] = _new_sum(patterns, parent, view, tile, index)
        node[_slot(patterns, view, tile)] = index << 8 | patterns.table[unsigned(index)]
