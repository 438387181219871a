"""A tour as text."""

from collections.abc import Sequence

import numpy as np

from boardsearch.knight.instance import Tour

_MOST_COLS = 32
_MOST_SQUARES = 1024


def render(tour: Tour, squares: Sequence[int]) -> str:
    """The board numbered in visiting order, or the ends of a long tour."""
    if tour.cols > _MOST_COLS or len(squares) > _MOST_SQUARES:
        first = _listed(squares[:6], tour.cols)
        last = _listed(squares[-3:], tour.cols)
        return f"A tour of {len(squares):,} squares: {first} … {last}"
    numbers = np.argsort(squares).reshape(tour.rows, -1) + 1
    width = len(str(len(squares)))
    lines = []
    for row in numbers:
        lines.append(" ".join(f"{number:{width}}" for number in row))
    return "\n".join(lines)


def _listed(squares: Sequence[int], cols: int) -> str:
    """Some squares, each written as `row,col`."""
    return " ".join("{},{}".format(*divmod(square, cols)) for square in squares)
