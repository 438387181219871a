"""The A* of a textbook exercise, kept exactly, faults included, as a baseline.

It follows Haiyang Yu's Java n-puzzle solver: the blank moves up, down, left, right; the oldest node
of lowest f is taken; and a child that is already open is dropped even if its path is shorter.
"""

from typing import NamedTuple

import numpy as np

from boardsearch.base.notation import parse_integer
from boardsearch.core.components import Parameter
from boardsearch.core.registry import algorithm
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
from boardsearch.jit.compiling import Array, inlined, kernel
from boardsearch.runtime.run import Run
from boardsearch.tiles.geometry import (
    CLASSIC_ORDER,
    INFORMED_COUNTERS,
    Geometry,
    TileHeuristic,
    geometry_of,
    next_move,
    same_board,
)
from boardsearch.tiles.instance import Puzzle
from boardsearch.tiles.tuned.open_list import OpenList, new_open_list, with_room
from boardsearch.tiles.tuned.tree import UNSEEN, Nodes, Tree

# A board can be on the open list many times. Each entry is a "visit", with its own row of these
# fields.
_BOARD, _G, _PARENT, _TILE, _EARLIER_CLOSING, _CLOSINGS = range(6)
_USED, _MOST_CLOSINGS, _LAST = range(3)  # slots of `Visits.totals`


class Visits(NamedTuple):
    """Visits count from 1, so that 0 can mean none. The open list holds visit - 1."""

    rows: Array
    latest_closing: Array  # [board]: the visit that closed it last
    totals: Array  # the number of visits, the most closings of one board, and the last visit taken


_CAP = Parameter(
    "max_iterations",
    65_536,
    lambda value: parse_integer(value, least=1),
    "reaching this iteration ends the search as node_limit",
    as_limit="iterations",
)


@algorithm(
    title="Classic A*",
    default_heuristic="misplaced_with_blank",
    only_heuristics=("misplaced_with_blank",),
    parameters=(_CAP,),
    any_cost=False,
    counters=INFORMED_COUNTERS,
)
def classic_astar(
    puzzle: Puzzle, heuristic: TileHeuristic, run: Run, max_iterations: int
) -> Answer:
    """The A* of a textbook exercise, as a baseline. Its paths are not always shortest."""
    geometry = geometry_of(*puzzle.shape_and_goal, CLASSIC_ORDER)
    tree = Tree(puzzle.board, run)
    queue = new_open_list(oldest_first=True)
    rows = np.zeros((512, 6), np.int32)
    latest = np.zeros(len(tree.nodes.g), np.int32)
    totals = np.array([1, 1, 0])
    run.counters[GENERATED] = 1
    while True:
        visits = Visits(rows, latest, totals)
        signal = run.drive(_advance, geometry, heuristic, tree.nodes, queue, visits, max_iterations)
        if signal != FULL:
            break
        pushes = 4 * totals.item(_MOST_CLOSINGS) + 4
        tree.make_room()
        queue = with_room(queue, pushes, run)
        if len(latest) < len(tree.nodes.g):
            latest = run.grown(latest, len(tree.nodes.g))
        if totals[_USED] + pushes >= len(rows):
            rows = run.grown(rows, 2 * len(rows) + pushes)
    if signal == EXHAUSTED:
        return Answer(Status.NODE_LIMIT, f"reached its own cap of {max_iterations:,} iterations")
    tiles = []
    visit = totals[_LAST]
    while rows[visit, _PARENT]:
        tiles.append(rows.item(visit, _TILE))
        visit = rows[visit, _PARENT]
    return solved(tiles[::-1])


@kernel
def _advance(
    geometry: Geometry,
    heuristic: TileHeuristic,
    nodes: Nodes,
    queue: OpenList,
    visits: Visits,
    cap: int,
    counters: Array,
    stop: int,
) -> int:
    rows = visits.rows
    totals = visits.totals
    while counters[ITERATIONS] < stop:
        pushes = 4 * totals[_MOST_CLOSINGS] + 4
        if not (nodes.has_room() and queue.can_take(pushes) and totals[_USED] + pushes < len(rows)):
            return FULL
        visit = queue.pop() + 1
        totals[_LAST] = visit
        board = rows[visit, _BOARD]
        g = rows[visit, _G]
        blank = nodes.unpack(board)
        h = heuristic.initial(nodes.board)
        if counters[ITERATIONS] == 0:
            counters[INITIAL_H] = h
        counters[ITERATIONS] += 1
        if counters[ITERATIONS] == cap:
            return EXHAUSTED
        if same_board(nodes.board, geometry.goal):
            return FOUND
        _close(visits, visit)
        counters[EXPANDED] += 1
        onward = geometry.moves_from(blank, blank)
        while onward:
            cell, onward = next_move(onward)
            counters[GENERATED] += 1
            child = nodes.child(board, cell, blank)
            copies = 1 if nodes.g[child] == UNSEEN else _worse_closings(visits, child, g + 1)
            nodes.g[child] = g + 1
            f = g + 1 + heuristic.update(nodes.board, 0, h, (cell, blank))
            for _ in range(copies):
                queue.push(f, totals[_USED])
                totals[_USED] += 1
                row = rows[totals[_USED]]
                tile = nodes.board[cell]
                row[_BOARD] = child
                row[_G] = g + 1
                row[_PARENT] = visit
                row[_TILE] = tile
    return PAUSED


@inlined
def _close(visits: Visits, visit: int) -> None:
    """Add a visit to the linked list of its board's closings."""
    row = visits.rows[visit]
    row[_EARLIER_CLOSING] = visits.latest_closing[row[_BOARD]]
    row[_CLOSINGS] = visits.rows[row[_EARLIER_CLOSING], _CLOSINGS] + 1
    visits.latest_closing[row[_BOARD]] = visit
    visits.totals[_MOST_CLOSINGS] = max(visits.totals[_MOST_CLOSINGS], row[_CLOSINGS])


@inlined
def _worse_closings(visits: Visits, board: int, g: int) -> int:
    """How many times a board was closed with a greater g; 0 if it has never been closed."""
    count = 0
    closing = visits.latest_closing[board]
    while closing:
        count += visits.rows[closing, _G] > g
        closing = visits.rows[closing, _EARLIER_CLOSING]
    return count
