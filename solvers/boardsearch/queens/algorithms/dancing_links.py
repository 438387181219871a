"""Exact cover by dancing links (Knuth, 2000).

Each square is an option that covers four items: its row, its column and its two diagonals. Rows and
columns must be covered once, and diagonals at most once. Node i is the head of item i's list, and
after the heads come four nodes for each option.
"""

import numpy as np

from boardsearch.core.registry import algorithm
from boardsearch.core.result import Answer
from boardsearch.jit.compiling import Array, kernel, signed
from boardsearch.jit.objects import Fixed, Object
from boardsearch.queens.instance import TASKS, Queens, up_to
from boardsearch.queens.systematic import COUNTERS, Placement, search
from boardsearch.runtime.run import Run

_ROOT = 0


class Links(Object):
    """Circular lists, from which a node is unlinked in a way that can be undone."""

    left: Fixed[Array]  # [item]: the list of the rows and columns that are not yet covered
    right: Fixed[Array]
    size: Fixed[Array]  # [item]: how many options it has left
    up: Fixed[Array]  # [node]: the list of its item
    down: Fixed[Array]
    item: Fixed[Array]

    def link_options(self) -> None:
        """Append each node of the options to its item's list."""
        for node in range(len(self.size), len(self.item)):
            item = self.item[node]
            last = self.up[item]
            self.up[node] = last
            self.down[node] = item
            self.down[last] = node
            self.up[item] = node
            self.size[item] += 1

    def beside(self, node: int, steps: int) -> int:
        """Another node of the same option. Options start at multiples of 4."""
        return (node & ~3) | ((node + steps) & 3)

    def cover(self, item: int) -> None:
        """Take an item out of its list, and its options out of the lists of their other items."""
        before = self.left[item]
        after = self.right[item]
        self.right[before] = after
        self.left[after] = before
        option = self.down[item]
        while option != item:
            for steps in (1, 2, 3):
                node = self.beside(option, steps)
                above = self.up[node]
                below = self.down[node]
                self.down[above] = below
                self.up[below] = above
                self.size[self.item[node]] -= 1
            option = self.down[option]

    def uncover(self, item: int) -> None:
        """Undo `cover`."""
        option = self.up[item]
        while option != item:
            for steps in (3, 2, 1):
                node = self.beside(option, steps)
                self.down[self.up[node]] = node
                self.up[self.down[node]] = node
                self.size[self.item[node]] += 1
            option = self.up[option]
        self.right[self.left[item]] = item
        self.left[self.right[item]] = item

    def scarcest(self) -> int:
        """The first of the uncovered rows and columns that have the fewest options."""
        best = signed(self.right[_ROOT])
        item = best
        while item != _ROOT:
            if self.size[item] < self.size[best]:
                best = item
            item = signed(self.right[item])
        return best


@algorithm(title="Dancing links", tasks=TASKS, counters=COUNTERS, unsupported=up_to(1000))
def dancing_links(queens: Queens, _: None, run: Run) -> Answer:
    """Algorithm X: branch on the row or column with the fewest legal squares."""
    n = queens.n
    heads = 8 * n
    # Items 1 to n are the rows, and n + 1 to 2n the columns. The diagonals follow.
    row, col = np.indices((n, n), np.int32)
    items = np.stack([1 + row, 1 + n + col, 1 + 2 * n + row + col, 5 * n + row - col], axis=-1)
    taken = [item for square in queens.placed for item in items[square]]
    options = items[~np.isin(items, taken).any(axis=-1)]
    # Knuth's "organ pipe" order, from the middle outward, makes the tree smaller.
    outward = np.argsort(abs(2 * np.arange(n) - n + 1), kind="stable")
    needed = np.stack([1 + outward, 1 + n + outward], axis=-1).ravel()
    ring = np.append(_ROOT, needed[~np.isin(needed, taken)])
    left = np.arange(heads)
    right = np.arange(heads)
    left[ring] = np.roll(ring, 1)
    right[ring] = np.roll(ring, -1)
    up, down, item = run.zeros((3, heads + options.size), np.int32)
    up[:heads] = down[:heads] = item[:heads] = np.arange(heads)
    item[heads:] = options.ravel()
    size = np.zeros(heads, np.int64)
    links = Links(left=left, right=right, size=size, up=up, down=down, item=item)
    run.call(links.link_options)
    return search(queens, run, _algorithm_x, Placement(queens), links)


@kernel
def _algorithm_x(board: Placement, links: Links) -> bool:
    if board.is_full():
        return board.accept_solution()
    item = links.scarcest()
    links.cover(item)
    node = signed(links.down[item])
    while node != item:
        first = node & ~3  # an option's first two nodes are in its row and its column
        board.place(links.item[first] - 1, links.item[first + 1] - 1 - board.n)
        for steps in (1, 2, 3):
            links.cover(links.item[links.beside(node, steps)])
        if _algorithm_x(board, links):
            return True
        for steps in (3, 2, 1):
            links.uncover(links.item[links.beside(node, steps)])
        board.remove()
        node = signed(links.down[node])
    links.uncover(item)
    return False
