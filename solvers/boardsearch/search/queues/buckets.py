"""The queue for searches with very many nodes and very few priorities.

Nodes of one priority share a bucket, which is a linked list, and only the buckets are ordered. The
best few are kept in a sorted array, where a new best bucket costs no sifting, and all the others in
a binary heap.
"""

from typing import Any

import numpy as np

from boardsearch.jit.compiling import Array, inlined, signed, unsigned
from boardsearch.jit.intrinsics import keep_out_of_line, prefetch
from boardsearch.jit.objects import Fixed, in_python
from boardsearch.search.queues.queue import (
    FIRST_AGE,
    FIRST_LENGTH,
    NONE,
    RANK,
    SCALE,
    Queue,
    first_room,
    in_order,
    is_before,
    rounded,
    write_rank,
)
from boardsearch.search.state_table import StateTable, touched_zeros

# A priority, and the first and last entries of its linked list. Bucket 0 is never handed out.
_BUCKET = np.dtype([("key", "f8"), ("tie", "f8"), ("head", "u4"), ("tail", "u4")], align=True)
# One node in a bucket's list.
_ENTRY = np.dtype([("node", "u4"), ("next", "u4"), ("bucket", "u4")], align=True)
_RECENT_BITS = 10
_FRONT = 32  # buckets


class BucketQueue(Queue):
    """Removing a node only clears its `entry_of`. `peek` drops the stale entry once it is best."""

    # The best buckets, sorted with the very best last. All are better than those in the heap, and
    # the front is empty only if the heap is empty too.
    front: Fixed[Array]
    front_size: int
    heap: Array
    heap_size: int
    buckets: Array
    buckets_made: int
    free_bucket: int  # the first of the freed buckets, which are chained by `head`
    # By a hash of the priority: the latest bucket for that priority. If another priority has
    # overwritten the slot, the first gets a second bucket, and their ages keep the two in order.
    recent: Fixed[Array]
    entries: Array
    entries_made: int
    free_entry: int  # the first of the freed entries, which are chained by `next`

    def __init__(self, table: StateTable, is_kept: bool = True) -> None:
        nodes = first_room(table, is_kept)
        buckets = max(FIRST_LENGTH, nodes // 8)
        growing = {
            "heap": touched_zeros(buckets, RANK),
            "buckets": touched_zeros(buckets, _BUCKET),
            "entries": touched_zeros(nodes, _ENTRY),
            "entry_of": touched_zeros(nodes, np.uint32),
        }
        front = np.zeros(_FRONT, RANK)
        super().__init__(table, growing, front=front, recent=np.zeros(2**_RECENT_BITS, np.uint32))

    def push(self, node: int, key: float = 0.0, tie: float = 0.0) -> None:
        key = rounded(key)
        tie = rounded(tie)
        self.check_push(node, key, tie)
        if (
            node >= self.first_unready
            or self.entries_made + 1 >= len(self.entries)
            or self.buckets_made + 1 >= len(self.buckets)
        ):
            self.prepare_push(node, key, tie)
        entries = self.entries
        entry = self.free_entry
        if entry == NONE:
            entry = self.entries_made + 1
            self.entries_made = entry
        else:
            self.free_entry = entries[unsigned(entry)]["next"]
        self.count += self.entry_of[unsigned(node)] == NONE  # 1 if the node is new to the queue
        self.entry_of[unsigned(node)] = entry
        number = self.bucket_of(key, tie)
        new = entries[unsigned(entry)]
        bucket = self.buckets[number]
        new["node"] = node
        new["next"] = NONE
        new["bucket"] = number
        if bucket["head"] == NONE:
            bucket["head"] = entry
            bucket["tail"] = entry
        elif self.newest_first:
            new["next"] = bucket["head"]
            bucket["head"] = entry
        else:
            entries[bucket["tail"]]["next"] = entry
            bucket["tail"] = entry

    def remove(self, node: int) -> None:
        if self.contains(node):
            self.entry_of[unsigned(node)] = NONE
            self.count -= 1

    def peek(self) -> int:
        if self.count == 0:
            self.refuse_pop()
        while True:
            entry = self.best_bucket()["head"]
            if self.entry_of[self.entries[entry]["node"]] == entry:
                return signed(self.entries[entry]["node"])
            self.drop_entry()

    def pop(self) -> int:
        node = self.peek()
        self.entry_of[unsigned(node)] = NONE
        self.count -= 1
        self.drop_entry()
        # Prefetch the new best node. It is popped next, unless a child of this node is better.
        behind = self.entries[self.best_bucket()["head"] if self.front_size else NONE]
        self.table.prefetch_node(signed(behind["node"]))
        prefetch(self.entry_of, behind["node"])
        prefetch(self.entries, behind["next"])
        return node

    def min_key(self) -> float:
        if self.count == 0:
            return np.inf
        self.peek()  # drops any stale entries
        return float(self.best_bucket()["key"] / SCALE)

    def key_of(self, node: int) -> float:
        if not self.contains(node):
            return np.inf
        entry = self.entries[self.entry_of[node]]
        return float(self.buckets[entry["bucket"]]["key"] / SCALE)

    def reset(self, newest_first: bool) -> None:
        self.newest_first = newest_first
        self.count = 0
        self.front_size = 0
        self.heap_size = 0
        self.age = FIRST_AGE
        self.buckets_made = 0
        self.free_bucket = 0
        self.entries_made = 0
        self.free_entry = 0

    def bucket_of(self, key: float, tie: float) -> int:
        """The bucket for a priority, which may be a new one."""
        bits = np.float64(key).view(np.uint64) + (np.float64(tie).view(np.uint64) >> unsigned(17))
        mixed = (bits ^ (bits >> unsigned(31))) * unsigned(0x9E3779B97F4A7C15)
        slot = mixed >> (64 - _RECENT_BITS)
        number = unsigned(self.recent[slot])
        if 0 < signed(number) <= self.buckets_made:
            bucket = self.buckets[number]
            if (bucket["key"] == key) & (bucket["tie"] == tie):
                return number
        number = unsigned(self.free_bucket)
        if number == NONE:
            self.buckets_made += 1
            number = unsigned(self.buckets_made)
        else:
            self.free_bucket = self.buckets[number]["head"]
        bucket = self.buckets[number]
        self.recent[slot] = number
        bucket["key"] = key
        bucket["tie"] = tie
        bucket["head"] = NONE
        self.rank(in_order(key), in_order(tie), self.next_age(), number)
        return number

    def rank(self, key: Any, tie: Any, age: Any, bucket: int) -> None:
        """Insert a new bucket into the front, or into the heap if it is not among the best."""
        if self.front_size == _FRONT:
            self.spill()
        front = self.front
        place = self.front_size
        if self.heap_size and not is_before(key, tie, age, front[0]):
            self.heap_size += 1
            _sift_up(self.heap, self.heap_size - 1, key, tie, age, bucket)
            return
        self.front_size += 1
        while place and not is_before(key, tie, age, front[unsigned(place - 1)]):
            front[unsigned(place)] = front[unsigned(place - 1)]
            place -= 1
        write_rank(front[unsigned(place)], key, tie, age, bucket)

    def spill(self) -> None:
        """Move the worse half of a full front to the heap."""
        keep_out_of_line()
        half = _FRONT // 2
        self.front_size = half
        for place in range(half):
            row = self.front[place]
            _sift_up(self.heap, self.heap_size, row["key"], row["tie"], row["age"], row["item"])
            self.heap_size += 1
            self.front[place] = self.front[place + half]

    def best_bucket(self) -> Any:
        return self.buckets[self.front[unsigned(self.front_size - 1)]["item"]]

    def drop_entry(self) -> None:
        """Free the first entry of the best bucket, and the bucket too if it is then empty."""
        number = self.front[unsigned(self.front_size - 1)]["item"]
        bucket = self.buckets[number]
        entry = bucket["head"]
        bucket["head"] = self.entries[entry]["next"]
        self.entries[entry]["next"] = self.free_entry
        self.free_entry = entry
        if bucket["head"] == NONE:
            bucket["key"] = np.nan  # so that `bucket_of` cannot match the freed bucket
            bucket["head"] = self.free_bucket
            self.free_bucket = number
            self.front_size -= 1
            if self.front_size == 0 and self.heap_size:
                self.refill()

    def refill(self) -> None:
        """Move the heap's best bucket to the empty front."""
        keep_out_of_line()
        heap = self.heap
        gap = 0
        self.front[0] = heap[0]
        self.front_size = 1
        size = self.heap_size - 1
        self.heap_size = size
        # Move the gap down to a leaf and the last bucket up from there, which saves comparisons.
        while 2 * gap + 1 < size:
            child = 2 * gap + 1
            right = heap[unsigned(2 * gap + 2)]
            ahead = is_before(right["key"], right["tie"], right["age"], heap[unsigned(child)])
            child += (child + 1 < size) & ahead  # the right child, if it exists and is better
            heap[unsigned(gap)] = heap[unsigned(child)]
            gap = child
        last = heap[unsigned(size)]
        _sift_up(heap, gap, last["key"], last["tie"], last["age"], last["item"])

    @in_python
    def lengths_needed(self) -> dict[str, int]:
        return {
            "heap": self.buckets_made + 2,
            "buckets": self.buckets_made + 2,
            "entries": self.entries_made + 2,
        }


@inlined
def _sift_up(heap: Array, gap: int, key: int, tie: int, age: int, bucket: int) -> None:
    """Move a gap up the heap until a bucket fits there. The parent of row i is (i - 1) >> 1."""
    while gap and is_before(key, tie, age, heap[unsigned((gap - 1) >> 1)]):
        heap[unsigned(gap)] = heap[unsigned((gap - 1) >> 1)]
        gap = (gap - 1) >> 1
    write_rank(heap[unsigned(gap)], key, tie, age, bucket)
