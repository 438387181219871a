"""The states that a search has met. Each is stored once, and its number is its node."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from boardsearch.base.machine import usable_memory
from boardsearch.jit.compiling import Array, inlined, signed, unsigned
from boardsearch.jit.intrinsics import prefetch
from boardsearch.jit.objects import Fixed, Object, in_python
from boardsearch.runtime.run import Run
from boardsearch.search.domain import Packing, packing_of

# What one direction of a search knows of a node. h is NaN until the node is evaluated.
LINK = np.dtype([("g", "f8"), ("h", "f8"), ("parent", "u4"), ("move", "i4")], align=True)
FIRST_SLOTS = 1024
_MOST_SLOTS = 2**32
_DIRECT_BITS = 24  # in a dense domain, a key of up to this many bits is its own slot
# A search starts in arrays that are in memory already, and have room for a hash table of this size.
# Waiting for new pages would take much of a short search's time, and vary from run to run.
_READY_SLOTS = 2**17
_REHASH_NODES = 2**19  # between checks of the limits


class StateTable(Object):
    """Packed states in the order in which they were met, and a hash table over them."""

    packing: Fixed[Packing]
    direct: Fixed[bool]  # whether the states are so few that each key has a slot of its own
    directions: Fixed[tuple[int, ...]]  # (0,) or (0, 1), so that the compiler knows how many
    size: int
    room: int  # for how many states
    keys: Array  # [node, word]
    links: Array  # [node, direction]
    # Open addressing. An empty slot is 0. A full slot has node + 1 in its low bits, as many as
    # index the table, and a tag in the others. The tag is part of the hash, so most mismatches are
    # found without reading the key.
    # In a direct table, the slot with a key's number has its node + 1, and no tag.
    slots: Array

    def __init__(self, length: int, largest: int, directions: int = 1, dense: bool = False) -> None:
        self.run: Run  # set for each search
        packing = packing_of(length, largest)
        direct = dense and length * packing.bits <= _DIRECT_BITS
        words = int(packing.first_bit[-1]) // 64 + 1
        ready_slots = max(FIRST_SLOTS, _READY_SLOTS >> (words - 1).bit_length())
        self.ready_nodes = room_for(ready_slots)
        if direct:
            ready_slots = 2 ** (length * packing.bits)
            self.ready_nodes = min(self.ready_nodes, ready_slots)
        self._ready_slots = touched_zeros(ready_slots, np.uint32)
        # The arrays with which every search starts. `release` goes back to them.
        self._small = {
            "keys": touched_zeros((self.ready_nodes, words), np.uint64),
            "links": touched_zeros((self.ready_nodes, directions), LINK),
            "slots": self._ready_slots if direct else self._ready_slots[:FIRST_SLOTS],
        }
        self.first_room = self.ready_nodes if direct else room_for(FIRST_SLOTS)
        super().__init__(
            packing=packing,
            direct=direct,
            directions=tuple(range(directions)),
            size=0,
            room=self.first_room,
            **self._small,
        )

    def clear(self) -> None:
        """Forget every state, after `release`."""
        self.size = 0
        if not self.direct:
            for slot in range(len(self.slots)):
                self.slots[slot] = 0

    def empty_direct_slots(self) -> None:
        for node in range(self.size):
            self.slots[self.keys[node, 0]] = 0

    def reserve(self, states: int) -> None:
        """Make room for this many calls of `add`."""
        while self.size + states > self.room:
            self.grow()

    def add(self, key: Array) -> int:
        """The node of a packed state, which is added if new. A new node has g = ∞ both ways."""
        return self.add_direct(key[0]) if self.direct else self.add_hashed(key)

    def add_direct(self, key: int) -> int:
        """`add` for a direct table."""
        node = signed(self.slots[unsigned(key)]) - 1
        if node >= 0:
            prefetch(self.links, node * len(self.directions))  # the caller reads its g next
            return node
        node = self.size
        self.size += 1
        self.slots[unsigned(key)] = node + 1
        self.keys[unsigned(node), 0] = key
        self.clear_links(node)
        return node

    def add_hashed(self, key: Array) -> int:
        slots = self.slots
        mask = len(self.slots) - 1
        slot, tag = self.hashed(key)
        while slots[unsigned(slot)]:
            entry = signed(slots[unsigned(slot)])
            if (entry & ~mask) == tag:
                node = (entry & mask) - 1
                self.prefetch_node(node)  # the caller reads its g next
                if _equal(self.keys[unsigned(node)], key):
                    return node
            slot = (slot + 1) & mask
        node = self.size
        self.size += 1
        slots[unsigned(slot)] = tag | (node + 1)
        copy_key(key, self.keys[unsigned(node)])
        self.clear_links(node)
        return node

    def link_of(self, node: int, direction: int) -> Any:
        """A node's LINK record in one direction."""
        directions = len(self.directions)
        return self.links.flat[unsigned(node * directions + (direction if directions > 1 else 0))]

    def clear_links(self, node: int) -> None:
        for direction in range(len(self.directions)):
            link = self.link_of(node, direction)
            link["g"] = np.inf
            link["h"] = np.nan

    def hashed(self, key: Array) -> tuple[int, int]:
        """The first slot to try for a key, and the tag that its slot carries."""
        return hash_key(key, len(self.slots))

    def prefetch_slot(self, key: Array) -> None:
        """Start to fetch a key's slot, so that several look-ups wait for memory only once."""
        prefetch(self.slots, signed(key[0]) if self.direct else self.hashed(key)[0])

    def prefetch_node(self, node: int) -> None:
        """Start to fetch what expanding a node will read."""
        prefetch(self.keys, node * self.keys.shape[1])
        prefetch(self.links, node * len(self.directions))

    def rehash(self, first: int, last: int) -> None:
        """Enter a range of nodes in an enlarged table."""
        slots = self.slots
        keys = self.keys
        for node in range(first, last):
            self.prefetch_slot(keys[min(node + 16, last - 1)])
            slot, tag = self.hashed(keys[node])
            while slots[slot]:
                slot = (slot + 1) & (len(slots) - 1)
            slots[slot] = tag | (node + 1)

    @in_python
    def grow(self) -> None:
        """Make more room. A hash table is doubled, and the old one is freed first."""
        run = self.run
        if self.direct:
            self.keys = run.grown(self.keys, 16 * self.room)
            self.links = run.grown(self.links, 16 * self.room)
            self.room *= 16
            return
        slots = 2 * len(self.slots)
        if slots > _MOST_SLOTS:
            raise MemoryError
        run.require(self.slots.nbytes)
        self.slots = self._small["slots"]
        if len(self.keys) < room_for(slots):
            # Pages cost nothing until they are filled, and growing in long strides saves copies.
            fits_in_memory = usable_memory() // (self.keys[0].nbytes + self.links[0].nbytes)
            generous = room_for(min(64 * slots, _MOST_SLOTS))
            room = max(room_for(slots), min(generous, fits_in_memory))
            self.keys = run.grown(self.keys, room)
            self.links = run.grown(self.links, room)
        if slots <= len(self._ready_slots):
            self.slots = self._ready_slots[:slots]
            self.slots.fill(0)
        else:
            self.slots = run.zeros(slots, np.uint32)
        self.room = room_for(slots)
        for first in range(0, self.size, _REHASH_NODES):
            self.rehash(first, min(first + _REHASH_NODES, self.size))
            run.check()

    @in_python
    def release(self) -> None:
        """Give back the memory that a search took. Call `clear` before the next search."""
        if self.direct:
            self.empty_direct_slots()
        if self.keys is not self._small["keys"] or self.slots is not self._small["slots"]:
            for name, array in self._small.items():
                setattr(self, name, array)
            self.room = self.first_room

    @in_python
    def bytes_used(self) -> int:
        """The memory that the stored states take."""
        return int(self.size * (self.keys.strides[0] + self.links.strides[0]))

    @in_python
    def states(self, nodes: Array | slice) -> Array:
        """The states of some nodes, one a row."""
        first_bit, bits, _ = self.packing
        words = self.keys[nodes][:, first_bit >> 6] >> (first_bit & 63).astype(np.uint64)
        return np.ascontiguousarray(words & np.uint64(2**bits - 1), np.int64)


def touched_zeros(shape: int | tuple[int, ...], dtype: DTypeLike) -> Array:
    """Zeros whose pages are in memory already, so that no timed search waits for them."""
    array = np.empty(shape, dtype)
    array.view(np.uint8).fill(0)
    return array


@inlined
def room_for(slots: int) -> int:
    """How many keys a hash table of this size may hold."""
    return slots * 5 // 8


@inlined
def hash_key(key: Array, slots: int) -> tuple[int, int]:
    """A key's first slot in a table whose size is a power of two, and the key's tag.

    The tag has 32 bits, of which the low ones that can index the table are 0.
    """
    bits = _mix(key[0])
    for word in range(1, len(key)):
        bits = _mix(bits ^ key[word])
    slot = signed(bits >> unsigned(32)) & (slots - 1)
    tag = signed(bits) & 0xFFFFFFFF & -slots
    return slot, tag


@inlined
def copy_key(source: Array, target: Array) -> None:
    """Copy a key. Most keys are one word, for which even setting up a loop would cost time."""
    target[0] = source[0]
    for word in range(1, len(source)):
        target[word] = source[word]


@inlined
def _equal(key: Array, other: Array) -> bool:
    equal = key[0] == other[0]
    for word in range(1, len(key)):
        equal &= key[word] == other[word]
    return bool(equal)


@inlined
def _mix(bits: int) -> int:
    return (bits ^ (bits >> unsigned(29))) * unsigned(0x9E3779B97F4A7C15)
