"""Sets up a graph or a position for each run, and reads the solution off it afterwards.

A workspace is made once for a world, so that a run's clock covers the search alone.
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
from boardsearch.search.watching.follower import Follower
from boardsearch.search.watching.graphs import GraphFollower
from boardsearch.search.watching.positions import PositionFollower

HeuristicFor = Callable[[Any], Prepared]  # an instance's heuristic, aimed at its goal
DomainOf = Callable[[Any], Domain]  # an instance's domain


class Workspace(Protocol):
    """What an algorithm searches."""

    @property
    def arguments(self) -> tuple[Any, ...]:
        """The algorithm's first arguments: its graphs, or its position."""

    @property
    def counts(self) -> NodeCounts:
        """The counts of the search, in all its directions together."""

    def aim(self, instance: Any) -> None:
        """Set the goal and the heuristics for an instance. This is set-up, and is not timed."""

    def begin(self, instance: Any, run: Run) -> float:
        """Make ready to search from an instance's start, and return its h."""

    def solution(self, returned: Any) -> Array | None:
        """The moves, given what the algorithm returned; None if it found no path."""

    def release(self, run: Run) -> None:
        """Give back the memory that the search took."""


class GraphWorkspace:
    """One graph, or two over one state table.

    If `second` is "backward", the second graph is searched from the goal. If it is "distance", the
    second graph serves only for its h, which estimates the number of moves to the goal.
    """

    def __init__(
        self,
        domain_of: DomainOf,
        instance: Any,
        heuristic_for: HeuristicFor,
        second: str | None = None,
    ) -> None:
        domain = domain_of(instance)
        self._domain = domain
        self._domain_of = domain_of
        self._heuristic_for = heuristic_for
        self.counts = NodeCounts()
        instances = [instance]  # for each graph, the instance that its heuristic is prepared for
        if second == "distance":
            instances.append(instance.unweighted())
        elif second == "backward":
            instances.append(instance)  # until `aim` aims the heuristic at the start
        self._table = StateTable(len(domain.goal), domain.largest, len(instances), domain.dense)
        self.arguments = tuple(
            Graph(domain, heuristic_for(one), self._table, self.counts, direction)
            for direction, one in enumerate(instances)
        )
        self._backward = self.arguments[1] if second == "backward" else None
        self._distance = self.arguments[1] if second == "distance" else None
        self._start = domain.goal.copy()
        self._goal = instance.goal
        self._follower: Follower | None = None

    def aim(self, instance: Any) -> None:
        forward = self.arguments[0]
        heuristic = self._heuristic_for(instance)
        if instance.goal != self._goal or heuristic is not forward.prepared:
            self._domain = self._domain_of(instance)
            if self._distance is not None:
                self._distance.aim(self._domain, self._heuristic_for(instance.unweighted()))
            forward.aim(self._domain, heuristic)
            self._goal = instance.goal
        if self._backward is not None:
            self._backward.aim(self._domain, self._heuristic_for(instance.reversed()))

    def begin(self, instance: Any, run: Run) -> float:
        forward = self.arguments[0]
        backward = self._backward
        distance = self._distance
        self._table.run = run
        self._start[:] = instance.start
        self.counts.generated = 1 if backward is None else 2  # the nodes that the search starts at
        if tracer := run.observer.search_tracer:
            searched = [forward] if backward is None else [forward, backward]
            self._follower = GraphFollower(tracer, run, searched)
        self.counts.start(run)
        self._table.clear()
        forward.start = forward.add_root(self._start)
        if self._domain.single_goal:
            forward.goal = forward.add_root(self._domain.goal)
        if backward is not None:
            backward.start = forward.goal
            backward.goal = forward.start
            backward.begin()
        if distance is not None:
            distance.start = forward.start
            distance.goal = forward.goal
            # If the two graphs share one heuristic, each would overwrite the other's memo.
            if distance.prepared is forward.prepared:
                forward.incremental = False
            distance.begin()
        return forward.begin()

    def solution(self, returned: Any) -> Array | None:
        if returned is None:
            return None
        if isinstance(returned, bool) or not isinstance(returned, int | np.integer):
            raise TypeError(f"it returned {reprlib.repr(returned)}, and not a node or None")
        forward = self.arguments[0]
        nodes = forward.ancestors(int(returned))[::-1].copy()
        if self._backward is not None:
            nodes = np.append(nodes, self._backward.ancestors(int(returned))[1:])
        moves = np.zeros(len(nodes) - 1, np.int64)
        forward.write_moves(nodes, moves)
        return moves

    def release(self, run: Run) -> None:
        if self._follower:
            self._follower.finish()
            self._follower = None
        # The table's first arrays were made before the run, so the gauge has not seen them.
        run.meter.peak_memory = max(run.meter.peak_memory, self._table.bytes_used())
        for graph in self.arguments:
            graph.release()
        self._table.release()


class PositionWorkspace:
    """One position."""

    def __init__(self, domain_of: DomainOf, instance: Any, heuristic_for: HeuristicFor) -> None:
        self._domain_of = domain_of
        self._heuristic_for = heuristic_for
        domain = domain_of(instance)
        position = Position(domain, heuristic_for(instance))
        self._most_moves = domain.most_moves
        self._follower: Follower | None = None
        self._position = position
        self.counts = position  # a position keeps its own counts
        self.arguments = (position,)
        self._goal = None
        self._heuristic: Prepared | None = None

    def aim(self, instance: Any) -> None:
        heuristic = self._heuristic_for(instance)
        if instance.goal != self._goal or heuristic is not self._heuristic:
            self._position.aim(self._domain_of(instance), heuristic)
            self._goal = instance.goal
            self._heuristic = heuristic

    def begin(self, instance: Any, run: Run) -> float:
        self._position.generated = 1  # the start
        if tracer := run.observer.search_tracer:
            self._follower = PositionFollower(tracer, run, self._position, self._most_moves)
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

    def release(self, run: Run) -> None:
        if self._follower:
            self._follower.finish()
            self._follower = None
