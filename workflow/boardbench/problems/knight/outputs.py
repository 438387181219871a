"""The tables and figures that only knight experiments have."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.colors import FuncNorm
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator, PercentFormatter

from boardbench.analysis import curves
from boardbench.config.model import FigureRequest, Request, TableRequest
from boardbench.figures.boards import chequerboard
from boardbench.figures.cumulative import draw_cumulative
from boardbench.figures.figure import Figure
from boardbench.figures.labels import wrapped
from boardbench.figures.styles import Styles
from boardbench.metrics import ITERATIONS
from boardbench.presentation.section import NothingToShowError, Section
from boardbench.presentation.table import SOLVED, Column, Table, label_columns
from boardsearch.core.result import Status

_FEWEST = 4  # starts or orders that a size needs for a figure about its starts or orders
_MOST_SIZES = 3
_ORDERS_LISTED = 3
_LARGEST_MAP = 64  # squares a side, in a figure of the starts
_LARGEST_DRAWN = 40  # squares a side, in a picture of a tour
_PREFERRED_AREA = 64  # the tour that is drawn is the one closest to this many squares


def automatic(section: Section) -> Iterator[Request]:
    """The figures and tables to add to the usual ones, unless the config lists its own.

    Only the few largest sizes get figures of their starts and orders.
    """
    yield TableRequest(name="growth", kind="growth")
    for kind in ("starts", "orders"):
        for size in _sizes_for(section, kind)[-_MOST_SIZES:]:
            yield FigureRequest(name=f"{kind}-{size}", kind=kind, size=size)
    yield TableRequest(name="orders", kind="orders")
    yield FigureRequest(name="tour", kind="tour")


def _sizes_for(section: Section, kind: str) -> list[str]:
    """The sizes that have enough starts or orders for a figure of this kind."""
    sizes = section.reduced().groupby("size", observed=True)
    enough = sizes[kind.removesuffix("s")].nunique() >= _FEWEST
    if kind == "starts":
        enough &= sizes[["rows", "cols"]].max().max(axis=1) <= _LARGEST_MAP
    return list(enough.index[enough])


def _largest(section: Section, kind: str) -> tuple[pd.DataFrame, str]:
    """The rows and the name of the largest size that suits a figure of this kind."""
    sizes = _sizes_for(section, kind)
    if not sizes:
        small = f" up to {_LARGEST_MAP} a side" if kind == "starts" else ""
        raise NothingToShowError(f"no size{small} has {_FEWEST} {kind} or more")
    largest = sizes[-1]
    reduced = section.reduced()
    return reduced.loc[reduced["size"] == largest], largest


def extreme_orders(reduced: pd.DataFrame, listed: int) -> pd.DataFrame:
    """For each size and solver, the best and worst orders: by coverage, then mean iterations."""
    keys = ["size", "solver"]
    with_steps = reduced.assign(steps=reduced.iterations.where(reduced.covered))
    by_order = with_steps.groupby([*keys, "order"], observed=True)
    table = by_order.agg(
        starts=("covered", "size"),
        solved=("solved", "sum"),
        runs=("runs", "sum"),
        coverage=("success", "mean"),
        iterations=("steps", "mean"),
    ).reset_index()
    by_result = table.groupby([*keys, "coverage", "iterations"], observed=True, dropna=False)
    table["ties"] = by_result.order.transform("size")
    table = table.sort_values(
        [*keys, "coverage", "iterations"], ascending=[True, True, False, True], kind="stable"
    )
    ranked = table.groupby(keys, observed=True)
    table = table.assign(group=ranked.ngroup(), rank=ranked.cumcount() + 1)
    among_best = table["rank"] <= listed
    among_worst = ranked.cumcount(ascending=False) < listed
    return table[among_best | among_worst].reset_index(drop=True)


def _orders(section: Section, request: TableRequest) -> Table:
    reduced = section.reduced()
    reduced = reduced[reduced.groupby("size", observed=True).order.transform("nunique") > 1]
    if reduced.empty:
        raise NothingToShowError("no size has more than one order")
    return Table(
        "Best and worst move orders",
        "Orders ranked by coverage over the starts, then by the mean iterations of the runs that "
        f"answered. Ties counts the orders with the very same result. {section.conditions}",
        extreme_orders(reduced, _ORDERS_LISTED),
        [
            *label_columns("size", "solver"),
            Column("rank", "Rank"),
            *label_columns("order"),
            Column("starts", "Starts"),
            SOLVED,
            Column("iterations", "Mean iterations"),
            Column("ties", "Ties"),
        ],
    )


def _spread(section: Section, request: FigureRequest) -> Figure:
    """The spread of the iterations over move orders.

    A greedy solver takes equally many iterations for every tour. If the iterations do not vary and
    there are several starts, the figure shows the spread of the failures instead.
    """
    reduced, size = _largest(section, "orders")
    if reduced.iterations[reduced.covered].nunique() <= 1 and reduced.start.nunique() > 1:
        return Figure(
            f"Spread over move orders on {size}",
            f"The share of n = {reduced.order.nunique():,} move orders under which a solver fails "
            f"from each number of the {reduced.start.nunique():,} starts. {section.conditions}",
            _failure_shares(reduced),
            _draw_failures,
        )
    starts = f" × {reduced.start.nunique():,} starts" if reduced.start.nunique() > 1 else ""
    return Figure(
        f"Spread over move orders on {size}",
        f"The share of the n = {reduced.order.nunique():,} orders{starts} "
        "that a solver answers within a number of squares entered. A steep curve means "
        "that the order hardly matters; what is missing from 100% was not answered. "
        f"{section.conditions}",
        curves.cumulative(reduced, reduced[ITERATIONS.name].clip(lower=1)).fillna({"value": 1}),
        partial(draw_cumulative, x_title="Iterations (squares entered)", as_share=True),
    )


def _failure_shares(reduced: pd.DataFrame) -> pd.DataFrame:
    """For each solver and number of `failures`: the `share` of orders that fail that often."""
    failures = (~reduced.covered).groupby([reduced.solver, reduced.order], observed=True).sum()
    by_solver = failures.rename("failures").groupby("solver", observed=True)
    shares = by_solver.value_counts(normalize=True).unstack(fill_value=0)
    shares = shares.reindex(columns=range(failures.max() + 1), fill_value=0)
    return shares.stack().rename("share").reset_index()


def _draw_failures(canvas: Canvas, data: pd.DataFrame, styles: Styles) -> None:
    axes = canvas.subplots()
    for solver, part in data.groupby("solver", observed=True):
        sns.lineplot(part, x="failures", y="share", ax=axes, **styles[solver].line())
    axes.set(xlabel="Starts without a tour", ylabel="Move orders (share)")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))


def _starts(section: Section, request: FigureRequest) -> Figure:
    reduced, size = _largest(section, "starts")
    found_tour = reduced.success * (reduced.status != Status.UNSOLVABLE)
    by_start = reduced.assign(found=found_tour).groupby(["solver", "start"], observed=True)
    data = by_start.found.agg(runs="size", success="mean").reset_index()
    rows = int(reduced.rows.iloc[0])
    cols = int(reduced.cols.iloc[0])
    panels = data.solver.nunique()
    per_row = min(panels, 2 if panels <= 4 else 3)
    panel_height = 0.72 * rows / cols / per_row + 0.12  # as a share of the figure's width
    aspect = math.ceil(panels / per_row) * panel_height
    return Figure(
        f"Success by start square on {size}",
        f"The share of n = {data.runs.max():,} runs from each square that found a tour. A blank "
        f"square was not tried. {section.conditions}",
        data,
        partial(_draw_starts, rows=rows, cols=cols, per_row=per_row),
        legend=False,
        aspect=min(2.5, max(0.45, aspect)),
    )


def _draw_starts(
    canvas: Canvas, data: pd.DataFrame, styles: Styles, rows: int, cols: int, per_row: int
) -> None:
    solvers = list(data.groupby("solver", observed=True))
    grid = canvas.subplots(math.ceil(len(solvers) / per_row), per_row, squeeze=False)
    # Success is usually near 100%, so the scale is stretched there.
    scale = FuncNorm(
        (lambda share: -np.sqrt(1 - np.minimum(share, 1)), lambda depth: 1 - depth**2), 0, 1
    )
    for axes, (solver, part) in zip(grid.flat, solvers, strict=False):
        board = np.full((rows, cols), np.nan)
        for start, success in zip(part.start, part.success, strict=True):
            row, col = map(int, start.split(","))
            board[row, col] = success
        sns.heatmap(board, norm=scale, cmap="cividis", square=True, cbar=False, ax=axes)
        for axis, length in ((axes.xaxis, cols), (axes.yaxis, rows)):
            axis.set_ticks([0.5, length - 0.5], ["0", str(length - 1)], rotation=0)
        axes.grid(False)
        axes.set_title(
            wrapped(styles[solver].name, 44 // per_row),
            size="small",
            pad=3,
        )
    for axes in grid.flat[len(solvers) :]:
        axes.set_axis_off()
    canvas.supxlabel("Start column", size="medium")
    canvas.supylabel("Start row", size="medium")
    bar = canvas.colorbar(
        grid[0, 0].collections[0],
        ax=grid,
        shrink=0.8,
        format=PercentFormatter(1, 0),
        ticks=[0, 0.5, 0.75, 0.9, 0.98, 1],
    )
    bar.minorticks_off()
    bar.set_label("Runs that found a tour")


def _tour(section: Section, request: FigureRequest) -> Figure:
    runs = section.runs
    solved = runs[
        (runs.status == Status.SOLVED)
        & (runs.path_length > 0)
        & (runs[["rows", "cols"]].max(axis=1) <= _LARGEST_DRAWN)
    ]
    if solved.empty:
        raise NothingToShowError(f"no run found a tour of up to {_LARGEST_DRAWN} squares a side")
    row = (solved.rows * solved.cols - _PREFERRED_AREA).abs().idxmin()
    run = runs.loc[row]
    squares = section.stored([row], "solution")[0]["solution"]
    closed = bool(run.path_length == len(squares))
    if closed:
        squares = [*squares, squares[0]]
    rows, cols = np.divmod(squares, int(run.cols))
    return Figure(
        "A tour",
        f"{'A closed' if closed else 'An open'} tour of {run['size']}, found by "
        f"{section.names[run.solver]}. It starts at the ring.",
        pd.DataFrame({"row": rows, "col": cols}),
        _draw_tour,
        legend=False,
        aspect=min(1.5, max(0.2, 0.8 * run.rows / run.cols)),
    )


def _draw_tour(canvas: Canvas, data: pd.DataFrame, styles: Styles) -> None:
    axes = canvas.subplots()
    side = chequerboard(axes, data.row.max() + 1, data.col.max() + 1)
    axes.plot(
        data.col,
        data.row,
        color="#1F3B57",
        linewidth=min(1.1, side / 12),
        marker="o",
        markersize=side / 7,
        markeredgewidth=0,
    )
    axes.plot(
        data.col[:1],
        data.row[:1],
        "o",
        markersize=side / 2,
        markerfacecolor="none",
        color="#D55E00",
        markeredgewidth=side / 14,
    )


FIGURES = {"starts": _starts, "orders": _spread, "tour": _tour}
TABLES = {"orders": _orders}
