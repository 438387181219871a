"""The board that pictures are drawn on."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from boardbench.figures.sheet import SMALL, Sheet

INK = "#1F3B57"
ACCENT = "#D55E00"
_LABELS = 3.4  # the room for the coordinates and their titles, in font sizes


def board_aspect(rows: int, cols: int) -> float:
    """The height ÷ width of the picture of a board."""
    return min(1.5, max(0.3, 0.11 + 0.8 * rows / cols))


def add_coordinates(sheet: Sheet, axes: Axes, rows: int, cols: int) -> float:
    """Number a board whose square (row, col) is at (x, y) = (col, row).

    Returns the side of a square in points.
    """
    room = _LABELS * sheet.font
    side = max(0.5, min((sheet.width - room) / cols, (sheet.height - room) / rows))
    least = math.ceil(1.7 * SMALL * sheet.font / side)
    every = min((step for step in (1, 2, 5, 10, 20) if step >= least), default=least)
    axes.set(xlim=(-0.5, cols - 0.5), ylim=(rows - 0.5, -0.5), aspect="equal")
    axes.set(xticks=range(0, cols, every), yticks=range(0, rows, every))
    axes.set(xlabel="Column", ylabel="Row")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.grid(False)
    return side


def chequerboard(sheet: Sheet, axes: Axes, rows: int, cols: int) -> float:
    """Draw an empty board with its coordinates. Returns the side of a square in points."""
    shades = np.indices((rows, cols)).sum(axis=0) % 2
    colours = ListedColormap(["#F4F1EA", "#D3CDBF"])
    axes.pcolormesh(np.arange(cols + 1) - 0.5, np.arange(rows + 1) - 0.5, shades, cmap=colours)
    return add_coordinates(sheet, axes, rows, cols)
