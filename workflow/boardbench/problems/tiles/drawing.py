"""Draws the boards along a path of tiles."""

import math

import pandas as pd
from matplotlib.collections import PatchCollection
from matplotlib.patches import Rectangle

from boardbench.figures.boards import INK
from boardbench.figures.sheet import SMALL, Sheet
from boardbench.figures.styles import Styles

# In tiles:
_GAP = 0.6  # between the boards of a row
_HEADING = 1.3  # above each board, for its step number
_ROW_WIDTH = 22


def _boards_per_row(cols: int) -> int:
    return max(2, round(_ROW_WIDTH / (cols + _GAP)))


def path_aspect(boards: int, rows: int, cols: int) -> float:
    """The height ÷ width that a path's picture needs."""
    per_row = _boards_per_row(cols)
    height = math.ceil(boards / per_row) * (rows + _HEADING)
    width = per_row * (cols + _GAP)
    return height / width


def path(sheet: Sheet, data: pd.DataFrame, styles: Styles) -> None:
    """Draw the boards of a path, in rows, each under the number of its move."""
    axes = sheet.plot()
    rows = int(data.rows.iloc[0])
    cols = int(data.cols.iloc[0])
    per_row = _boards_per_row(cols)
    squares = []
    colours = []
    points = 0.6 * sheet.width / (per_row * (cols + _GAP))
    for step in data.itertuples():
        left = step.move % per_row * (cols + _GAP)
        top = step.move // per_row * (rows + _HEADING) + _HEADING
        axes.text(
            left + cols / 2,
            top - 0.2,
            f"Move {step.move}" if step.move else "Start",
            ha="center",
            size=min(points, SMALL * sheet.font),
            color="0.25",
            in_layout=False,
        )
        for cell, tile in enumerate(map(int, step.board.split())):
            if tile:
                x = left + cell % cols
                y = top + cell // cols
                moved = tile == step.tile_moved
                squares.append(Rectangle((x + 0.04, y + 0.04), 0.92, 0.92))
                colours.append(INK if moved else "#DCE4EC")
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
    height = math.ceil(len(data) / per_row) * (rows + _HEADING)
    axes.set(xlim=(0, per_row * (cols + _GAP) - _GAP), ylim=(height, 0.4), aspect="equal")
    axes.set_axis_off()
