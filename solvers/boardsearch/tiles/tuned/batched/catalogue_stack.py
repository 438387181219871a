"""Batched IDA* under `partition: strongest`.

Why it is fast: a child needs several entries from main memory. A whole batch's entries are asked
for before the first is read, so the waits overlap.
"""

from typing import NamedTuple

import numpy as np

from boardsearch.core.result import EXHAUSTED, EXPANDED, FOUND, FULL, GENERATED, ITERATIONS, PAUSED
from boardsearch.jit.compiling import Array, kernel, signed, unsigned
from boardsearch.runtime.threads import unshared
from boardsearch.tiles.heuristics.patterns.catalogue import PENDING, Catalogue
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

_BATCH = 12
_CHILD = np.dtype([(name, np.uint8) for name in ("parent", "move", "source", "tile")])


class BatchBuffers(NamedTuple):
    """The move tables, and room for the current batch."""

    sources: Array  # [move]: the cell of the tile that slides
    onward: Array  # see `onward_moves`
    automaton: Array  # the table of `pruning.py`; a node's "state" is a state of this automaton
    parents: Array
    children: Array
    pending: Array  # [child]: what `Catalogue.locate` leaves for `Catalogue.evaluate`


class CatalogueStack(NodeStack):
    """The stack for a catalogue of partitions. Each node is a NumPy record."""

    node_axis = 0

    def __init__(self, puzzle: Puzzle, catalogue: Catalogue, prune: bool) -> None:
        small = [(name, np.uint32) for name in ("blank", "state", "g", "trail")]
        memo = ("memo", np.int64, catalogue.memo.shape[1])
        node = np.dtype([("board", np.uint8, 32), *small, memo])
        super().__init__(unshared(16 * _BATCH, dtype=node))
        self._catalogue = catalogue
        sources = np.zeros(4 * len(puzzle.goal), np.uint8)
        for blank, direction, cell in legal_moves(puzzle.rows, puzzle.cols):
            sources[4 * blank + direction] = cell
        self._work = BatchBuffers(
            sources,
            onward_moves(puzzle.rows, puzzle.cols, in_order=True),
            automaton(prune),
            unshared(_BATCH, dtype=node),
            unshared(4 * _BATCH + 4, dtype=_CHILD),
            unshared(4 * _BATCH, len(catalogue.pending), dtype=PENDING),
        )

    def estimate(self, board: Board) -> int:
        return estimate_of(self._catalogue, board)

    def add_root(self, board: Board) -> None:
        self.estimate(board)  # fills the memo for depth 0
        root = self.nodes[0]
        root["board"][: len(board)] = board
        root["memo"] = self._catalogue.memo[0]
        root["blank"] = board.index(0)
        root["state"] = START
        root["g"] = 0
        root["trail"] = 0

    def search(self, counters: Array, stop: int, cap: int) -> int:
        arrays = self._work, self.nodes, self.state, counters
        return int(_advance(self._catalogue, *arrays, stop, cap))


@kernel
def _advance(
    catalogue: Catalogue,
    work: BatchBuffers,
    stack: Array,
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
        top = state[TOP] - count
        children = 0
        counters[ITERATIONS] += count
        for number in range(count):
            work.parents[number] = stack[unsigned(top + number)]
        for number in range(count):
            parent = work.parents[number]
            if parent["memo"][0] == 0:  # a partition covers every tile, so only the goal sums to 0
                state[GOAL_TRAIL] = parent["trail"]
                return FOUND
            onward = work.onward[16 * parent["blank"] + (parent["state"] & 15)]
            for place in range(4):  # always four, so that the branch is predicted
                child = work.children[unsigned(children + place)]
                move = onward["moves"][place]
                child["parent"] = number
                child["move"] = move
            children += signed(onward["count"])
        counters[EXPANDED] += count
        counters[GENERATED] += children
        for number in range(children):
            child = work.children[number]
            parent = work.parents[child["parent"]]
            source = work.sources[child["move"]]
            tile = parent["board"][source]
            child["source"] = source
            child["tile"] = tile
            catalogue.locate(
                parent["memo"], child["tile"], source, parent["blank"], work.pending[number]
            )
        threshold = state[THRESHOLD]
        least_excess = unsigned(state[NEXT_THRESHOLD] - threshold - 1)
        for number in range(children):
            child = work.children[number]
            stack[unsigned(top)] = work.parents[child["parent"]]
            node = stack[unsigned(top)]
            direction = child["move"] & 3
            h = catalogue.evaluate(node["memo"], child["tile"], work.pending[number])
            node["board"][node["blank"]] = child["tile"]
            node["board"][child["source"]] = 0
            node["blank"] = child["source"]
            node["state"] = state_after(work.automaton, node["state"], direction)
            if node["g"] < TRAIL_MOVES:
                node["trail"] |= direction << 2 * node["g"]
            node["g"] += 1
            excess = node["g"] + h - threshold - 1
            top += excess < 0  # otherwise the next child overwrites it
            least_excess = min(least_excess, unsigned(excess))  # a negative excess wraps to huge
        state[TOP] = top
        state[NEXT_THRESHOLD] = threshold + 1 + signed(least_excess)
    return EXHAUSTED
