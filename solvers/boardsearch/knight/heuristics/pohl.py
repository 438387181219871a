"""Pohl's tie-break (1967): Warnsdorff's rule again, one step further on."""

from typing import NamedTuple

from boardsearch.core.registry import heuristic
from boardsearch.jit.compiling import signed, unsigned
from boardsearch.knight.instance import Tour
from boardsearch.knight.walk import Walk, by_degree, stateless


@stateless
class Pohl(NamedTuple):
    unused: int = 0  # Numba cannot pass an empty struct

    def rank(self, walk: Walk, move: int, square: int) -> int:
        total = 0
        for onward in range(8):
            beyond = unsigned(signed(square) + walk.step[onward])
            total += walk.free[beyond] * walk.degree[beyond]
        return by_degree(walk, square, total)


@heuristic(title="Pohl")
def pohl(tour: Tour) -> Pohl:
    """Warnsdorff's rule; ties go to the least sum of the onward squares' degrees."""
    return Pohl()
