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
from boardbench.metrics import METRICS, OVERHEAD_SECONDS, STATISTICS, SUCCESS, TIMER_NOTE, Metric
from boardbench.presentation.escaping import one_line
from boardbench.presentation.section import NothingToShowError, Section
from boardbench.presentation.wording import label
from boardsearch.base.notation import format_count

_AXIS_TITLES = {
    "size": "Board size (squares a side)",
    "set": "Instance set",
    "depth": "Solution depth (moves)",
    "steps": "Walk length (steps)",
    "steps_per_cell": "Walk length (steps per cell)",
    "placed": "Queens already placed",
}
_MOST_WITH_SPREAD = 6  # series; more bands or bars than that hide the lines
# The columns that are drawn, for each statistic: the value, and the ends of its band.
_COLUMNS = {"median": ("median", "lower", "upper"), "success": ("success", "low", "high")}
_TAKEN = {
    *STATISTICS,
    *_COLUMNS["median"],
    *_COLUMNS["success"],
    "series",
    "instances",
    "runs",
    "n",
}


def line_figure(section: Section, request: FigureRequest) -> Figure:
    """A line plot. By default it shows the ranking metric against the first grouping."""
    metric = METRICS[request.y] if request.y else section.rank_by
    x = request.x or next(iter(section.by), "size")
    hue = request.hue
    groupings = ("size", "set", *section.recorder.groupings)
    by = list(dict.fromkeys(key for key in (x, hue) if key in groupings))
    statistic = "success" if metric == SUCCESS else request.statistic
    data = _values(section, by, metric, statistic).dropna(subset=by).drop(columns="group")
    if data.empty:
        raise NothingToShowError(f"no run has both {metric.name} and {' and '.join(by) or x}")
    columns = {key: f"{key}_" if key in _TAKEN else key for key in (x, hue) if key}
    for key in (key for key in columns if key not in by and key != "solver"):
        data = series.with_axis(data, columns[key], series.solver_values(section, key))
    styles = None
    if (x not in by and x != "solver") or hue not in (None, "solver"):
        curves = series.curve_names(section, None if x in by or x == "solver" else x)
        hues = data[columns[hue]] if hue else None
        data["series"] = series.named_series(
            data.solver.astype(object).map(curves), hues, hue in by
        )
        styles = series.styles_of(data.series, hues)
        for name in data.series[data[columns[x]].isna()]:  # a level line has no points
            styles[name] = replace(styles[name], marker="", dashes="--")
    abreast = x == "solver" or (x in by and data[x].nunique() == 1)
    ordered = x == "size" or pd.api.types.is_numeric_dtype(data[columns[x]])
    lone = x in by and data.instances.max() == 1 and not section.recorder.one_stands_for_all
    spread = abreast or len(styles or section.solvers) <= _MOST_WITH_SPREAD
    plot = _Plot(columns[x], metric, statistic, ordered and not lone, spread)
    unknown = section.reduced().loc[lambda rows: rows[by].isna().any(axis=1)].instance_key.nunique()
    where = f" on {request.size}" if request.size else ""
    if abreast and x != "solver":
        where = (
            f" on {data[x].iloc[0]}"
            if x == "size" and section.runs.rows.any()
            else f"{where} at {x} {label(data[x].iloc[0])}"
        )
    return Figure(
        metric.heading + (f" by {x.replace('_', ' ')}" if not abreast else "") + where,
        plot.reading(data)
        + (f"A level line is a solver without {x}. " if data[columns[x]].isna().any() else "")
        + (
            f"Not shown: {format_count(unknown, 'instance')} of unknown {' or '.join(by)}. "
            if unknown
            else ""
        )
        + section.left_out()
        + section.pooling(*by)
        + (TIMER_NOTE if metric.timed and plot.points(data).value.min() < OVERHEAD_SECONDS else "")
        + (f"{section.machine_note} " if metric.timed else "")
        + section.conditions,
        data,
        plot.draw_abreast if abreast else plot.draw,
        legend=not abreast and (styles is None or list(styles) != [""]),
        aspect=0.2 + 0.085 * len(data) if abreast else None,
        styles=styles,
        joined=plot.joined,
    )


def _values(section: Section, by: list[str], metric: Metric, statistic: str) -> pd.DataFrame:
    if metric == SUCCESS:
        return summary.success_rates(section.runs, by, section.random, [])
    data = summary.quartiles(section.reduced(*by), by, metric)
    if statistic == "median":
        return data
    means = section.averages(metric, *by)
    means = means[["group", "solver", "n", statistic, f"least_{statistic}"]]
    return data.drop(columns=["lower", "median", "upper"]).merge(means, on=["group", "solver"])


@dataclass(frozen=True)
class _Plot:
    x: str
    metric: Metric
    statistic: str
    joined: bool  # whether lines join the markers
    spread: bool  # whether bands or bars are drawn

    def points(self, data: pd.DataFrame) -> pd.DataFrame:
        """Each point's value and band. `whole` is False, and the marker hollow, if runs failed."""
        if self.statistic in _COLUMNS:
            value, lower, upper = (data[name] for name in _COLUMNS[self.statistic])
        else:
            value = lower = upper = data[self.statistic].fillna(data[f"least_{self.statistic}"])
        if self.metric == SUCCESS:
            whole = True
        else:
            whole = data.answered == data.instances
            value = value.mask(data.answered == 0, np.inf) if self.statistic != "median" else value
        return pd.DataFrame(
            {
                "series": data.get("series", data.solver).astype(object),
                "value": value,
                "lower": lower,
                "upper": upper,
                "whole": whole,
            }
        )

    def reading(self, data: pd.DataFrame) -> str:
        """The caption text that explains the markers."""
        counts = data.runs if self.metric == SUCCESS else data.instances
        low = counts.min()
        high = counts.max()
        n = f"n = {low:,}" if low == high else f"n = {low:,} to {high:,}"
        if self.metric == SUCCESS:
            spread = ", with 95% intervals" if self.spread and data.low.notna().any() else ""
            return f"The share of {n} runs a point that gave an answer{spread}. "
        spread = ", with quartiles" if self.spread and self.statistic == "median" else ""
        text = f"{STATISTICS[self.statistic]}s over {n} instances a point{spread}. "
        text = text if high > 1 else "Each point is n = 1 instance. "
        points = self.points(data)
        if not points.whole.all():
            text += "A marker is hollow if some runs gave no answer. " + (
                "Those count as infinitely costly. "
                if self.statistic == "median"
                else "Means are over what the strongest solvers answered"
                + (", and are lower bounds for the others. " if self.metric.spent else ". ")
            )
        if points.value.isna().any():
            text += "A solver that missed some of those instances may have no point. "
        return text

    def _scale(self, axes: Axes, which: str, points: pd.DataFrame) -> tuple[float, float]:
        """Scale the metric's axis. Return its upper limit, and where to plot unanswered points."""
        shown = points[["lower", "value", "upper"] if self.spread else ["value"]]
        scale_metric(axes, which, shown, self.metric)
        end = getattr(axes, f"get_{which}lim")()[1]
        return end, add_margin(axes, which) if np.isinf(points.value).any() else end

    def draw(self, canvas: Canvas, data: pd.DataFrame, styles: Styles) -> None:
        """A curve for each series."""
        axes = canvas.subplots()
        points = self.points(data).assign(x=_positions(axes, data[self.x].dropna()))
        ceiling, top = self._scale(axes, "y", points)
        names = [name for name in styles if name in set(points.series)]
        places = points.x.nunique()
        # Series are moved a little apart, so that equal values do not hide each other.
        transform = axes.xaxis.get_transform()
        step = np.ptp(transform.transform(np.array(axes.get_xlim())))
        step *= min(
            0.008 if self.joined else 0.03, (0.04 if self.joined else 0.45 / places) / len(names)
        )
        for place, name in enumerate(names):
            part = points[points.series == name].sort_values("x")
            style = styles[name]
            if part.x.isna().all():
                axes.axhline(min(part.value.iloc[0], top), label=style.name, **style.line())
                continue
            x = transform.transform(part.x.to_numpy(float)) + (place - (len(names) - 1) / 2) * step
            x = transform.inverted().transform(x)
            known = np.isfinite(part.value)
            lower = part.lower.where(known)
            upper = part.upper.clip(upper=ceiling).where(known)
            if self.spread and self.joined and places > 6 and len(part) > 1:
                axes.fill_between(x, lower, upper, color=style.colour, alpha=0.14, linewidth=0)
            elif self.spread:
                axes.vlines(x, lower, upper, color=style.colour, alpha=0.45, linewidth=0.9)
            if self.joined:
                keywords = {"color": style.colour, "linestyle": style.dashes, "label": style.name}
                axes.plot(x, part.value.where(known), **keywords)  # type: ignore[arg-type]
            _markers(axes, x, part.value.clip(upper=top), part.whole, style)

    def draw_abreast(self, canvas: Canvas, data: pd.DataFrame, styles: Styles) -> None:
        """Draw each series in a row of its own, for when there is nothing to put on the x axis."""
        axes = canvas.subplots()
        points = self.points(data)
        ceiling, margin = self._scale(axes, "x", points)
        for row, point in enumerate(points.itertuples()):
            style = styles[point.series]
            ends = np.minimum([point.lower, point.upper], ceiling)
            axes.hlines(row, *ends, color=style.colour, alpha=0.55)
            _markers(axes, [min(point.value, margin)], [row], [point.whole], style)
        axes.set_yticks(
            range(len(points)), [wrapped(styles[name].name, 26) for name in points.series]
        )
        axes.set_ylim(len(points) - 0.5, -0.5)


def _markers(axes: Axes, x: ArrayLike, y: ArrayLike, whole: ArrayLike, style: Style) -> None:
    faces = np.where(whole, style.colour, "white")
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
    if key == "size" and all(len(set(size.split("x"))) == 1 for size in values.unique()):
        title = title if "x" in values.iloc[0] else "Size"
        values = values.astype(str).str.partition("x")[0].astype(float)
    elif key == "size":
        title = "Board size (rows × columns)"
        values = values.cat.rename_categories(lambda size: size.replace("x", "×"))
    axes.set_xlabel(title)
    if not pd.api.types.is_numeric_dtype(values):
        used = values.cat.remove_unused_categories()
        names = used.cat.categories
        every = math.ceil(len(used.cat.categories) / 12)
        labels = [one_line(name)[:28] for name in names[::every]]
        crowded = len(labels) * max(map(len, labels)) > 44
        axes.set_xticks(
            range(0, len(names), every),
            labels,
            rotation=35 * crowded,
            rotation_mode="anchor",
            ha="right" if crowded else "center",
        )
        axes.set_xlim(-0.5, len(names) - 0.5)
        return used.cat.codes
    distinct = np.sort(values.unique())
    whole = bool((distinct % 1 == 0).all())
    if distinct[0] > 0 and distinct[-1] >= 10 * distinct[0] and (distinct[-1] > 60 or not whole):
        scale_to(axes, "x", distinct, log=True)
        pad = (distinct[-1] / distinct[0]) ** 0.08
        axes.set_xlim(distinct[0] / pad, distinct[-1] * pad)
    else:
        margin = max(0.35 * whole, 0.06 * np.ptp(distinct)) or 0.5
        axes.set_xlim(distinct[0] - margin, distinct[-1] + margin)
        if len(distinct) <= 8 and np.diff(distinct, append=np.inf).min() > 0.1 * np.ptp(distinct):
            axes.set_xticks(distinct, [label(float(value)) for value in distinct])
        else:
            axes.xaxis.set_major_locator(MaxNLocator(7, integer=whole, steps=[1, 2, 4, 5, 10]))
    return values
