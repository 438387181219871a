"""The open list: a priority queue of nodes, with removal and re-keying.

Searches often have very many nodes with very few priorities. So nodes of one priority share a
bucket, which is a linked list, and only the buckets are ordered. The best few are kept in a sorted
array, where a new best bucket costs no sifting, and all the others in a binary heap.
"""

from typing import Any, NoReturn

import numpy as np

from boardsearch.jit.compiling import Array, inlined, signed, unsigned
from boardsearch.jit.intrinsics import keep_out_of_line, prefetch
from boardsearch.jit.objects import Fixed, Object, in_python
from boardsearch.search.state_table import StateTable

# Priorities are rounded to nine decimals, so that 0.1 + 0.2 ties with 0.3.
_SCALE = 1e9
_RANK = np.dtype([("key", "f8"), ("tie", "f8"), ("age", "i8"), ("bucket", "u8")], align=True)
_BUCKET = np.dtype([("key", "f8"), ("tie", "f8"), ("head", "u4"), ("tail", "u4")], align=True)
_ENTRY = np.dtype([("node", "u4"), ("next", "u4"), ("bucket", "u4")], align=True)
_NONE = 0  # entry 0 and bucket 0 are never handed out
_RECENT_BITS = 10
_FRONT = 256  # buckets
_FIRST_LENGTH = 640


class Queue(Object):
    """Nodes come out by the lowest key, then the lowest tie, then the oldest or the newest."""

    table: Fixed[StateTable]
    newest_first: bool
    count: int
    front: Fixed[Array]  # the best last; all are better than the heap's, and there is one if any is
    front_size: int
    heap: Array
    heap_size: int
    buckets: Array
    buckets_made: int
    free_bucket: int  # freed buckets are chained by `head`, and freed entries by `next`
    age: int
    # By a hash of the priority: its latest bucket. If that was overwritten, the priority gets a
    # second bucket, and their ages keep the two in order.
    recent: Fixed[Array]
    entries: Array
    entries_made: int
    free_entry: int
    # [node]: its entry. Removing a node only clears this; the entry is dropped when it comes up.
    entry_of: Array

    def __init__(self, table: StateTable) -> None:
        kinds = {"heap": _RANK, "buckets": _BUCKET, "entries": _ENTRY, "entry_of": np.uint32}
        self._small = {name: np.zeros(_FIRST_LENGTH, kind) for name, kind in kinds.items()}
        given = {
            "table": table,
            "front": np.zeros(_FRONT, _RANK),
            "recent": np.zeros(2**_RECENT_BITS, np.uint32),
            **self._small,
        }
        super().__init__(**dict.fromkeys(self._fields, 0) | given)

    def __len__(self) -> int:
        return self.size()

    def __contains__(self, node: int) -> bool:
        return self.contains(node)

    def empty(self) -> bool:
        """Whether it holds no node."""
        return self.count == 0

    def size(self) -> int:
        """How many nodes it holds."""
        return self.count

    def contains(self, node: int) -> bool:
        """Whether it holds this node."""
        return bool(0 <= node < len(self.entry_of) and self.entry_of[unsigned(node)] != _NONE)

    def push(self, node: int, key: float = 0.0, tie: float = 0.0) -> None:
        """Add a node. One that it holds already gets the new priority in place of the old."""
        key = _rounded(key)
        tie = _rounded(tie)
        if not (0 <= node < self.table.size and key == key and tie == tie):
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
            self.entries_made = entry = self.entries_made + 1
        else:
            self.free_entry = entries[unsigned(entry)]["next"]
        self.count += self.entry_of[unsigned(node)] == _NONE
        self.entry_of[unsigned(node)] = entry
        number = self.bucket_of(key, tie)
        new = entries[unsigned(entry)]
        new["node"], new["next"], new["bucket"], bucket = node, _NONE, number, self.buckets[number]
        if bucket["head"] == _NONE:
            bucket["head"] = bucket["tail"] = entry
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
        # The node behind it is the likeliest to be popped next, unless a child is.
        behind = self.entries[self.best_bucket()["head"] if self.front_size else _NONE]
        self.table.prefetch_node(signed(behind["node"]))
        prefetch(self.entry_of, behind["node"])
        prefetch(self.entries, behind["next"])
        return node

    def min_key(self) -> float:
        """The key of the best node; infinite if there is none."""
        if self.count == 0:
            return np.inf
        self.peek()
        return float(self.best_bucket()["key"] / _SCALE)

    def key_of(self, node: int) -> float:
        """The key of a node; infinite if the queue does not hold it."""
        if not self.contains(node):
            return np.inf
        return float(self.buckets[self.entries[self.entry_of[node]]["bucket"]]["key"] / _SCALE)

    def reset(self, newest_first: bool) -> None:
        """Start afresh."""
        self.newest_first = newest_first
        self.count = self.front_size = self.heap_size = self.age = 0
        self.buckets_made = self.free_bucket = self.entries_made = self.free_entry = 0
        entry_of = self.entry_of
        for node in range(len(entry_of)):
            entry_of[node] = _NONE

    def bucket_of(self, key: float, tie: float) -> int:
        """The bucket for a priority, which may be a new one."""
        bits = np.float64(key).view(np.uint64) + (np.float64(tie).view(np.uint64) >> unsigned(17))
        slot = (bits ^ bits >> unsigned(31)) * unsigned(0x9E3779B97F4A7C15) >> 64 - _RECENT_BITS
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
        self.rank(key, tie, self.age, number)
        return number

    def rank(self, key: float, tie: float, age: int, bucket: int) -> None:
        """Put a new bucket in its place."""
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
        self.front_size = half = _FRONT // 2
        for place in range(half):
            row = self.front[place]
            _sift_up(self.heap, self.heap_size, row["key"], row["tie"], row["age"], row["bucket"])
            self.heap_size += 1
            self.front[place] = self.front[place + half]

    def best_bucket(self) -> Any:
        return self.buckets[self.front[unsigned(self.front_size - 1)]["bucket"]]

    def drop_entry(self) -> None:
        """Free the first entry of the best bucket, and the bucket if that was its last."""
        number = self.front[unsigned(self.front_size - 1)]["bucket"]
        bucket = self.buckets[number]
        entry = bucket["head"]
        bucket["head"] = self.entries[entry]["next"]
        self.entries[entry]["next"] = self.free_entry
        self.free_entry = entry
        if bucket["head"] == _NONE:
            bucket["key"] = np.nan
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
        self.heap_size = size = self.heap_size - 1
        # Move the gap down to a leaf and the last bucket up from there, which saves comparisons.
        while 2 * gap + 1 < size:
            child = 2 * gap + 1
            right = heap[unsigned(2 * gap + 2)]
            ahead = _before(right["key"], right["tie"], right["age"], heap[unsigned(child)])
            child += (child + 1 < size) & ahead
            heap[unsigned(gap)] = heap[unsigned(child)]
            gap = child
        last = heap[unsigned(size)]
        _sift_up(heap, gap, last["key"], last["tie"], last["age"], last["bucket"])

    @in_python
    def grow(self) -> None:
        """Lengthen the arrays that are full."""
        made = self.buckets_made + 2
        needed = {"heap": made, "buckets": made, "entries": self.entries_made + 2}
        for name, length in (needed | {"entry_of": self.table.size}).items():
            if length > len(array := getattr(self, name)):
                # Pages cost nothing until they are filled, and long strides save copies.
                longer = length * (64 if length < 2**22 else 2)
                setattr(self, name, self.table.run.grown(array, longer))

    @in_python
    def release(self) -> None:
        """Give back the memory that a search took. `reset` must come before the next."""
        for name, array in self._small.items():
            if getattr(self, name) is not array:
                setattr(self, name, array)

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
def _before(key: float, tie: float, age: int, other: Array) -> bool:
    by_tie = (tie < other["tie"]) | (tie == other["tie"]) & (age < other["age"])
    return bool((key < other["key"]) | (key == other["key"]) & by_tie)


@inlined
def _sift_up(heap: Array, gap: int, key: float, tie: float, age: int, bucket: int) -> None:
    while gap and _before(key, tie, age, heap[unsigned(gap - 1 >> 1)]):
        heap[unsigned(gap)] = heap[unsigned(gap - 1 >> 1)]
        gap = gap - 1 >> 1
    _write(heap[unsigned(gap)], key, tie, age, bucket)


@inlined
def _write(row: Array, key: float, tie: float, age: int, bucket: int) -> None:
    row["key"] = key
    row["tie"] = tie
    row["age"] = age
    row["bucket"] = bucket
