"""Breadth-first growth of a tree. Nodes are numbered as they are met, so the tree is the queue."""

import numpy as np

from boardsearch.core.result import EXHAUSTED, EXPANDED, FOUND, FULL, GENERATED, ITERATIONS, PAUSED
from boardsearch.jit.compiling import Array, kernel
from boardsearch.runtime.run import Run
from boardsearch.tiles.geometry import Geometry, next_move
from boardsearch.tiles.instance import Board
from boardsearch.tiles.tuned.tree import UNSEEN, Nodes, Tree


class BreadthFirst:
    """A tree that grows from its root, one layer of depth at a time."""

    def __init__(self, geometry: Geometry, root: Board, run: Run) -> None:
        self.tree = Tree(root, run)
        self._geometry, self._run = geometry, run
        self._cursor = np.zeros(1, np.int64)

    @property
    def front(self) -> int:
        """How many nodes have yet to be taken up."""
        return len(self.tree) - int(self._cursor[0])

    @property
    def last_taken(self) -> int:
        """The node at which the last `spread` stopped."""
        return int(self._cursor[0]) - 1

    def spread(self, towards: Tree | None = None) -> bool:
        """Expand the deepest layer. True at once if a node that it takes up is in `towards`."""
        end, run = len(self.tree), self._run
        while True:
            other = (self.tree if towards is None else towards).nodes
            arguments = (
                self._geometry,
                self.tree.nodes,
                self._cursor,
                end,
                other,
                towards is not None,
            )
            signal = run.drive(_advance, *arguments)
            del other, arguments  # or the old arrays would outlive the growth
            if signal != FULL:
                return signal == FOUND
            self.tree.make_room()


@kernel
def _advance(
    geometry: Geometry,
    nodes: Nodes,
    cursor: Array,
    end: int,
    other: Nodes,
    looking: bool,
    counters: Array,
    stop: int,
) -> int:
    while cursor[0] < end:
        if counters[ITERATIONS] >= stop:
            return PAUSED
        if not nodes.has_room():
            return FULL
        node = cursor[0]
        cursor[0] += 1
        counters[ITERATIONS] += 1
        blank = nodes.unpack(node)
        if looking:
            for word in range(len(other.key)):
                other.key[word] = nodes.packed[node, word]
            if other.find(False) >= 0:
                return FOUND
        counters[EXPANDED] += 1
        onward = geometry.moves_from(blank, nodes.came_from[node])
        while onward:
            cell, onward = next_move(onward)
            counters[GENERATED] += 1
            child = nodes.child(node, cell, blank)
            if nodes.g[child] == UNSEEN:
                nodes.reach(child, nodes.g[node] + 1, blank)
    return EXHAUSTED
