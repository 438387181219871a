"""Minimum remaining values, working outward from the middle (after Kalé, 1990)."""

from typing import NamedTuple

import numpy as np

from boardsearch.core.registry import heuristic
from boardsearch.jit.compiling import Array, signed
from boardsearch.jit.structs import struct
from boardsearch.queens.instance import Queens


@struct
class FewestSquaresFromCentre(NamedTuple):
    rows: Array
    turn: Array  # [column]: its place, counted from the middle outward

    def rank(self, column: int, legal_squares: int) -> int:
        return legal_squares * len(self.turn) + signed(self.turn[column])


@heuristic(title="MRV from the centre")
def mrv_centre(queens: Queens) -> FewestSquaresFromCentre:
    """The column with the fewest legal squares first; ties and rows from the middle outward."""
    from_middle = abs(2 * np.arange(queens.n) - queens.n + 1)  # twice the distance, so an integer
    outward = np.argsort(from_middle, kind="stable")
    return FewestSquaresFromCentre(outward, np.argsort(outward))
