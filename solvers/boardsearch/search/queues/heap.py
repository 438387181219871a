"""The queue for searches in which few nodes share a priority: a binary heap of nodes."""

from typing import Any

import numpy as np

from boardsearch.jit.compiling import Array, signed, unsigned
from boardsearch.jit.objects import in_python
from boardsearch.search.queues.queue import (
    FIRST_AGE,
    NONE,
    RANK,
    SCALE,
    Queue,
    first_room,
    from_order,
    in_order,
    is_before,
    rounded,
    write_rank,
)
from boardsearch.search.state_table import StateTable, touched_zeros


class HeapQueue(Queue):
    """A node's entry is its row in the heap, so a new priority moves the node in place."""

    heap: Array  # from row 1, the best; the children of row i are rows 2i and 2i + 1

    def __init__(self, table: StateTable, is_kept: bool = True) -> None:
        nodes = first_room(table, is_kept)
        growing = {
            "heap": touched_zeros(nodes // 4, RANK),
            "entry_of": touched_zeros(nodes, np.uint32),
        }
        super().__init__(table, growing)

    def push(self, node: int, key: float = 0.0, tie: float = 0.0) -> None:
        self.check_push(node, key, tie)
        if node >= self.first_unready or self.count + 2 >= len(self.heap):
            self.prepare_push(node, rounded(key), rounded(tie))
        ordered_key = in_order(rounded(key))
        ordered_tie = in_order(rounded(tie))
        age = self.next_age()
        row = signed(self.entry_of[unsigned(node)])
        is_new = row == NONE
        is_better = is_before(ordered_key, ordered_tie, age, self.heap[unsigned(row)])
        if not (is_new | is_better):
            row = self.sink(row)
        self.count += is_new
        self.rise(self.count if is_new else row, ordered_key, ordered_tie, age, unsigned(node))

    def remove(self, node: int) -> None:
        if self.contains(node):
            self.take_out(signed(self.entry_of[unsigned(node)]))

    def peek(self) -> int:
        if self.count == 0:
            self.refuse_pop()
        return signed(self.heap[1]["item"])

    def pop(self) -> int:
        node = self.peek()
        self.take_out(1)
        return node

    def min_key(self) -> float:
        if self.count == 0:
            return np.inf
        return from_order(self.heap[1]["key"]) / SCALE

    def key_of(self, node: int) -> float:
        if not self.contains(node):
            return np.inf
        return from_order(self.heap[self.entry_of[node]]["key"]) / SCALE

    def reset(self, newest_first: bool) -> None:
        self.newest_first = newest_first
        self.count = 0
        self.age = FIRST_AGE

    def take_out(self, row: int) -> None:
        """Remove the node in a row. The heap's last node fills the gap."""
        self.entry_of[self.heap[unsigned(row)]["item"]] = NONE
        last = self.heap[unsigned(self.count)]
        self.count -= 1
        if row <= self.count:
            self.rise(self.sink(row), last["key"], last["tie"], last["age"], last["item"])

    def sink(self, gap: int) -> int:
        """Move a gap down to a leaf, and return the leaf's row.

        Most nodes belong near the leaves, so rising from there takes the fewest comparisons.
        """
        heap = self.heap
        entry_of = self.entry_of
        count = self.count
        while 2 * gap <= count:
            child = 2 * gap
            right = heap[unsigned(child + 1)]
            ahead = is_before(right["key"], right["tie"], right["age"], heap[unsigned(child)])
            child += (child < count) & ahead  # the right child, if it exists and is better
            entry_of[heap[unsigned(child)]["item"]] = gap
            heap[unsigned(gap)] = heap[unsigned(child)]
            gap = child
        return gap

    def rise(self, gap: int, key: Any, tie: Any, age: Any, node: Any) -> None:
        """Move a gap up until a node fits there, and put the node in."""
        heap = self.heap
        entry_of = self.entry_of
        while gap > 1 and is_before(key, tie, age, heap[unsigned(gap >> 1)]):
            entry_of[heap[unsigned(gap >> 1)]["item"]] = gap
            heap[unsigned(gap)] = heap[unsigned(gap >> 1)]
            gap >>= 1
        write_rank(heap[unsigned(gap)], key, tie, age, node)
        entry_of[node] = gap

    @in_python
    def lengths_needed(self) -> dict[str, int]:
        return {"heap": self.count + 3}
