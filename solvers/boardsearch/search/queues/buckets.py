"""The open list: a priority queue of nodes, with removal and re-keying.

Searches often have very many nodes with very few priorities. So nodes of one priority share a
bucket, which is a linked list, and only the buckets are ordered. The best few are kept in a sorted
array, where a new best bucket costs no sifting, and all the others in a binary heap.
"""

from typing import Any, NoReturn

import numpy as np

from boardsearch.jit.compiling import Array, inlined, signed, unsigned
from boardsearch.jit.intrinsics import is_less, keep_out_of_line, prefetch
from boardsearch.jit.objects import Fixed, Object, in_python
from boardsearch.search.state_table import StateTable, touched_zeros

# Priorities are rounded to nine decimals, so that 0.1 + 0.2 ties with 0.3.
_SCALE = 1e9
# A row of the front or the heap: a bucket's number, and the three values that order it. Those are
# unsigned integers, which are quicker to compare than real numbers.
_RANK = np.dtype([("key", "u8"), ("tie", "u8"), ("age", "u8"), ("bucket", "u8")], align=True)
# A priority, and the first and last entries of its linked list.
_BUCKET = np.dtype([("key", "f8"), ("tie", "f8"), ("head", "u4"), ("tail", "u4")], align=True)
# One node in a bucket's list.
_ENTRY = np.dtype([("node", "u4"), ("next", "u4"), ("bucket", "u4")], align=True)
_NONE = 0  # entry 0 and bucket 0 are never handed out
_FIRST_AGE = 2**62
_RECENT_BITS = 10
_FRONT = 32  # buckets
_FIRST_LENGTH = 640


class Queue(Object):
    """Nodes come out by the lowest key, then the lowest tie, then the oldest or the newest."""

    table: Fixed[StateTable]
    newest_first: bool
    count: int
    # The best buckets, sorted with the very best last. All are better than those in the heap, and
    # the front is empty only if the heap is empty too.
    front: Fixed[Array]
    front_size: int
    heap: Array
    heap_size: int
    buckets: Array
    buckets_made: int
    free_bucket: int  # the first of the freed buckets, which are chained by `head`
    age: int  # of the newest bucket; it counts down if the newest go first
    # By a hash of the priority: the latest bucket for that priority. If another priority has
    # overwritten the slot, the first gets a second bucket, and their ages keep the two in order.
    recent: Fixed[Array]
    entries: Array
    entries_made: int
    free_entry: int  # the first of the freed entries, which are chained by `next`
    # [node]: the node's entry. Removing a node only clears this, and `peek` drops the stale entry
    # when it becomes the best.
    entry_of: Array

    def __init__(self, table: StateTable, is_kept: bool = True) -> None:
        """A queue that `is_kept` for later searches starts with as much room as the table."""
        nodes = max(_FIRST_LENGTH, table.ready_nodes if is_kept else 0)
        buckets = max(_FIRST_LENGTH, nodes // 8)
        self._small = {
            "heap": touched_zeros(buckets, _RANK),
            "buckets": touched_zeros(buckets, _BUCKET),
            "entries": touched_zeros(nodes, _ENTRY),
            "entry_of": touched_zeros(nodes, np.uint32),
        }
        given = {
            "table": table,
            "front": np.zeros(_FRONT, _RANK),
            "recent": np.zeros(2**_RECENT_BITS, np.uint32),
            **self._small,
        }
        zeros = dict.fromkeys(self._fields, 0)  # for all the other fields
        super().__init__(**(zeros | given))

    def __len__(self) -> int:
        return self.size()

    def __contains__(self, node: int) -> bool:
        return self.contains(node)

    def empty(self) -> bool:
        """Whether the queue has no node."""
        return self.count == 0

    def size(self) -> int:
        """How many nodes are in the queue."""
        return self.count

    def contains(self, node: int) -> bool:
        """Whether this node is in the queue."""
        return bool(0 <= node < len(self.entry_of) and self.entry_of[unsigned(node)] != _NONE)

    def push(self, node: int, key: float = 0.0, tie: float = 0.0) -> None:
        """Add a node. If the node is in the queue already, the new priority replaces the old."""
        key = _rounded(key)
        tie = _rounded(tie)
        if not (0 <= node < self.table.size and key == key and tie == tie):  # NaN is not == itself
            self.refuse_push(node)
        if (
            node >= len(self.entry_of)
            or self.entries_made + 1 >= len(self.entries)
            or self.buckets_made + 1 >= len(self.buckets)
        ):
            self.grow()
        entries = self.entries
        entry = self.free_entry
        if entry == _NONE:
            entry = self.entries_made + 1
            self.entries_made = entry
        else:
            self.free_entry = entries[unsigned(entry)]["next"]
        self.count += self.entry_of[unsigned(node)] == _NONE  # 1 if the node is new to the queue
        self.entry_of[unsigned(node)] = entry
        number = self.bucket_of(key, tie)
        new = entries[unsigned(entry)]
        bucket = self.buckets[number]
        new["node"] = node
        new["next"] = _NONE
        new["bucket"] = number
        if bucket["head"] == _NONE:
            bucket["head"] = entry
            bucket["tail"] = entry
        elif self.newest_first:
            new["next"] = bucket["head"]
            bucket["head"] = entry
        else:
            entries[bucket["tail"]]["next"] = entry
            bucket["tail"] = entry

    def remove(self, node: int) -> None:
        """Take a node out, if it is there."""
        if self.contains(node):
            self.entry_of[unsigned(node)] = _NONE
            self.count -= 1

    def peek(self) -> int:
        """The best node, which stays in the queue."""
        if self.count == 0:
            self.refuse_pop()
        while True:
            entry = self.best_bucket()["head"]
            if self.entry_of[self.entries[entry]["node"]] == entry:
                return signed(self.entries[entry]["node"])
            self.drop_entry()

    def pop(self) -> int:
        """Take out the best node, and return it."""
        node = self.peek()
        self.entry_of[unsigned(node)] = _NONE
        self.count -= 1
        self.drop_entry()
        # Prefetch the new best node. It is popped next, unless a child of this node is better.
        behind = self.entries[self.best_bucket()["head"] if self.front_size else _NONE]
        self.table.prefetch_node(signed(behind["node"]))
        prefetch(self.entry_of, behind["node"])
        prefetch(self.entries, behind["next"])
        return node

    def min_key(self) -> float:
        """The key of the best node; infinite if there is none."""
        if self.count == 0:
            return np.inf
        self.peek()  # drops any stale entries
        return float(self.best_bucket()["key"] / _SCALE)

    def key_of(self, node: int) -> float:
        """The key of a node; infinite if the node is not in the queue."""
        if not self.contains(node):
            return np.inf
        entry = self.entries[self.entry_of[node]]
        return float(self.buckets[entry["bucket"]]["key"] / _SCALE)

    def reset(self, newest_first: bool) -> None:
        """Start a new or released queue, and set the order among nodes of equal priority."""
        self.newest_first = newest_first
        self.count = 0
        self.front_size = 0
        self.heap_size = 0
        self.age = _FIRST_AGE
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
        if 0 < number <= self.buckets_made:
            bucket = self.buckets[number]
            if (bucket["key"] == key) & (bucket["tie"] == tie):
                return number
        number = unsigned(self.free_bucket)
        if number == _NONE:
            self.buckets_made += 1
            number = unsigned(self.buckets_made)
        else:
            self.free_bucket = self.buckets[number]["head"]
        bucket = self.buckets[number]
        self.recent[slot] = number
        bucket["key"] = key
        bucket["tie"] = tie
        bucket["head"] = _NONE
        self.age += -1 if self.newest_first else 1
        self.rank(_in_order(key), _in_order(tie), unsigned(self.age), number)
        return number

    def rank(self, key: Any, tie: Any, age: Any, bucket: int) -> None:
        """Insert a new bucket into the front, or into the heap if it is not among the best."""
        if self.front_size == _FRONT:
            self.spill()
        front = self.front
        place = self.front_size
        if self.heap_size and not _before(key, tie, age, front[0]):
            self.heap_size += 1
            _sift_up(self.heap, self.heap_size - 1, key, tie, age, bucket)
            return
        self.front_size += 1
        while place and not _before(key, tie, age, front[unsigned(place - 1)]):
            front[unsigned(place)] = front[unsigned(place - 1)]
            place -= 1
        _write(front[unsigned(place)], key, tie, age, bucket)

    def spill(self) -> None:
        """Move the worse half of a full front to the heap."""
        keep_out_of_line()
        half = _FRONT // 2
        self.front_size = half
        for place in range(half):
            row = self.front[place]
            _sift_up(self.heap, self.heap_size, row["key"], row["tie"], row["age"], row["bucket"])
            self.heap_size += 1
            self.front[place] = self.front[place + half]

    def best_bucket(self) -> Any:
        return self.buckets[self.front[unsigned(self.front_size - 1)]["bucket"]]

    def drop_entry(self) -> None:
        """Free the first entry of the best bucket, and the bucket too if it is then empty."""
        number = self.front[unsigned(self.front_size - 1)]["bucket"]
        bucket = self.buckets[number]
        entry = bucket["head"]
        bucket["head"] = self.entries[entry]["next"]
        self.entries[entry]["next"] = self.free_entry
        self.free_entry = entry
        if bucket["head"] == _NONE:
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
            ahead = _before(right["key"], right["tie"], right["age"], heap[unsigned(child)])
            child += (child + 1 < size) & ahead  # the right child, if it exists and is better
            heap[unsigned(gap)] = heap[unsigned(child)]
            gap = child
        last = heap[unsigned(size)]
        _sift_up(heap, gap, last["key"], last["tie"], last["age"], last["bucket"])

    @in_python
    def grow(self) -> None:
        """Lengthen the arrays that are full."""
        needed = {
            "heap": self.buckets_made + 2,
            "buckets": self.buckets_made + 2,
            "entries": self.entries_made + 2,
            "entry_of": self.table.size,
        }
        for name, length in needed.items():
            array = getattr(self, name)
            if length > len(array):
                # Pages cost nothing until they are filled, and long strides save copies.
                longer = length * (64 if length < 2**22 else 2)
                setattr(self, name, self.table.run.grown(array, longer))

    @in_python
    def release(self) -> None:
        """Give back the memory that a search took. Call `reset` before the next search."""
        for name, array in self._small.items():
            if getattr(self, name) is not array:
                setattr(self, name, array)
        self.entry_of[: self.table.size] = _NONE

    @in_python
    def refuse_push(self, node: int) -> NoReturn:
        if 0 <= node < self.table.size:
            raise ValueError("a priority is NaN")
        raise ValueError(f"{node} is not a node; push takes the node first, then its key")

    @in_python
    def refuse_pop(self) -> NoReturn:
        raise IndexError("the queue is empty")


@inlined
def _rounded(priority: float) -> float:
    return float(np.rint(priority * _SCALE) + 0.0)  # adding 0 turns -0 into 0


@inlined
def _in_order(number: float) -> int:
    """A real number's bits, changed so that as unsigned integers they have the numbers' order."""
    bits = np.float64(number).view(np.int64)
    return unsigned(bits ^ ((bits >> 63) | np.int64(-(2**63))))


@inlined
def _before(key: int, tie: int, age: int, other: Array) -> bool:
    """Whether (key, tie, age) is less than another row's."""
    return bool(is_less((key, tie, age), (other["key"], other["tie"], other["age"])))


@inlined
def _sift_up(heap: Array, gap: int, key: int, tie: int, age: int, bucket: int) -> None:
    """Move a gap up the heap until a bucket fits there. The parent of row i is (i - 1) >> 1."""
    while gap and _before(key, tie, age, heap[unsigned((gap - 1) >> 1)]):
        heap[unsigned(gap)] = heap[unsigned((gap - 1) >> 1)]
        gap = (gap - 1) >> 1
    _write(heap[unsigned(gap)], key, tie, age, bucket)


@inlined
def _write(row: Array, key: int, tie: int, age: int, bucket: int) -> None:
    row["key"] = key
    row["tie"] = tie
    row["age"] = age
    row["bucket"] = bucket
