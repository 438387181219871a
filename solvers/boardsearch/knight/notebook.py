"""A knight's tour in a notebook."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from boardsearch.core import markup
from boardsearch.knight.instance import Tour
from boardsearch.search.defining.drawing import ORANGE, Shape
from boardsearch.search.defining.svg import chequer, figure

_LONGEST_DRAWN = 40  # squares a side
_LONGEST_NUMBERED = 16
_WHITE = "#ffffff"


def figures(tour: Tour, solution: Sequence[int] | None) -> Markup:
    """The board with its start, and any tour. Of a huge board, only the part around the start."""
    start_row, start_col = tour.start
    rows = _window(start_row, tour.rows)
    cols = _window(start_col, tour.cols)
    shapes = []
    lines = []
    if solution is not None:
        visits = _visits(tour, solution, rows, cols)
        lines = _lines(visits)
        if max(tour.rows, tour.cols) <= _LONGEST_NUMBERED:
            for step, (x, y) in visits.items():
                if 0 < step < len(solution):
                    shapes.append(_disc(x, y, _WHITE, str(step + 1)))
    label = "♞" if solution is None else "1"
    shapes.append(_disc(start_col - cols.start + 0.5, start_row - rows.start + 0.5, ORANGE, label))
    caption = f"Start: {start_row},{start_col}, in orange."
    if len(rows) < tour.rows or len(cols) < tour.cols:
        caption += f" Only rows {rows[0]} to {rows[-1]} and columns {cols[0]} to {cols[-1]}."
    title = f"Knight, {tour.rows}x{tour.cols}, {'closed' if tour.closed else 'open'} tour"
    if tour.task != "first":
        title += f", task {tour.task}"
    return markup.heading(title) + figure(caption, shapes, chequer(len(rows), len(cols)), lines)


def _window(middle: int, length: int) -> range:
    """The rows, or the columns, to draw."""
    first = max(0, min(middle - _LONGEST_DRAWN // 2, length - _LONGEST_DRAWN))
    return range(first, min(length, first + _LONGEST_DRAWN))


def _visits(
    tour: Tour, solution: Sequence[int], rows: range, cols: range
) -> dict[int, tuple[float, float]]:
    """For each step of the tour that is in the window: the x and y of its square's centre."""
    squares = np.append(solution, solution[0]) if tour.closed else np.asarray(solution)
    ys = squares // tour.cols - rows.start
    xs = squares % tour.cols - cols.start
    is_inside = (ys >= 0) & (ys < len(rows)) & (xs >= 0) & (xs < len(cols))
    return {int(step): (xs[step] + 0.5, ys[step] + 0.5) for step in np.flatnonzero(is_inside)}


def _lines(visits: dict[int, tuple[float, float]]) -> list[list[tuple[float, float]]]:
    """The unbroken parts of the tour."""
    lines: list[list[tuple[float, float]]] = []
    for step, centre in visits.items():
        if step - 1 not in visits:
            lines.append([])
        lines[-1].append(centre)
    return lines


def _disc(x: float, y: float, colour: str, label: str) -> Shape:
    return Shape(x - 0.35, y - 0.35, 0.7, 0.7, colour, label, round=True)
