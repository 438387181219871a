"""No reordering."""

from typing import NamedTuple

import numpy as np

from boardsearch.core.registry import heuristic
from boardsearch.jit.compiling import Array
from boardsearch.jit.structs import struct
from boardsearch.queens.instance import Queens


@struct
class InOrder(NamedTuple):
    rows: Array

    def rank(self, column: int, legal_squares: int) -> int:
        return column


@heuristic(title="columns in order")
def in_order(queens: Queens) -> InOrder:
    """Columns from the left, rows from the top."""
    return InOrder(np.arange(queens.n))
