"""Warnsdorff's rule (1823)."""

from typing import NamedTuple

from boardsearch.compiling import struct
from boardsearch.knight.instance import Tour
from boardsearch.knight.walk import Walk, by_degree, take_no_notice
from boardsearch.parts import heuristic


@struct
class Warnsdorff(NamedTuple):
    tie: int = 0

    notice = take_no_notice  # type: ignore[misc]

    def rank(self, walk: Walk, move: int, square: int) -> int:
        return by_degree(walk, square, self.tie)


@heuristic()
def warnsdorff(tour: Tour) -> Warnsdorff:
    """The square with the fewest onward moves first."""
    return Warnsdorff()
