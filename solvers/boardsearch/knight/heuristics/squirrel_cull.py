"""Squirrel and Cull's tie-breaks (1996), as tabled by Ganzfried (2004).

They are designed for a square board and a start in the top-left corner, and ignore the instance's
move order. From there, greedy search succeeds on every side from 5 to 1,000 except 74.
"""

from typing import NamedTuple

import numpy as np

from boardsearch.base.notation import Square
from boardsearch.core.registry import heuristic
from boardsearch.jit.compiling import Array
from boardsearch.jit.structs import struct
from boardsearch.knight.instance import Tour
from boardsearch.knight.walk import Walk, by_degree, square_at


@struct
class SquirrelCull(NamedTuple):
    """Ties follow one move order until the knight reaches a given square, then the next."""

    preference: Array  # [phase, move number]: its place in that phase's order
    switch: Array  # [phase]: the square that ends it
    phase: Array  # [length of the walk]: the phase that the walk is in

    def notice(self, walk: Walk, square: int) -> None:
        if not walk.free[square]:
            before = self.phase[walk.length[0] - 1]
            self.phase[walk.length[0]] = before + (square == self.switch[before])

    def rank(self, walk: Walk, move: int, square: int) -> int:
        phase = self.phase[walk.length[0]]
        return by_degree(walk, square, self.preference[phase, walk.number[move]])


def _schedule(m: int) -> tuple[str, list[Square]]:
    """The move orders for side `m`, and the squares (counted from 1) where the next one starts."""
    corner = (m - 1, m - 2)
    third_odd = [corner, (m - 6, m), (2, 5)]
    match m % 8:
        case 0:
            orders = "34261578 87642135 51867342 51342678 21435678"
            return orders, [corner, (2, 2), (m - 8, 1), (7, m - 3)]
        case 1:
            return "34261578 87642135 51324678 32481765", [corner, (2, 2), (m - 6, (m + 9) // 2)]
        case 2:
            orders = "34261578 87642135 54132678 52431678 85647123 15746823"
            return orders, [(6, 1), (3, 1), (m - 15, 4), (10, m - 2), (5, (m - 6) // 2)]
        case 3:
            orders = "34625718 42681357 86512347 51867342 61825437 71642538"
            return orders, [*third_odd, (m - 10, 3), ((m + 1) // 2, m - 2)]
        case 4:
            orders = "34261578 87642135 51867342 51342678 86753421 78563421"
            return orders, [corner, (2, 2), (m - 8, 1), (10, m - 5), (13, (m + 2) // 2)]
        case 5:
            last = (m - 2, (m - 5) // 2 if m % 16 == 5 else (m - 13) // 2)
            return "34261578 87642135 51324678 15234678", [corner, (2, 2), last]
        case 6:
            orders = "34261578 87642135 54132678 52431678 85647123 12453678"
            return orders, [(6, 1), (3, 1), (m - 10, 1), (10, m - 2), (3, (m + 8) // 2)]
        case _:
            orders = "34625718 42681357 86512347 51867342 61825437 61357284"
            return orders, [*third_odd, (m - 6, 3), ((m + 1) // 2, m - 2)]


@heuristic(
    title="Squirrel–Cull",
    unsupported=lambda tour: None if tour.rows == tour.cols else "needs a square board",
)
def squirrel_cull(tour: Tour) -> SquirrelCull:
    """Warnsdorff's rule; ties follow a schedule of orders, made for a start in the corner."""
    orders, squares = _schedule(tour.rows)
    switch = []
    for row, col in squares:
        on_board = 0 < row <= tour.rows and 0 < col <= tour.cols
        switch.append(square_at(tour, row - 1, col - 1) if on_board else -1)
    preference = np.argsort([list(order) for order in orders.split()])
    return SquirrelCull(preference, np.array([*switch, -1]), np.zeros(tour.rows**2 + 1, np.uint8))
