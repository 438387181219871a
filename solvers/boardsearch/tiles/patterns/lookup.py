"""Reads pattern databases, keeping each group's index up to date move by move."""

import math
from typing import NamedTuple

import numpy as np

from boardsearch.compiling import Array, signed, struct, unsigned
from boardsearch.tiles.frame import DEEPEST, neighbours
from boardsearch.tiles.instance import Puzzle
from boardsearch.tiles.patterns.building import strides
from boardsearch.tiles.patterns.partitions import Layout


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
    slot: Array  # [view, tile]
    stride: Array  # [view, tile]
    passing: Array  # [view, tile, other]: the change when a tile advances past another
    # [source, target]: the view in which the move is vertical, then the cells that it passes.
    passed: Array
    memo: Array  # [depth]: each view's sum, then each slot's index × 256 + entry

    def index_changes(self, board: Array, source: int, target: int) -> tuple[int, int]:
        """What a move adds to its tile's index in each view."""
        source, target = unsigned(source), unsigned(target)
        tile, vertical, jump = board[source], self.passed[source, target, 0], 0
        for column in range(1, self.passed.shape[2]):
            jump += self.passing[vertical, tile, board[self.passed[source, target, column]]]
        if self.cell[vertical, target] < self.cell[vertical, source]:
            jump = -jump
        direct = (self.cell[0, target] - self.cell[0, source]) * self.stride[0, tile]
        mirrored = (self.cell[1, target] - self.cell[1, source]) * self.stride[1, tile]
        return direct + jump * (1 - vertical), mirrored + jump * vertical

    def initial(self, board: Array) -> int:
        memo = self.memo[0]
        memo[0] = memo[1] = 0
        for slot in range(len(self.offset)):
            memo[2 + slot] = self.offset[slot]
        for view in range(self.views):
            for cell in range(len(board)):
                tile, here = board[cell], self.cell[view, cell]
                index = here * self.stride[view, tile]
                for other in range(len(board)):
                    lower = self.cell[view, other] < here
                    index += min(self.passing[view, tile, board[other]], 0) * lower
                memo[2 + self.slot[view, tile]] += index
        for slot in range(len(self.offset)):
            entry = signed(self.table[memo[2 + slot]])
            memo[slot * self.views // len(self.offset)] += entry
            memo[2 + slot] = memo[2 + slot] << 8 | entry
        return signed(max(memo[0], memo[1]))

    def look_up(self, memo: Array, view: int, tile: int, change: int) -> int:
        """Move a slot's index in a memo, and return the view's new sum."""
        column = unsigned(2 + self.slot[view, tile])
        index = (memo[column] >> 8) + change
        entry = signed(self.table[unsigned(index)])
        memo[view] += entry - (memo[column] & 255)
        memo[column] = index << 8 | entry
        return signed(memo[view])

    def update(self, board: Array, depth: int, h: int, source: int, target: int) -> int:
        parent, memo = self.memo[unsigned(depth)], self.memo[unsigned(depth + 1)]
        for column in range(len(memo)):
            memo[column] = parent[column]
        tile = board[unsigned(source)]
        direct, mirrored = self.index_changes(board, source, target)
        h = self.look_up(memo, 0, tile, direct)
        return max(h, self.look_up(memo, 1, tile, mirrored)) if self.views == 2 else h


def new_patterns(puzzle: Puzzle, layout: Layout, table: Array) -> Patterns:
    """The look-up for a puzzle's goal, over the table of its layout."""
    cells, groups = len(puzzle.goal), layout.groups
    cell, slot, stride = np.zeros((3, 2, cells), np.int64)
    passing = np.zeros((2, cells, cells), np.int64)
    for view, mapping in enumerate(layout.views):
        cell[view] = mapping
        tile_at = dict(zip(mapping, puzzle.goal, strict=True))
        for number, group in enumerate(groups):
            tiles = [tile_at[home] for home in group]
            slot[view, tiles] = view * len(groups) + number
            stride[view, tiles] = strides(cells, len(group))
            for place, tile in enumerate(tiles):
                passing[view, tile, tiles[:place]] = -stride[view, tile]
                passing[view, tiles[:place], tile] = stride[view, tile]
    starts = np.cumsum([0, *(math.perm(cells, len(group)) for group in groups[:-1])])
    offset = np.tile(starts, len(layout.views))
    memo = np.zeros((DEEPEST + 2, 2 + len(offset)), np.int64)
    passed = _passed(puzzle, cell)
    return Patterns(table, len(layout.views), cell, offset, slot, stride, passing, passed, memo)


def _passed(puzzle: Puzzle, cell: Array) -> Array:
    cells = len(puzzle.goal)
    passed = np.zeros((cells, cells, puzzle.cols), np.uint8)
    for source, targets in enumerate(neighbours(puzzle.rows, puzzle.cols)):
        for target in targets:
            view = int(abs(source - target) == 1)
            low, high = sorted(cell[view, [source, target]])
            between = np.flatnonzero((low < cell[view]) & (cell[view] < high))
            passed[source, target, : 1 + len(between)] = view, *between
    return passed
