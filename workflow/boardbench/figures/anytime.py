"""`kind: anytime`: the quality of the best path so far, against the effort spent."""

from functools import partial

import numpy as np
import pandas as pd

from boardbench.analysis import curves
from boardbench.config.model import FigureRequest
from boardbench.figures.axes import Scale, draw_limit, fit_axis, metric_scale, share_scale
from boardbench.figures.captions import caption, lone_solver
from boardbench.figures.cumulative import step_curve
from boardbench.figures.figure import Figure
from boardbench.figures.limits import limit_of
from boardbench.figures.series import sweep_styles
from boardbench.figures.sheet import Sheet
from boardbench.figures.styles import Styles
from boardbench.metrics import TIME, Metric
from boardbench.presentation.section import NothingToShowError, Section
from boardbench.presentation.wording import amount, percent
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
    text = caption(
        "Quality is the best known cost ÷ the cost of the solver's best path so far, or 0 without "
        f"a path. Means over n = {format_count(runs.instance_key.nunique(), 'instance')}, "
        f"{with_optimum:,} with a known optimum.",
        lone_solver(section, data),
        section.left_out(),
        section.pooling(),
        section.limits_note,
    )
    scale = metric_scale(metric, limit_of(section, metric), log=True)
    return Figure(
        f"Path quality against {metric.noun}",
        text,
        data.rename(columns={"effort": metric.name}),
        partial(_draw, metric=metric, scale=scale, end=end),
        styles=sweep_styles(section),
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


def _draw(
    sheet: Sheet, data: pd.DataFrame, styles: Styles, metric: Metric, scale: Scale, end: float
) -> None:
    axes = sheet.plot()
    fit_axis(sheet, axes, "x", [*data[metric.name], end], scale)
    # A sum of gains can pass 1 by a rounding error.
    fit_axis(sheet, axes, "y", [0, *data.quality.round(9)], share_scale("Path quality"))
    for place, (solver, part) in enumerate(data.groupby("solver", observed=True)):
        efforts = part[metric.name]
        tips = [
            f"{metric.title}: {amount(effort, metric)}\nPath quality: {percent(quality, 1)}"
            for effort, quality in zip(efforts, part.quality.round(9), strict=True)
        ]
        step_curve(sheet, axes, efforts, part.quality, end, styles[solver], place, tips)
    draw_limit(sheet, axes, "x", scale)
