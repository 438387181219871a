"""Warnsdorff's rule (1823)."""

from typing import NamedTuple

from boardsearch.core.registry import heuristic
from boardsearch.knight.instance import Tour
from boardsearch.knight.walk import Walk, by_degree, stateless


@stateless
class Warnsdorff(NamedTuple):
    unused: int = 0  # Numba cannot pass an empty struct

    def rank(self, walk: Walk, move: int, square: int) -> int:
        return by_degree(walk, square, 0)


@heuristic(title="Warnsdorff")
def warnsdorff(tour: Tour) -> Warnsdorff:
    """The square with the fewest onward moves first."""
    return Warnsdorff()
