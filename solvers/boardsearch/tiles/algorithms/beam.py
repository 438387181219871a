"""Beam search: breadth-first search that keeps only the most promising boards of each layer."""

from typing import NamedTuple

import numpy as np

from boardsearch.core.components import Parameter, algorithm
from boardsearch.core.notation import parse_whole
from boardsearch.core.result import (
    EXHAUSTED,
    EXPANDED,
    FOUND,
    FULL,
    GENERATED,
    INITIAL_H,
    ITERATIONS,
    PAUSED,
    Answer,
    Status,
    solved,
)
from boardsearch.jit.compiling import Array, kernel
from boardsearch.runtime.run import Run
from boardsearch.tiles.geometry import (
    GUIDED_COUNTERS,
    Geometry,
    TileHeuristic,
    geometry_of,
    next_move,
    same_board,
)
from boardsearch.tiles.instance import Puzzle
from boardsearch.tiles.tuned.tree import UNSEEN, Nodes, Tree

_WIDTH = Parameter(
    "width", 1000, lambda value: parse_whole(value, 1, 10**6), "how many boards a layer keeps"
)
_TAKEN, _CHILDREN = range(2)


class Layer(NamedTuple):
    """The nodes of one depth, and their new children."""

    members: Array
    children: Array
    scores: Array  # [child]: h in the high half and its place in `children` in the low
    totals: Array


@algorithm(
    title="Beam search",
    default_heuristic="manhattan",
    parameters=(_WIDTH,),
    counters=GUIDED_COUNTERS,
    complete=False,
)
def beam(puzzle: Puzzle, heuristic: TileHeuristic, run: Run, width: int) -> Answer:
    """Go layer by layer, keeping the `width` boards of lowest h that were not kept before."""
    geometry, tree = geometry_of(*puzzle.setting), Tree(puzzle.board, run)
    members = np.zeros(1, np.int64)
    run.counters[GENERATED] = 1
    while len(members):
        children, scores = run.zeros((2, 4 * len(members)), np.int64)
        layer = Layer(members, children, scores, np.zeros(2, np.int64))
        while (signal := run.drive(_advance, geometry, heuristic, tree.nodes, layer)) == FULL:
            tree.make_room()
        if signal == FOUND:
            return solved(tree.path_to(members.item(layer.totals[_TAKEN])))
        ranked = children[np.sort(scores[: layer.totals[_CHILDREN]]) & 0xFFFFFFFF]
        members = ranked[:width]
        tree.nodes.g[ranked[width:]] = UNSEEN
    return Answer(Status.GAVE_UP, "every board in the beam led only to boards seen before")


@kernel
def _advance(
    geometry: Geometry,
    heuristic: TileHeuristic,
    nodes: Nodes,
    layer: Layer,
    counters: Array,
    stop: int,
) -> int:
    totals = layer.totals
    while totals[_TAKEN] < len(layer.members):
        if counters[ITERATIONS] >= stop:
            return PAUSED
        if not nodes.has_room():
            return FULL
        node = layer.members[totals[_TAKEN]]
        counters[ITERATIONS] += 1
        blank = nodes.unpack(node)
        h = heuristic.initial(nodes.board)
        if node == 0:
            counters[INITIAL_H] = h
        if same_board(nodes.board, geometry.goal):
            return FOUND
        totals[_TAKEN] += 1
        counters[EXPANDED] += 1
        onward = geometry.moves_from(blank, nodes.came_from[node])
        while onward:
            cell, onward = next_move(onward)
            counters[GENERATED] += 1
            child, place = nodes.child(node, cell, blank), totals[_CHILDREN]
            if nodes.g[child] == UNSEEN:
                nodes.reach(child, nodes.g[node] + 1, blank)
                layer.children[place] = child
                layer.scores[place] = heuristic.update(nodes.board, 0, h, cell, blank) << 32 | place
                totals[_CHILDREN] += 1
    return EXHAUSTED
