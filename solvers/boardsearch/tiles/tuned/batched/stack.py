"""What the batched stacks share."""

from abc import ABC, abstractmethod
from typing import Self

import numpy as np

from boardsearch.core.result import FULL, PAUSED
from boardsearch.jit.compiling import Array, kernel
from boardsearch.runtime.threads import unshared
from boardsearch.tiles.geometry import TileHeuristic, as_array
from boardsearch.tiles.instance import Board

# Nodes have no parent pointers. Each carries the first moves of its path, its trail: two bits a
# move, which index KORF_ORDER. The rest of a path is found by searching again from the trail's end.
TRAIL_MOVES = 16

TOP, THRESHOLD, NEXT_THRESHOLD, GOAL_TRAIL = range(4)  # slots of `state`
NO_THRESHOLD = 2**62


def estimate_of(heuristic: TileHeuristic, board: Board) -> int:
    """A root's value. It also fills the heuristic's memo for depth 0."""
    initial = _initial.compiled_with((type(heuristic).__module__,))
    return int(initial(heuristic, as_array(board)))


@kernel
def _initial(heuristic: TileHeuristic, board: Array) -> int:
    return heuristic.initial(board)


class NodeStack(ABC):
    """One thread's pending nodes, all of them within the threshold."""

    node_axis: int  # which axis of `nodes` runs over the nodes

    def __init__(self, nodes: Array) -> None:
        self.nodes = nodes
        self.state = unshared(4)

    @abstractmethod
    def estimate(self, board: Board) -> int:
        """The heuristic's value."""

    @abstractmethod
    def add_root(self, board: Board) -> None:
        """Put a root at the bottom of the stack."""

    @abstractmethod
    def search(self, counters: Array, stop: int, cap: int) -> int:
        """Run the search kernel on this stack, and return its signal."""

    def reset(self, threshold: int, root: Board | None) -> None:
        """Start an iteration with this threshold. The stack holds `root`, or is empty if None."""
        self.state[TOP] = 0 if root is None else 1
        self.state[THRESHOLD] = threshold
        self.state[NEXT_THRESHOLD] = NO_THRESHOLD
        self.state[GOAL_TRAIL] = 0
        if root is not None:
            self.add_root(root)

    def advance(self, counters: Array, stop: int, cap: int) -> int:
        signal = self.search(counters, stop, cap)
        if signal != FULL:
            return signal
        self._grow()
        return PAUSED

    def pending(self) -> int:
        return int(self.state[TOP])

    def take_over(self, other: Self) -> None:
        """Take every second node, and so about half the work at every depth."""
        while self.nodes.size < other.nodes.size:
            self._grow()
        ours = np.moveaxis(self.nodes, self.node_axis, 0)
        theirs = np.moveaxis(other.nodes, self.node_axis, 0)
        kept = theirs[: other.pending() : 2].copy()
        taken = theirs[1 : other.pending() : 2]
        ours[: len(taken)] = taken
        theirs[: len(kept)] = kept
        self.state[TOP] = len(taken)
        other.state[TOP] = len(kept)

    def _grow(self) -> None:
        shape = list(self.nodes.shape)
        shape[self.node_axis] *= 2
        longer = unshared(*shape, dtype=self.nodes.dtype)
        self.nodes = np.concatenate([self.nodes, self.nodes], self.node_axis, out=longer)
