"""Draws the knight's figures from their tables."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import FuncNorm
from matplotlib.ticker import PercentFormatter

from boardbench.figures.axes import Scale, fit_axis, share_scale
from boardbench.figures.boards import ACCENT, INK, add_coordinates, chequerboard
from boardbench.figures.labels import wrapped
from boardbench.figures.sheet import Sheet
from boardbench.figures.styles import Style, Styles
from boardbench.presentation.wording import percent

_START = Style("Start", "#009E73", "o", "-")
_END = Style("End", ACCENT, "s", "-")
_START_AND_END = Style("Start and end", "#009E73", "o", "-")
_LEAST_NUMBERED = 2.3  # a square's side in font sizes; a smaller square has no room for a number
_MOST_ARROWS = 150


def failures(sheet: Sheet, data: pd.DataFrame, styles: Styles) -> None:
    """Draw a line for each solver: the share of move orders with each number of failures."""
    axes = sheet.plot()
    fit_axis(sheet, axes, "x", data.failures, Scale("Starts without a tour", log=False))
    fit_axis(sheet, axes, "y", data.share, share_scale("Move orders"))
    for solver, part in data.groupby("solver", observed=True):
        tips = [
            f"Starts without a tour: {row.failures:,}\nMove orders: {percent(row.share, 1)}"
            for row in part.itertuples()
        ]
        sheet.line(axes, part.failures, part.share, styles[solver])
        sheet.markers(axes, part.failures, part.share, styles[solver], tips)


def starts(
    sheet: Sheet, data: pd.DataFrame, styles: Styles, rows: int, cols: int, per_row: int
) -> None:
    """Draw a board for each solver, whose squares are coloured by the success from there."""
    solvers = list(data.groupby("solver", observed=True))
    # Success is usually near 100%, so the scale is stretched there.
    scale = FuncNorm(
        (lambda share: -np.sqrt(1 - np.minimum(share, 1)), lambda depth: 1 - depth**2), 0, 1
    )
    plots = []
    for cell, (solver, part) in zip(sheet.split(len(solvers), per_row), solvers, strict=True):
        axes = cell.plot()
        plots.append(axes)
        row, col = np.array([start.split(",") for start in part.start], int).T
        board = np.full((rows, cols), np.nan)
        board[row, col] = part.success
        edges = np.arange(cols + 1) - 0.5, np.arange(rows + 1) - 0.5
        mesh = axes.pcolormesh(*edges, np.ma.masked_invalid(board), norm=scale, cmap="cividis")
        add_coordinates(cell, axes, rows, cols)
        axes.spines[:].set(visible=True, color="0.7")
        axes.set(xlabel="Start column", ylabel="Start row")
        name = styles[solver].name
        axes.set_title(wrapped(name, cell.letters(0.72)), size="small")
        tips = [
            f"{name}\nStart: {start}\nSuccess: {percent(success, 1)}"
            for start, success in zip(part.start, part.success, strict=True)
        ]
        cell.describe(axes, col, row, tips)
    ticks = [0, 0.5, 0.75, 0.9, 0.98, 1]
    bar = sheet.canvas.colorbar(mesh, ax=plots, shrink=0.8, ticks=ticks)
    bar.formatter = PercentFormatter(1, 0)
    bar.minorticks_off()
    bar.set_label("Runs that found a tour")


def tour(sheet: Sheet, data: pd.DataFrame, styles: Styles) -> None:
    """Draw a tour with its direction and its ends. Large squares have their step numbers."""
    axes = sheet.plot()
    side = chequerboard(sheet, axes, data.row.max() + 1, data.col.max() + 1)
    axes.plot(data.col, data.row, color=INK, linewidth=min(0.6, side / 12), zorder=2)
    _draw_arrows(axes, data, side)
    squares = data.drop_duplicates(["row", "col"])
    is_numbered = side >= _LEAST_NUMBERED * sheet.font
    width = min(max(0.55 * side, 5), 2 * sheet.font)
    if is_numbered:
        disc = {"facecolor": "white", "edgecolor": INK, "linewidth": 0.4, "zorder": 2.5}
        axes.scatter(squares.col, squares.row, s=width**2, **disc)  # type: ignore[arg-type]
    ends = {0: _START, len(data) - 1: _END}
    if len(squares) < len(data):
        ends = {0: _START_AND_END}
    for step, style in ends.items():
        square = data.iloc[step : step + 1]
        size = width / sheet.marker_points
        sheet.markers(axes, square.col, square.row, style, [], size=size)
    tips = []
    for step, square in enumerate(squares.itertuples()):
        tips.append(f"Square {step + 1:,}: row {square.row}, column {square.col}")
        if is_numbered:
            axes.text(
                square.col,
                square.row,
                str(step + 1),
                size=min(0.57 * width, sheet.font),
                color="white" if step in ends else INK,
                ha="center",
                va="center_baseline",
                zorder=4,
                in_layout=False,
            )
    sheet.describe(axes, squares.col, squares.row, tips)


def _draw_arrows(axes: Axes, data: pd.DataFrame, side: float) -> None:
    """Put an arrowhead on each move, or on some moves of a long tour."""
    squares = data[["col", "row"]].to_numpy(float)
    every = math.ceil(len(squares) / _MOST_ARROWS)
    moves = np.diff(squares, axis=0)[::every]
    ahead = moves / math.sqrt(5) * min(4.0, 0.6 * side) / side
    across = 0.36 * ahead[:, ::-1] * [1, -1]
    # Moves often cross at their middles, so the arrowheads are past those.
    tips = squares[:-1:every] + 0.7 * moves
    corners = np.stack([tips, tips - ahead + across, tips - ahead - across], axis=1)
    axes.add_collection(PolyCollection(list(corners), facecolor=INK, linewidth=0, zorder=2))
