"""A hash table that adds up the counts of equal states, for `frontier_count`.

A row is a state's words and then its count, and an empty row has the count 0. The table is far
larger than any cache, so new rows wait in a buffer, and all their places are prefetched first.
"""

import numpy as np

from boardsearch.jit.compiling import Array, signed, unsigned
from boardsearch.jit.intrinsics import prefetch
from boardsearch.jit.objects import Fixed, Object, in_python
from boardsearch.runtime.randomness import scramble
from boardsearch.runtime.run import Run

MOST = 2**63 - 1  # counts saturate at this value, so they never wrap
_BATCH = 64
_BLOCK = 2**20  # rows between checks of the limits


class Tally(Object):
    """Write a row with `draft`, add it with `add_draft`, and `flush` at the end."""

    table: Fixed[Array]
    size: int
    room: Fixed[int]
    drafts: Fixed[Array]
    draft_bytes: Fixed[Array]  # the same memory
    places: Fixed[Array]
    waiting: int

    def __init__(self, words: int, room: int, run: Run) -> None:
        """A table with room for `room` states, each of `words` words."""
        self.run = run
        drafts = np.zeros((_BATCH, words + 1), np.uint64)
        length = room * 5 // 4 + 4 * _BATCH
        if length >= 2**32:
            raise MemoryError
        super().__init__(
            table=run.zeros((length, words + 1), np.uint64),
            size=0,
            room=room,
            drafts=drafts,
            draft_bytes=drafts.view(np.uint8),
            places=np.zeros(_BATCH, np.uint64),
            waiting=0,
        )

    def is_full(self) -> bool:
        """Whether the size exceeds `room`. Until then, the children of one more state fit."""
        return self.size > self.room

    def draft(self, row: Array) -> int:
        """Copy a row's bytes, to be changed. Returns the copy's index in `draft_bytes`."""
        copy = self.draft_bytes[unsigned(self.waiting)]
        for index in range(len(row)):
            copy[index] = row[index]
        return unsigned(self.waiting)

    def add_draft(self) -> None:
        """Add the last draft's count to that of its state."""
        self.waiting += 1
        if self.waiting == _BATCH:
            self.flush()

    def flush(self) -> None:
        """Enter the rows that are waiting."""
        table = self.table
        drafts = self.drafts
        last = self.table.shape[1] - 1
        for index in range(self.waiting):
            bits = unsigned(0)
            for word in range(last):
                bits = scramble(bits ^ drafts[index, word])
            self.places[index] = (bits >> unsigned(32)) * unsigned(len(table)) >> unsigned(32)
            prefetch(table, signed(self.places[index]) * (last + 1))
            prefetch(table, signed(self.places[index]) * (last + 1) + 8)
        for index in range(self.waiting):
            self.enter(drafts[index], signed(self.places[index]))
        self.waiting = 0

    def enter(self, row: Array, place: int) -> None:
        """Add a row's count to its state's, probing linearly from `place`."""
        last = unsigned(len(row) - 1)
        while True:
            there = self.table[unsigned(place)]
            equal = True
            for word in range(last):
                equal &= there[word] == row[word]
            if equal | (there[last] == 0):
                break
            place = place + 1 if place + 1 < len(self.table) else 0
        self.size += there[last] == 0
        for word in range(last):
            there[word] = row[word]
        there[last] = min(there[last] + row[last], unsigned(MOST))

    def copy_out(self, first: int, last: int, rows: Array, filled: int) -> int:
        """Append a range's non-empty rows to the first `filled` of `rows`. Return the new total."""
        for place in range(first, last):
            for word in range(rows.shape[1]):
                rows[unsigned(filled), word] = self.table[unsigned(place), word]
            filled += self.table[unsigned(place), rows.shape[1] - 1] != 0
        return filled

    @in_python
    def rows(self) -> Array:
        """The rows that are not empty."""
        length = len(self.table)
        filled = 0
        rows = self.run.zeros((self.size + 1, self.table.shape[1]), np.uint64)
        for first in range(0, length, _BLOCK):
            filled = self.run.call(self.copy_out, first, min(first + _BLOCK, length), rows, filled)
            self.run.check()
        return rows[:filled]
