"""`kind: line`: a metric against board size, another grouping, or a setting of the solvers."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from boardbench.analysis import summary
from boardbench.config.model import FigureRequest
from boardbench.figures import series
from boardbench.figures.axes import add_margin, scale_metric, scale_to
from boardbench.figures.figure import Figure
from boardbench.figures.labels import wrapped
from boardbench.figures.styles import Style, Styles
from boardbench.metrics import OVERHEAD_SECONDS, STATISTICS, SUCCESS, TIMER_NOTE, Metric
from boardbench.presentation.escaping import one_line
from boardbench.presentation.section import NothingToShowError, Section
from boardbench.presentation.wording import label
from boardsearch.base.notation import format_count

_AXIS_TITLES = {
    "size": "Board size (squares a side)",
    "set": "Instance set",
    "instances_with": "Instances",
    "depth": "Solution depth (moves)",
    "steps": "Walk length (steps)",
    "steps_per_cell": "Walk length (steps per cell)",
    "placed": "Queens already placed",
}
_MOST_WITH_SPREAD = 6  # series; more bands or bars than that hide the lines
_EXPECTED = "expected"  # the statistic for random solvers that sometimes fail
# The columns that are drawn, for each statistic: the value, and the ends of its band.
_COLUMNS = {"median": ("median", "lower", "upper"), "success": ("success", "low", "high")}
# Columns that a line figure's data has already. An axis of such a name gets a "_" appended.
_TAKEN = {
    *STATISTICS,
    _EXPECTED,
    *_COLUMNS["median"],
    *_COLUMNS["success"],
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
    styles = None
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
    plot = Plot(
        columns[x],
        metric,
        statistic,
        joined=ordered and not too_few_for_curve,
        spread=in_rows or len(styles or section.solvers) <= _MOST_WITH_SPREAD,
    )
    only_unnamed_series = styles is not None and list(styles) == [""]
    return Figure(
        metric.heading + _title_ending(section, request, data, x, in_rows),
        _caption(section, plot, data, x, by),
        data,
        plot.draw_in_rows if in_rows else plot.draw,
        legend=not in_rows and not only_unnamed_series,
        aspect=0.2 + 0.085 * len(data) if in_rows else None,
        styles=styles,
        joined=plot.joined,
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


def _caption(section: Section, plot: "Plot", data: pd.DataFrame, x: str, by: list[str]) -> str:
    caption = plot.explain_markers(data)
    if data[plot.x].isna().any():
        caption += f"A level line is a solver without {x}. "
    reduced = section.reduced()
    unknown = reduced.loc[reduced[by].isna().any(axis=1)].instance_key.nunique()
    if unknown:
        caption += f"Not shown: {format_count(unknown, 'instance')} of unknown {' or '.join(by)}. "
    caption += section.left_out()
    caption += section.pooling(*by)
    if plot.metric.timed:
        if plot.points(data).value.min() < OVERHEAD_SECONDS:
            caption += TIMER_NOTE
        caption += f"{section.timing_note} "
    return caption + (section.limits_note if plot.statistic == _EXPECTED else section.conditions)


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


@dataclass(frozen=True)
class Plot:
    """How a line figure is drawn. `x` is the column of the data that goes on the x axis."""

    x: str
    metric: Metric
    statistic: str
    joined: bool  # whether lines join the markers
    spread: bool  # whether bands or bars are drawn

    def points(self, data: pd.DataFrame) -> pd.DataFrame:
        """Each point's value and band. `filled` is False, and the marker hollow, if runs failed."""
        if self.statistic in _COLUMNS:
            value, lower, upper = (data[name] for name in _COLUMNS[self.statistic])
        else:
            value = data[self.statistic].fillna(data[f"least_{self.statistic}"])
            lower = upper = value  # a mean has no band
        if self.metric == SUCCESS:
            filled = True
        else:
            filled = data.solved == data.runs
            if self.statistic != "median":
                value = value.mask(data.solved == 0, np.inf)
        return pd.DataFrame(
            {
                "series": data.get("series", data.solver).astype(object),
                "value": value,
                "lower": lower,
                "upper": upper,
                "filled": filled,
            }
        )

    def explain_markers(self, data: pd.DataFrame) -> str:
        """The caption text that explains the markers."""
        counts = data.runs if self.metric == SUCCESS else data.instances
        low = counts.min()
        high = counts.max()
        n = f"n = {low:,}" if low == high else f"n = {low:,} to {high:,}"
        if self.metric == SUCCESS:
            spread = ", with 95% intervals" if self.spread and data.low.notna().any() else ""
            return f"The share of {n} runs a point that gave an answer{spread}. "
        if self.statistic == _EXPECTED:
            text = (
                "A random solver's value is its expected cost: that of all runs ÷ the successes. "
            )
            if high > 1:
                text += f"A point is the geometric mean over {n} instances. "
        elif high > 1:
            spread = ", with quartiles" if self.spread and self.statistic == "median" else ""
            text = f"{STATISTICS[self.statistic]}s over {n} instances a point{spread}. "
        else:
            text = "Each point is n = 1 instance. "
        if not self.points(data).filled.all():
            text += "A marker is hollow if some runs gave no answer. "
            if self.statistic == "median":
                text += "Those count as infinitely costly. "
            elif self.statistic == _EXPECTED:
                text += "It is a lower bound if some instance was never answered. "
            elif self.metric.spent:
                text += "It is then a lower bound. "
            else:
                text += "It is then over only the instances that were answered. "
        return text

    def _scale(self, axes: Axes, which: str, points: pd.DataFrame) -> tuple[float, float]:
        """Scale the metric's axis. Return its upper limit, and where to plot unanswered points."""
        shown = points[["lower", "value", "upper"] if self.spread else ["value"]]
        scale_metric(axes, which, shown, self.metric)
        end = getattr(axes, f"get_{which}lim")()[1]
        if np.isinf(points.value).any():
            return end, add_margin(axes, which)
        return end, end

    def draw(self, canvas: Canvas, data: pd.DataFrame, styles: Styles) -> None:
        """Draw a curve for each series."""
        axes = canvas.subplots()
        points = self.points(data).assign(x=_positions(axes, data[self.x].dropna()))
        ceiling, margin = self._scale(axes, "y", points)
        names = [name for name in styles if name in set(points.series)]
        x_count = points.x.nunique()
        # Series are moved a little apart, so that equal values do not hide each other.
        if self.joined:
            share_of_axis = min(0.008, 0.04 / len(names))
        else:
            share_of_axis = min(0.03, 0.45 / x_count / len(names))
        transform = axes.xaxis.get_transform()
        step = np.ptp(transform.transform(np.array(axes.get_xlim()))) * share_of_axis
        for place, name in enumerate(names):
            part = points[points.series == name].sort_values("x")
            style = styles[name]
            if part.x.isna().all():
                axes.axhline(min(part.value.iloc[0], margin), label=style.name, **style.line())
                continue
            offset = (place - (len(names) - 1) / 2) * step
            x = transform.transform(part.x.to_numpy(float)) + offset
            x = transform.inverted().transform(x)
            known = np.isfinite(part.value)
            lower = part.lower.where(known)
            upper = part.upper.clip(upper=ceiling).where(known)
            if self.spread and self.joined and x_count > 6 and len(part) > 1:
                axes.fill_between(x, lower, upper, color=style.colour, alpha=0.14, linewidth=0)
            elif self.spread:
                axes.vlines(x, lower, upper, color=style.colour, alpha=0.45, linewidth=0.9)
            if self.joined:
                keywords = {"color": style.colour, "linestyle": style.dashes, "label": style.name}
                axes.plot(x, part.value.where(known), **keywords)  # type: ignore[arg-type]
            markers(axes, x, part.value.clip(upper=margin), part.filled, style)

    def draw_in_rows(self, canvas: Canvas, data: pd.DataFrame, styles: Styles) -> None:
        """Draw each series in a row of its own, for when there is nothing to put on the x axis."""
        axes = canvas.subplots()
        points = self.points(data)
        ceiling, margin = self._scale(axes, "x", points)
        for row, point in enumerate(points.itertuples()):
            style = styles[point.series]
            ends = np.minimum([point.lower, point.upper], ceiling)
            axes.hlines(row, *ends, color=style.colour, alpha=0.55)
            markers(axes, [min(point.value, margin)], [row], [point.filled], style)
        axes.set_yticks(
            range(len(points)), [wrapped(styles[name].name, 26) for name in points.series]
        )
        axes.set_ylim(len(points) - 0.5, -0.5)


def markers(axes: Axes, x: ArrayLike, y: ArrayLike, filled: ArrayLike, style: Style) -> None:
    """Draw a series' markers, which are hollow where `filled` is false."""
    faces = np.where(filled, style.colour, "white")
    axes.scatter(
        x,
        y,
        marker=style.marker,
        facecolor=faces,
        edgecolor=style.colour,
        linewidth=0.7,
        zorder=3,
        clip_on=False,
    )


def _positions(axes: Axes, values: pd.Series) -> pd.Series:
    """Lay out the x axis, and return where each value goes."""
    key = str(values.name)
    title = _AXIS_TITLES.get(key, key.replace("_", " ").strip().capitalize())
    if key == "size" and all(map(_is_one_number, values.unique())):
        if "x" not in values.iloc[0]:
            title = "Size"
        values = values.astype(str).str.partition("x")[0].astype(float)
    elif key == "size":
        title = "Board size (rows × columns)"
        values = values.cat.rename_categories(lambda size: size.replace("x", "×"))
    axes.set_xlabel(title)
    if pd.api.types.is_numeric_dtype(values):
        _lay_out_numbers(axes, values)
        return values
    used = values.cat.remove_unused_categories()
    _lay_out_names(axes, used.cat.categories)
    return used.cat.codes


def _is_one_number(size: str) -> bool:
    """Whether one number gives a size: the side of a square board, or a size without a board."""
    return len(set(size.split("x"))) == 1


def _lay_out_names(axes: Axes, names: pd.Index) -> None:
    """Put names at 0, 1, 2, … on the x axis, and label at most 12 of them."""
    every = math.ceil(len(names) / 12)
    labels = [one_line(name)[:28] for name in names[::every]]
    crowded = len(labels) * max(map(len, labels)) > 44
    axes.set_xticks(
        range(0, len(names), every),
        labels,
        rotation=35 if crowded else 0,
        rotation_mode="anchor",
        ha="right" if crowded else "center",
    )
    axes.set_xlim(-0.5, len(names) - 0.5)


def _lay_out_numbers(axes: Axes, values: pd.Series) -> None:
    """Fit the x axis to numbers, on a logarithmic scale if they span a wide range."""
    distinct = np.sort(values.unique())
    low = distinct[0]
    high = distinct[-1]
    all_integers = bool((distinct % 1 == 0).all())
    if low > 0 and high >= 10 * low and (high > 60 or not all_integers):
        scale_to(axes, "x", distinct, log=True)
        pad = (high / low) ** 0.08
        axes.set_xlim(low / pad, high * pad)
        return
    span = np.ptp(distinct)
    least_margin = 0.35 if all_integers else 0.0
    margin = max(least_margin, 0.06 * span) or 0.5
    axes.set_xlim(low - margin, high + margin)
    smallest_gap = np.diff(distinct, append=np.inf).min()
    if len(distinct) <= 8 and smallest_gap > 0.1 * span:
        axes.set_xticks(distinct, [label(float(value)) for value in distinct])
    else:
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=all_integers, steps=[1, 2, 4, 5, 10]))
