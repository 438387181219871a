"""Arnd Roth's tie-break."""

from typing import NamedTuple

import numpy as np

from boardsearch.core.registry import heuristic
from boardsearch.jit.compiling import Array
from boardsearch.knight.instance import Tour
from boardsearch.knight.walk import MARGIN, Walk, by_degree, coordinates, square_at, stateless


@stateless
class Roth(NamedTuple):
    nearness: Array  # [square]: lowest where the distance from the centre is greatest

    def rank(self, walk: Walk, move: int, square: int) -> int:
        return by_degree(walk, square, self.nearness[square])


@heuristic(title="Roth")
def roth(tour: Tour) -> Roth:
    """Warnsdorff's rule; ties go to the square farthest from the centre."""
    squares = np.arange(square_at(tour, tour.rows + MARGIN, 0), dtype=np.int32)
    row, col = coordinates(tour, squares)
    squared = (2 * row - tour.rows + 1) ** 2 + (2 * col - tour.cols + 1) ** 2
    return Roth(squared.max() - squared)
