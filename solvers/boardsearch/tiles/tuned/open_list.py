"""A priority queue for searches in which very many nodes share very few priorities."""

from typing import NamedTuple

import numpy as np

from boardsearch.jit.compiling import Array, signed, unsigned
from boardsearch.jit.intrinsics import prefetch
from boardsearch.jit.structs import struct
from boardsearch.runtime.run import Run

_PRIORITY, _HEAD, _TAIL = range(3)  # columns of a bucket
_NODE, _NEXT = range(2)  # columns of an entry
_BUCKETS, _ENTRIES, _FREE = range(3)  # slots of `used`
_NONE = 0  # ends a linked list, so entry 0 is never used
_HINTS = 256
_SPREAD = 0x9E3779B1  # a multiplier that hashes a priority to its hint


@struct
class OpenList(NamedTuple):
    """A sorted array of buckets, the best last. Each holds a linked list of one priority."""

    buckets: Array
    entries: Array
    used: Array
    hints: Array  # by a hash of the priority: where its bucket last was, which saves most searches
    oldest_first: bool  # the order within a bucket

    def is_empty(self) -> bool:
        return bool(self.used[_BUCKETS] == 0)

    def can_take(self, pushes: int) -> bool:
        buckets = self.used[_BUCKETS] + pushes
        entries = self.used[_ENTRIES] + pushes
        return bool(buckets <= len(self.buckets) and entries < len(self.entries))

    def push(self, priority: int, node: int) -> None:
        """Add a node. The lowest priority comes out first."""
        entry = signed(self.used[_FREE])
        if entry == _NONE:
            self.used[_ENTRIES] += 1
            entry = self.used[_ENTRIES]
        else:
            self.used[_FREE] = self.entries[entry, _NEXT]
        self.entries[entry, _NODE] = node
        self.entries[entry, _NEXT] = _NONE
        bucket = self.buckets[unsigned(self.bucket_of(priority))]
        if bucket[_HEAD] == _NONE:
            bucket[_HEAD] = bucket[_TAIL] = entry
        elif self.oldest_first:
            self.entries[bucket[_TAIL], _NEXT] = entry
            bucket[_TAIL] = entry
        else:
            self.entries[entry, _NEXT] = bucket[_HEAD]
            bucket[_HEAD] = entry

    def bucket_of(self, priority: int) -> int:
        """The bucket of a priority; an empty one is inserted if need be."""
        count = self.used[_BUCKETS]
        hint = unsigned(priority * _SPREAD >> 32 & _HINTS - 1)
        at = signed(self.hints[hint])
        if at < count and self.buckets[at, _PRIORITY] == priority:
            return at
        is_best = count == 0 or priority < self.buckets[unsigned(count - 1), _PRIORITY]
        # A binary search, which a new best priority skips because it belongs at the end.
        at, span = (count, 0) if is_best else (0, count)
        while span:
            half = span >> 1
            at += (span - half) * (self.buckets[at + half, _PRIORITY] > priority)
            span = half
        if at == count or self.buckets[at, _PRIORITY] != priority:
            for later in range(count, at, -1):
                for column in range(3):
                    self.buckets[later, column] = self.buckets[later - 1, column]
            self.buckets[at, _PRIORITY] = priority
            self.buckets[at, _HEAD] = _NONE
            self.used[_BUCKETS] += 1
        self.hints[hint] = at
        return at

    def peek(self) -> int:
        """The best node, without removing it. If the list is empty, the result is arbitrary."""
        best = self.buckets[unsigned(max(self.used[_BUCKETS] - 1, 0)), _HEAD]
        prefetch(self.entries, 2 * self.entries[unsigned(best), _NEXT])
        return signed(self.entries[unsigned(best), _NODE])

    def pop(self) -> int:
        """Remove and return the best node."""
        bucket = self.buckets[self.used[_BUCKETS] - 1]
        entry = unsigned(bucket[_HEAD])
        bucket[_HEAD] = self.entries[entry, _NEXT]
        self.used[_BUCKETS] -= bucket[_HEAD] == _NONE  # drop an emptied bucket, without a branch
        self.entries[entry, _NEXT] = self.used[_FREE]
        self.used[_FREE] = entry
        return signed(self.entries[entry, _NODE])


def new_open_list(oldest_first: bool) -> OpenList:
    """An open list that holds node 0, the root."""
    buckets = np.empty((64, 3), np.int64)
    entries = np.empty((512, 2), np.uint32)
    buckets[0] = (0, 1, 1)
    entries[1] = (0, _NONE)
    used = np.array([1, 1, _NONE])
    hints = np.zeros(_HINTS, np.uint32)
    return OpenList(buckets, entries, used, hints, oldest_first)


def with_room(queue: OpenList, pushes: int, run: Run) -> OpenList:
    """The open list, grown if it could not take this many more nodes."""
    for name, slot in (("buckets", _BUCKETS), ("entries", _ENTRIES)):
        array = getattr(queue, name)
        needed = queue.used.item(slot) + pushes + 1
        if needed > len(array):
            # Pages cost nothing until they are filled, and growing in long strides saves copies.
            longer = run.grown(array, needed * (8 if needed < 2**25 else 2))
            queue = queue._replace(**{name: longer})  # type: ignore[arg-type]
    return queue
