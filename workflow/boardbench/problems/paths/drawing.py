"""Draws the figures of path problems from their tables."""

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator

from boardbench.figures.axes import scale_to
from boardbench.figures.styles import Styles


def quality_against_effort(
    canvas: Canvas, data: pd.DataFrame, styles: Styles, quality: str
) -> None:
    """Draw a marker for each solver: its path quality against the nodes that it generated."""
    axes = canvas.subplots()
    for row in data.itertuples():
        style = styles[row.solver]
        sns.scatterplot(
            x=[row.generated],
            y=[row.stretch],
            facecolor=style.colour if row.n == row.instances else "white",
            edgecolor=style.colour,
            marker=style.marker,
            s=30,
            linewidth=0.7,
            ax=axes,
        )
    scale_to(axes, "x", data.generated, log=True)
    if data.stretch.max() > 10:  # on a linear axis, 1 would then look like 0
        scale_to(axes, "y", [1, *data.stretch], log=True)
    axes.axhline(1, color="0.5", linewidth=0.7, zorder=0.9)
    axes.set(xlabel="Generated (nodes)", ylabel=f"{quality} ÷ optimum")


def diagonal(axes: Axes, end: float, x_title: str, y_title: str) -> None:
    """Draw the line x = y from 0 to `end`, and name the axes."""
    axes.plot([0, end], [0, end], color="0.5", linewidth=0.7, zorder=1)
    axes.set(xlabel=x_title, ylabel=y_title)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))


def estimates(canvas: Canvas, data: pd.DataFrame, styles: Styles) -> None:
    """Draw a line for each heuristic: its initial h against the true distance."""
    axes = canvas.subplots()
    for solver, part in data.groupby("solver", observed=True):
        style = styles[solver]
        axes.fill_between(
            part.depth, part.least, part.most, color=style.colour, alpha=0.1, linewidth=0
        )
        sns.lineplot(
            part,
            x="depth",
            y="mean",
            ax=axes,
            **style.line(),
            markersize=3,
            markeredgecolor=style.colour,
        )
    diagonal(axes, data.depth.max(), "True distance (moves)", "Initial h (moves)")
