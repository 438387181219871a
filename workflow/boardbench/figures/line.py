"""`kind: line`: a metric against board size, another grouping, or a setting of the solvers."""

from dataclasses import replace

import numpy as np
import pandas as pd

from boardbench.analysis import summary
from boardbench.config.model import FigureRequest
from boardbench.figures import series
from boardbench.figures.captions import caption, lone_series, lone_solver, sample_size
from boardbench.figures.curves import COLUMNS, IN_ROWS, Plot
from boardbench.figures.figure import Figure
from boardbench.figures.limits import limit_of
from boardbench.metrics import OVERHEAD_SECONDS, STATISTICS, SUCCESS, TIMER_NOTE, Metric
from boardbench.presentation.section import NothingToShowError, Section
from boardbench.presentation.wording import label
from boardsearch.base.notation import format_count

_MOST_WITH_SPREAD = 6  # series; more bands or bars than that hide the lines
_EXPECTED = "expected"  # the statistic for random solvers that sometimes fail
# Columns that a line figure's data has already. An axis of such a name gets a "_" appended.
_TAKEN = {
    *STATISTICS,
    _EXPECTED,
    *COLUMNS["median"],
    *COLUMNS["success"],
    "series",
    "instances",
    "solved",
    "runs",
    "n",
}


def line_figure(section: Section, request: FigureRequest) -> Figure:
    """A line plot. By default it shows the ranking metric against the first grouping."""
    metric = section.metric(request.y) if request.y else section.rank_by
    x = request.x or next(iter(section.by), "size")
    hue = request.hue
    groupings = ("size", "set", *section.recorder.groupings)
    by = list(dict.fromkeys(key for key in (x, hue) if key in groupings))
    statistic = _statistic(section, request, metric)
    data = _values(section, by, metric, statistic).dropna(subset=by).drop(columns="group")
    if data.empty:
        raise NothingToShowError(f"no run has both {metric.name} and {' and '.join(by) or x}")
    columns = {key: f"{key}_" if key in _TAKEN else key for key in (x, hue) if key}
    for key, column in columns.items():
        if key not in by and key != "solver":
            data = series.with_axis(data, column, series.solver_values(section, key))
    x_is_setting = x not in by and x != "solver"  # a setting of the solvers, such as `weight`
    styles = series.sweep_styles(section)
    if x_is_setting or hue not in (None, "solver"):
        curves = series.curve_names(section, x if x_is_setting else None)
        hues = data[columns[hue]] if hue else None
        curve_of_row = data.solver.astype(object).map(curves)
        data["series"] = series.named_series(curve_of_row, hues, hue in by)
        styles = series.styles_of(data.series, hues)
        for name in data.series[data[columns[x]].isna()]:  # a level line has no points
            styles[name] = replace(styles[name], marker="", dashes="--")
    in_rows = x == "solver" or (x in by and data[x].nunique() == 1)
    ordered = x == "size" or pd.api.types.is_numeric_dtype(data[columns[x]])
    too_few_for_curve = (
        x in by and data.instances.max() == 1 and not section.recorder.one_stands_for_all
    )
    series_count = data.get("series", data.solver).nunique()
    plot = Plot(
        columns[x],
        metric,
        statistic,
        joined=ordered and not too_few_for_curve,
        spread=in_rows or series_count <= _MOST_WITH_SPREAD,
        # An expected cost adds up several runs, so a limit per run does not bound it.
        limit=None if statistic == _EXPECTED else limit_of(section, metric),
    )
    return Figure(
        metric.heading + _title_ending(section, request, data, x, in_rows),
        _caption(section, plot, data, x, by, in_rows),
        data,
        plot.draw_in_rows if in_rows else plot.draw,
        legend=not in_rows,
        rows=len(data) if in_rows else 0,
        styles=styles,
        never_log=IN_ROWS if in_rows else plot.never_log(data),
    )


def _statistic(section: Section, request: FigureRequest, metric: Metric) -> str:
    """The statistic that is asked for. By default it is the median, unless that would say little.

    A random solver that mostly fails has no median, but it has an expected cost.
    """
    if metric == SUCCESS:
        return "success"
    if metric.spent and section.repeated_random and "statistic" not in request.model_fields_set:
        reduced = section.reduced()
        if (reduced.success[reduced.solver.isin(section.random)] % 1 > 0).any():
            return _EXPECTED
    return request.statistic


def _title_ending(
    section: Section, request: FigureRequest, data: pd.DataFrame, x: str, in_rows: bool
) -> str:
    """What follows the metric in the title, such as " by depth on 4x4"."""
    on_size = f" on {request.size}" if request.size else ""
    if not in_rows:
        return f" by {x.replace('_', ' ')}{on_size}"
    if x == "solver":
        return on_size
    only_value = data[x].iloc[0]
    if x == "size" and section.runs.rows.any():
        return f" on {only_value}"
    return f"{on_size} at {x} {label(only_value)}"


def _caption(
    section: Section, plot: Plot, data: pd.DataFrame, x: str, by: list[str], in_rows: bool
) -> str:
    sentences = [_explain_values(plot, data), _explain_hollow(plot, data)]
    if not in_rows:
        sentences += [lone_series(data.series) if "series" in data else lone_solver(section, data)]
    if data[plot.x].isna().any():
        sentences += [f"A level line is a solver without {x}."]
    reduced = section.reduced()
    unknown = reduced.loc[reduced[by].isna().any(axis=1)].instance_key.nunique()
    if unknown:
        instances = format_count(unknown, "instance")
        sentences += [f"Not shown: {instances} of unknown {' or '.join(by)}."]
    sentences += [section.left_out(), section.pooling(*by)]
    if plot.metric.timed and plot.points(data).value.min() < OVERHEAD_SECONDS:
        sentences += [TIMER_NOTE]
    is_over_runs = plot.metric == SUCCESS or plot.statistic == _EXPECTED
    return caption(*sentences, section.limits_note if is_over_runs else section.conditions)


def _explain_values(plot: Plot, data: pd.DataFrame) -> str:
    """The sentence that says what a point is, and over how many runs or instances."""
    points = plot.points(data)
    has_spread = plot.spread and (points.lower < points.upper).any()
    runs = sample_size(data.runs, "run")
    instances = sample_size(data.instances, "instance")
    if plot.metric == SUCCESS:
        spread = ", with 95% intervals" if has_spread else ""
        return f"The share of {runs} a point that gave an answer{spread}."
    if plot.statistic == _EXPECTED:
        expected = "A random solver's value is its expected cost:"
        if data.instances.max() == 1:
            return f"{expected} the cost of {runs} ÷ the successes."
        return f"Geometric means over {instances} a point. {expected} all its cost ÷ the successes."
    if data.instances.max() == 1:
        return f"Each point is {instances}."
    spread = ", with quartiles" if has_spread else ""
    return f"{STATISTICS[plot.statistic]}s over {instances} a point{spread}."


def _explain_hollow(plot: Plot, data: pd.DataFrame) -> str:
    """The sentence on hollow markers. It is empty if only the labelled margin has any."""
    points = plot.points(data)
    hollow = points[~points.filled & np.isfinite(points.value)]
    start = "Hollow: some runs gave no answer"
    if plot.statistic == "median" and data.instances.max() > 1 and not points.filled.all():
        return f"{start}, and count as infinitely costly."
    if hollow.empty:
        return ""
    if plot.statistic == _EXPECTED and hollow.is_bound.any():
        return f"{start}; the value is a lower bound if an instance was never answered."
    if plot.statistic in (_EXPECTED, "median"):
        return f"{start}."
    if plot.metric.spent:
        return f"{start}, so the value is a lower bound."
    return f"{start}, and are left out."


def _values(section: Section, by: list[str], metric: Metric, statistic: str) -> pd.DataFrame:
    """For each group and solver: the statistic to plot, and the ends of its band or its bound."""
    if metric == SUCCESS:
        return summary.success_rates(section.runs, by, section.random, [])
    if statistic == "median":
        return summary.quartiles(section.reduced(*by), by, metric)
    if statistic == _EXPECTED:
        means = summary.averages(section.compared(*by), by, metric)
        means = means.rename(columns={"geomean": _EXPECTED, "least_geomean": f"least_{_EXPECTED}"})
    else:
        means = section.averages(metric, *by)
    counts = ["instances", "solved", "runs", "n"]
    data = means[["group", *by, "solver", *counts, statistic, f"least_{statistic}"]]
    is_reported = data[[statistic, f"least_{statistic}"]].notna().any(axis=1) | (data.solved == 0)
    return data[is_reported]
