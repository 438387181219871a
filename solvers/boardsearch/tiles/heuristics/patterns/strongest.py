"""Chooses the partitions and tables of `partition: strongest`.

The choice depends on the puzzle alone and never on the machine, so node counts are the same
everywhere. Groups whose goals are mirror images or rotations of each other share a table.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from boardsearch.cache.tables import LookupTable
from boardsearch.tiles.heuristics.patterns.building import blank_aware_table
from boardsearch.tiles.heuristics.patterns.partitions import (
    NAMED,
    Groups,
    around_blank,
    snake_through,
    views_of,
)
from boardsearch.tiles.heuristics.patterns.states import Pattern, blocks_of, set_number
from boardsearch.tiles.instance import Board, Puzzle

MOST_TILES = 8  # the most tiles in one group
_MOST_PLACEMENTS = 6 * 10**8  # the most for one group, so that its table builds in a minute or two
_MOST_BYTES = 6.5e9  # the most for all tables, so that they can be built and used in 8 GB

# The "small compound" catalogue of Clausecker and Reinefeld (2019).
_OF_5X5 = (
    NAMED["6-6-6-6"][1],
    "1 2 5 6 10 11 / 3 4 7 8 9 12 / 13 14 18 19 23 24 / 15 16 17 20 21 22",
    "1 5 6 10 11 12 / 2 3 4 7 8 9 / 13 14 15 16 17 18 / 19 20 21 22 23 24",
    "1 2 5 6 10 11 / 3 4 7 8 9 12 / 13 14 15 16 17 18 / 19 20 21 22 23 24",
    "1 5 6 10 15 20 / 2 3 4 7 8 9 / 11 12 16 17 21 22 / 13 14 18 19 23 24",
    "1 2 5 6 10 11 / 3 4 9 14 19 24 / 7 8 12 13 18 23 / 15 16 17 20 21 22",
    "1 5 6 10 15 20 / 2 3 4 7 8 9 / 11 12 13 16 17 18 / 14 19 21 22 23 24",
)


class TileGroup(NamedTuple):
    """Some tiles, and how they are looked up."""

    pattern: Pattern
    tiles: tuple[int, ...]  # in the order of the pattern's homes
    symmetry: Board  # [cell]: that cell in the pattern


@dataclass(frozen=True)
class PartitionSet:
    """Partitions, mirrored ones included, and the table of all their patterns."""

    rows: int
    cols: int
    partitions: tuple[tuple[TileGroup, ...], ...]

    @property
    def groups(self) -> list[TileGroup]:
        """The distinct groups of all the partitions."""
        return sorted({group for partition in self.partitions for group in partition})

    @property
    def patterns(self) -> tuple[Pattern, ...]:
        """The distinct patterns of all the groups, in the table's order."""
        return tuple(sorted({group.pattern for group in self.groups}))

    @property
    def table(self) -> LookupTable:
        """The table that has the entries of all the patterns."""
        return blank_aware_table(self.rows, self.cols, self.patterns)


def strongest(puzzle: Puzzle, reflect: bool | None) -> PartitionSet:
    """The set of partitions with the largest groups whose tables fit in _MOST_BYTES."""
    views = views_of(puzzle, reflect)
    blank = views[0][puzzle.goal.index(0)]
    candidates = _candidates(puzzle.rows, puzzle.cols, blank)
    choices = (choice_of(puzzle, partitions, views) for partitions in candidates)
    return next(choice for choice in choices if choice.table.size <= _MOST_BYTES)


def choice_of(puzzle: Puzzle, partitions: Sequence[Groups], views: Sequence[Board]) -> PartitionSet:
    """Fit partitions of the flipped board's cells to a puzzle, in each view."""
    found = set[tuple[TileGroup, ...]]()
    for view in views:
        for partition in partitions:
            groups = []
            for cells in partition:
                homes = [view.index(cell) for cell in cells]
                groups.append(_group(puzzle, homes))
            found.add(tuple(sorted(groups)))
    return PartitionSet(puzzle.rows, puzzle.cols, tuple(sorted(found)))


def _candidates(rows: int, cols: int, blank: int) -> Iterator[list[Groups]]:
    """Lists of partitions, the strongest first. Full groups start far from the blank's corner."""
    if rows == cols == 5:
        yield [around_blank(cells, blank) for cells in _OF_5X5]
    grid = np.arange(rows * cols).reshape(rows, cols)
    grids = [grid] if rows == cols else [grid, grid.T]  # a square's transpose is its mirrored view
    snakes = [snake_through(one, blank)[::-1].tolist() for one in grids]
    for size in range(MOST_TILES, 0, -1):
        if math.perm(grid.size, size) <= _MOST_PLACEMENTS:
            yield [_cut_into_groups(snake, size) for snake in snakes]


def _cut_into_groups(cells: Sequence[int], size: int) -> Groups:
    """Consecutive groups of `size` cells. The last group may be smaller."""
    return tuple(tuple(cells[first : first + size]) for first in range(0, len(cells), size))


def _group(puzzle: Puzzle, homes: Sequence[int]) -> TileGroup:
    """The tiles that belong in these cells, under the symmetry that gives the least pattern."""
    region = blocks_of(puzzle.rows, puzzle.cols, len(homes)).region

    def under(symmetry: Board) -> TileGroup:
        by_cell = sorted((symmetry[home], puzzle.goal[home]) for home in homes)
        cells, tiles = zip(*by_cell, strict=True)
        labels = region[set_number(cells)].tolist()
        blank_region = labels[symmetry[puzzle.goal.index(0)]]
        blank = labels.index(blank_region)  # the first cell of that region
        costs = tiles if puzzle.weighted else ()  # a heavy tile costs its number
        return TileGroup(Pattern(cells, blank, costs), tiles, symmetry)

    grid = np.arange(len(puzzle.goal)).reshape(puzzle.rows, puzzle.cols)
    turned = [grid, grid.T] if puzzle.rows == puzzle.cols else [grid]
    images = (np.flip(one, axes) for one in turned for axes in ((), 0, 1, (0, 1)))
    return min(under(tuple(image.ravel().tolist())) for image in images)
