"""The boards nearest a goal, with their exact distances."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from boardsearch.jit.compiling import Array, kernel
from boardsearch.runtime.run import unlimited_run
from boardsearch.tiles.geometry import Geometry, geometry_of, next_move
from boardsearch.tiles.instance import Board
from boardsearch.tiles.tuned.tree import UNSEEN, Nodes, Tree

EXHAUSTIVE_CELLS = 10  # with up to this many cells, the layers cover every solvable board
_ENOUGH_BOARDS = 50_000  # on larger boards, no layer is added once this many are stored


@dataclass(frozen=True)
class Layers:
    """Whole layers of breadth-first search from a goal."""

    tree: Tree
    starts: tuple[int, ...]  # the first node of each depth, and then the end of the last layer
    complete: bool  # whether the layers contain every solvable board

    @property
    def deepest(self) -> int:
        """The greatest distance reached."""
        return len(self.starts) - 2

    def boards_at(self, depth: int) -> Array:
        """All boards at one distance, one a row."""
        layer = slice(*self.starts[depth : depth + 2])
        return self.tree.boards(layer)

    def sizes(self) -> list[int]:
        """How many boards there are at each distance."""
        return [int(size) for size in np.diff(self.starts)]


@lru_cache(maxsize=4)
def layers_around(rows: int, cols: int, goal: Board) -> Layers:
    """Every solvable board of a small shape, or the nearest 50,000 or so of a large one."""
    geometry = geometry_of(rows, cols, goal)
    tree = Tree(goal, unlimited_run())
    starts = [0]
    expanded = 0
    while expanded < len(tree):
        starts.append(len(tree))
        if len(goal) > EXHAUSTIVE_CELLS and len(tree) > _ENOUGH_BOARDS:
            return Layers(tree, tuple(starts), complete=False)
        while expanded < starts[-1]:
            tree.make_room()
            expanded = _expand(geometry, tree.nodes, expanded, starts[-1])
    return Layers(tree, tuple(starts), complete=True)


@kernel
def _expand(geometry: Geometry, nodes: Nodes, first: int, end: int) -> int:
    """Expand nodes from `first`, until `end` or a full tree. Return the first unexpanded node."""
    for node in range(first, end):
        if not nodes.has_room():
            return node
        blank = nodes.unpack(node)
        onward = geometry.moves_from(blank, nodes.came_from[node])
        while onward:
            cell, onward = next_move(onward)
            child = nodes.child(node, cell, blank)
            if nodes.g[child] == UNSEEN:
                nodes.reach(child, nodes.g[node] + 1, blank)
    return end
