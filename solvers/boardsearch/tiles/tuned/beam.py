"""The tuned twin of `beam` on tiles.

Why it is fast: a node takes 14 bytes, a layer is a plain array, and h is an integer.
"""

import numpy as np

from boardsearch.core.registry import twin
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
from boardsearch.tiles.geometry import Geometry, TileHeuristic, geometry_of, next_move, same_board
from boardsearch.tiles.instance import Puzzle
from boardsearch.tiles.tuned.open_list import OpenList, new_open_list, with_room
from boardsearch.tiles.tuned.tree import UNSEEN, Nodes, Tree

_NEXT, _END, _FIRST = range(3)  # a layer's array has the place of its next node, its end, its nodes


@twin()
def beam(puzzle: Puzzle, heuristic: TileHeuristic, run: Run, width: int) -> Answer:
    geometry, tree = geometry_of(*puzzle.shape_and_goal), Tree(puzzle.board, run)
    children, layer = (
        new_open_list(oldest_first=True),
        run.zeros(_FIRST + width, np.int64, lazy=True),
    )
    layer[_NEXT] = layer[_END] = _FIRST
    run.counters[GENERATED] = 1
    while (signal := run.drive(_advance, geometry, heuristic, tree.nodes, children, layer)) == FULL:
        tree.make_room()
        children = with_room(children, 4, run)
    if signal == FOUND:
        return solved(tree.path_to(layer.item(layer[_NEXT])))
    return Answer(Status.GAVE_UP, "beam ended without a path")


@kernel
def _advance(
    geometry: Geometry,
    heuristic: TileHeuristic,
    nodes: Nodes,
    children: OpenList,
    layer: Array,
    counters: Array,
    stop: int,
) -> int:
    while counters[ITERATIONS] < stop:
        if layer[_NEXT] == layer[_END]:
            if children.is_empty():
                return EXHAUSTED
            layer[_NEXT] = layer[_END] = _FIRST
            while not children.is_empty():
                if layer[_END] < len(layer):
                    layer[layer[_END]] = children.pop()
                    layer[_END] += 1
                else:
                    nodes.g[children.pop()] = UNSEEN
        if not (nodes.has_room() and children.can_take(4)):
            return FULL
        node = layer[layer[_NEXT]]
        counters[ITERATIONS] += 1
        blank = nodes.unpack(node)
        h = heuristic.initial(nodes.board)
        if node == 0:
            counters[INITIAL_H] = h
        if same_board(nodes.board, geometry.goal):
            return FOUND
        layer[_NEXT] += 1
        counters[EXPANDED] += 1
        onward = geometry.moves_from(blank, nodes.came_from[node])
        while onward:
            cell, onward = next_move(onward)
            counters[GENERATED] += 1
            child = nodes.child(node, cell, blank)
            if nodes.g[child] == UNSEEN:
                nodes.reach(child, nodes.g[node] + 1, blank)
                children.push(heuristic.update(nodes.board, 0, h, cell, blank), child)
    return PAUSED
