"""Batched IDA* under pattern databases.

Why it is fast: a look-up in a large table waits for main memory, and depth-first search can start
the next only when it has the answer. Here a whole batch's indices are worked out first, each with a
prefetch, so the waits overlap; and the children are sifted without a branch.

A move is sideways in one view of the board, where its index changes by a constant, and upright in
the other, where it depends on the tiles passed. The cheap view goes first, and prunes most of the
children that will be pruned. Only the final survivors are written out in full.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from boardsearch.core.result import EXHAUSTED, EXPANDED, FOUND, FULL, GENERATED, ITERATIONS, PAUSED
from boardsearch.jit.compiling import Array, inlined, kernel, signed, unsigned
from boardsearch.jit.intrinsics import prefetch
from boardsearch.runtime.threads import unshared
from boardsearch.tiles.geometry import KORF_ORDER
from boardsearch.tiles.heuristics.patterns.lookup import ENTRY_BITS, ENTRY_MASK, SUMS, Patterns
from boardsearch.tiles.instance import Board, Puzzle
from boardsearch.tiles.pruning import START, automaton, state_after
from boardsearch.tiles.tuned.batched.moves import legal_moves, onward_moves
from boardsearch.tiles.tuned.batched.stack import (
    GOAL_TRAIL,
    NEXT_THRESHOLD,
    THRESHOLD,
    TOP,
    TRAIL_MOVES,
    NodeStack,
    estimate_of,
)

_BATCH = 48
_CELLS = 32
_SIDEWAYS, _UPRIGHT = range(2)

# Nodes, children and effects are NumPy records, so their fields are at constant offsets. A pair
# holds the [sideways, upright] views. _CHILD is a child that is not yet on the stack: its new table
# indices and its sums, which at first lack the new table entries.
_CHILD = np.dtype(
    [
        ("parent", np.uint16),
        ("move", np.uint16),
        ("effect", np.uint16),
        ("g", np.uint16),
        ("index", np.int64, 2),
        ("sum", np.int32, 2),
    ]
)


class Scratch(NamedTuple):
    """The move tables, and working space for the current batch."""

    moves: Array  # [blank × 4 + direction]: the tile's cell, and the cells that it passes
    onward: Array  # see `onward_moves`
    automaton: Array  # the table of `pruning.py`; a node's "state" is a state of this automaton
    effects: Array  # [direction × _CELLS + tile]
    parents: Array
    children: Array
    survivors: Array


class PatternStack(NodeStack):
    """The stack for pattern databases. Each node is a NumPy record."""

    node_axis = 0

    def __init__(self, puzzle: Puzzle, patterns: Patterns, prune: bool) -> None:
        # With one view, the other is a spare slot that never changes, and whose sum stays 0.
        spare_slots = 1 if patterns.views == 1 else 0
        node = _node_type(patterns.memo.shape[1] + spare_slots)
        super().__init__(unshared(16 * _BATCH, dtype=node))
        self._patterns = patterns
        self._scratch = Scratch(
            moves=_moves(puzzle, patterns),
            onward=onward_moves(puzzle.rows, puzzle.cols, prune),
            automaton=automaton(prune),
            effects=_effects(patterns),
            parents=unshared(_BATCH, dtype=node),
            children=unshared(4 * _BATCH + 4, dtype=_CHILD),
            survivors=unshared(4 * _BATCH + 1, dtype=np.uint16),
        )

    def estimate(self, board: Board) -> int:
        return estimate_of(self._patterns, board)

    def add_root(self, board: Board) -> None:
        self.estimate(board)  # fills the memo for depth 0
        root = self.nodes[0]
        patterns = self._patterns
        root["board"][: len(board)] = board
        memo = patterns.memo[0]
        if patterns.views == 1:
            memo = np.append(memo, patterns.table[:1])  # the spare slot: index 0, and its entry
        root["memo"] = memo
        root["blank"] = board.index(0)
        root["state"] = START
        root["g"] = 0
        root["trail"] = 0

    def search(self, counters: Array, stop: int, cap: int) -> int:
        table = self._patterns.table
        return int(_advance(table, self._scratch, self.nodes, self.state, counters, stop, cap))


@cache
def _node_type(memo_length: int) -> np.dtype[Any]:
    small = [(name, np.uint32) for name in ("blank", "state", "g", "trail")]
    return np.dtype([("board", np.uint8, _CELLS), *small, ("memo", np.int64, memo_length)])


@cache
def _effect_type(change: np.dtype[Any]) -> np.dtype[Any]:
    """What sliding one tile in one direction does: which sums and slots change, and how."""
    columns = [("sum", np.uint8, 2), ("slot", np.uint8, 2)]
    return np.dtype([*columns, ("advance", np.int64, 2), ("passing", change, _CELLS)], align=True)


def _moves(puzzle: Puzzle, patterns: Patterns) -> Array:
    """The `moves` of `Scratch`. A short list of passed cells is padded with the blank's cell."""
    cells = len(puzzle.goal)
    lengthways = puzzle.cols - 1
    moves = np.zeros(4 * cells, [("cell", np.uint8), ("passed", np.uint8, (lengthways,))])
    for blank, direction, cell in legal_moves(puzzle.rows, puzzle.cols):
        passed = patterns.cells_passed(cell, blank)
        padding = [blank] * (lengthways - len(passed))
        moves[4 * blank + direction] = cell, passed + padding
    return moves


def _effects(patterns: Patterns) -> Array:
    effects = np.zeros((4, _CELLS), _effect_type(patterns.passing.dtype))
    slots = patterns.slots.reshape(-1, 2).copy()
    if patterns.views == 1:
        slots[:, 1] = SUMS + len(patterns.offset)
    advance = patterns.advance.reshape(4, -1, 2)
    effects["passing"] = patterns.passing.reshape(4, len(slots), -1)[:, :_CELLS, :_CELLS]
    for direction, (down, _) in enumerate(KORF_ORDER):
        views = [1, 0] if down else [0, 1]
        effects["sum"][direction] = views
        effects["slot"][direction] = slots[:_CELLS, views]
        effects["advance"][direction] = advance[direction, :_CELLS][:, views]
    return effects.ravel()


@kernel
def _advance(
    table: Array, scratch: Scratch, stack: Array, state: Array, counters: Array, stop: int, cap: int
) -> int:
    while state[TOP]:
        if counters[ITERATIONS] >= stop:
            return PAUSED
        if state[TOP] + 3 * _BATCH > len(stack):
            return FULL
        count = min(_BATCH, state[TOP], cap - counters[ITERATIONS])
        top = state[TOP] - count
        children = 0
        counters[ITERATIONS] += count
        counters[EXPANDED] += count
        for node in range(count):  # a separate loop, or LLVM copies each record piecemeal
            scratch.parents[node] = stack[unsigned(top + node)]
        for node in range(count):
            popped = scratch.parents[node]
            if popped["memo"][0] == 0:  # the groups cover every tile, so only the goal sums to 0
                state[GOAL_TRAIL] = popped["trail"]
                counters[EXPANDED] -= count
                return FOUND
            children = _list_children(scratch, popped, node, children)
        counters[GENERATED] += children
        for place in range(children):
            _locate_sideways(table, scratch, scratch.children[place])
        survivors = _sift_sideways(table, scratch, children, state)
        for place in range(survivors):
            _locate_upright(table, scratch, scratch.children[scratch.survivors[place]])
        survivors = _sift_upright(table, scratch, survivors, state)
        for place in range(survivors):
            child = scratch.children[scratch.survivors[place]]
            stack[unsigned(top + place)] = scratch.parents[child["parent"]]
            _make_move(table, scratch, child, stack[unsigned(top + place)])
        state[TOP] = top + survivors
    return EXHAUSTED


@inlined
def _list_children(scratch: Scratch, parent: Any, node: int, listed: int) -> int:
    """List a node's children, and return the new length of the list.

    All four slots are written but only the legal moves are counted, because a loop of varying
    length would cause branch mispredictions.
    """
    onward = scratch.onward[16 * parent["blank"] + (parent["state"] & 15)]
    for place in range(4):
        child = scratch.children[unsigned(listed + place)]
        move = onward["moves"][place]
        child["parent"] = node
        child["move"] = move
    return listed + signed(onward["count"])


@inlined
def _locate(table: Array, child: Any, parent: Any, effect: Any, view: int, jump: int) -> None:
    """In one view, prefetch a child's entry, and set its index and its sum without that entry."""
    slot = parent["memo"][effect["slot"][view]]
    index = (slot >> ENTRY_BITS) + effect["advance"][view] + jump
    prefetch(table, index)
    other_entries = parent["memo"][effect["sum"][view]] - (slot & ENTRY_MASK)
    child["index"][view] = index
    child["sum"][view] = other_entries


@inlined
def _locate_sideways(table: Array, scratch: Scratch, child: Any) -> None:
    parent = scratch.parents[child["parent"]]
    move = child["move"]
    effect = (move & 3) * _CELLS + parent["board"][scratch.moves[move]["cell"]]
    g = parent["g"] + 1
    child["effect"] = effect
    child["g"] = g
    _locate(table, child, parent, scratch.effects[effect], _SIDEWAYS, 0)


@inlined
def _locate_upright(table: Array, scratch: Scratch, child: Any) -> None:
    parent = scratch.parents[child["parent"]]
    effect = scratch.effects[child["effect"]]
    jump = 0
    passed = scratch.moves[child["move"]]["passed"]
    for place in range(len(passed)):
        jump += effect["passing"][parent["board"][passed[place]]]
    _locate(table, child, parent, effect, _UPRIGHT, jump)


@inlined
def _sift_sideways(table: Array, scratch: Scratch, children: int, state: Array) -> int:
    """List the children that survive the sideways view, and return their number."""
    # One view's f may be below the true f, so it cannot set the next threshold. Until the next
    # threshold has reached its minimum, threshold + 2, keep every child that might still lower it.
    settled = state[NEXT_THRESHOLD] == state[THRESHOLD] + 2
    bound = state[THRESHOLD] if settled else state[NEXT_THRESHOLD]
    survivors = 0
    for place in range(children):
        child = scratch.children[place]
        h = child["sum"][_SIDEWAYS] + table[unsigned(child["index"][_SIDEWAYS])]
        child["sum"][_SIDEWAYS] = h
        scratch.survivors[unsigned(survivors)] = place
        survivors += child["g"] + h <= bound
    return survivors


@inlined
def _sift_upright(table: Array, scratch: Scratch, candidates: int, state: Array) -> int:
    """Keep the candidates that are within the threshold in both views, and return their number.

    The other candidates may lower the next threshold.
    """
    threshold = state[THRESHOLD]
    survivors = 0
    least_excess = unsigned(state[NEXT_THRESHOLD] - threshold - 1)
    for candidate in range(candidates):
        place = scratch.survivors[candidate]
        child = scratch.children[place]
        h = child["sum"][_UPRIGHT] + table[unsigned(child["index"][_UPRIGHT])]
        excess = child["g"] + max(h, child["sum"][_SIDEWAYS]) - threshold - 1
        child["sum"][_UPRIGHT] = h
        scratch.survivors[unsigned(survivors)] = place
        survivors += excess < 0
        least_excess = min(least_excess, unsigned(excess))  # a negative excess wraps to huge
    state[NEXT_THRESHOLD] = threshold + 1 + signed(least_excess)
    return survivors


@inlined
def _make_move(table: Array, scratch: Scratch, child: Any, node: Any) -> None:
    """Turn a copy of the parent into the child."""
    effect = scratch.effects[child["effect"]]
    direction = child["move"] & 3
    g = child["g"]
    cell = scratch.moves[child["move"]]["cell"]
    node["board"][child["move"] >> 2] = child["effect"] % _CELLS
    node["board"][cell] = 0
    node["blank"] = cell
    node["g"] = g
    node["state"] = state_after(scratch.automaton, node["state"], direction)
    if g <= TRAIL_MOVES:
        node["trail"] |= direction << 2 * (g - 1)
    for view in (_SIDEWAYS, _UPRIGHT):
        index = child["index"][view]
        node["memo"][effect["slot"][view]] = index << ENTRY_BITS | table[unsigned(index)]
        node["memo"][effect["sum"][view]] = child["sum"][view]
