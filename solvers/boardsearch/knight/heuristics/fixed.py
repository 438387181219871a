"""No heuristic: the instance's move order alone."""

from typing import NamedTuple

from boardsearch.core.registry import heuristic
from boardsearch.knight.instance import Tour
from boardsearch.knight.walk import Walk, stateless


@stateless
class FixedOrder(NamedTuple):
    unused: int = 0  # Numba cannot pass an empty struct

    def rank(self, walk: Walk, move: int, square: int) -> int:
        return 0


@heuristic(title="fixed order")
def fixed(tour: Tour) -> FixedOrder:
    """Moves in the instance's order."""
    return FixedOrder()
