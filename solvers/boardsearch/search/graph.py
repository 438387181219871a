"""The graph that a best-first or breadth-first algorithm searches.

It stores the states, keeps each node's g, h and parent, counts, and stops the search at a limit,
so that an algorithm needs no code for any of that. docs/algorithms.md lists the methods for users.
"""

from collections.abc import Iterator
from typing import Any, NoReturn

import numpy as np

from boardsearch.base.errors import PluginError
from boardsearch.core.components import Prepared
from boardsearch.jit.compiling import Array, signed, unsigned
from boardsearch.jit.intrinsics import keep_out_of_line
from boardsearch.jit.iteration import iterate
from boardsearch.jit.names import Name
from boardsearch.jit.objects import Fixed, Object, in_python, object_at
from boardsearch.search.counts import NodeCounts
from boardsearch.search.domain import EDGE, Domain, GraphRules
from boardsearch.search.heuristics import evaluate_states
from boardsearch.search.queues.buckets import BucketQueue
from boardsearch.search.queues.heap import HeapQueue
from boardsearch.search.queues.queue import OnPush, Queue
from boardsearch.search.state_table import StateTable

_NO_NODE = -1
_UNKNOWN = -1  # in place of an h
_ROUNDING = 1e-6  # more than the error in a sum of keys and estimates
_LARGEST_BATCH = 2**16  # states for one call of a batch heuristic
_QUEUES_KEPT = 8  # from one run to the next


class Graph(Object):
    """One direction of a search. Two directions share one state table and its node numbers."""

    start: Fixed[int]
    goal: Fixed[int]  # _NO_NODE if the domain has several
    least_cost: Fixed[float]  # no move costs less
    integer_costs: Fixed[bool]
    goal_state: Fixed[Array]
    rules: Fixed[GraphRules]
    heuristic: Fixed[Any]
    batched: Fixed[bool]  # whether h comes from `evaluate_batch`
    incremental: Fixed[bool]  # whether h is cheaper to update from the parent's
    table: Fixed[StateTable]
    counts: Fixed[NodeCounts]
    direction: Fixed[int]
    listed: int  # the node whose children were listed last; the next five fields describe it
    parent_state: Fixed[Array]  # its state
    parent_h: Any  # its h; _UNKNOWN unless its state is the one that the heuristic evaluated last
    degree: int  # the number of its children
    edges: Fixed[Array]  # one for each child
    child_keys: Fixed[Array]  # one for each move
    current: int  # the edge that a loop over `expand` has reached
    scratch: Fixed[Array]  # room to unpack a state
    first_queue: Fixed[Queue]
    queue_addresses: Array
    queues_used: int

    def __init__(
        self,
        domain: Domain,
        heuristic: Prepared,
        table: StateTable,
        counts: NodeCounts,
        direction: int = 0,
    ) -> None:
        # With real costs, few open nodes share a priority, so buckets would save nothing.
        self.new_queue = BucketQueue if domain.integer_costs else HeapQueue
        self.queues = [self.new_queue(table)]
        self.on_push: OnPush | None = None
        self.evaluated = 0  # how many nodes `evaluate_batch` has evaluated
        self.prepared = heuristic
        given = {
            "least_cost": domain.least_cost,
            "integer_costs": domain.integer_costs,
            "goal_state": domain.goal.copy(),
            "rules": domain.rules,
            "goal": _NO_NODE,
            "heuristic": heuristic.value,
            "batched": heuristic.evaluate_batch is not None,
            "incremental": heuristic.incremental,
            "parent_h": 0 if heuristic.integer else 0.0,
            "table": table,
            "counts": counts,
            "direction": direction,
            "parent_state": domain.goal.copy(),
            "edges": np.zeros(domain.most_moves, EDGE),
            "child_keys": np.zeros((domain.most_moves, table.keys.shape[1]), np.uint64),
            "scratch": domain.goal.copy(),
            "first_queue": self.queues[0],
            "queue_addresses": np.array([self.queues[0].address]),
        }
        zeros = dict.fromkeys(self._fields, 0)  # for all the other fields
        super().__init__(**(zeros | given))

    def queue(self, newest_first: bool = False) -> Queue:
        """A new, empty queue."""
        if self.queues_used == len(self.queue_addresses):
            self.add_queue()
        queue: Queue = object_at(self.first_queue, self.queue_addresses[self.queues_used])
        self.queues_used += 1
        queue.reset(newest_first)
        return queue

    def g(self, node: int) -> float:
        """The cost of the path by which a node is linked; infinite if it is not."""
        return float(self.link_of(node)["g"])

    def reached(self, node: int) -> bool:
        """Whether a node is linked."""
        return self.g(node) < np.inf

    def parent(self, node: int) -> int:
        """The node that a node is linked to. The start is its own parent."""
        if not self.reached(node):
            self.refuse_unlinked(node)
        return signed(self.link_of(node)["parent"])

    def h(self, node: int) -> float:
        """The heuristic's estimate. It is worked out once for each node."""
        link = self.link_of(node)
        if np.isnan(link["h"]):
            if self.batched:
                self.evaluate_batch()
            else:
                link["h"] = self.estimate(node)
        return float(link["h"])

    def element(self, node: int, index: int) -> int:
        """One element of a node's state, such as the tile in a cell."""
        self.link_of(node)  # refuses a number that is not a node
        if not 0 <= index < len(self.scratch):
            self.refuse_index(index)
        bit = self.table.packing.first_bit[index]
        bits = self.table.packing.bits
        word = self.table.keys[node, bit >> 6]
        return signed(word >> (bit & 63)) & ((1 << bits) - 1)

    def is_goal(self, node: int) -> bool:
        """The goal test. Backwards, the goal is the instance's start."""
        if self.goal != _NO_NODE:
            return node == self.goal
        self.link_of(node)  # refuses a number that is not a node
        return self.rules.at_goal(self.unpacked(node, self.scratch), self.goal_state)

    def expand(self, node: int) -> Iterator[tuple[int, float]]:
        """Each child of a linked node, except its parent, with the cost of the move."""
        self.list_children(node)
        self.counts.generated += self.degree
        self.counts.count_expansion_of(self.direction, node)
        return iterate(self, (signed(node), 0, self.degree))

    def link(self, child: int, parent: int, cost: float) -> None:
        """Record that `child` is reached from `parent`, and set g(child) = g(parent) + cost."""
        edge = self.edges[unsigned(self.current)]
        if parent != self.listed or edge["child"] != child:
            self.list_again(parent)  # the link is made after the loop that gave the child
            edge = self.edges[self.cheapest_edge(parent, child)]
        link = self.link_of(child)
        g = self.g(parent) + cost
        move = edge["move"]
        link["g"] = g
        link["parent"] = parent
        link["move"] = move

    def unlink(self, node: int) -> None:
        """Forget the path to a node, as if the node had never been reached."""
        self.link_of(node)["g"] = np.inf

    def round_up(self, bound: float) -> float:
        """A lower bound on a path's cost, raised to the next integer if all costs are integers."""
        return float(np.ceil(bound - _ROUNDING)) if self.integer_costs else bound

    def count(self, name: Name, amount: int = 1) -> None:
        """Add to one of the algorithm's counters."""
        self.counts.count(name, amount)

    def peak(self, name: Name, value: int) -> None:
        """Raise one of the algorithm's counters to a value, if that is greater."""
        self.counts.peak(name, value)

    def restart(self) -> None:
        """Unlink every node but the start."""
        for node in range(self.table.size):
            if node != self.start:
                self.unlink(node)

    @in_python
    def report(self, node: int) -> None:
        """Report the path to this goal as a solution, without ending the search."""
        self.counts.on_report(node)

    # The rest serves the methods above.

    def link_of(self, node: int) -> Any:
        """A node's LINK record in this direction. A number that is not a node is refused."""
        if unsigned(node) >= unsigned(self.table.size):
            self.refuse_node(node)
        return self.table.link_of(node, self.direction)

    def estimate(self, node: int) -> float:
        """Evaluate a node: from its parent's h if it is the current child, or else from scratch."""
        edge = self.edges[unsigned(self.current)]
        state = self.parent_state
        if not (self.incremental and self.listed != _NO_NODE and edge["child"] == node):
            self.parent_h = _UNKNOWN
            return float(self.heuristic.initial(self.unpacked(node, self.scratch)))
        if self.parent_h == _UNKNOWN:
            self.parent_h = self.heuristic.initial(state)
        move = self.rules.heuristic_move(edge["move"])
        return float(self.heuristic.update(state, 0, self.parent_h, move))

    def unpacked(self, node: int, state: Array) -> Array:
        self.table.packing.unpack_state(self.table.keys[unsigned(node)], state)
        return state

    def list_children(self, node: int) -> None:
        """Fill `edges` with a linked node's successors, except its parent."""
        if not self.reached(node):
            self.refuse_unlinked(node)
        link = self.link_of(node)
        self.list_moves(node, link["move"], signed(link["parent"]))

    def list_again(self, node: int) -> None:
        """`list_children` for the rare cases, kept out of the hot loop's machine code."""
        keep_out_of_line()
        self.list_children(node)

    def list_neighbours(self, node: int) -> None:
        """Fill `edges` with all of a node's successors. The node need not be linked."""
        keep_out_of_line()
        self.list_moves(node, self.rules.dummy_move(self.unpacked(node, self.scratch)), _NO_NODE)

    def list_moves(self, node: int, last: int, omitted: int) -> None:
        """Fill `edges` with a node's successors, except the node `omitted`.

        `last` is the move that led to the node.
        """
        table = self.table
        state = self.unpacked(node, self.parent_state)
        key = table.keys[unsigned(node)]
        moves = self.rules.list_children(table, state, key, last, self.edges, self.child_keys)
        table.reserve(moves)
        edges = self.edges
        leads_back = False
        if table.direct:  # tested outside the loops, which keeps each of them short
            for index in range(moves):
                edges[index]["child"] = table.add_direct(self.child_keys[index, 0])
                leads_back |= edges[index]["child"] == omitted
        else:
            for index in range(moves):
                edges[index]["child"] = table.add_hashed(self.child_keys[index])
                leads_back |= edges[index]["child"] == omitted
        degree = self.omit(omitted, moves) if leads_back else moves
        self.listed = node if degree else _NO_NODE
        self.degree = degree
        self.current = 0
        self.parent_h = _UNKNOWN

    def omit(self, node: int, listed: int) -> int:
        """Drop the edges that lead to a node, and return how many of those listed are left."""
        degree = 0
        for index in range(listed):
            if self.edges[index]["child"] != node:
                self.edges[unsigned(degree)] = self.edges[index]
                degree += 1
        return degree

    def has_next(self, cursor: tuple[int, int, int]) -> bool:
        """For the loop over `expand`, whose cursor is (node, index of the next edge, degree)."""
        return cursor[1] < cursor[2]

    def take_next(
        self, cursor: tuple[int, int, int]
    ) -> tuple[tuple[int, float], tuple[int, int, int]]:
        node, index, degree = cursor
        if self.listed != node:  # the loop's body has expanded another node
            self.list_again(node)
        edge = self.edges[unsigned(index)]
        self.current = index
        return (edge["child"], edge["cost"]), (node, index + 1, degree)

    def cheapest_edge(self, parent: int, child: int) -> int:
        """The index of the cheapest edge to a child. The parent's edges must be listed."""
        best = _NO_NODE
        for index in range(self.degree):
            edge = self.edges[index]
            if edge["child"] == child and (best < 0 or edge["cost"] < self.edges[best]["cost"]):
                best = index
        if best < 0:
            self.refuse_link(child, parent)
        return best

    def add_root(self, state: Array) -> int:
        """The node of a state, which is added to the table if it is new."""
        self.table.reserve(1)
        self.table.packing.pack_state(state, self.child_keys[0])
        return self.table.add(self.child_keys[0])

    def begin(self) -> float:
        """Link the start to itself, and return its h."""
        link = self.link_of(self.start)
        self.listed = _NO_NODE
        self.queues_used = 0
        link["g"] = 0.0
        link["parent"] = self.start
        link["move"] = self.rules.dummy_move(self.unpacked(self.start, self.scratch))
        return self.h(self.start)

    def write_ancestors(self, node: int, nodes: Array) -> int:
        """Write a node, its parent, and so on to the start into `nodes`. Returns their number."""
        for count in range(len(nodes)):
            nodes[count] = node
            if node == self.start:
                return count + 1
            node = self.parent(node)
        self.refuse_cycle()
        return 0  # Numba cannot tell that this is never reached

    def write_moves(self, nodes: Array, solution: Array) -> None:
        """Write the moves along a path of nodes into `solution`, in the form that solutions use."""
        for step in range(len(solution)):
            self.list_neighbours(nodes[step])
            edge = self.edges[self.cheapest_edge(nodes[step], nodes[step + 1])]
            solution[step] = self.rules.solution_move(self.parent_state, edge["move"])

    @in_python
    def ancestors(self, node: int) -> Array:
        """The nodes on the path from a node back to the start."""
        nodes = np.empty(self.table.size, np.int64)
        return nodes[: self.write_ancestors(node, nodes)]

    @in_python
    def aim(self, domain: Domain, heuristic: Prepared) -> None:
        """Search towards another goal of the same world."""
        if heuristic.integer != self.prepared.integer:
            raise PluginError(
                "the heuristic returns integers for one goal and real numbers for another; "
                "let its `setup` give numbers of the same type for every goal"
            )
        self.rules = domain.rules
        self.goal_state[:] = domain.goal
        self.prepared = heuristic
        self.heuristic = heuristic.value

    @in_python
    def add_queue(self) -> None:
        self.queues.append(self.new_queue(self.table, len(self.queues) < _QUEUES_KEPT))
        self.queue_addresses = np.append(self.queue_addresses, self.queues[-1].address)
        self.queues[-1].watch_pushes(self.on_push)

    @in_python
    def watch_pushes(self, on_push: OnPush | None) -> None:
        """Have every queue report its pushes, or with None stop that."""
        self.on_push = on_push
        for queue in self.queues:
            queue.watch_pushes(on_push)

    @in_python
    def evaluate_batch(self) -> None:
        """Evaluate all the nodes that have been generated since the last batch."""
        table = self.table
        for first in range(self.evaluated, table.size, _LARGEST_BATCH):
            nodes = slice(first, min(first + _LARGEST_BATCH, table.size))
            values = evaluate_states(self.prepared, table.states(nodes))
            table.links["h"][nodes, self.direction] = values
            table.run.check()
        self.evaluated = table.size

    @in_python
    def release(self) -> None:
        """Give back the memory that the queues took."""
        self.evaluated = 0
        if len(self.queues) > _QUEUES_KEPT:
            del self.queues[_QUEUES_KEPT:]
            self.queue_addresses = self.queue_addresses[:_QUEUES_KEPT]
        for queue in self.queues:
            queue.release()

    @in_python
    def refuse_node(self, node: int) -> NoReturn:
        raise ValueError(f"{node} is not a node")

    @in_python
    def refuse_index(self, index: int) -> NoReturn:
        raise IndexError(f"a state has {len(self.scratch)} elements, and none at {index}")

    @in_python
    def refuse_unlinked(self, node: int) -> NoReturn:
        raise ValueError(f"node {node} has no parent yet; call graph.link(child, node, cost) first")

    @in_python
    def refuse_cycle(self) -> NoReturn:
        raise ValueError("the links from the node that it returned go round in a circle")

    @in_python
    def refuse_link(self, child: int, parent: int) -> NoReturn:
        raise ValueError(
            f"node {child} is not among the children that expand({parent}) gives, which leave out "
            "its parent; link takes the child first"
        )
