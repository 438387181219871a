"""Minimum remaining values (Bitner and Reingold, 1975)."""

from typing import NamedTuple

import numpy as np

from boardsearch.core.registry import heuristic
from boardsearch.jit.compiling import Array
from boardsearch.jit.structs import struct
from boardsearch.queens.instance import Queens


@struct
class FewestSquares(NamedTuple):
    rows: Array

    def rank(self, column: int, legal_squares: int) -> int:
        return legal_squares


@heuristic(title="MRV")
def mrv(queens: Queens) -> FewestSquares:
    """The column with the fewest legal squares first."""
    return FewestSquares(np.arange(queens.n))
