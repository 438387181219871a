"""`kind: scatter`: one solver against another, with a marker for each instance."""

import math
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from boardbench.analysis import comparison
from boardbench.config.model import FigureRequest
from boardbench.figures.axes import add_margin, scale_metric
from boardbench.figures.cumulative import searched_runs
from boardbench.figures.figure import Figure
from boardbench.figures.labels import wrapped
from boardbench.figures.styles import Styles
from boardbench.metrics import SUCCESS, TIME, Metric
from boardbench.presentation.section import NothingToShowError, Section

_MOST_DOTS = 2000
_MOST_TOGETHER = 4  # solvers in one plot; if there are more, each gets a small plot of its own
_PLOTS_PER_ROW = 3


def scatter_figure(section: Section, request: FigureRequest) -> Figure:
    """A scatter plot. By default it shows each other solver's time against the baseline's."""
    metric = section.metric(request.metric or TIME.name)
    rival = section.key(request.y) if request.y else None
    base = section.key(request.x) if request.x else section.baseline
    if base == rival:
        base = next(key for key in section.solvers if key != rival)
    compared = section.narrowed_to([base, rival]) if rival else section
    rows, about = searched_runs(compared, metric)
    pairs = comparison.pair_with(rows, base, [metric.name])
    keys = pairs.instance_key.drop_duplicates().sort_values()
    every = math.ceil(len(pairs) / _MOST_DOTS) or 1
    pairs = pairs[pairs.instance_key.isin(keys[::every])]
    values = {}
    for column, prefix in ((f"baseline_{metric.name}", "base_"), (metric.name, "")):
        values[column] = pairs[f"{prefix}{metric.name}"]
        if metric != SUCCESS:
            least = values[column].clip(lower=metric.floor if metric.timed else 0)
            values[column] = least.where(pairs[f"{prefix}covered"], np.inf)
    data = pd.DataFrame({"solver": pairs.solver, **values}).join(rows[["set", "instance"]])
    if not np.isfinite(data[list(values)]).any(axis=None):
        raise NothingToShowError(f"the solvers share no search with {metric.name}")
    count = data.solver.nunique()
    side = "below" if metric.less_is_better else "above"
    who = section.names[data.solver.iloc[0]] if count == 1 else "a solver"
    caption = f"A marker for each instance; {side} the diagonal, {who} is the better. "
    if np.isinf(data[list(values)]).any(axis=None):
        caption += "Runs without an answer are in the margins. "
    if every > 1:
        caption += f"One instance in {every:,} is shown. "
    aspect = 0.88
    if count > _MOST_TOGETHER:
        aspect = 0.12 + 0.42 * math.ceil(count / _PLOTS_PER_ROW)
    return Figure(
        f"{metric.heading} against {section.names[base]}",
        caption + about,
        data.reset_index(drop=True),
        partial(_draw, metric=metric, base=section.names[base]),
        legend=1 < count <= _MOST_TOGETHER,
        aspect=aspect,
        joined=False,
    )


def _draw(canvas: Canvas, data: pd.DataFrame, styles: Styles, metric: Metric, base: str) -> None:
    solvers = list(data.solver.drop_duplicates().sort_values())
    x_title = f"{metric.axis_label}\n{wrapped(base, 48)}"
    if len(solvers) <= _MOST_TOGETHER:
        axes = canvas.subplots()
        _draw_panel(axes, data, solvers, styles, metric, small=False)
        own = f"\n{wrapped(styles[solvers[0]].name, 44)}" if len(solvers) == 1 else ""
        axes.set(xlabel=x_title, ylabel=metric.axis_label + own)
        return
    grid = canvas.subplots(math.ceil(len(solvers) / _PLOTS_PER_ROW), _PLOTS_PER_ROW, squeeze=False)
    for place, axes in enumerate(grid.flat):
        if place >= len(solvers):
            axes.set_axis_off()
            continue
        _draw_panel(axes, data, [solvers[place]], styles, metric, small=True)
        axes.set(xlabel="", ylabel="")
        axes.set_title(wrapped(styles[solvers[place]].name, 21), size="x-small", pad=2)
        is_leftmost = place % _PLOTS_PER_ROW == 0
        is_lowest = place + _PLOTS_PER_ROW >= len(solvers)
        axes.tick_params(labelsize="x-small", labelleft=is_leftmost, labelbottom=is_lowest)
        # The tick labels of time and memory include a unit, so they are turned to fit.
        axes.tick_params("x", labelrotation=90 if metric.resolution else 0)
    canvas.supxlabel(x_title, size="medium")
    canvas.supylabel(metric.axis_label, size="medium")


def _draw_panel(
    axes: Axes, data: pd.DataFrame, solvers: list[str], styles: Styles, metric: Metric, small: bool
) -> None:
    x = data[f"baseline_{metric.name}"]
    y = data[metric.name]
    for which in "xy":
        scale_metric(axes, which, [x, y], metric, log=metric.spent or None, ticks=2 if small else 6)
    axes.plot(axes.get_xlim(), axes.get_xlim(), color="0.5", linewidth=0.7, zorder=1)
    words = "–" if small else "no answer"
    x = x.clip(upper=add_margin(axes, "x", words) if np.isinf(x).any() else None)
    y = y.clip(upper=add_margin(axes, "y", words) if np.isinf(y).any() else None)
    if small:
        size = 5
    elif len(data) > 100:
        size = 10
    else:
        size = 18
    for solver in solvers:
        own = data.solver == solver
        style = styles[solver]
        keywords = {"marker": style.marker, "color": style.colour, "label": style.name}
        axes.scatter(x[own], y[own], s=size, alpha=0.65, linewidth=0, zorder=2, **keywords)  # type: ignore[arg-type]
