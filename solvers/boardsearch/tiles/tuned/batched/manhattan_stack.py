"""Batched IDA* under Manhattan distance.

Why it is fast: scalar search stalls on a mispredicted branch at almost every node. Here a node is
a few 32-bit words, and one loop with no branch and no table works out all four moves for a whole
batch, which LLVM turns into vector instructions. The children within the threshold are compacted
onto the stack. A child is pushed with its parent's board, and its move is made when it is popped,
so only survivors pay for that.

For each cell, a board stores the goal cell of the tile there, or 0 for the blank. That number is
spread over several words: two bits in each word up to 16 cells, and one bit in each above that.
"""

import math
from typing import NamedTuple

import numpy as np

from boardsearch.core.result import EXHAUSTED, EXPANDED, FOUND, FULL, GENERATED, ITERATIONS, PAUSED
from boardsearch.jit.compaction import SPARE, Compactor, new_compactor
from boardsearch.jit.compiling import Array, inlined, kernel, u32
from boardsearch.jit.intrinsics import align_frame, shift_left_32
from boardsearch.jit.structs import struct
from boardsearch.runtime.threads import unshared
from boardsearch.tiles.instance import Board, Puzzle
from boardsearch.tiles.pruning import START, automaton, state_after
from boardsearch.tiles.tuned.batched.stack import (
    GOAL_TRAIL,
    NEXT_THRESHOLD,
    THRESHOLD,
    TOP,
    TRAIL_MOVES,
    NodeStack,
)

_BATCH = 512
_WIDTH = _BATCH + SPARE
# A node's fields are the board's words, its trail, the automaton's state (only with `prune`), and
# a word of flags. These are the shifts of the flags.
_BLANK = 0
_PREVIOUS = 5  # the blank's cell in the parent
_MOVE = 10  # the direction of the move from the parent
_H = 12
_SLACK = 22  # half of threshold - f; a move that takes a tile away from home uses up one


@struct
class BoardWords(NamedTuple):
    """The board's shape, and how it is packed."""

    words: tuple[int, ...]  # 0, 1, …: a tuple has its length in its type, so loops over it unroll
    carried: tuple[int, ...]  # the rows that children inherit: the trail, and any automaton state
    cols: int
    cells: int
    reciprocal: int  # 1024 / cols, rounded up, for dividing by a multiplication

    def prunes(self) -> bool:
        return len(self.carried) == 2

    def flags_row(self) -> int:
        return len(self.words) + len(self.carried)

    def cell_bits(self) -> int:
        """How many bits of a word belong to one cell."""
        return 2 if len(self.words) == 2 else 1

    def column_of(self, cell: int) -> int:
        row = u32(cell * u32(self.reciprocal)) >> 10
        return u32(cell - u32(row * u32(self.cols)))

    def digit(self, word: int, cell: int) -> int:
        """A cell's bits of one word."""
        return u32(word >> u32(cell * self.cell_bits() & 31)) & (1 << self.cell_bits()) - 1

    def home_at(self, batch: Array, node: int, cell: int) -> int:
        """The goal cell of the tile in a cell."""
        home = 0
        for word in range(len(self.words)):
            home |= self.digit(batch[word * _WIDTH + node], cell) << word * self.cell_bits()
        return u32(home)


class ManhattanStack(NodeStack):
    """The stack for Manhattan distance. Each node is a column of a uint32 array."""

    node_axis = 1

    def __init__(self, puzzle: Puzzle, heuristic: object, prune: bool) -> None:
        cells = len(puzzle.goal)
        cols = puzzle.cols
        self._words = 2 if cells <= 16 else 5
        self._bits = 2 if cells <= 16 else 1
        carried_count = 2 if prune else 1  # the trail, and with `prune` the automaton's state
        rows = tuple(range(self._words + carried_count))
        super().__init__(unshared(len(rows) + 1, 8 * _BATCH + SPARE, dtype=np.uint32))
        words = rows[: self._words]
        carried = rows[self._words :]
        self._shape = BoardWords(words, carried, cols, cells, math.ceil(1024 / cols))
        self._automaton = automaton(prune)
        self._home = [puzzle.goal.index(tile) for tile in range(cells)]
        # After a node's own fields come the flags of its four children; 0 where there is none.
        self._batch = unshared(len(rows) + 5, _WIDTH, dtype=np.uint32)
        self._compactor = new_compactor(_BATCH)

    def estimate(self, board: Board) -> int:
        cols = self._shape.cols
        home = self._home
        return sum(
            abs(cell // cols - home[tile] // cols) + abs(cell % cols - home[tile] % cols)
            for cell, tile in enumerate(board)
            if tile
        )

    def add_root(self, board: Board) -> None:
        bits = self._bits
        homes = [self._home[tile] if tile else 0 for tile in board]
        words = []
        for word in range(self._words):
            digits = [(home >> (word * bits)) % 2**bits for home in homes]
            words.append(sum(digit << (cell * bits) for cell, digit in enumerate(digits)))
        h = self.estimate(board)
        blank = board.index(0)
        slack = (self.state.item(THRESHOLD) - h) // 2
        trail = 0
        carried = [trail, START] if self._shape.prunes() else [trail]
        flags = blank << _BLANK | blank << _PREVIOUS | h << _H | slack << _SLACK
        self.nodes[:, 0] = (*words, *carried, flags)

    def search(self, counters: Array, stop: int, cap: int) -> int:
        arrays = (self._automaton, self.nodes, self._batch, self._batch.reshape(-1), self.state)
        return int(_advance(self._shape, self._compactor, *arrays, counters, stop, cap))


@kernel
def _advance(
    shape: BoardWords,
    compactor: Compactor,
    table: Array,
    stack: Array,
    batch: Array,
    flat_batch: Array,
    state: Array,
    counters: Array,
    stop: int,
    cap: int,
) -> int:
    align_frame()
    trail = len(shape.words)
    flags = shape.flags_row()
    state[NEXT_THRESHOLD] = state[THRESHOLD] + 2  # a move changes f by 0 or 2
    while state[TOP]:
        if counters[ITERATIONS] >= stop:
            return PAUSED
        if state[TOP] + 3 * _BATCH + SPARE > stack.shape[1]:
            return FULL
        count = min(_BATCH, state[TOP], cap - counters[ITERATIONS])
        top = state[TOP] - count
        for field in range(flags + 1):
            popped = stack[field, top:]
            row = batch[field]
            for node in range(count):
                row[node] = popped[node]
        root = batch[flags, 0]  # the root is alone in its batch, and only it can have four children
        is_root = _field(root, _BLANK, _PREVIOUS) == _field(root, _PREVIOUS, _MOVE)
        if shape.prunes() and not is_root:
            states = batch[trail + 1]
            pending = batch[flags]
            for node in range(count):
                states[node] = state_after(table, states[node], _field(pending[node], _MOVE, _H))
        generated, goals = _expand(shape, flat_batch, count, state[THRESHOLD])
        counters[ITERATIONS] += count
        counters[EXPANDED] += count - (goals > 0)
        counters[GENERATED] += generated
        if goals:
            for node in range(count):
                if _field(batch[flags, node], _H, _SLACK) == 0:
                    state[GOAL_TRAIL] = batch[trail, node]
            return FOUND
        for turn in range(3 + is_root):
            move = 2 + is_root - turn if shape.prunes() else turn
            rows = (*shape.words, *shape.carried, flags + 1 + move)
            top = compactor.append(batch, rows, count, stack, top)
        state[TOP] = top
    return EXHAUSTED


@inlined
def _field(flags: int, shift: int, end: int) -> int:
    """The bits of `flags` from `shift` up to, but not including, `end`."""
    return u32(flags >> shift & (1 << end - shift) - 1)


@inlined
def _expand(shape: BoardWords, batch: Array, count: int, threshold: int) -> tuple[int, int]:
    """Apply each node's pending move and write its children's flags. Count children and goals."""
    trail = len(shape.words) * _WIDTH
    own = shape.flags_row() * _WIDTH
    cols = u32(shape.cols)
    last_move = u32(threshold - 1)
    generated = goals = u32(0)
    for node in range(count):
        flags = batch[own + node]
        blank = _field(flags, _BLANK, _PREVIOUS)
        previous = _field(flags, _PREVIOUS, _MOVE)
        h = _field(flags, _H, _SLACK)
        slack = _field(flags, _SLACK, 32)
        for word in range(len(shape.words)):
            digit = shape.digit(batch[word * _WIDTH + node], blank)
            left = u32(blank * shape.cell_bits())
            entered = u32(previous * shape.cell_bits())
            toggled = shift_left_32(digit, left) ^ shift_left_32(digit, entered)
            batch[word * _WIDTH + node] ^= toggled
        earlier_moves = u32(last_move - u32(h + 2 * slack))
        step = shift_left_32(_field(flags, _MOVE, _H), 2 * earlier_moves)
        batch[trail + node] |= step if earlier_moves < u32(TRAIL_MOVES) else u32(0)
        goals = u32(goals + (h == 0))

        col = shape.column_of(blank)
        row_start = u32(blank - col)
        up = u32(blank - cols)
        down = u32(blank + cols)
        left = u32(blank - 1)
        right = u32(blank + 1)
        allowed = batch[trail + _WIDTH + node] if shape.prunes() else u32(15)
        legal = (
            (row_start != 0) & (up != previous) & (allowed & 1 != 0),
            (col != 0) & (left != previous) & (allowed & 2 != 0),
            (u32(col + 1) != cols) & (right != previous) & (allowed & 4 != 0),
            (down < u32(shape.cells)) & (down != previous) & (allowed & 8 != 0),
        )
        # Whether the tile, sliding the opposite way to the blank, comes nearer its home.
        nearer = (
            shape.home_at(batch, node, up) >= row_start,
            shape.column_of(shape.home_at(batch, node, left)) >= col,
            shape.column_of(shape.home_at(batch, node, right)) <= col,
            shape.home_at(batch, node, down) < u32(row_start + cols),
        )
        common = u32(flags >> _H << _H | blank << _PREVIOUS)
        first = _child(common, 0, up, legal[0], nearer[0], slack)
        second = _child(common, 1, left, legal[1], nearer[1], slack)
        third = _child(common, 2, right, legal[2], nearer[2], slack)
        fourth = _child(common, 3, down, legal[3], nearer[3], slack)
        # The fourth child takes the place of the move back, so that three rows need compacting.
        batch[own + 1 * _WIDTH + node] = fourth if up == previous else first
        batch[own + 2 * _WIDTH + node] = fourth if left == previous else second
        batch[own + 3 * _WIDTH + node] = fourth if right == previous else third
        batch[own + 4 * _WIDTH + node] = fourth
        generated = u32(generated + legal[0] + legal[1] + legal[2] + legal[3])
    return generated, goals


@inlined
def _child(common: int, move: int, cell: int, legal: bool, nearer: bool, slack: int) -> int:
    """A child's flags, or 0 if its move is illegal or takes f past the threshold."""
    change = u32(-(1 << _H)) if nearer else u32((1 << _H) - (1 << _SLACK))
    flags = u32(common + change + (move << _MOVE) + cell)
    return flags if legal & (nearer | (slack != 0)) else u32(0)
