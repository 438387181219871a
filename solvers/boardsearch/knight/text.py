"""A tour as text."""

import textwrap
from collections.abc import Sequence

import numpy as np

from boardsearch.knight.instance import Tour

_MOST_COLS = 32
_MOST_SQUARES = 1024
_MOST_LISTED = 2500


def render(tour: Tour, squares: Sequence[int]) -> str:
    """The board numbered in visiting order; a long tour's squares; or a huge tour's ends."""
    label = f"A tour of {len(squares):,} squares:"
    if len(squares) > _MOST_LISTED:
        first = _listed(squares[:6], tour.cols)
        last = _listed(squares[-3:], tour.cols)
        return f"{label} {first} … {last}"
    if tour.cols > _MOST_COLS or len(squares) > _MOST_SQUARES:
        return textwrap.fill(f"{label} {_listed(squares, tour.cols)}", 100)
    numbers = np.argsort(squares).reshape(tour.rows, -1) + 1
    width = len(str(len(squares)))
    lines = []
    for row in numbers:
        lines.append(" ".join(f"{number:{width}}" for number in row))
    return "\n".join(lines)


def _listed(squares: Sequence[int], cols: int) -> str:
    """Some squares, each written as `row,col`."""
    return " ".join("{},{}".format(*divmod(square, cols)) for square in squares)
