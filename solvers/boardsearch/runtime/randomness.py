"""Seeded random numbers that are the same on any machine and under any NumPy (SplitMix64)."""

import hashlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from boardsearch.jit.compiling import Array, inlined, signed, unsigned
from boardsearch.jit.structs import struct

_STEP = 0x9E3779B97F4A7C15
_FIRST_MULTIPLIER = 0xBF58476D1CE4E5B9
_SECOND_MULTIPLIER = 0x94D049BB133111EB
_MASK = 2**64 - 1


def derive_seed(*parts: object) -> int:
    """A 63-bit seed that depends on every part. Parts are integers, strings or tuples of them."""
    hashed = hashlib.blake2b(repr(parts).encode(), digest_size=8).digest()
    return int.from_bytes(hashed) >> 1


class Stream:
    """Random numbers for Python code."""

    def __init__(self, *seed: object) -> None:
        self._state = derive_seed(*seed)

    def below(self, bound: int) -> int:
        """A number from 0 to `bound` - 1."""
        self._state = (self._state + _STEP) & _MASK
        bits = self._state
        bits = ((bits ^ (bits >> 30)) * _FIRST_MULTIPLIER) & _MASK
        bits = ((bits ^ (bits >> 27)) * _SECOND_MULTIPLIER) & _MASK
        bits ^= bits >> 31
        return (bits * bound) >> 64

    def shuffled(self, count: int) -> Iterator[int]:
        """Yield 0 to `count` - 1 in random order. A longer sample extends a shorter one."""
        # A Fisher-Yates shuffle that stores only the entries that have been swapped.
        swapped: dict[int, int] = {}
        for index in range(count):
            pick = index + self.below(count - index)
            yield swapped.get(pick, pick)
            swapped[pick] = swapped.get(index, index)


def stream_from(rng: np.random.Generator) -> Stream:
    """A stream seeded by NumPy's raw bits, which unlike its methods are alike in all versions."""
    return Stream(int(rng.bit_generator.random_raw()))


@inlined
def scramble(bits: int) -> int:
    """Mix 64 bits, for a random draw or a hash."""
    bits = (bits ^ (bits >> unsigned(30))) * unsigned(_FIRST_MULTIPLIER)
    bits = (bits ^ (bits >> unsigned(27))) * unsigned(_SECOND_MULTIPLIER)
    return bits ^ (bits >> unsigned(31))


@struct
class Rng(NamedTuple):
    """Random numbers for kernels."""

    state: Array

    def below(self, bound: int) -> int:
        """A number from 0 to `bound` - 1, for a bound under 2³²."""
        self.state[0] += unsigned(_STEP)
        high_bits = scramble(self.state[0]) >> unsigned(32)
        return signed((high_bits * unsigned(bound)) >> unsigned(32))

    def uniform(self) -> float:
        """A number from 0 up to 1."""
        return self.below(2**31) / 2**31


def new_rng(seed: int) -> Rng:
    """A random number generator for kernels, started from this seed."""
    return Rng(np.array([seed], np.uint64))
