"""The greatest of several partitions' sums, read from blank-aware tables.

Partitions share groups, so a move changes few states: one for each group that contains the tile.
The state of any other group is unchanged, since the blank has not left its region. `states.py` says
what a state is.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from boardsearch.jit.compiling import Array, signed, unsigned
from boardsearch.jit.intrinsics import count_ones, prefetch
from boardsearch.jit.structs import struct
from boardsearch.search.domain import USUAL_DEPTH
from boardsearch.tiles.heuristics.patterns.building import blank_aware_entries
from boardsearch.tiles.heuristics.patterns.states import blocks_of, reorderings
from boardsearch.tiles.heuristics.patterns.strongest import MOST_TILES, PartitionSet, TileGroup

# A group's word in a memo holds a bit for each occupied cell, then its order, then its entry.
_ORDER_SHIFT = 12
_CELLS_SHIFT = 28
_ENTRY_MASK = 0xFFF
_ORDER_MASK = 0xFFFF
_ROOM = 36  # the most cells of a board

_GROUP = np.dtype(
    [
        ("entries", np.int64),  # where its table starts, less the number of its first order
        ("first_order", np.int64),  # the orders of all sizes of group are numbered as one list
        ("high", np.int64),  # where its size starts in `high`
        ("size", np.int64),
        ("tiles", np.uint8, MOST_TILES),
        ("cell", np.uint8, _ROOM),  # each cell of the board, in the table
    ],
    align=True,
)
_MOST_PARTITIONS = 15  # mirrors included; 5×5 has 14
_TILE = np.dtype(
    [
        ("count", np.uint8),  # the number of groups that contain the tile
        ("groups", np.uint8, _MOST_PARTITIONS),
        # [partition]: which of `groups` has the tile there. The extra byte pads the record to 32.
        ("in_partition", np.uint8, _MOST_PARTITIONS + 1),
    ]
)
# What a move does to one group, before its table is read.
PENDING = np.dtype([("word", np.int64), ("index", np.int64), ("change", np.int64)])


@struct
class Catalogue(NamedTuple):
    """A set's number is `low[its lower cells] + high[its upper cells]`, split at cell `half`."""

    table: Array
    groups: Array
    tiles: Array
    partitions: Array  # [partition]: its groups
    half: int
    low: Array
    high: Array
    first_entry: Array  # [set, the blank's cell]: where that block starts in a table
    reorder: Array  # [order, from, to], flat
    pending: Array
    where: Array  # [tile]: its cell
    memo: Array  # [depth]: each partition's sum, then each group's word

    def index_of(self, group: Any, cells: int, order: int, blank: int) -> int:
        """The table index of a group's state. `cells` has a bit for each occupied cell."""
        lower = cells & (1 << self.half) - 1
        upper = cells >> self.half
        number = self.low[unsigned(lower)] + self.high[unsigned(group["high"] + upper)]
        return signed(group["entries"] + self.first_entry[number, unsigned(blank)] + order)

    def initial(self, board: Array) -> int:
        memo = self.memo[0]
        sums = len(self.partitions)
        h = 0
        for cell in range(len(board)):
            self.where[board[cell]] = cell
        for number in range(len(self.groups)):
            group = self.groups[number]
            cells = 0
            earlier = 0
            order = 0
            for tile in range(group["size"]):
                cells |= 1 << group["cell"][self.where[group["tiles"][tile]]]
            # The order is numbered by its Lehmer code. Each occupied cell has a digit of four bits,
            # which counts the group's earlier tiles that are in higher cells.
            digits = 0
            for tile in range(group["size"]):
                cell = signed(group["cell"][self.where[group["tiles"][tile]]])
                digits |= count_ones(earlier >> cell) << 4 * count_ones(cells & (1 << cell) - 1)
                earlier |= 1 << cell
            for place in range(group["size"]):
                order = order * (group["size"] - place) + (digits >> 4 * place & 15)
            order += group["first_order"]
            index = self.index_of(group, cells, order, group["cell"][self.where[0]])
            entry = self.table[index] & _ENTRY_MASK
            memo[sums + number] = cells << _CELLS_SHIFT | order << _ORDER_SHIFT | entry
        for partition in range(sums):
            memo[partition] = 0
            for number in self.partitions[partition]:
                memo[partition] += memo[sums + number] & _ENTRY_MASK
            h = max(h, memo[partition])
        return h

    def locate(self, memo: Array, tile: int, source: int, target: int, pending: Array) -> None:
        """Find the new state of each group that a move changes, and start to fetch its entry."""
        holders = self.tiles[unsigned(tile)]
        for at in range(holders["count"]):
            number = holders["groups"][at]
            group = self.groups[number]
            word = memo[unsigned(len(self.partitions) + number)]
            blank = signed(group["cell"][unsigned(source)])
            left = 1 << blank
            entered = 1 << signed(group["cell"][unsigned(target)])
            cells = signed(unsigned(word) >> unsigned(_CELLS_SHIFT)) ^ left
            places = count_ones(cells & left - 1) * MOST_TILES + count_ones(cells & entered - 1)
            before = (word >> _ORDER_SHIFT & _ORDER_MASK) * MOST_TILES**2
            order = signed(self.reorder[unsigned(before + places)])
            index = self.index_of(group, cells | entered, order, blank)
            prefetch(self.table, index)
            pending[at]["word"] = (cells | entered) << _CELLS_SHIFT | order << _ORDER_SHIFT
            pending[at]["index"] = index

    def evaluate(self, memo: Array, tile: int, pending: Array) -> int:
        """Turn a copy of the parent's memo into the child's, after `locate`. Returns its h."""
        holders = self.tiles[unsigned(tile)]
        h = 0
        for at in range(holders["count"]):
            column = unsigned(len(self.partitions) + holders["groups"][at])
            entry = self.table[unsigned(pending[at]["index"])] & _ENTRY_MASK
            pending[at]["change"] = entry - (memo[column] & _ENTRY_MASK)
            memo[column] = pending[at]["word"] | entry
        for partition in range(len(self.partitions)):
            memo[partition] += pending[holders["in_partition"][partition]]["change"]
            h = max(h, memo[partition])
        return h

    def update(self, board: Array, depth: int, h: int, move: tuple[int, int]) -> int:
        source, target = move
        parent = self.memo[unsigned(depth)]
        memo = self.memo[unsigned(depth + 1)]
        tile = signed(board[unsigned(source)])
        self.locate(parent, tile, source, target, self.pending)
        for column in range(len(memo)):
            memo[column] = parent[column]
        return self.evaluate(memo, tile, self.pending)


def new_catalogue(choice: PartitionSet, table: Array) -> Catalogue:
    """Build the heuristic, given the choice's table."""
    cells = choice.rows * choice.cols
    chosen = choice.groups
    sizes = sorted({len(group.tiles) for group in chosen})
    half = cells // 2
    lengths = [blank_aware_entries(choice.rows, choice.cols, len(p.homes)) for p in choice.patterns]
    groups = np.zeros(len(chosen), _GROUP)
    for record, (pattern, members, symmetry) in zip(groups, chosen, strict=True):
        smaller = sizes[: sizes.index(len(members))]
        record["first_order"] = sum(map(math.factorial, smaller))
        record["entries"] = sum(lengths[: choice.patterns.index(pattern)]) - record["first_order"]
        record["high"] = len(smaller) << (cells - half)
        record["size"] = len(members)
        record["tiles"][: len(members)] = members
        record["cell"][:cells] = symmetry
    partitions = np.array([list(map(chosen.index, one)) for one in choice.partitions])
    tiles = _tile_records(cells, chosen, partitions)
    low, high, first_entry, reorder = _numbering(choice.rows, choice.cols, sizes, half)
    return Catalogue(
        table,
        groups,
        tiles,
        partitions,
        half,
        low,
        high,
        first_entry,
        reorder,
        np.zeros(tiles["count"].max(), PENDING),
        np.zeros(cells, np.uint8),
        np.zeros((USUAL_DEPTH + 2, len(partitions) + len(groups)), np.int64),
    )


def _tile_records(cells: int, groups: list[TileGroup], partitions: Array) -> Array:
    """The `tiles` of a Catalogue: for each tile, the groups that contain it."""
    tiles = np.zeros(cells, _TILE)
    for tile in range(1, cells):
        has_tile = np.array([tile in group.tiles for group in groups])
        holders, in_partition = np.unique(partitions[has_tile[partitions]], return_inverse=True)
        tiles[tile]["count"] = len(holders)
        tiles[tile]["groups"][: len(holders)] = holders
        tiles[tile]["in_partition"][: len(partitions)] = in_partition
    return tiles


def _numbering(rows: int, cols: int, sizes: list[int], half: int) -> tuple[Array, ...]:
    """The `low`, `high`, `first_entry` and `reorder` of a Catalogue."""
    ones = np.bitwise_count(np.arange(1 << half))
    low = np.zeros(1 << half, np.uint32)
    for count in range(half + 1):
        low[ones == count] = range(math.comb(half, count))
    high = []
    first_entry = list[Array]()
    reorder = list[Array]()
    for size in sizes:
        blocks = blocks_of(rows, cols, size)
        upper = (1 << blocks.sets.astype(np.int64)).sum(axis=1) >> half
        first = upper.searchsorted(np.arange(1 << rows * cols - half))
        high.append(first + sum(map(len, first_entry)))
        block = blocks.first_block[:-1, None].astype(np.uint32) + blocks.region
        first_entry.append(block * np.uint32(math.factorial(size)))
        padded = np.zeros((math.factorial(size), MOST_TILES, MOST_TILES), np.uint16)
        padded[:, :size, :size] = reorderings(size).transpose(2, 0, 1) + sum(map(len, reorder))
        reorder.append(padded)
    return low, np.uint32(np.hstack(high)), np.vstack(first_entry), np.vstack(reorder).ravel()  # type: ignore[return-value]
