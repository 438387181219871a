"""A tour as text."""

from collections.abc import Sequence

import numpy as np

from boardsearch.knight.instance import Tour

_MOST_COLS = 32
_MOST_SQUARES = 1024


def render(tour: Tour, squares: Sequence[int]) -> str:
    """The board numbered in visiting order, or the ends of a long tour."""
    if tour.cols > _MOST_COLS or len(squares) > _MOST_SQUARES:
        first, last = (
            " ".join("{},{}".format(*divmod(square, tour.cols)) for square in part)
            for part in (squares[:6], squares[-3:])
        )
        return f"A tour of {len(squares):,} squares: {first} … {last}"
    numbers = np.argsort(squares).reshape(tour.rows, -1) + 1
    width = len(str(len(squares)))
    return "\n".join(" ".join(f"{number:{width}}" for number in row) for row in numbers)
