"""A board of queens in a notebook."""

import math
from collections.abc import Sequence

from markupsafe import Markup

from boardsearch.core import markup
from boardsearch.queens.instance import Queens
from boardsearch.search.defining.drawing import DARK, LIGHT, ORANGE, Shape
from boardsearch.search.defining.svg import chequer, figure

_LARGEST_CHEQUERED = 64
_MOST_DRAWN = 1000


def figures(queens: Queens, solution: Sequence[int] | None) -> Markup:
    """The board with the placed queens, or with a solution. A huge board has only some of them."""
    n = queens.n
    given = {col: row for row, col in queens.placed}
    cols = list(given) if solution is None else range(n)
    drawn = cols[:: max(1, math.ceil(len(cols) / _MOST_DRAWN))]
    backdrop = chequer(n, n) if n <= _LARGEST_CHEQUERED else None
    shapes = [Shape(0, 0, n, n, LIGHT)] if backdrop is None else []
    across = max(0.84, n / 100)
    for col in drawn:
        row = given[col] if solution is None else solution[col]
        colour = ORANGE if col in given else DARK
        corner = (1 - across) / 2
        shapes.append(Shape(col + corner, row + corner, across, across, colour, "♛", round=True))
    notes = [f"{len(given):,} placed, in orange."] if given else []
    if len(drawn) < len(cols):
        notes.append(f"{len(drawn):,} of the {len(cols):,} queens are drawn.")
    title = f"Queens, n = {n:,}"
    if queens.task != "first":
        title += f", task {queens.task}"
    shown = markup.heading(title) + figure(" ".join(notes), shapes, backdrop)
    if solution is not None:
        shown += markup.steps("Rows, from the first column", solution)
    return shown
