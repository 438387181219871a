"""Follows a search of one graph, or of two from opposite ends."""

import math
from bisect import insort
from collections.abc import Sequence
from itertools import count

import numpy as np

from boardsearch.jit.compiling import Array
from boardsearch.runtime.expansions import (
    Expansion,
    Node,
    NodeStatus,
    Queued,
    QueueView,
    SearchTracer,
    Snapshot,
)
from boardsearch.runtime.run import Run
from boardsearch.search.graph import Graph
from boardsearch.search.heuristics import Zero
from boardsearch.search.queues.queue import NONE, Queue
from boardsearch.search.watching.follower import Follower

BEST_KEPT = 10  # of each queue's nodes, in a snapshot
_UNSEEN, _OPEN, _CLOSED, _DROPPED = range(4)
_STATUSES = {_OPEN: NodeStatus.OPEN, _CLOSED: NodeStatus.CLOSED, _DROPPED: NodeStatus.DROPPED}
# A node as the latest snapshot has it, and its g when it was last expanded.
_SEEN = np.dtype([("g", "f8"), ("h", "f8"), ("parent", "i8"), ("status", "i8"), ("closed_g", "f8")])
_NEW = np.array((np.inf, np.nan, 0, _UNSEEN, np.inf), _SEEN)


class GraphFollower(Follower):
    """`graphs` has the forward graph, and then any backward one."""

    def __init__(self, tracer: SearchTracer, run: Run, graphs: Sequence[Graph]) -> None:
        super().__init__(tracer, run)
        self._counts = graphs[0].counts
        self._sides = [_Side(graph, self) for graph in graphs]

    def evaluate(self) -> None:
        pass  # the graph has every h that the algorithm has asked for

    def expansion(self) -> Expansion:
        direction, number = self._counts.expanding
        side = self._sides[direction]
        if number == side.graph.start:
            side.passes += 1
        snapshot = self._snapshot(direction, number) if self.is_drawing else None
        [node] = side.nodes(np.array([number]), [_CLOSED])
        key = side.key_of(number)
        side.close(node)
        return Expansion(node, max(1, side.passes), key, None, snapshot)

    def last_snapshot(self, has_ended: bool) -> Snapshot:
        return self._snapshot(None, None) if has_ended else self._snapshot(*self._counts.expanding)

    def detach(self) -> None:
        for side in self._sides:
            side.graph.watch_pushes(None)

    def _snapshot(self, direction: int | None, number: int | None) -> Snapshot:
        changed = []
        queues = []
        for side in self._sides:
            chosen = number if side.graph.direction == direction else None
            changed += side.changes(chosen)
            queues += side.views(chosen)
        return Snapshot(changed, queues)


class _Pushes:
    """The pushes onto one queue. The queue itself knows which of those nodes it still has."""

    def __init__(self) -> None:
        self.latest: dict[int, Queued] = {}  # by node
        self.in_order: list[Queued] = []  # with stale entries, until they come near the front

    def best(self, queue: Queue, omitted: int | None) -> list[Queued]:
        """The first few nodes that the queue would give."""
        best: list[Queued] = []
        place = 0
        while place < len(self.in_order) and len(best) < BEST_KEPT:
            entry = self.in_order[place]
            if self.latest.get(entry.node) is not entry or not _has(queue, entry.node):
                del self.in_order[place]
                continue
            if entry.node != omitted:
                best.append(entry)
            place += 1
        return best


class _Side:
    """One graph, and what has been reported of it."""

    def __init__(self, graph: Graph, follower: Follower) -> None:
        self.graph = graph
        self.passes = 0
        self._follower = follower
        self._pushes: dict[Queue, _Pushes] = {}
        self._push_numbers = count(1)
        self._seen = np.zeros(0, _SEEN)
        graph.watch_pushes(self._pushed)

    def _pushed(self, queue: Queue, node: int, key: float, tie: float) -> None:
        number = next(self._push_numbers)
        entry = Queued(key, tie, -number if queue.newest_first else number, node)
        pushes = self._pushes.setdefault(queue, _Pushes())
        pushes.latest[node] = entry
        if self._follower.is_drawing:
            insort(pushes.in_order, entry)

    def key_of(self, node: int) -> float | None:
        """The key with which a node was last pushed, if the graph has just one queue."""
        if self.graph.queues_used != 1:
            return None
        pushes = self._pushes.get(self.graph.queues[0])
        entry = pushes.latest.get(node) if pushes else None
        return entry.key if entry else None

    def close(self, node: Node) -> None:
        """Record that a node is expanded."""
        if self._follower.is_drawing:
            self._seen["closed_g"][node.number] = node.g
        for queue, pushes in self._pushes.items():
            if not _has(queue, node.number):
                pushes.latest.pop(node.number, None)

    def views(self, chosen: int | None) -> list[QueueView]:
        """The graph's queues. `chosen` is the node that is being expanded, if it is this side's."""
        views = []
        for queue in self.graph.queues[: self.graph.queues_used]:
            pushes = self._pushes.setdefault(queue, _Pushes())
            entry = None if chosen is None else pushes.latest.get(chosen)
            size = queue.count
            if entry and _has(queue, entry.node):
                size -= 1
            best = pushes.best(queue, chosen)
            views.append(
                QueueView(self.graph.direction, bool(queue.newest_first), entry, best, size)
            )
        return views

    def changes(self, chosen: int | None) -> list[Node]:
        """The nodes that differ from the last snapshot. The `chosen` node still counts as open."""
        table = self.graph.table
        seen = np.append(self._seen, np.full(table.size - len(self._seen), _NEW))
        self._seen = seen
        links = table.links[: table.size, self.graph.direction]
        is_linked = links["g"] < np.inf
        seen["closed_g"][~is_linked] = np.inf
        is_open = self._in_queues() if self.graph.queues_used else links["g"] < seen["closed_g"]
        if chosen is not None:
            is_open[chosen] = True
        status = np.select(
            [
                is_linked & is_open,
                seen["closed_g"] < np.inf,
                is_linked | (seen["status"] != _UNSEEN),
            ],
            [_OPEN, _CLOSED, _DROPPED],
            _UNSEEN,
        )
        differs = (links["g"] != seen["g"]) | (links["parent"] != seen["parent"])
        differs |= np.isnan(links["h"]) != np.isnan(seen["h"])
        for field in ("g", "h", "parent"):
            seen[field][is_linked] = links[field][is_linked]
        numbers = np.flatnonzero((is_linked & differs) | (status != seen["status"]))
        seen["status"] = status
        return self.nodes(numbers, status[numbers].tolist(), seen[numbers])

    def nodes(
        self, numbers: Array, statuses: Sequence[int], links: Array | None = None
    ) -> list[Node]:
        """Some nodes, with the g, h and parent of `links`, or else with the graph's own."""
        graph = self.graph
        if links is None:
            links = graph.table.links[numbers, graph.direction]
        states = graph.table.states(numbers).tolist()
        unevaluated = 0.0 if isinstance(graph.prepared.value, Zero) else None
        rows = links[["g", "h", "parent"]].tolist()
        return [
            Node(
                graph.direction,
                number,
                None if number == graph.start else parent,
                tuple(state),
                g,
                unevaluated if math.isnan(h) else h,
                _STATUSES[status],
            )
            for number, state, (g, h, parent), status in zip(
                numbers.tolist(), states, rows, statuses, strict=True
            )
        ]

    def _in_queues(self) -> Array:
        """[node]: whether any of the graph's queues has the node."""
        size = self.graph.table.size
        is_queued = np.zeros(size, bool)
        for queue in self._pushes:
            entries = queue.entry_of[:size]
            is_queued[: len(entries)] |= entries != NONE
        return is_queued


def _has(queue: Queue, node: int) -> bool:
    """`queue.contains(node)`, which Python could call only after compiling it."""
    return node < len(queue.entry_of) and bool(queue.entry_of[node] != NONE)
