"""What a watched search for a path reports. `search/watching/` fills these records in."""

from collections.abc import Callable, Sequence
from enum import Enum
from typing import NamedTuple

from boardsearch.core.solver import Solver
from boardsearch.runtime.tracing import EventLimit

State = tuple[int, ...]
FORWARD = 0  # the side that searches from the start
BACKWARD = 1


class NodeStatus(Enum):
    """Where a node is in its search."""

    OPEN = "open"  # generated, and it may still be expanded
    CLOSED = "closed"  # expanded
    DROPPED = "dropped"  # beyond the threshold, unlinked, or taken off the queues unexpanded


class Node(NamedTuple):
    """A node of one side's search tree."""

    side: int
    number: int
    parent: int | None
    state: State
    g: float
    h: float | None  # None if the algorithm has not asked for it
    status: NodeStatus

    @property
    def f(self) -> float | None:
        """g + h, whatever the algorithm orders its nodes by."""
        return None if self.h is None else self.g + self.h


class Queued(NamedTuple):
    """A node in a queue. These sort in the order in which the queue gives its nodes."""

    key: float
    tie: float
    age: int  # the number of the push, negated if the newest node goes first
    node: int


class QueueView(NamedTuple):
    """One of an algorithm's queues, after the algorithm has chosen its next node."""

    side: int
    newest_first: bool
    chosen: Queued | None  # the chosen node's entry, if this queue had the node
    best: Sequence[Queued]  # the first few of the other nodes
    size: int  # how many other nodes there are


class Snapshot(NamedTuple):
    """What a picture of a search needs, beside the snapshots before it."""

    changed: Sequence[Node]
    queues: Sequence[QueueView] = ()  # a graph's
    children: Sequence[Node] = ()  # a position's, in the order of their moves


class Expansion(NamedTuple):
    """One call of `expand`."""

    node: Node
    pass_number: int  # how often this side has expanded its root
    key: float | None  # what one queue orders the node by, or what a threshold limits
    threshold: float | None
    snapshot: Snapshot | None


class SearchTracer(EventLimit):
    """Reports up to `most` expansions of a generic algorithm; the first `drawn` have snapshots."""

    def __init__(
        self, solver: Solver, report: Callable[[Expansion], None], most: float, drawn: int = 0
    ) -> None:
        super().__init__(most)
        self.report = report
        self.drawn = min(drawn, most)
        self.last_snapshot: Snapshot | None = None  # after the last expansion that is drawn
        self.has_thresholds = "thresholds" in solver.algorithm.counter_names
        weight = solver.algorithm.own(solver.params).get("weight")
        self.weight = float(weight) if isinstance(weight, int | float) else 1.0
