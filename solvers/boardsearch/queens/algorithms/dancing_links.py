"""Exact cover by dancing links (Knuth, 2000).

Each square is an option that covers four items: its row, its column and its two diagonals. Rows and
columns must be covered once, and diagonals at most once. Node i is the head of item i's list, and
after the heads come four nodes for each option.
"""

from typing import NamedTuple

import numpy as np

from boardsearch.core.registry import algorithm
from boardsearch.core.result import (
    BACKTRACKS,
    EXHAUSTED,
    FOUND,
    ITERATIONS,
    PAUSED,
    SOLUTIONS,
    Answer,
)
from boardsearch.jit.compiling import Array, kernel, signed
from boardsearch.jit.structs import struct
from boardsearch.queens.instance import TASKS, Queens, up_to
from boardsearch.queens.systematic import COUNTERS, Placement, new_placement, search
from boardsearch.runtime.run import Run

_ROOT, _UNCHOSEN = 0, -1


@struct
class Links(NamedTuple):
    """Circular lists, from which a node is unlinked in a way that can be undone."""

    left: Array  # [item]: the list of those that must still be covered; a diagonal is not in it
    right: Array
    size: Array  # [item]: how many options it has left
    up: Array  # [node]: the list of its item
    down: Array
    item: Array

    def beside(self, node: int, steps: int) -> int:
        """Another node of the same option. Options start at multiples of 4."""
        return (node & ~3) | ((node + steps) & 3)

    def cover(self, item: int) -> None:
        self.right[self.left[item]], self.left[self.right[item]] = self.right[item], self.left[item]
        option = self.down[item]
        while option != item:
            for steps in (1, 2, 3):
                node = self.beside(option, steps)
                self.down[self.up[node]], self.up[self.down[node]] = self.down[node], self.up[node]
                self.size[self.item[node]] -= 1
            option = self.down[option]

    def uncover(self, item: int) -> None:
        option = self.up[item]
        while option != item:
            for steps in (3, 2, 1):
                node = self.beside(option, steps)
                self.down[self.up[node]] = self.up[self.down[node]] = node
                self.size[self.item[node]] += 1
            option = self.up[option]
        self.right[self.left[item]] = self.left[self.right[item]] = item

    def scarcest(self) -> int:
        """The first of the uncovered rows and columns that have the fewest options."""
        best = item = signed(self.right[_ROOT])
        while item != _ROOT:
            best = item if self.size[item] < self.size[best] else best
            item = signed(self.right[item])
        return best


@algorithm(title="Dancing links", tasks=TASKS, counters=COUNTERS, unsupported=up_to(1000))
def dancing_links(queens: Queens, _: None, run: Run) -> Answer:
    """Algorithm X: branch on the row or column with the fewest legal squares."""
    n, heads = queens.n, 8 * queens.n
    # Items 1 to n are the rows, and n + 1 to 2n the columns. The diagonals follow.
    row, col = np.indices((n, n), np.int32)
    items = np.stack([1 + row, 1 + n + col, 1 + 2 * n + row + col, 5 * n + row - col], axis=-1)
    taken = [item for square in queens.placed for item in items[square]]
    options = items[~np.isin(items, taken).any(axis=-1)]
    # Knuth's "organ pipe" order, from the middle outward, makes the tree smaller.
    outward = np.argsort(abs(2 * np.arange(n) - n + 1), kind="stable")
    needed = np.stack([1 + outward, 1 + n + outward], axis=-1).ravel()
    ring = np.append(_ROOT, needed[~np.isin(needed, taken)])
    left, right = np.arange(heads), np.arange(heads)
    left[ring], right[ring] = np.roll(ring, 1), np.roll(ring, -1)
    up, down, item = run.zeros((3, heads + options.size), np.int32)
    up[:heads] = down[:heads] = np.arange(heads)
    item[:heads], item[heads:] = np.arange(heads), options.ravel()
    links = Links(left, right, np.zeros(heads, np.int64), up, down, item)
    run.call(_link, links)
    return search(queens, run, _advance, new_placement(queens), links, np.full(n + 1, _UNCHOSEN))


@kernel
def _link(links: Links) -> None:
    """Append each node of the options to its item's list."""
    for node in range(len(links.size), len(links.item)):
        item = links.item[node]
        links.up[node], links.down[node] = links.up[item], item
        links.down[links.up[item]] = links.up[item] = node
        links.size[item] += 1


@kernel
def _advance(board: Placement, links: Links, choice: Array, counters: Array, stop: int) -> int:
    """`choice[level]` is the node that was tried last there, and at first its item's head."""
    n = len(board.row)
    while counters[ITERATIONS] < stop:
        level = board.queens[0]
        if choice[level] == _UNCHOSEN:
            choice[level] = links.scarcest()  # the root if the board is full; it has no options
            links.cover(choice[level])
        node = choice[level] = links.down[choice[level]]
        if node == links.item[node]:  # back at the head, so every option has been tried
            if level == board.given:
                return EXHAUSTED
            links.uncover(node)
            for steps in (3, 2, 1):
                links.uncover(links.item[links.beside(choice[level - 1], steps)])
            board.queens[0] -= 1
            counters[BACKTRACKS] += 1
            continue
        for steps in (1, 2, 3):
            links.cover(links.item[links.beside(node, steps)])
        first = node & ~3  # an option's first two nodes are in its row and its column
        row, column = links.item[first] - 1, links.item[first + 1] - 1 - n
        board.row[column], board.columns[level], choice[level + 1] = row, column, _UNCHOSEN
        board.queens[0] += 1
        counters[ITERATIONS] += 1
        if board.is_full():
            counters[SOLUTIONS] += 1
            if board.keep():
                return FOUND
    return PAUSED
