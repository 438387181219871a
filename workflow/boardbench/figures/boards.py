"""The empty board that pictures are drawn on."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap


def chequerboard(axes: Axes, rows: int, cols: int) -> float:
    """Draw a board with square (row, col) at (x, y) = (col, row).

    Returns the side of a square in points.
    """
    shades = np.indices((rows, cols)).sum(axis=0) % 2
    axes.pcolormesh(
        np.arange(cols + 1) - 0.5,
        np.arange(rows + 1) - 0.5,
        shades,
        cmap=ListedColormap(["#F4F1EA", "#D3CDBF"]),
        vmin=0,
        vmax=1,
    )
    axes.set(xlim=(-0.5, cols - 0.5), ylim=(rows - 0.5, -0.5), aspect="equal")
    axes.set_axis_off()
    box = axes.figure.bbox
    points = 72 / axes.figure.dpi
    return float(0.95 * points * min(box.width / cols, box.height / rows))
