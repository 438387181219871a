"""Follows a depth-first search.

A position keeps no tree and knows of no threshold, so both are worked out here. A node is a
sequence of moves, and a pass begins whenever the start is expanded.
"""

import math
from contextlib import suppress

import numpy as np

from boardsearch.base.errors import PluginError
from boardsearch.runtime.expansions import (
    FORWARD,
    Expansion,
    Node,
    NodeStatus,
    SearchTracer,
    Snapshot,
)
from boardsearch.runtime.run import Run
from boardsearch.search.domain import EDGE
from boardsearch.search.position import Position
from boardsearch.search.watching.follower import Follower

_ROOT = 0
_ROUNDING = 1 + 1e-9  # keys within this factor of a threshold are inside it


class PositionFollower(Follower):
    """If the algorithm counts `thresholds`, each pass is taken to have the threshold of IDA*.

    That is the lowest g + weight × h among the nodes that the pass before left unexpanded. A pass
    that expands a node beyond this value has its threshold raised to that node's.
    """

    def __init__(self, tracer: SearchTracer, run: Run, position: Position, most_moves: int) -> None:
        super().__init__(tracer, run)
        self._position = position
        self._edges = np.zeros(most_moves, EDGE)
        self._child_states = np.zeros((most_moves, len(position.state)), position.state.dtype)
        self._degree = 0
        self._numbers: dict[tuple[int, int], int] = {}  # by the parent's number and the move
        self._passes = 0
        self._threshold = -math.inf
        self._expanded: set[int] = set()  # in this pass
        self._unexpanded: dict[int, float] = {}  # the keys of the pass's other nodes

    def evaluate(self) -> None:
        position = self._position
        self._degree = position.write_children(self._edges, self._child_states)
        self._edges["h"] = np.nan
        # The search may end before it evaluates all of these children. So neither the heuristic's
        # random numbers nor its failures may reach the search from here.
        with self.run.keeping_random_state(), suppress(PluginError):
            position.write_estimates(self._edges[: self._degree])

    def expansion(self) -> Expansion:
        position = self._position
        if position.depth == 0:
            self._begin_pass()
        *ancestors, node = self._path()
        key = self._key(node)
        self._threshold = max(self._threshold, key)
        changed = [one for one in (*ancestors, node) if one.number not in self._expanded]
        for one in changed:
            self._expanded.add(one.number)
            self._unexpanded.pop(one.number, None)
        children = self._children(node)
        for child in children:
            if child.number not in self._expanded:
                self._unexpanded[child.number] = self._key(child)
                changed.append(child)
        snapshot = Snapshot(changed, children=children) if self.is_drawing else None
        if not self.tracer.has_thresholds:
            return Expansion(node, max(1, self._passes), None, None, snapshot)
        return Expansion(node, max(1, self._passes), key, self._threshold, snapshot)

    def last_snapshot(self, has_ended: bool) -> Snapshot:
        return Snapshot([])  # each expansion's snapshot has its children already

    def detach(self) -> None:
        pass

    def _begin_pass(self) -> None:
        self._passes += 1
        finite_keys = filter(math.isfinite, self._unexpanded.values())
        self._threshold = min(finite_keys, default=-math.inf)
        self._expanded.clear()
        self._unexpanded.clear()

    def _key(self, node: Node) -> float:
        return math.inf if node.h is None else node.g + self.tracer.weight * node.h

    def _number(self, parent: int, move: int) -> int:
        return self._numbers.setdefault((parent, move), len(self._numbers) + 1)

    def _path(self) -> list[Node]:
        """The nodes from the start to the position."""
        position = self._position
        steps = np.zeros(position.depth + 1, EDGE)
        states = np.zeros((len(steps), len(position.state)), position.state.dtype)
        position.write_path(steps, states)
        path: list[Node] = []
        parent = None
        g = 0.0
        rows = steps[["move", "cost", "h"]].tolist()
        for (move, cost, h), state in zip(rows, states.tolist(), strict=True):
            number = _ROOT if parent is None else self._number(parent, move)
            g += cost
            path.append(Node(FORWARD, number, parent, tuple(state), g, h, NodeStatus.CLOSED))
            parent = number
        return path

    def _children(self, parent: Node) -> list[Node]:
        children = []
        rows = self._edges[: self._degree][["move", "cost", "h"]].tolist()
        states = self._child_states[: self._degree].tolist()
        for (move, cost, h), state in zip(rows, states, strict=True):
            number = self._number(parent.number, move)
            known_h = None if math.isnan(h) else h
            g = parent.g + cost
            child = Node(FORWARD, number, parent.number, tuple(state), g, known_h, NodeStatus.OPEN)
            if self.tracer.has_thresholds and self._key(child) > self._threshold * _ROUNDING:
                child = child._replace(status=NodeStatus.DROPPED)
            children.append(child)
        return children
