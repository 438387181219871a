"""The boards that a search has met, each stored once, with the way back to the root.

A node is a row number in a few arrays: the packed board (8 bytes up to 16 cells), its depth, and
the cell that the blank came from, which is enough to find the parent again.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from boardsearch.jit.compiling import Array, kernel, signed, unsigned
from boardsearch.jit.intrinsics import prefetch
from boardsearch.jit.structs import struct
from boardsearch.runtime.run import Run
from boardsearch.search.state_table import copy_key, hash_key, room_for
from boardsearch.tiles.geometry import as_array
from boardsearch.tiles.instance import Board

UNSEEN = 2**31 - 1  # the depth of a node until the search gives it one
_FIRST_SLOTS = 1024
_MOST_SLOTS = 2**32
_REHASH_NODES = 2**19  # how many nodes are rehashed between two checks of the limits


@struct
class Nodes(NamedTuple):
    """The arrays of a `Tree`, and what kernels do with them."""

    packed: Array  # [node]: words of tiles
    g: Array
    came_from: Array  # the blank's cell in the parent; at the root, its own
    closed: Array
    # An open-addressed hash table. A slot is 0, or node + 1 in the bits that can index the table
    # and part of the hash in the rest, so that most mismatches need no look at the board.
    slots: Array
    used: Array  # [0]: the number of nodes
    position: Array  # [cell]: the bit at which its tile is packed
    tile_bits: int
    tiles_a_word: int
    key: Array  # the packed board to look up
    board: Array  # the board of the last `unpack`

    def has_room(self) -> bool:
        """Whether one more node can be expanded."""
        return bool(self.used[0] + 4 <= room_for(len(self.slots)))

    def unpack(self, node: int) -> int:
        """Write a node's board to `self.board`, and return the blank's cell."""
        blank = 0
        first = 0
        mask = (1 << self.tile_bits) - 1
        for word in self.packed[unsigned(node)]:
            bits = signed(word)
            last = min(first + self.tiles_a_word, len(self.board))
            for cell in range(first, last):
                self.board[unsigned(cell)] = bits & mask
                blank = blank if bits & mask else cell
                bits >>= self.tile_bits
            first = last
        return blank

    def set_key(self, board: Array) -> None:
        """Pack a board into `self.key`, ready for `find`."""
        for word in range(len(self.key)):
            self.key[word] = 0
        for cell in range(len(board)):
            self.toggle(board[cell], cell)

    def set_child_key(self, node: int, source: int, target: int) -> None:
        """Set the key to the unpacked node's board after the move from `source` to `target`."""
        copy_key(self.packed[unsigned(node)], self.key)
        self.slide_key(source, target)

    def slide_key(self, source: int, target: int) -> None:
        """Move the unpacked board's tile at `source` to `target` in the key, or back again."""
        self.toggle(self.board[unsigned(source)], source)
        self.toggle(self.board[unsigned(source)], target)

    def toggle(self, tile: int, cell: int) -> None:
        """Put a tile into an empty cell of the key, or take that tile out again."""
        bit = self.position[unsigned(cell)]
        self.key[bit >> 6] ^= unsigned(tile) << (bit & 63)

    def hashed(self, words: Array) -> tuple[int, int]:
        """The first slot to try for a packed board, and the tag that its slot carries."""
        return hash_key(words, len(self.slots))

    def prefetch_key(self) -> None:
        """Prefetch the key's hash slot, so that the cache misses of several look-ups overlap."""
        prefetch(self.slots, self.hashed(self.key)[0])

    def prefetch_node(self, node: int) -> None:
        """Prefetch the data that expanding a node will read."""
        prefetch(self.packed, node * len(self.key))
        prefetch(self.g, node)
        prefetch(self.came_from, node)
        prefetch(self.closed, node)

    def find(self, add: bool) -> int:
        """The node for `self.key`. A new board is added as UNSEEN if `add`, and else gives -1."""
        mask = len(self.slots) - 1
        slot, tag = self.hashed(self.key)
        while self.slots[unsigned(slot)]:
            entry = signed(self.slots[unsigned(slot)])
            if entry & ~mask == tag and self.is_key((entry & mask) - 1):
                return (entry & mask) - 1
            slot = slot + 1 & mask
        if not add:
            return -1
        node = signed(self.used[0])
        self.used[0] += 1
        self.slots[unsigned(slot)] = tag | node + 1
        copy_key(self.key, self.packed[unsigned(node)])
        self.g[unsigned(node)] = UNSEEN
        return node

    def is_key(self, node: int) -> bool:
        equal = True
        for word in range(len(self.key)):
            equal &= self.packed[unsigned(node), word] == self.key[word]
        return equal

    def child(self, node: int, source: int, target: int) -> int:
        """The node that a move from an unpacked node leads to, added if it is new."""
        self.set_child_key(node, source, target)
        return self.find(True)

    def reach(self, node: int, g: int, came_from: int) -> None:
        """Record the best way to a node so far."""
        node = unsigned(node)
        self.g[node] = g
        self.came_from[node] = came_from
        self.closed[node] = False


class Tree:
    """Owns the arrays and grows them. The root is node 0."""

    def __init__(self, root: Board, run: Run) -> None:
        self._run = run
        position, tile_bits, words = _packing(len(root))
        room = room_for(_FIRST_SLOTS)
        self.nodes = Nodes(
            np.empty((room, words), np.uint64),
            np.empty(room, np.int32),
            np.empty(room, np.uint8),
            np.empty(room, np.bool_),
            np.zeros(_FIRST_SLOTS, np.uint32),
            np.zeros(1, np.int64),
            position,
            tile_bits,
            64 // tile_bits,
            np.empty(words, np.uint64),
            as_array(root),
        )
        _add_root(self.nodes, root.index(0))

    def __len__(self) -> int:
        return int(self.nodes.used[0])

    def make_room(self) -> None:
        """Double the hash table if it is full. The old one is freed first, to save memory."""
        if self.nodes.has_room():
            return
        slots = 2 * len(self.nodes.slots)
        if slots > _MOST_SLOTS:
            raise MemoryError
        self._run.require(self.nodes.slots.nbytes)
        self.nodes = self.nodes._replace(slots=np.empty(0, np.uint32))
        if len(self.nodes.g) < room_for(slots):
            # Pages cost nothing until they are filled, and growing in long strides saves copies.
            room = room_for(slots if slots > _MOST_SLOTS // 64 else 8 * slots)
            for name in ("packed", "g", "came_from", "closed"):
                longer = self._run.grown(getattr(self.nodes, name), room)
                self.nodes = self.nodes._replace(**{name: longer})  # type: ignore[arg-type]
        self.nodes = self.nodes._replace(slots=self._run.zeros(slots, np.uint32))
        for first in range(0, len(self), _REHASH_NODES):
            _rehash(self.nodes, first, min(first + _REHASH_NODES, len(self)))
            self._run.check()

    def path_to(self, node: int) -> list[int]:
        """The tiles moved from the root to a node."""
        tiles = np.empty(self.nodes.g[node], np.int64)
        moves = _walk_back(self.nodes, node, tiles)
        path: list[int] = tiles[:moves][::-1].tolist()
        return path

    def boards(self, nodes: Array | slice) -> Array:
        """The boards of some nodes, one a row."""
        position = self.nodes.position
        words = self.nodes.packed[nodes][:, position >> 6]
        shifts = (position & 63).astype(np.uint64)
        mask = np.uint64(2**self.nodes.tile_bits - 1)
        tiles = (words >> shifts) & mask
        return np.ascontiguousarray(tiles, np.uint8)


@cache
def _packing(cells: int) -> tuple[Array, int, int]:
    """The bit at which each cell is packed, the bits of a tile, and the words of a board."""
    bits = (cells - 1).bit_length()
    word, place = np.divmod(np.arange(cells), 64 // bits)
    position = (64 * word + bits * place).astype(np.uint16)
    return position, bits, int(word[-1]) + 1


@kernel
def _add_root(nodes: Nodes, blank: int) -> None:
    nodes.set_key(nodes.board)
    nodes.reach(nodes.find(True), 0, blank)


@kernel
def _rehash(nodes: Nodes, first: int, last: int) -> None:
    mask = len(nodes.slots) - 1
    for node in range(first, last):
        prefetch(nodes.slots, nodes.hashed(nodes.packed[min(node + 16, last - 1)])[0])
        slot, tag = nodes.hashed(nodes.packed[node])
        while nodes.slots[slot]:
            slot = slot + 1 & mask
        nodes.slots[slot] = tag | node + 1


@kernel
def _walk_back(nodes: Nodes, node: int, tiles: Array) -> int:
    """Write the moves of a node's path to `tiles`, last move first, and return their number."""
    moves = 0
    while node:
        blank = nodes.unpack(node)
        cell = nodes.came_from[node]
        tiles[moves] = nodes.board[cell]
        moves += 1
        nodes.set_child_key(node, cell, blank)
        node = nodes.find(False)
    return moves
