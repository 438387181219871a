"""Reads pattern databases, keeping each group's index up to date move by move."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from boardsearch.jit.compiling import Array, inlined, signed, unsigned
from boardsearch.jit.structs import struct
from boardsearch.search.domain import USUAL_DEPTH
from boardsearch.tiles.geometry import KORF_ORDER
from boardsearch.tiles.heuristics.patterns.building import strides
from boardsearch.tiles.heuristics.patterns.partitions import Partition
from boardsearch.tiles.instance import Puzzle

# Tables that are read at every move are flat, with this constant stride, to save multiplications.
_ROOM = 40
SUMS = 2  # a memo starts with the sum of each view
ENTRY_BITS = 16
ENTRY_MASK = 0xFFFF
_CELL_BITS = 6  # so that a word holds a direction and the nine cells passed on the widest board


def _pack(numbers: Sequence[int]) -> int:
    """A list as one integer. Each number is stored plus 1, so that 0 ends the list."""
    return sum((number + 1) << (_CELL_BITS * place) for place, number in enumerate(numbers))


@inlined
def _unpack(packed: int) -> tuple[int, int]:
    """The first number of a packed list, and the rest of the list."""
    return (packed - 1) & (1 << _CELL_BITS) - 1, packed >> _CELL_BITS


@struct
class Patterns(NamedTuple):
    """View 0 is the board as it is; view 1, if there are two, is its diagonal mirror.

    A slot is a group in one view. A move changes one slot of each view: by the tile's stride for
    each cell it advances in reading order, and by a fixed amount for each tile of its own group
    that it passes. Only a move that is vertical in a view passes any.
    """

    table: Array
    views: int
    cell: Array  # [view, cell]: that cell in the table
    offset: Array  # [slot]: where its group's entries start
    stride: Array  # [view, tile]
    earlier: Array  # [view, tile, other]: whether `other` is before `tile` in the same group
    slots: Array  # [tile, view], flat: the column of its slot in a memo
    edges: Array  # [source, target], flat: the direction, then the cells passed, for `_unpack`
    advance: Array  # [direction, tile, view], flat
    passing: Array  # [direction, tile, other], flat
    memo: Array  # [depth]: each view's sum, then each slot's index << ENTRY_BITS | entry

    def slot_of(self, tile: int, view: int) -> int:
        return unsigned(self.slots[unsigned(2 * tile + view)])

    def cells_passed(self, source: int, target: int) -> list[int]:
        """The cells that a move passes in the view where it is vertical. Only Python calls this."""
        cells = []
        _, passed = _unpack(self.edges.item(source * _ROOM + target))
        while passed:
            cell, passed = _unpack(passed)
            cells.append(cell)
        return cells

    def index_changes(self, board: Array, source: int, target: int) -> tuple[int, int]:
        """What a move adds to its tile's index in each view."""
        direction, passed = _unpack(self.edges[unsigned(source * _ROOM + target)])
        kind = direction * _ROOM + board[unsigned(source)]
        jump = 0
        while passed:
            cell, passed = _unpack(passed)
            jump += self.passing[unsigned(kind * _ROOM + board[cell])]
        sideways = direction + 1 >> 1 & 1  # 1 for left and right, directions 1 and 2 of KORF_ORDER
        direct = self.advance[unsigned(2 * kind)]
        mirrored = self.advance[unsigned(2 * kind + 1)]
        # The masks add `jump`, without a branch, only in the view where the move is vertical.
        return direct + (jump & sideways - 1), mirrored + (jump & -sideways)

    def initial(self, board: Array) -> int:
        memo = self.memo[0]
        memo[0] = memo[1] = 0
        for slot in range(len(self.offset)):
            memo[SUMS + slot] = self.offset[slot]
        for view in range(self.views):
            place = self.cell[view]
            for cell in range(len(board)):
                earlier = self.earlier[view, board[cell]]
                digit = place[cell]
                for other in range(len(board)):
                    digit -= earlier[board[other]] & (place[other] < place[cell])
                memo[self.slot_of(board[cell], view)] += digit * self.stride[view, board[cell]]
        for slot in range(len(self.offset)):
            entry = signed(self.table[memo[SUMS + slot]])
            memo[slot * self.views // len(self.offset)] += entry
            memo[SUMS + slot] = memo[SUMS + slot] << ENTRY_BITS | entry
        return signed(max(memo[0], memo[1]))

    def look_up(self, memo: Array, view: int, tile: int, change: int) -> int:
        """Add `change` to the index of a tile's slot in a memo, and return the view's new sum."""
        column = self.slot_of(tile, view)
        index = (memo[column] >> ENTRY_BITS) + change
        entry = signed(self.table[unsigned(index)])
        memo[view] += entry - (memo[column] & ENTRY_MASK)
        memo[column] = index << ENTRY_BITS | entry
        return signed(memo[view])

    def update(self, board: Array, depth: int, h: int, move: tuple[int, int]) -> int:
        source, target = move
        parent = self.memo[unsigned(depth)]
        memo = self.memo[unsigned(depth + 1)]
        for column in range(len(memo)):
            memo[column] = parent[column]
        tile = board[unsigned(source)]
        direct, mirrored = self.index_changes(board, source, target)
        h = self.look_up(memo, 0, tile, direct)
        return max(h, self.look_up(memo, 1, tile, mirrored)) if self.views == 2 else h


def new_patterns(puzzle: Puzzle, fitted: Partition, table: Array) -> Patterns:
    """Build the heuristic for a puzzle's goal, given its partition and that partition's table."""
    cells = len(puzzle.goal)
    groups = fitted.groups
    views = len(fitted.views)
    cell, stride = np.zeros((2, 2, _ROOM), np.int64)
    slots = np.full((_ROOM, 2), SUMS, np.uint8)
    earlier = np.zeros((2, _ROOM, _ROOM), np.bool_)
    for view, mapping in enumerate(fitted.views):
        cell[view, :cells] = mapping
        tile_at = dict(zip(mapping, puzzle.goal, strict=True))
        for number, group in enumerate(groups):
            tiles = [tile_at[home] for home in group]
            slots[tiles, view] = SUMS + view * len(groups) + number
            stride[view, tiles] = strides(cells, len(group))
            for place, tile in enumerate(tiles):
                earlier[view, tile, tiles[:place]] = True
    sizes = [math.perm(cells, len(group)) for group in groups]
    starts = np.cumsum([0, *sizes[:-1]])
    offset = np.tile(starts, views)
    memo = np.zeros((USUAL_DEPTH + 2, SUMS + len(offset)), np.int64)
    edges, advance, passing = _move_tables(puzzle, cell, stride, earlier)
    return Patterns(
        table,
        views,
        cell,
        offset,
        stride,
        earlier,
        slots.ravel(),
        edges.ravel(),
        advance.ravel(),
        passing.ravel(),
        memo,
    )


def _move_tables(puzzle: Puzzle, cell: Array, stride: Array, earlier: Array) -> tuple[Array, ...]:
    """Build the `edges`, `advance` and `passing` arrays of `Patterns`."""
    edges = np.zeros((_ROOM, _ROOM), np.int64)
    advance = np.zeros((4, _ROOM, 2), np.int64)
    passing = np.zeros((4, _ROOM, _ROOM), np.int64)
    for direction, (down, right) in enumerate(KORF_ORDER):
        view = 0 if down else 1  # the view in which this move is vertical
        for row, col in np.ndindex(puzzle.rows, puzzle.cols):
            if 0 <= row + down < puzzle.rows and 0 <= col + right < puzzle.cols:
                target = row * puzzle.cols + col
                source = (row + down) * puzzle.cols + col + right
                low, high = sorted(cell[view, [source, target]])
                between = np.flatnonzero((low < cell[view]) & (cell[view] < high))
                edges[source, target] = _pack([direction, *between.tolist()])
                steps = cell[:, target] - cell[:, source]
        advance[direction] = (steps[:, None] * stride).T
        # Moving forward past an earlier tile of the group lowers the moving tile's digit of the
        # index. Moving past a later tile raises that tile's digit.
        lowered = earlier[view] * stride[view, :, None]
        raised = lowered.T
        passing[direction] = np.sign(steps[view]) * (raised - lowered)
    return edges, advance, passing.astype(np.int32 if stride.max() < 2**31 else np.int64)
