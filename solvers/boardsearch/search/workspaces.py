"""Sets up a graph or a position for each run, and reads the solution off it afterwards.

A workspace is made once for a size and goal, so that a run's clock covers the search alone.
"""

import reprlib
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from boardsearch.core.components import Prepared
from boardsearch.jit.compiling import Array
from boardsearch.runtime.run import Run
from boardsearch.search.counts import NodeCounts
from boardsearch.search.domain import Domain
from boardsearch.search.graph import Graph
from boardsearch.search.position import Position
from boardsearch.search.state_table import StateTable

HeuristicFor = Callable[[Any], Prepared]  # an instance's heuristic, aimed at its goal


class Workspace(Protocol):
    """What an algorithm searches."""

    @property
    def arguments(self) -> tuple[Any, ...]:
        """The algorithm's first few."""

    @property
    def counts(self) -> NodeCounts:
        """Of all its directions together."""

    def begin(self, instance: Any, run: Run) -> float:
        """Make ready for an instance, and return the h of its start."""

    def solution(self, returned: Any) -> Array | None:
        """The moves, given what the algorithm returned; None if it found no path."""

    def release(self) -> None:
        """Give back the memory that the search took."""


class GraphWorkspace:
    """One graph, or two over one state table.

    The second runs `backward` from the goal, or serves only for its h, the `distance` in moves.
    """

    def __init__(
        self, domain: Domain, instance: Any, heuristic_for: HeuristicFor, second: str | None = None
    ) -> None:
        self._domain = domain
        self._heuristic_for = heuristic_for
        self.counts = NodeCounts()
        aims = [
            instance,
            *([instance.unweighted() if second == "distance" else instance] if second else []),
        ]
        self._table = StateTable(len(domain.goal), domain.largest, len(aims))
        self.arguments = tuple(
            Graph(domain, heuristic_for(aim), self._table, self.counts, direction)
            for direction, aim in enumerate(aims)
        )
        self._backward = self.arguments[1:] if second == "backward" else ()
        self._distance = self.arguments[1:] if second == "distance" else ()
        self._start = domain.goal.copy()

    def begin(self, instance: Any, run: Run) -> float:
        forward = self.arguments[0]
        self._table.run = run
        self._start[:] = instance.start
        self.counts.generated = 1 + len(self._backward)  # the nodes that it starts from
        self.counts.start(run)
        self._table.clear()
        forward.start = forward.add_root(self._start)
        if self._domain.single_goal:
            forward.goal = forward.add_root(self._domain.goal)
        for graph in self._backward:
            with run.meter.paused():
                graph.aim(self._heuristic_for(instance.reversed()))
            graph.start, graph.goal = forward.goal, forward.start
            graph.begin()
        for graph in self._distance:
            graph.start = forward.start
            graph.goal = forward.goal
            # If the two share one heuristic, each would overwrite the other's memo.
            forward.incremental &= graph.prepared is not forward.prepared
            graph.begin()
        return forward.begin()

    def solution(self, returned: Any) -> Array | None:
        if returned is None:
            return None
        if isinstance(returned, bool) or not isinstance(returned, int | np.integer):
            raise TypeError(f"it returned {reprlib.repr(returned)}, and not a node or None")
        forward = self.arguments[0]
        nodes = forward.ancestors(int(returned))[::-1].copy()
        for graph in self._backward:
            nodes = np.append(nodes, graph.ancestors(int(returned))[1:])
        moves = np.zeros(len(nodes) - 1, np.int64)
        forward.write_moves(nodes, moves)
        return moves

    def release(self) -> None:
        for graph in self.arguments:
            graph.release()


class PositionWorkspace:
    """One position."""

    def __init__(self, domain: Domain, instance: Any, heuristic_for: HeuristicFor) -> None:
        heuristic = heuristic_for(instance)
        self.counts = self._position = position = Position(domain, heuristic)
        self.arguments = (position,)
        if heuristic.integer and heuristic.compiled and domain.single_goal:
            position.goal_h = int(position.begin())  # it stands on the goal

    def begin(self, instance: Any, run: Run) -> float:
        self._position.generated = 1  # the start
        self._position.start(run)
        self._position.state[:] = instance.start
        return self._position.begin()

    def solution(self, returned: Any) -> Array | None:
        if returned is not None and not isinstance(returned, bool | np.bool_):
            raise TypeError(f"it returned {reprlib.repr(returned)}, and not True or False")
        if returned is None and self._position.depth and self._position.is_goal():
            raise TypeError("it returned None with the position on the goal; return True there")
        if not returned:
            return None
        moves = np.zeros(self._position.depth, np.int64)
        self._position.write_moves(moves)
        return moves

    def release(self) -> None:
        pass
