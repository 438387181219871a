"""Gaschnig's heuristic (1979): the exact distance if any tile could jump into the blank."""

from typing import NamedTuple

import numpy as np

from boardsearch.core.registry import heuristic
from boardsearch.jit.compiling import Array
from boardsearch.jit.structs import struct
from boardsearch.tiles.instance import Puzzle


@struct
class Gaschnig(NamedTuple):
    """Each tile out of place takes one jump, and each cycle that lacks the blank one more."""

    home: Array  # [tile]: its goal cell
    towards: Array  # [cell]: the goal cell of the tile that is in it; working space

    def jumps(self, blank: int) -> int:
        """Count the jumps along the cycles of `towards`, which this overwrites."""
        total = 0
        for first in range(-1, len(self.towards)):  # the blank's cycle comes first
            cell = blank if first < 0 else first
            length = 0
            while self.towards[cell] != cell:
                self.towards[cell], cell = cell, self.towards[cell]
                length += 1
            if length:
                total += length + (-1 if first < 0 else 1)
        return total

    def load_board(self, board: Array) -> int:
        """Fill `towards` for a board, and return the blank's cell."""
        blank = 0
        for cell in range(len(board)):
            self.towards[cell] = self.home[board[cell]]
            blank = blank if board[cell] else cell
        return blank

    def initial(self, board: Array) -> int:
        return self.jumps(self.load_board(board))

    def update(self, board: Array, depth: int, h: int, move: tuple[int, int]) -> int:
        source, target = move
        self.load_board(board)
        self.towards[source], self.towards[target] = self.towards[target], self.towards[source]
        return self.jumps(source)


@heuristic(title="Gaschnig", admissible=True, consistent=True, any_cost=False)
def gaschnig(puzzle: Puzzle) -> Gaschnig:
    """The moves needed if any tile could jump into the blank."""
    return Gaschnig(np.argsort(puzzle.goal), np.zeros(len(puzzle.goal), np.int64))
