"""Builds additive pattern databases (Korf and Felner, 2002).

An entry is the fewest moves *of a group's own tiles* that bring them home, or their least cost. The
blank is tracked: it roams for free within the region that those tiles wall off, so a state is a set
of occupied cells, a region, and the order of the tiles over the cells. The entry is the least over
regions.

Why it is fast: all orders of one set and region lie together in a block that fits the cache. A move
maps a whole block onto another, in place if it is sideways (which vectorises) and through a fixed
permutation otherwise. Blocks are relaxed against their neighbours until nothing changes, as in
Bellman-Ford, so there is no queue and no scattered access to memory.
"""

import itertools
import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from boardsearch.cache.tables import LookupTable, Progress
from boardsearch.jit.compiling import Array, inlined, kernel, signed, unsigned

_UNREACHED_BY_COST = 60_000
_UNREACHED = 254  # one less than a byte's greatest, so that adding a move cannot wrap
_OCCUPIED = 255
_PIECES = 64  # a sweep is cut into this many, for the threads and the progress bar


class Space(NamedTuple):
    """The states of one group."""

    beside: Array  # [cell]: the cells beside it, padded with itself
    binomial: Array
    sets: Array  # [set]: its cells, rising; in the order that `_set_number` counts
    region: Array  # [set, cell]: the number of a free cell's region
    first_block: Array  # [set]: the block of its region 0
    orders: Array  # [order]: the tile in each of a set's cells
    reorder: Array  # [from, to, order]: the order after a tile moves from one place to another
    weights: Array  # [place, order]: the cost of the tile in that place; empty if each costs 1
    distance: Array  # [block, order]
    changed: Array  # [block]: the last sweep that lowered any of it


def strides(cells: int, tiles: int) -> list[int]:
    """Each tile's stride. An index sums stride × (cell - earlier tiles in lower cells)."""
    return [math.perm(cells - 1 - tile, tiles - 1 - tile) for tile in range(tiles)]


def pattern_table(
    rows: int,
    cols: int,
    blank: int,
    groups: tuple[tuple[int, ...], ...],
    costs: tuple[int, ...] = (),
) -> LookupTable:
    """The tables of all groups, end to end. With `costs`, by goal cell, an entry has two bytes."""
    sizes = [math.perm(rows * cols, len(group)) * (2 if costs else 1) for group in groups]
    title = f"the {'-'.join(str(len(group)) for group in groups)} pattern database of {rows}x{cols}"
    # A set has under four regions on average; `reorder` matters only for huge groups.
    most = max(map(len, groups))
    working = 4 * max(sizes) + 4 * most * (most + 8) * math.factorial(most)
    return LookupTable(
        title, _build, (rows, cols, blank, groups, costs), sum(sizes), sum(sizes) + working
    )


def _build(
    rows: int,
    cols: int,
    blank: int,
    groups: tuple[tuple[int, ...], ...],
    costs: tuple[int, ...],
    progress: Progress,
    threads: int,
) -> Array:
    ends = np.cumsum([0, *(math.perm(rows * cols, len(group)) for group in groups)])
    table = np.empty(ends[-1], np.uint16 if costs else np.uint8)
    with ThreadPoolExecutor(threads) as pool:
        for group, start, end in zip(groups, ends, ends[1:], strict=False):

            def report(done: float, start: int = start, end: int = end) -> None:
                progress((start + done * (end - start)) / len(table))

            _fill(table[start:end], _new_space(rows, cols, blank, group, costs), pool, report)
    return table


def _fill(entries: Array, space: Space, pool: ThreadPoolExecutor, progress: Progress) -> None:
    cuts = np.linspace(0, len(space.sets), _PIECES + 1, dtype=int).tolist()
    pieces = list(itertools.pairwise(cuts))

    def in_pieces(step: Callable[..., None], direction: int, *args: object) -> None:
        for _ in pool.map(lambda piece: step(space, *piece, *args), pieces[::direction]):
            pass

    sweep = 0
    while space.changed.max() == sweep:
        sweep += 1
        in_pieces(_relax, 1 if sweep % 2 else -1, sweep)
        progress(0.95 * (1 - 0.85**sweep))  # the number of sweeps is not known beforehand
    stride = np.array(strides(len(space.beside), space.sets.shape[1]))
    # Cells rise along a set, so "earlier tiles in lower cells" depends on the order alone.
    orders = space.orders
    below = np.tril(orders[:, None, :] < orders[:, :, None], -1).sum(axis=2)
    in_pieces(_collect, 1, stride[orders], (below * stride[orders]).sum(axis=1), entries)


def _new_space(
    rows: int, cols: int, blank: int, homes: tuple[int, ...], costs: tuple[int, ...]
) -> Space:
    cells, tiles = rows * cols, len(homes)
    grid = np.pad(np.arange(cells).reshape(rows, cols), 1, mode="edge")
    sides = (grid[:-2, 1:-1], grid[2:, 1:-1], grid[1:-1, :-2], grid[1:-1, 2:])
    beside = np.stack(sides, axis=-1).reshape(cells, 4)
    binomial = np.array([[math.comb(n, k) for k in range(tiles + 1)] for n in range(cells)])
    falling = np.array(list(itertools.combinations(range(cells - 1, -1, -1), tiles)), np.uint8)
    sets = np.ascontiguousarray(falling[::-1, ::-1])
    region = np.empty((len(sets), cells), np.uint8)
    first_block = np.zeros(len(sets) + 1, np.int64)
    _find_regions(beside, sets, region, first_block, np.empty(cells, np.int64))
    orders = np.array(list(itertools.permutations(range(tiles))), np.uint8)
    unreached = np.uint16(_UNREACHED_BY_COST) if costs else np.uint8(_UNREACHED)
    distance = np.full((first_block[-1], len(orders)), unreached)
    weights = np.array([costs[home] for home in homes] if costs else [], np.uint16)
    weights = np.ascontiguousarray(weights[orders].T) if costs else weights.reshape(0, 0)
    changed = np.full(len(distance), -1, np.int32)
    goal = sum(math.comb(cell, place + 1) for place, cell in enumerate(homes))
    goal_block = first_block[goal] + region[goal, blank]
    distance[goal_block, 0] = changed[goal_block] = 0
    reorder = _reorderings(orders)
    return Space(
        beside, binomial, sets, region, first_block, orders, reorder, weights, distance, changed
    )


def _reorderings(orders: Array) -> Array:
    tiles = orders.shape[1]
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
    unlabelled = _OCCUPIED - 1
    for number in range(len(sets)):
        label, regions = region[number], 0
        for cell in range(len(label)):
            label[cell] = unlabelled
        for cell in sets[number]:
            label[cell] = _OCCUPIED
        for seed in range(len(label)):
            if label[seed] != unlabelled:
                continue
            label[seed], todo[0], waiting = regions, seed, 1
            while waiting:
                waiting -= 1
                for cell in beside[todo[waiting]]:
                    if label[cell] == unlabelled:
                        label[cell], todo[waiting] = regions, cell
                        waiting += 1
            regions += 1
        first_block[number + 1] = first_block[number] + regions


@inlined
def _set_number(space: Space, cells: Array, moved: int, target: int) -> tuple[int, int]:
    """Move the tile at position `moved` to `target`. Return the new set's number and position."""
    number, place, new_place = 0, 0, 0
    for old_place in range(len(cells)):
        if old_place != moved:
            cell = cells[old_place]
            place += 1
            number += space.binomial[cell, place + (cell > target)]
            new_place += cell < target
    return number + space.binomial[target, new_place + 1], new_place


@kernel
def _relax(space: Space, first: int, last: int, sweep: int) -> None:
    """Relax the blocks of sets `first` to `last` - 1. A thread writes only to its own sets."""
    for turn in range(last - first):
        number = first + turn if sweep % 2 else last - 1 - turn
        cells = space.sets[number]
        for place in range(len(cells)):
            for target in space.beside[cells[place]]:
                if space.region[number, target] == _OCCUPIED:
                    continue
                other, new_place = _set_number(space, cells, place, target)
                there = space.first_block[other] + space.region[other, cells[place]]
                if space.changed[there] < sweep - 1:
                    continue
                here = space.first_block[number] + space.region[number, target]
                ours, theirs = space.distance[here], space.distance[there]
                if len(space.weights):
                    reorder = space.reorder[place, new_place]
                    lowered = _lower_by_cost(ours, theirs, reorder, space.weights[place])
                elif place == new_place:
                    lowered = _lower(ours, theirs)
                else:
                    lowered = _lower_through(ours, theirs, space.reorder[place, new_place])
                if lowered:
                    space.changed[here] = sweep


@inlined
def _lower(ours: Array, theirs: Array) -> bool:
    difference = np.uint8(0)
    for order in range(len(ours)):
        best = min(ours[order], np.uint8(theirs[order] + 1))
        difference = np.uint8(difference | best ^ ours[order])
        ours[order] = best
    return bool(difference)


@inlined
def _lower_through(ours: Array, theirs: Array, reorder: Array) -> bool:
    difference = np.uint8(0)
    for order in range(len(ours)):
        best = min(ours[order], np.uint8(theirs[reorder[order]] + 1))
        difference = np.uint8(difference | best ^ ours[order])
        ours[order] = best
    return bool(difference)


@inlined
def _lower_by_cost(ours: Array, theirs: Array, reorder: Array, weights: Array) -> bool:
    lowered = False
    for order in range(len(ours)):
        best = min(signed(ours[order]), signed(theirs[reorder[order]]) + signed(weights[order]))
        lowered |= best != ours[order]
        ours[order] = best
    return lowered


@kernel
def _collect(
    space: Space, first: int, last: int, stride: Array, less: Array, entries: Array
) -> None:
    """Write the least distance over the regions to each placement's entry."""
    for number in range(first, last):
        cells, blocks = space.sets[number], space.first_block[number : number + 2]
        for order in range(len(stride)):
            index, best = -less[order], _UNREACHED_BY_COST
            for place in range(len(cells)):
                index += cells[place] * stride[order, place]
            for block in range(blocks[0], blocks[1]):
                best = min(best, signed(space.distance[block, order]))
            entries[unsigned(index)] = best
