"""Figures of a cost against board size, depth or another grouping."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator

from boardbench.analysis import summary
from boardbench.figures.axes import add_margin, scale_to
from boardbench.figures.figure import Figure
from boardbench.figures.labels import wrapped
from boardbench.figures.looks import Looks
from boardbench.metrics import (
    ITERATIONS,
    OVERHEAD_SECONDS,
    PATH_LENGTH,
    TIME,
    TIMER_NOTE,
    Metric,
)
from boardbench.presentation.escaping import one_line
from boardbench.presentation.section import Section

_MOST_POSITIONS = 200
_AXIS_TITLES = {
    "size": "Board size (squares a side)",
    "set": "Instance set",
    "depth": "Solution depth (moves)",
    "steps": "Walk length (steps)",
    "placed": "Queens already placed",
}


def cost_figures(section: Section) -> Iterator[Figure]:
    """By size, and by each of the experiment's groupings that can be an axis."""
    reduced = section.reduced()
    axes = [key for key in section.by if key in ("steps", "placed", "set")]
    keys = [key for key in ("size", *axes) if reduced[key].nunique() > 1]
    lengths = reduced.groupby("size", observed=True).path_length.nunique()
    # A tour's length is just the board's area.
    paths_tell = reduced.depth.notna().any() or (lengths > 1).any()
    for key in keys or ["size"] * ("depth" not in section.by):
        for metric in section.metrics:
            if metric in (ITERATIONS, TIME, section.rank_by) or (
                metric is PATH_LENGTH and paths_tell
            ):
                yield from cost_figure(section, section.reduced(key), key, metric)


def cost_figure(
    section: Section, reduced: pd.DataFrame, key: str, metric: Metric, size: str = ""
) -> Iterator[Figure]:
    """A metric against a grouping, of which `reduced` is the result; `size` names a chosen one."""
    data = summary.quartiles(reduced, [key], metric).dropna(subset=key).drop(columns="group")
    if data.empty or data[key].nunique() > _MOST_POSITIONS:
        return
    alone = data[key].nunique() == 1
    if (
        alone
        and len(data) > 1
        and data[["lower", "upper"]].stack().nunique() == 1
        and metric is ITERATIONS
    ):
        return  # every solver at the same spot
    unknown = reduced.instance_key[reduced[key].isna()].nunique()
    yield Figure(
        f"{metric.slug}-by-{key}" + (f"-{size}" if size else ""),
        f"{metric.title} on {data[key].iloc[0]}"
        if alone and key == "size"
        else f"{metric.title} by {key}" + (f" on {size}" if size else ""),
        _reading(data)
        + (f"{unknown:,} instances whose {key} is unknown are not shown. " if unknown else "")
        + section.pooling(*[key, "size"] if size else [key])
        + TIMER_NOTE * bool(metric is TIME and data["median"].min() < OVERHEAD_SECONDS)
        + section.conditions,
        data,
        partial(_draw_abreast, metric=metric)
        if alone
        else partial(_draw_cost, key=key, metric=metric),
        legend=not alone,
        aspect=0.2 + 0.085 * len(data) if alone else None,
    )


def _reading(data: pd.DataFrame) -> str:
    """How to read the markers."""
    low, high = data.instances.min(), data.instances.max()
    count = f"{low:,}" if low == high else f"{low:,} to {high:,}"
    text = f"Medians over n = {count} instances a point; a band or bar spans the quartiles. "
    text = text if high > 1 else "Each point is n = 1 instance. "
    if (data.answered == data.instances).all():
        return text
    return text + (
        "An instance without an answer counts as infinitely costly: a marker is hollow if there "
        "is one, and in the shaded margin if the median is one. "
    )


def _draw_cost(canvas: Canvas, data: pd.DataFrame, looks: Looks, key: str, metric: Metric) -> None:
    axes = canvas.subplots()
    data = data.assign(x=_positions(axes, data[key], _AXIS_TITLES[key]))
    scale_to(axes, "y", data[["lower", "median", "upper"]])
    ceiling = axes.get_ylim()[1]
    top = add_margin(axes, "y") if np.isinf(data["median"]).any() else ceiling
    solvers = [solver for solver in looks if solver in set(data.solver)]
    # Solvers are moved a little apart, so that equal values do not hide each other.
    transform, few = axes.xaxis.get_transform(), data.x.nunique() <= 5
    span = np.ptp(transform.transform(np.array(axes.get_xlim())))
    for place, solver in enumerate(solvers):
        part, look = data[data.solver == solver].sort_values("x"), looks[solver]
        shift = (
            (place - (len(solvers) - 1) / 2)
            * span
            * min(0.02 if data.x.nunique() <= 3 else 0.008, 0.6 / data.x.nunique() / len(solvers))
        )
        x = transform.inverted().transform(transform.transform(part.x.to_numpy(float)) + shift)
        known = np.isfinite(part["median"].to_numpy())
        lower, upper = part.lower.where(known), part.upper.clip(upper=ceiling).where(known)
        if few:
            axes.vlines(x, lower, upper, color=look.colour, alpha=0.45, linewidth=0.9)
        else:
            axes.fill_between(x, lower, upper, color=look.colour, alpha=0.14, linewidth=0)
        axes.plot(
            x,
            part["median"].where(known),
            color=look.colour,
            linestyle=look.dashes if key != "set" else "",
        )
        faces = np.where(part.answered == part.instances, look.colour, "white")
        y = part["median"].where(known, top).to_numpy()
        sns.scatterplot(
            x=x,
            y=y,
            marker=look.marker,
            facecolor=faces,
            edgecolor=look.colour,
            linewidth=0.7,
            zorder=3,
            ax=axes,
        )
    axes.set_ylabel(metric.axis_label)


def _positions(axes: Axes, values: pd.Series, title: str) -> pd.Series:
    """Lay out the x axis for a grouping, and return where each value goes."""
    if values.name == "size" and all(len(set(size.split("x"))) == 1 for size in values.unique()):
        values = values.astype(str).str.partition("x")[0].astype(float)
    elif values.name == "size":
        title = "Board size (rows × columns)"
    axes.set_xlabel(title)
    if not pd.api.types.is_numeric_dtype(values):
        used = values.cat.remove_unused_categories()
        names, every = used.cat.categories, math.ceil(len(used.cat.categories) / 12)
        labels = [one_line(name)[:24] for name in names[::every]]
        crowded = len(labels) * max(map(len, labels)) > 36
        axes.set_xticks(
            range(0, len(names), every),
            labels,
            rotation=45 * crowded,
            ha="right" if crowded else "center",
        )
        axes.set_xlim(-0.5, len(names) - 0.5)
        return used.cat.codes
    distinct = np.sort(values.unique())
    if distinct[0] > 0 and distinct[-1] >= 10 * distinct[0] and distinct[-1] > 60:
        scale_to(axes, "x", distinct, log=True)
        pad = (distinct[-1] / distinct[0]) ** 0.08
        axes.set_xlim(distinct[0] / pad, distinct[-1] * pad)
    else:
        margin = max(0.35, 0.06 * np.ptp(distinct))
        axes.set_xlim(distinct[0] - margin, distinct[-1] + margin)
        if len(distinct) <= 8 and np.diff(distinct, append=np.inf).min() > 0.06 * np.ptp(distinct):
            axes.set_xticks(distinct)
        else:
            axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 4, 5, 10]))
    return values


def _draw_abreast(canvas: Canvas, data: pd.DataFrame, looks: Looks, metric: Metric) -> None:
    """With one value of the grouping, each solver gets a row instead."""
    axes, rows = canvas.subplots(), np.arange(len(data))
    scale_to(axes, "x", data[["lower", "median", "upper"]])
    ceiling = axes.get_xlim()[1]
    margin = add_margin(axes, "x") if np.isinf(data["median"]).any() else ceiling
    for row, point in zip(rows, data.itertuples(), strict=True):
        look = looks[point.solver]
        face = look.colour if point.answered == point.instances else "white"
        axes.hlines(
            row, min(point.lower, ceiling), min(point.upper, ceiling), color=look.colour, alpha=0.55
        )
        axes.plot(min(point.median, margin), row, **look.line(), markerfacecolor=face)
    names = [wrapped(solver, 26) for solver in data.solver]
    axes.set_yticks(rows, names)
    axes.set(xlabel=metric.axis_label, ylim=(len(data) - 0.5, -0.5))
