"""Finds a state's entries in a pattern database.

`weights[element, value]` is what a value adds to the entry in that element. A mask keeps any value
within its row, which is cheaper than a bounds check.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from boardsearch.jit.compiling import Array, compiled_as, inlined, unsigned
from boardsearch.jit.intrinsics import load_alone
from boardsearch.jit.views import MOST_LOCAL

_BYTE = 255
_PADDING = 8  # after a row of bytes. Rows a power of two apart push each other out of the cache


def mask_for(largest: int, length: int) -> int:
    """Ones in all the bits of a state's values.

    Masking a whole byte takes no instruction, which is worth longer rows if the state is short.
    """
    mask = (1 << largest.bit_length()) - 1
    return max(mask, _BYTE) if length <= MOST_LOCAL else mask


@inlined
def _row_length(mask: int) -> int:
    return mask + 1 + (_PADDING if mask >= _BYTE else 0)


def in_rows(weights: Array, mask: int) -> Array:
    """The weights, with rows of the length that `entry_of` takes."""
    rows = np.zeros((len(weights), _row_length(mask)), np.int64)
    rows[:, : weights.shape[1]] = weights
    return rows


@compiled_as(lambda weights, index: load_alone(weights, index))
def _weight_at(weights: Array, index: int) -> int:
    return int(weights.flat[index])


@inlined
def entry_of(weights: Array, mask: int, state: Array) -> int:
    """A state's entry in the table of one group."""
    entry = 0
    for element in range(len(state)):
        entry += _weight_at(weights, element * _row_length(mask) + (state[element] & mask))
    return entry


def look_up_function(mask: int, groups: int, is_added: bool) -> Callable[..., Any]:
    """The heuristic, with these three values built into its machine code."""

    def pdb(state: Array, weights: Array, distances: Array) -> Any:
        h = 0
        for group in range(groups):
            distance = distances[unsigned(entry_of(weights[group], mask, state))]
            h = h + distance if is_added else max(h, distance)
        return h

    return pdb
