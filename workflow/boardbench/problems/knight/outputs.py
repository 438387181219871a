"""The tables and figures that only knight experiments have."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from boardbench.analysis import curves
from boardbench.config.model import FigureRequest, Request, TableRequest
from boardbench.figures.axes import metric_scale
from boardbench.figures.boards import board_aspect
from boardbench.figures.captions import caption, lone_solver, sample_size
from boardbench.figures.cumulative import draw_cumulative
from boardbench.figures.figure import Figure
from boardbench.figures.limits import limit_of
from boardbench.metrics import ITERATIONS
from boardbench.presentation.section import NothingToShowError, Section
from boardbench.presentation.table import SOLVED, Column, Table, label_columns
from boardbench.presentation.wording import number
from boardbench.problems.knight import drawing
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
    title = f"Spread over move orders on {size}"
    orders = f"n = {reduced.order.nunique():,} move orders"
    starts = reduced.start.nunique()
    closing = caption(lone_solver(section, reduced), section.conditions)
    if reduced.iterations[reduced.covered].nunique() <= 1 and starts > 1:
        text = (
            f"The share of {orders} under which a solver fails from each number of the "
            f"{starts:,} starts."
        )
        return Figure(title, caption(text, closing), _failure_shares(reduced), drawing.failures)
    if starts > 1:
        orders += f" × {starts:,} starts"
    text = (
        f"The share of {orders} that a solver answers within each number of iterations. A steep "
        "curve means that the order hardly matters."
    )
    limit = limit_of(section.narrowed_to(list(section.solvers), size), ITERATIONS)
    scale = metric_scale(ITERATIONS, limit, log=True)
    return Figure(
        title,
        caption(text, closing),
        curves.cumulative(reduced, reduced[ITERATIONS.name].clip(lower=1)),
        partial(draw_cumulative, scale=scale, show=number, share_of="Orders"),
    )


def _failure_shares(reduced: pd.DataFrame) -> pd.DataFrame:
    """For each solver and number of `failures`: the `share` of orders that fail that often."""
    failures = (~reduced.covered).groupby([reduced.solver, reduced.order], observed=True).sum()
    by_solver = failures.rename("failures").groupby("solver", observed=True)
    shares = by_solver.value_counts(normalize=True).unstack(fill_value=0)
    shares = shares.reindex(columns=range(failures.max() + 1), fill_value=0)
    return shares.stack().rename("share").reset_index()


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
    text = caption(
        f"The share of {sample_size(data.runs, 'run')} from each square that found a tour.",
        "A blank square was not tried." if len(data) < panels * rows * cols else "",
        section.limits_note,
    )
    return Figure(
        f"Success by start square on {size}",
        text,
        data,
        partial(drawing.starts, rows=rows, cols=cols, per_row=per_row),
        aspect=min(2.5, max(0.45, aspect)),
        wide=True,
    )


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
    kind = "A closed" if closed else "An open"
    text = f"{kind} tour of {run['size']}, found by {section.names[run.solver]}."
    if closed:
        text += " It starts and ends at the green disc."
    return Figure(
        "A tour",
        text,
        pd.DataFrame({"row": rows, "col": cols}),
        drawing.tour,
        aspect=board_aspect(run.rows, run.cols),
        wide=True,
    )


FIGURES = {"starts": _starts, "orders": _spread, "tour": _tour}
TABLES = {"orders": _orders}
