"""The tuned twin of `astar` on tiles.

Why it is fast: priorities are integers in a sorted array of buckets, and a node takes 14 bytes,
since its parent is found again from the cell that the blank came from.
"""

from typing import NamedTuple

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
from boardsearch.jit.compiling import Array, inlined, kernel, signed
from boardsearch.runtime.run import Run
from boardsearch.search.ordering import TIE_BREAKS, thousandths
from boardsearch.tiles.geometry import Geometry, TileHeuristic, geometry_of, next_move, same_board
from boardsearch.tiles.instance import Puzzle
from boardsearch.tiles.tuned.open_list import OpenList, new_open_list, with_room
from boardsearch.tiles.tuned.tree import UNSEEN, Nodes, Tree

_TIE_BITS = 16


class Ranking(NamedTuple):
    """Nodes are taken by the lowest 1000 × g + `h_weight` × h, then `tie_weight` × g."""

    h_weight: int
    tie_weight: int


class Tally(NamedTuple):
    """The named counters, and the highest f so far."""

    reopened: Array
    below_optimum: Array
    highest: Array


@twin(
    applies=lambda puzzle, heuristic, priority, reopen, **params: (
        heuristic.integer and priority == "linear" and reopen
    )
)
def astar(
    puzzle: Puzzle,
    heuristic: TileHeuristic,
    run: Run,
    weight: float,
    tie_break: str,
    priority: str,
    reopen: bool,
) -> Answer:
    ties = TIE_BREAKS[tie_break]
    ranking = Ranking(thousandths(weight), ties.by_g)
    geometry = geometry_of(*puzzle.shape_and_goal)
    tree = Tree(puzzle.board, run)
    queue = new_open_list(oldest_first=not ties.newest_first)
    goal = np.zeros(1, np.int64)
    tally = Tally(
        run.meter.counter("reopened"), run.meter.counter("below_optimum"), np.zeros(1, int)
    )
    run.counters[GENERATED] = 1
    while True:
        signal = run.drive(_advance, geometry, heuristic, ranking, tree.nodes, queue, goal, tally)
        if signal != FULL:
            break
        tree.make_room()
        queue = with_room(queue, 4, run)
    if signal == EXHAUSTED:
        return Answer(Status.UNSOLVABLE, "no reachable board is the goal")
    return solved(tree.path_to(goal.item()))


@inlined
def _priority(ranking: Ranking, g: int, h: int) -> int:
    """One integer that orders nodes: f in the high bits, plus the tie-break in the low bits."""
    f = 1000 * g + ranking.h_weight * h
    return (f << _TIE_BITS) + ranking.tie_weight * min(g, (1 << _TIE_BITS) - 1)


@kernel
def _advance(
    geometry: Geometry,
    heuristic: TileHeuristic,
    ranking: Ranking,
    nodes: Nodes,
    queue: OpenList,
    goal: Array,
    tally: Tally,
    counters: Array,
    stop: int,
) -> int:
    goal_h = heuristic.initial(geometry.goal)
    while counters[ITERATIONS] < stop:
        if queue.is_empty():
            return EXHAUSTED
        if not (nodes.has_room() and queue.can_take(4)):
            return FULL
        node = queue.pop()
        if nodes.closed[node]:
            continue  # it was queued again with a lower g, and has been taken already
        nodes.closed[node] = True
        counters[ITERATIONS] += 1
        blank = nodes.unpack(node)
        g = signed(nodes.g[node])
        onward = geometry.moves_from(blank, nodes.came_from[node])
        _fetch_ahead(geometry, nodes, node, blank, onward)
        nodes.prefetch_node(queue.peek())
        h = heuristic.initial(nodes.board)
        if node == 0:
            counters[INITIAL_H] = h
        if g + h != tally.highest[0]:  # seldom, if h is consistent
            _note_f(tally, g + h, counters[EXPANDED])
        if h == goal_h and same_board(nodes.board, geometry.goal):
            goal[0] = node
            return FOUND
        counters[EXPANDED] += 1
        while onward:
            cell, onward = next_move(onward)
            counters[GENERATED] += 1
            child = nodes.child(node, cell, blank)
            # A shorter way reopens even a closed node, as an inconsistent heuristic requires.
            if g + 1 < nodes.g[child]:
                if nodes.g[child] != UNSEEN and nodes.closed[child]:
                    tally.reopened[0] += 1
                nodes.reach(child, g + 1, blank)
                child_h = heuristic.update(nodes.board, 0, h, (cell, blank))
                queue.push(_priority(ranking, g + 1, child_h), child)
    return PAUSED


@inlined
def _note_f(tally: Tally, f: int, expanded: int) -> None:
    """Keep `below_optimum` at the number of expansions whose f is under the highest so far."""
    if f > tally.highest[0]:
        tally.highest[0] = f
        tally.below_optimum[0] = expanded
    else:
        tally.below_optimum[0] += 1


@inlined
def _fetch_ahead(geometry: Geometry, nodes: Nodes, node: int, blank: int, onward: int) -> None:
    """Prefetch the hash slots of a node's children.

    A child that moves a tile nearer home is likely to be expanded next, so the slots of its own
    children are prefetched too.
    """
    while onward:
        cell, onward = next_move(onward)
        nodes.set_child_key(node, cell, blank)
        nodes.prefetch_key()
        promising = geometry.comes_nearer(nodes.board[cell], cell, blank)
        # Multiplying by False empties the list without a branch.
        beyond = geometry.moves_from(cell, blank) * promising
        while beyond:
            source, beyond = next_move(beyond)
            nodes.slide_key(source, cell)
            nodes.prefetch_key()
            nodes.slide_key(source, cell)
