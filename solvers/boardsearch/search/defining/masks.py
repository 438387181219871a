"""Lets a problem's `moves` return its moves as the bits of an integer, which allocates nothing."""

from collections.abc import Iterable
from typing import NamedTuple

from boardsearch.jit.compiling import compiled_as, signed
from boardsearch.jit.intrinsics import lowest_one
from boardsearch.jit.iteration import iterate
from boardsearch.jit.structs import struct


@struct
class SetBits(NamedTuple):
    """The owner of a loop whose cursor is the bits that are left."""

    unused: int = 0  # Numba cannot pass an empty struct

    def has_next(self, bits: int) -> bool:
        return bits != 0

    def take_next(self, bits: int) -> tuple[int, int]:
        return signed(lowest_one(bits)), bits & (bits - 1)


@compiled_as(lambda mask: iterate(SetBits(0), signed(mask)))
def moves_in(mask: int) -> Iterable[int]:
    """The numbers of a mask's bits that are set, from 0 to 62, in rising order."""
    return [bit for bit in range(63) if int(mask) >> bit & 1]
