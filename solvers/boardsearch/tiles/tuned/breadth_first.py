"""The tuned twins of `bfs` and `bidirectional_bfs` on tiles.

Why they are fast: nodes are numbered as they are met, so a tree is its own queue, and a cursor into
it says which node is next.
"""

import numpy as np

from boardsearch.core.registry import twin
from boardsearch.core.result import (
    EXHAUSTED,
    EXPANDED,
    FOUND,
    FULL,
    GENERATED,
    ITERATIONS,
    PAUSED,
    Answer,
    Status,
    solved,
)
from boardsearch.jit.compiling import Array, inlined, kernel
from boardsearch.runtime.run import Run
from boardsearch.search.state_table import copy_key
from boardsearch.tiles.geometry import Geometry, geometry_of, next_move, same_board
from boardsearch.tiles.instance import Puzzle
from boardsearch.tiles.tuned.tree import UNSEEN, Nodes, Tree

_FORWARD, _BACKWARD, _SIDE, _LAYER_END = range(4)  # each side's cursor; the side and layer in hand
_NO_PATH = Answer(Status.UNSOLVABLE, "no state that can be reached is a goal")


@twin()
def bfs(puzzle: Puzzle, _: None, run: Run) -> Answer:
    geometry, tree, cursor = (
        geometry_of(*puzzle.shape_and_goal),
        Tree(puzzle.board, run),
        np.zeros(1, int),
    )
    run.counters[GENERATED] = 1
    if spread(geometry, tree, cursor, 2**62, True, run) == FOUND:
        return solved(tree.path_to(cursor.item()))
    return _NO_PATH


def spread(geometry: Geometry, tree: Tree, cursor: Array, end: int, seeking: bool, run: Run) -> int:
    """Expand the nodes from the cursor up to `end`. If `seeking`, stop with it on the goal."""
    while (signal := run.drive(_one_way, geometry, tree.nodes, cursor, end, seeking)) == FULL:
        tree.make_room()
    return signal


@twin()
def bidirectional_bfs(puzzle: Puzzle, _: None, run: Run) -> Answer:
    geometry, state = geometry_of(*puzzle.shape_and_goal), np.zeros(4, np.int64)
    trees = forward, backward = Tree(puzzle.board, run), Tree(puzzle.goal, run)
    run.counters[GENERATED] = 2
    while (signal := run.drive(_both_ways, geometry, forward.nodes, backward.nodes, state)) == FULL:
        trees[state[_SIDE]].make_room()
    if signal != FOUND:
        return _NO_PATH
    meeting = tuple(trees[state[_SIDE]].nodes.board.tolist())
    there, back = (tree.path_to(tree.find(meeting)) for tree in trees)
    return solved(there + back[::-1])


@kernel
def _one_way(
    geometry: Geometry,
    nodes: Nodes,
    cursor: Array,
    end: int,
    seeking: bool,
    counters: Array,
    stop: int,
) -> int:
    while cursor[0] < min(end, nodes.used[0]):
        if counters[ITERATIONS] >= stop:
            return PAUSED
        if not nodes.has_room():
            return FULL
        counters[ITERATIONS] += 1
        blank = nodes.unpack(cursor[0])
        if seeking and same_board(nodes.board, geometry.goal):
            return FOUND
        _expand(geometry, nodes, cursor[0], blank, counters)
        cursor[0] += 1
    return EXHAUSTED


@kernel
def _both_ways(
    geometry: Geometry, forward: Nodes, backward: Nodes, state: Array, counters: Array, stop: int
) -> int:
    while True:
        if state[state[_SIDE]] == state[_LAYER_END]:
            ahead, behind = forward.used[0] - state[_FORWARD], backward.used[0] - state[_BACKWARD]
            if not (ahead and behind):
                return EXHAUSTED
            state[_SIDE] = _FORWARD if ahead <= behind else _BACKWARD
            state[_LAYER_END] = state[state[_SIDE]] + min(ahead, behind)
        side = state[_SIDE]
        nodes, other = (forward, backward) if side == _FORWARD else (backward, forward)
        while state[side] < state[_LAYER_END]:
            if counters[ITERATIONS] >= stop:
                return PAUSED
            if not nodes.has_room():
                return FULL
            counters[ITERATIONS] += 1
            blank = nodes.unpack(state[side])
            copy_key(nodes.packed[state[side]], other.key)
            if other.find(False) >= 0:
                return FOUND
            _expand(geometry, nodes, state[side], blank, counters)
            state[side] += 1


@inlined
def _expand(geometry: Geometry, nodes: Nodes, node: int, blank: int, counters: Array) -> None:
    counters[EXPANDED] += 1
    onward = geometry.moves_from(blank, nodes.came_from[node])
    while onward:
        cell, onward = next_move(onward)
        counters[GENERATED] += 1
        child = nodes.child(node, cell, blank)
        if nodes.g[child] == UNSEEN:
            nodes.reach(child, nodes.g[node] + 1, blank)
