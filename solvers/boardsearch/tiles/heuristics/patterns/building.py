"""Builds additive pattern databases (Korf and Felner, 2002).

An entry is the fewest moves *of a group's own tiles* that bring them home, or their least cost.
`states.py` says what a state is. A blank-aware table has an entry for each. An ordinary table has
one for each placement of the tiles: the least over the blank's regions.

Why it is fast: all orders of one set and region lie together in a block that fits the cache. A move
maps a whole block onto another, in place if it is sideways (which vectorises) and through a fixed
permutation otherwise. Blocks are relaxed against their neighbours until nothing changes, as in
Bellman-Ford, so there is no queue and no scattered access to memory.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from boardsearch.cache.tables import LookupTable, Progress
from boardsearch.jit.compiling import Array, inlined, kernel, signed, unsigned
from boardsearch.tiles.heuristics.patterns.states import (
    OCCUPIED,
    Pattern,
    blocks_of,
    orders_of,
    reorderings,
    set_number,
)

_UNREACHED_BY_COST = 60_000
_UNREACHED = 254  # one less than a byte's greatest, so that adding a move cannot wrap
_PIECES = 64  # a sweep is cut into this many pieces, for the threads and the progress bar


class Space(NamedTuple):
    """The states of one group. The first four fields are those of `Blocks`."""

    beside: Array
    sets: Array
    region: Array
    first_block: Array
    binomial: Array
    orders: Array  # see `orders_of`
    reorder: Array  # see `reorderings`
    weights: Array  # [place, order]: the cost of the tile in that place; empty if each costs 1
    distance: Array  # [block, order]
    changed: Array  # [block]: the last sweep that lowered any of its distances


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
    entry_bytes = 2 if costs else 1
    sizes = [math.perm(rows * cols, len(group)) * entry_bytes for group in groups]
    name = "-".join(str(len(group)) for group in groups)
    title = f"the {name} pattern database of {rows}x{cols}"
    # A set has under four regions on average; `reorder` matters only for huge groups.
    most = max(map(len, groups))
    working = 4 * max(sizes) + 4 * most * (most + 8) * math.factorial(most)
    return LookupTable(
        title, _build, (rows, cols, blank, groups, costs), sum(sizes), sum(sizes) + working
    )


def blank_aware_table(rows: int, cols: int, patterns: tuple[Pattern, ...]) -> LookupTable:
    """The patterns' distances by [block, order], end to end. Under costs each has two bytes."""
    size = sum(blank_aware_entries(rows, cols, len(pattern.homes)) for pattern in patterns)
    size *= 2 if patterns[0].costs else 1
    title = f"the blank-aware pattern database of {rows}x{cols}"
    return LookupTable(title, _build_blank_aware, (rows, cols, patterns), size, size + 3 * 10**8)


def blank_aware_entries(rows: int, cols: int, tiles: int) -> int:
    """How many states a group with this number of tiles has."""
    return int(blocks_of(rows, cols, tiles).first_block[-1]) * math.factorial(tiles)


def _build(
    rows: int,
    cols: int,
    blank: int,
    groups: tuple[tuple[int, ...], ...],
    costs: tuple[int, ...],
    progress: Progress,
    threads: int,
) -> Array:
    sizes = [math.perm(rows * cols, len(group)) for group in groups]
    table = np.empty(sum(sizes), np.uint16 if costs else np.uint8)
    with ThreadPoolExecutor(threads) as pool:
        for group, (entries, report) in zip(groups, _parts(table, sizes, progress), strict=True):
            group_costs = tuple(costs[home] for home in group) if costs else ()
            pattern = Pattern(group, blank, group_costs)
            distance = np.empty(blank_aware_entries(rows, cols, len(group)), table.dtype)
            space = _solved(rows, cols, pattern, distance, pool, report)
            stride = np.array(strides(rows * cols, len(group)))
            orders = space.orders
            # Cells rise along a set, so "earlier tiles in lower cells" depends on the order alone.
            below = np.tril(orders[:, None, :] < orders[:, :, None], -1).sum(axis=2)
            correction = (below * stride[orders]).sum(axis=1)
            _in_pieces(pool, _collect, 1, space, stride[orders], correction, entries)
            del distance, space  # free this memory before the next group's arrays are made
    return table


def _build_blank_aware(
    rows: int, cols: int, patterns: tuple[Pattern, ...], progress: Progress, threads: int
) -> Array:
    sizes = [blank_aware_entries(rows, cols, len(pattern.homes)) for pattern in patterns]
    table = np.empty(sum(sizes), np.uint16 if patterns[0].costs else np.uint8)
    with ThreadPoolExecutor(threads) as pool:
        for pattern, (part, report) in zip(patterns, _parts(table, sizes, progress), strict=True):
            _solved(rows, cols, pattern, part, pool, report)
    return table


def _parts(table: Array, sizes: list[int], progress: Progress) -> Iterator[tuple[Array, Progress]]:
    """Each part of a table, with a callback that turns its progress into that of the whole."""
    for start, size in zip(itertools.accumulate(sizes, initial=0), sizes, strict=False):

        def report(done: float, start: int = start, size: int = size) -> None:
            progress((start + done * size) / len(table))

        yield table[start : start + size], report


def _in_pieces(
    pool: ThreadPoolExecutor, step: Callable[..., None], direction: int, space: Space, *args: object
) -> None:
    """Run `step` on every range of sets, in threads. A `direction` of -1 starts with the last."""
    cuts = np.linspace(0, len(space.sets), _PIECES + 1, dtype=int).tolist()
    pieces = list(itertools.pairwise(cuts))[::direction]
    for _ in pool.map(lambda piece: step(space, *piece, *args), pieces):
        pass


def _solved(
    rows: int, cols: int, pattern: Pattern, into: Array, pool: ThreadPoolExecutor, report: Progress
) -> Space:
    """A pattern's states, with their distances written to `into`."""
    tiles = len(pattern.homes)
    blocks = blocks_of(rows, cols, tiles)
    orders = orders_of(tiles)
    binomial = np.array([[math.comb(n, k) for k in range(tiles + 1)] for n in range(rows * cols)])
    costs = np.array(pattern.costs, np.uint16)
    weights = np.ascontiguousarray(costs[orders].T) if pattern.costs else costs.reshape(0, 0)
    distance = into.reshape(-1, len(orders))
    distance[:] = _UNREACHED_BY_COST if pattern.costs else _UNREACHED
    changed = np.full(len(distance), -1, np.int32)
    goal = set_number(pattern.homes)
    goal_block = blocks.first_block[goal] + blocks.region[goal, pattern.blank]
    sweep = 0
    distance[goal_block, 0] = 0
    changed[goal_block] = sweep
    space = Space(*blocks, binomial, orders, reorderings(tiles), weights, distance, changed)
    while changed.max() == sweep:
        sweep += 1
        _in_pieces(pool, _relax, 1 if sweep % 2 else -1, space, sweep)
        report(0.95 * (1 - 0.85**sweep))  # the number of sweeps is not known beforehand
    return space


@inlined
def _set_number(space: Space, cells: Array, moved: int, target: int) -> tuple[int, int]:
    """Move the tile at position `moved` to `target`. Return the new set's number and position."""
    number = 0
    place = 0
    new_place = 0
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
                if space.region[number, target] == OCCUPIED:
                    continue
                other, new_place = _set_number(space, cells, place, target)
                there = space.first_block[other] + space.region[other, cells[place]]
                if space.changed[there] < sweep - 1:
                    continue
                here = space.first_block[number] + space.region[number, target]
                ours = space.distance[here]
                theirs = space.distance[there]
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
    """Relax a block against a neighbour with the same orders. Return whether any distance fell."""
    difference = np.uint8(0)
    for order in range(len(ours)):
        best = min(ours[order], np.uint8(theirs[order] + 1))
        difference = np.uint8(difference | best ^ ours[order])
        ours[order] = best
    return bool(difference)


@inlined
def _lower_through(ours: Array, theirs: Array, reorder: Array) -> bool:
    """As `_lower`, for a move that changes the order of the tiles."""
    difference = np.uint8(0)
    for order in range(len(ours)):
        best = min(ours[order], np.uint8(theirs[reorder[order]] + 1))
        difference = np.uint8(difference | best ^ ours[order])
        ours[order] = best
    return bool(difference)


@inlined
def _lower_by_cost(ours: Array, theirs: Array, reorder: Array, weights: Array) -> bool:
    """As `_lower_through`, for a move that costs `weights[order]`."""
    lowered = False
    for order in range(len(ours)):
        best = min(signed(ours[order]), signed(theirs[reorder[order]]) + signed(weights[order]))
        lowered |= best != ours[order]
        ours[order] = best
    return lowered


@kernel
def _collect(
    space: Space, first: int, last: int, stride: Array, correction: Array, entries: Array
) -> None:
    """Write the least distance over the regions to each placement's entry."""
    for number in range(first, last):
        cells = space.sets[number]
        blocks = space.first_block[number : number + 2]
        for order in range(len(stride)):
            index = -correction[order]
            best = _UNREACHED_BY_COST
            for place in range(len(cells)):
                index += cells[place] * stride[order, place]
            for block in range(blocks[0], blocks[1]):
                best = min(best, signed(space.distance[block, order]))
            entries[unsigned(index)] = best
