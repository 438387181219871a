"""An automaton that skips duplicate move sequences in depth-first search (Taylor and Korf, 1993).

A sequence is a duplicate if another has the same effect, needs no more room, and is shorter, or as
short and earlier in KORF_ORDER. The first shortest path to any board contains no duplicate, so
no board is lost or put further away. Duplicates are found by a breadth-first search of the blank's
moves on an open grid, and matched all at once as in Aho and Corasick's string search.

A sequence is written as a number: a 1, then two bits for each move.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from boardsearch.cache.tables import LookupTable, Progress
from boardsearch.jit.compiling import Array, inlined, signed, unsigned
from boardsearch.jit.structs import struct
from boardsearch.search.domain import USUAL_DEPTH
from boardsearch.tiles.geometry import KORF_ORDER

LONGEST = 14  # the most moves in a duplicate
# A state of the automaton is 16 × its number, plus a bit for each direction that may come next.
START = 15

_ROOM = 5  # the most rows or columns that a sequence may use
_SIDE = 2 * _ROOM + 1  # the side of the open grid; the blank starts in its middle
_WIDEST = 10  # the most columns of a board, so the most by which a move changes the blank's cell


def duplicates(longest: int) -> Array:
    """The duplicates of up to `longest` moves that contain no shorter duplicate."""
    # A board is hashed by giving each tile, known by its first cell, a random number for each cell.
    random = np.random.PCG64(1).random_raw(_SIDE**4).reshape(_SIDE**2, _SIDE**2)
    steps = np.array([down * _SIDE + right for down, right in KORF_ORDER], np.int8)
    codes = np.ones(1, np.int64)
    hashes = np.zeros(1, np.uint64)
    path = np.full((1, 1), _SIDE**2 // 2, np.int8)  # [step, sequence]: the blank's cell
    earlier = [(hashes, _extent(path))]
    found = []
    for length in range(1, longest + 1):
        parent, move = np.divmod(np.arange(4 * len(codes)), 4)
        longer = codes[parent] << 2 | move
        shorter = codes
        alive = np.isin(_suffix(longer, length - 1), shorter)
        parent = parent[alive]
        move = move[alive]
        codes = longer[alive]
        path = np.vstack([path[:, parent], path[-1, parent] + steps[move]])
        tile = path[-1]
        for step in range(length - 2, -1, -1):  # follow the moved tile back to where it began
            tile = np.where(tile == path[step], path[step + 1], tile)
        hashes = hashes[parent] ^ random[tile, path[-1]] ^ random[tile, path[-2]]
        extent = _extent(path)
        # Sequences of odd and even length leave the blank on different cells.
        repeats = _repeats([*earlier[length % 2 :: 2], (hashes, extent)])[-len(codes) :]
        fits = np.all(extent[:2] + extent[2:] < _ROOM, axis=0)
        found.append(codes[repeats & fits])
        kept = ~repeats & fits
        codes = codes[kept]
        hashes = hashes[kept]
        path = path[:, kept]
        earlier.append((hashes, extent[:, kept]))
    return np.concatenate(found)


def _suffix(codes: Array, length: int) -> Array:
    """The last `length` moves of each sequence."""
    leading_one = 4**length
    suffix: Array = (codes & (leading_one - 1)) | leading_one
    return suffix


def _extent(path: Array) -> Array:
    """[side, sequence]: how far the blank goes up, left, down and right."""
    offsets = np.array(np.divmod(path, _SIDE)) - _ROOM
    return np.vstack([-offsets.min(axis=1), offsets.max(axis=1)])


def _repeats(levels: list[tuple[Array, Array]]) -> Array:
    """Which sequences reach the same board as an earlier sequence that needs no more room.

    A level is the hashes and the extents of the sequences of one length.
    """
    hashes, extent = (np.hstack(column) for column in zip(*levels, strict=True))
    order = hashes.argsort(kind="stable")
    repeats = np.zeros(len(hashes), bool)
    gap = 1
    hashes = hashes[order]
    while True:  # equal hashes are now adjacent, so compare each with the one `gap` places on
        alike = np.flatnonzero(hashes[gap:] == hashes[:-gap])
        if not len(alike):
            return repeats
        first = order[alike]
        second = order[alike + gap]
        needs_no_more_room = np.all(extent[:, first] <= extent[:, second], axis=0)
        repeats[second[needs_no_more_room]] = True
        gap += 1


def _build(longest: int, progress: Progress, threads: int) -> Array:
    """Build the automaton's table.

    A state represents the longest suffix of the moves so far that is a prefix of a duplicate.
    """
    forbidden = duplicates(longest)
    prefixes = np.unique([forbidden >> 2 * cut for cut in range(1, longest + 1)])
    prefixes = prefixes[prefixes > 0]
    longer = prefixes[:, None] << 2 | np.arange(4)
    successor = np.zeros_like(longer)
    allowed = np.ones(longer.shape, bool)
    for length in range(1, longest + 1):
        suffix = _suffix(longer, length)
        long_enough = longer >= 4**length
        allowed &= ~(long_enough & np.isin(suffix, forbidden))
        matches = long_enough & np.isin(suffix, prefixes)
        successor[matches] = prefixes.searchsorted(suffix[matches])
    directions = allowed @ (1 << np.arange(4))
    states: Array = (16 * successor + directions[successor]).astype(np.uint32).ravel()
    return states


@cache
def automaton(prune: bool) -> Array:
    """The table for `state_after`. Without `prune`, it only forbids undoing the last move."""
    title = "the automaton of duplicate moves"
    table = LookupTable(title, _build, (LONGEST if prune else 2,), 10**6, 5 * 10**8)
    return table.load().view(np.uint32)


@inlined
def state_after(table: Array, state: int, direction: int) -> int:
    """The automaton's state after the blank moves."""
    return signed(table[unsigned((state >> 4) * 4 + direction)])


@struct
class Pruner(NamedTuple):
    """Follows the automaton down the path of a depth-first search."""

    table: Array
    states: Array  # [depth]
    direction: Array  # [the change in the blank's cell + _WIDEST]
    move_lists: Array  # [16 × blank + directions]: a byte for each cell that the blank may enter

    def moves_at(self, depth: int, blank: int, previous: int) -> int:
        """The moves that the automaton allows. Call this at each depth on the way down."""
        state = START
        if depth:
            direction = self.direction[unsigned(blank - previous + _WIDEST)]
            state = state_after(self.table, self.states[unsigned(depth - 1)], direction)
        self.states[unsigned(depth)] = state
        return signed(self.move_lists[unsigned(16 * blank + (state & 15))])

    def is_dead_end(self, moves: int) -> bool:
        return moves == 0


def new_pruner(rows: int, cols: int, added: int) -> Pruner:
    """A pruner, which serves one search at a time.

    Its lists of moves have a byte for each cell, and end with a 0. Each byte is the cell plus
    `added`, as in the caller's own lists, so that cell 0 does not end a list.
    """
    states = np.zeros(USUAL_DEPTH + 2, np.int64)
    return Pruner(automaton(True), states, *_move_tables(rows, cols, added))


@cache
def _move_tables(rows: int, cols: int, added: int) -> tuple[Array, Array]:
    """The `direction` and `move_lists` of a `Pruner`."""
    direction = np.zeros(2 * _WIDEST + 1, np.int64)
    direction[[down * cols + right + _WIDEST for down, right in KORF_ORDER]] = range(4)
    lists = np.zeros((rows, cols, 16), np.uint32)
    for row, col, allowed in np.ndindex(lists.shape):
        cells = bytearray()
        for bit, (down, right) in enumerate(KORF_ORDER):
            on_board = 0 <= row + down < rows and 0 <= col + right < cols
            if on_board and allowed >> bit & 1:
                cells.append((row + down) * cols + col + right + added)
        lists[row, col, allowed] = int.from_bytes(cells, "little")
    return direction, lists.ravel()
