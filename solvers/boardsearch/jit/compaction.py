"""Stream compaction: push a batch's unpruned nodes onto a stack without branching.

Nodes are the columns of a uint32 array with one row per field. `append(batch, rows, count, stack,
top)` takes the first `count` columns, drops those with a 0 in the last of `rows`, and writes those
rows of the others onto the stack. It returns the new top. All three ways keep
the order, so a search counts the same nodes on every CPU.
"""

import os
from typing import NamedTuple

import numpy as np

from boardsearch.base.errors import unknown
from boardsearch.jit.code_cache import target_cpu
from boardsearch.jit.compiling import Array, inlined, signed, unsigned
from boardsearch.jit.intrinsics import (
    copy_of_8,
    copy_of_16,
    count_ones,
    nonzero_of_8,
    nonzero_of_16,
)
from boardsearch.jit.structs import struct

# Rows need this many spare columns, since whole vectors are read and written.
SPARE = 16


@struct
class Avx512(NamedTuple):
    """16 nodes at a time, with the compress instruction."""

    unused: int = 0  # Numba cannot pass an empty struct

    def append(
        self, batch: Array, rows: tuple[int, ...], count: int, stack: Array, top: int
    ) -> int:
        _clear_tail(batch, rows[-1], count)
        for first in range(0, count, 16):
            mask = nonzero_of_16(batch, rows[-1], first)
            copy_of_16(batch, rows, first, mask, stack, top)
            top += count_ones(mask)
        return top


@struct
class Avx2(NamedTuple):
    """8 nodes at a time, with a permutation from a table."""

    unused: int = 0  # Numba cannot pass an empty struct

    def append(
        self, batch: Array, rows: tuple[int, ...], count: int, stack: Array, top: int
    ) -> int:
        _clear_tail(batch, rows[-1], count)
        for first in range(0, count, 8):
            mask = nonzero_of_8(batch, rows[-1], first)
            copy_of_8(batch, rows, first, mask, stack, top)
            top += count_ones(mask)
        return top


@struct
class Portable(NamedTuple):
    """For any CPU: lists the nodes to keep, with one store per node, then copies only those."""

    kept: Array

    def append(
        self, batch: Array, rows: tuple[int, ...], count: int, stack: Array, top: int
    ) -> int:
        survivors = unsigned(0)
        for node in range(count):
            self.kept[survivors] = node
            survivors += unsigned(batch[unsigned(rows[-1]), node] != 0)
        for field in range(len(rows)):
            source = batch[rows[field]]
            target = stack[field, top:]
            for index in range(signed(survivors)):
                target[index] = source[self.kept[index]]
        return top + signed(survivors)


@inlined
def _clear_tail(batch: Array, row: int, count: int) -> None:
    for spare in range(SPARE):
        batch[unsigned(row), unsigned(count + spare)] = 0


Compactor = Avx512 | Avx2 | Portable
PATHS = ("avx512", "avx2", "portable")


def vector_path() -> str:
    """The best path for the CPU that Numba compiles for, unless BOARDBENCH_VECTORS names one."""
    _, has = target_cpu()
    best = "avx512" if "avx512f" in has else "avx2" if "avx2" in has else "portable"
    path = os.environ.get("BOARDBENCH_VECTORS", best)
    # LLVM emulates compress on any CPU, but not AVX2's permutation.
    usable = [name for name in PATHS if name != "avx2" or best != "portable"]
    if path not in usable:
        raise unknown("BOARDBENCH_VECTORS path", path, usable)
    return path


def new_compactor(batch_size: int) -> Compactor:
    """A compactor for one thread."""
    path = vector_path()
    if path == "portable":
        return Portable(np.zeros(batch_size + 1, np.uint32))
    return Avx512() if path == "avx512" else Avx2()
