"""Random tie-breaks."""

from typing import NamedTuple

from boardsearch.core.registry import heuristic
from boardsearch.jit.compiling import signed, unsigned
from boardsearch.knight.instance import Tour
from boardsearch.knight.walk import TIE_BITS, Walk, by_degree, stateless
from boardsearch.runtime.randomness import scramble


@stateless
class RandomTies(NamedTuple):
    """Breaks ties by a hash of the seed, the step and the square, so it needs no state."""

    unused: int = 0  # Numba cannot pass an empty struct

    def rank(self, walk: Walk, move: int, square: int) -> int:
        draw = scramble(unsigned(walk.seed ^ walk.length[0] << 32 ^ signed(square)))
        return by_degree(walk, square, signed(draw >> unsigned(64 - TIE_BITS)))


@heuristic(title="random ties", random=True)
def random(tour: Tour) -> RandomTies:
    """Warnsdorff's rule; ties are broken at random, from the seed."""
    return RandomTies()
