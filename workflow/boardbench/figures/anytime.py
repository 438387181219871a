"""`kind: anytime`: the quality of the best path so far, against the effort spent."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import PercentFormatter

from boardbench.analysis import curves
from boardbench.config.model import FigureRequest
from boardbench.figures.axes import scale_metric
from boardbench.figures.cumulative import step_curve
from boardbench.figures.figure import Figure
from boardbench.figures.styles import Styles
from boardbench.metrics import TIME, Metric
from boardbench.presentation.section import NothingToShowError, Section
from boardsearch.base.notation import format_count
from boardsearch.core.result import Status


def anytime_figure(section: Section, request: FigureRequest) -> Figure:
    """A plot of path quality against effort. A run with only one path gets that path at its end."""
    metric = section.metric(request.metric or TIME.name)
    runs = section.runs
    runs = runs.drop_duplicates(["instance_key", "solver", "repetition"])
    runs = runs[~runs.instance_key.isin(runs.instance_key[runs.path_cost == 0])]
    solved = runs[runs.status == Status.SOLVED]
    if solved.empty:
        raise NothingToShowError("no run found a path")
    data = curves.quality_over_effort(runs, _paths_found(section, solved, metric))
    end = max(data.effort.max(), np.nanmax(solved[metric.name]))
    with_optimum = int(runs.drop_duplicates("instance_key").optimal_cost.notna().sum())
    return Figure(
        f"Path quality against {metric.noun}",
        "Quality is the cost of the best known path ÷ that of the solver's best so far, and 0 "
        "while it has none. "
        f"Means over n = {format_count(runs.instance_key.nunique(), 'instance')}, "
        f"{with_optimum:,} of them with a "
        f"known optimum. {section.left_out()}{section.pooling()}{section.conditions}",
        data.rename(columns={"effort": metric.name}),
        partial(_draw, metric=metric, end=end),
    )


def _paths_found(section: Section, solved: pd.DataFrame, metric: Metric) -> pd.DataFrame:
    """A row for each path that a run found: the `run`, its `effort` by then, and the `cost`."""
    key = "seconds" if metric == TIME else "iterations"
    paths = []
    stored = section.stored(solved.index, "improvements")
    for run, row in zip(solved.itertuples(), stored, strict=True):
        steps = row["improvements"] or [{key: getattr(run, metric.name), "cost": run.path_cost}]
        paths += [(run.Index, max(step[key], metric.floor), step["cost"]) for step in steps]
    return pd.DataFrame(paths, columns=["run", "effort", "cost"]).dropna()


def _draw(canvas: Canvas, data: pd.DataFrame, styles: Styles, metric: Metric, end: float) -> None:
    axes = canvas.subplots()
    scale_metric(axes, "x", [*data[metric.name], end], metric, log=True)
    for place, (solver, part) in enumerate(data.groupby("solver", observed=True)):
        step_curve(axes, part[metric.name], part.quality, end, styles[solver], place)
    axes.set(xlabel=metric.axis_label, ylabel="Path quality", ylim=(-0.03, 1.04))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
