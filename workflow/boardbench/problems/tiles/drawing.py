"""Draws the tile figures from their tables."""

import math
from itertools import cycle

import pandas as pd
import seaborn as sns
from matplotlib.collections import PatchCollection
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Rectangle

from boardbench.figures.styles import Styles
from boardbench.problems.paths.drawing import diagonal

_GAP = 0.7  # between the boards of a path, in tiles


def walks(canvas: Canvas, data: pd.DataFrame, styles: Styles) -> None:
    """Draw a line for each size: true depth against walk length.

    The lines are grey, since the report uses colours only for solvers.
    """
    axes = canvas.subplots()
    greys = cycle(zip(("0.0", "0.35", "0.6"), "os^", ("-", "--", ":"), strict=True))
    for size, part in data.dropna().groupby("size", observed=True):
        shade, marker, dashes = next(greys)
        axes.fill_between(part.steps, part.least, part.most, color=shade, alpha=0.1, linewidth=0)
        sns.lineplot(
            part,
            x="steps",
            y="median",
            color=shade,
            marker=marker,
            linestyle=dashes,
            label=size,
            ax=axes,
        )
    diagonal(
        axes,
        min(data.steps.max(), 1.1 * data.most.max()),
        "Walk length (steps)",
        "True depth (moves)",
    )


def _boards_per_row(cols: int) -> int:
    return max(2, round(18 / (cols + _GAP)))


def path_aspect(boards: int, rows: int, cols: int) -> float:
    """The height ÷ width that a path's picture needs."""
    per_row = _boards_per_row(cols)
    height = math.ceil(boards / per_row) * (rows + _GAP)
    width = per_row * (cols + _GAP)
    return height / width


def path(canvas: Canvas, data: pd.DataFrame, styles: Styles) -> None:
    """Draw the boards of a path, in rows."""
    axes = canvas.subplots()
    rows = int(data.rows.iloc[0])
    cols = int(data.cols.iloc[0])
    per_row = _boards_per_row(cols)
    squares = []
    colours = []
    points = 0.52 * 72 * canvas.get_figwidth() / (per_row * (cols + _GAP))
    for step in data.itertuples():
        left = step.move % per_row * (cols + _GAP)
        top = step.move // per_row * (rows + _GAP)
        for cell, tile in enumerate(map(int, step.board.split())):
            if tile:
                x = left + cell % cols
                y = top + cell // cols
                moved = tile == step.tile_moved
                squares.append(Rectangle((x + 0.04, y + 0.04), 0.92, 0.92))
                colours.append("#1F3B57" if moved else "#DCE4EC")
                axes.text(
                    x + 0.5,
                    y + 0.54,
                    str(tile),
                    ha="center",
                    va="center",
                    size=points,
                    color="white" if moved else "0.1",
                    in_layout=False,
                )
    axes.add_collection(PatchCollection(squares, facecolor=colours, linewidth=0))
    height = math.ceil(len(data) / per_row) * (rows + _GAP) - _GAP
    axes.set(xlim=(0, per_row * (cols + _GAP) - _GAP), ylim=(height, 0), aspect="equal")
    axes.set_axis_off()
