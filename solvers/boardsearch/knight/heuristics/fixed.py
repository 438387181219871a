"""No heuristic: the instance's move order alone."""

from typing import NamedTuple

from boardsearch.compiling import struct
from boardsearch.knight.instance import Tour
from boardsearch.knight.walk import Walk, take_no_notice
from boardsearch.parts import heuristic


@struct
class FixedOrder(NamedTuple):
    indifferent: bool = True  # lets backtracking use a kernel that does not rank at all

    notice = take_no_notice  # type: ignore[misc]

    def rank(self, walk: Walk, move: int, square: int) -> int:
        return 0


@heuristic()
def fixed(tour: Tour) -> FixedOrder:
    """Moves in the instance's order."""
    return FixedOrder()
