"""The states of a group of tiles, with the other tiles left out.

The blank roams for free within the region that the group's tiles wall off. So a state is a set of
occupied cells, the blank's region, and the order of the tiles over the cells. A set and a region
make a block, which has a state for each order.
"""

import itertools
import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from boardsearch.jit.compiling import Array, kernel

OCCUPIED = 255


class Pattern(NamedTuple):
    """The goal of a group."""

    homes: tuple[int, ...]  # the goal cells of its tiles, in ascending order
    blank: int
    costs: tuple[int, ...]  # the cost of moving each of those tiles; empty if each costs 1


class Blocks(NamedTuple):
    """Every set of cells that a group can occupy, and the regions that each set walls off."""

    beside: Array  # [cell]: the cells beside it, padded with itself
    sets: Array  # [set]: its cells in ascending order; the index is the `set_number`
    region: Array  # [set, cell]: the number of a free cell's region, or OCCUPIED
    first_block: Array  # [set]: the block of its region 0; last comes the number of blocks


def set_number(cells: Iterable[int]) -> int:
    """A set's rank among those of its size, when each is read as a binary number."""
    return sum(math.comb(cell, place + 1) for place, cell in enumerate(sorted(cells)))


@lru_cache(maxsize=2)
def blocks_of(rows: int, cols: int, tiles: int) -> Blocks:
    """The blocks of a group with this number of tiles."""
    cells = rows * cols
    grid = np.pad(np.arange(cells).reshape(rows, cols), 1, mode="edge")
    sides = (grid[:-2, 1:-1], grid[2:, 1:-1], grid[1:-1, :-2], grid[1:-1, 2:])
    beside = np.stack(sides, axis=-1).reshape(cells, 4)
    # Combinations of descending cells, read backwards, are in the order of `set_number`.
    descending = itertools.combinations(range(cells - 1, -1, -1), tiles)
    flat = np.fromiter(itertools.chain.from_iterable(descending), np.uint8)
    sets = flat[::-1].reshape(-1, tiles)
    region = np.empty((len(sets), cells), np.uint8)
    blocks = Blocks(beside, sets.copy(), region, np.zeros(len(sets) + 1, np.int64))
    _find_regions(*blocks, np.empty(cells, np.int64))
    return blocks


def orders_of(tiles: int) -> Array:
    """[order, place]: the tile in each of a set's cells."""
    return np.array(list(itertools.permutations(range(tiles))), np.uint8)


def reorderings(tiles: int) -> Array:
    """[from, to, order]: the order after a tile moves from one place to another."""
    orders = orders_of(tiles)
    digits = tiles ** np.arange(tiles)[::-1]
    codes = orders @ digits
    reorder = np.empty((tiles, tiles, len(orders)), np.uint32)
    for source, target in itertools.product(range(tiles), repeat=2):
        places = list(range(tiles))
        places.insert(target, places.pop(source))
        reorder[source, target] = np.searchsorted(codes, orders[:, places] @ digits)
    return reorder


@kernel
def _find_regions(
    beside: Array, sets: Array, region: Array, first_block: Array, todo: Array
) -> None:
    """Fill `region` and `first_block` by flood fill. `todo` is working space for its stack."""
    unlabelled = OCCUPIED - 1
    for number in range(len(sets)):
        label = region[number]
        regions = 0
        for cell in range(len(label)):
            label[cell] = unlabelled
        for cell in sets[number]:
            label[cell] = OCCUPIED
        for seed in range(len(label)):
            if label[seed] != unlabelled:
                continue
            label[seed] = regions
            todo[0] = seed
            waiting = 1
            while waiting:
                waiting -= 1
                for cell in beside[todo[waiting]]:
                    if label[cell] == unlabelled:
                        label[cell] = regions
                        todo[waiting] = cell
                        waiting += 1
            regions += 1
        first_block[number + 1] = first_block[number] + regions
