"""The figures that suit any problem. Each is made only where it has something to show."""

import math
from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator, PercentFormatter

from boardbench.analysis import comparison, curves, summary
from boardbench.analysis.metrics import GENERATED, TIME, Metric
from boardbench.figures.axes import add_margin, scale_to
from boardbench.figures.figure import Figure
from boardbench.figures.looks import Look
from boardbench.report.escaping import one_line
from boardbench.report.section import Section

Looks = Mapping[str, Look]

_FEWEST_FOR_A_CURVE = 5
_MOST_DOTS = 2000
_MOST_POSITIONS = 200
_AXIS_TITLES = {
    "size": "Board size (squares a side)",
    "set": "Instance set",
    "depth": "Solution depth (moves)",
    "steps": "Walk length (steps)",
    "placed": "Queens already placed",
}


def standard_figures(section: Section) -> Iterator[Figure]:
    """In the order of the page."""
    reduced = section.reduced()
    others = [
        key
        for key in section.by
        if key in ("steps", "placed", "set") and reduced[key].nunique() > 1
    ]
    one_size_suffices = len(reduced["size"].cat.categories) == 1 and section.by != ["size"]
    for key in others if one_size_suffices else ["size", *others]:
        for metric in section.metrics:
            if metric is not GENERATED and (
                metric.name != "path_length"
                or reduced.depth.notna().any()
                or _paths_differ(reduced)
            ):
                yield from cost_figure(section, section.reduced(key), key, metric)
    searched = reduced[~reduced.trivial]
    count = searched.instance_key.nunique()
    if count < _FEWEST_FOR_A_CURVE or not searched.covered.any():
        return
    about = f"n = {count:,} distinct instances. {section.conditions}"
    yield Figure(
        "cactus",
        "Coverage over time",
        f"How many instances each solver answers within a given time per instance. {about}",
        curves.cumulative(searched, searched.time.clip(lower=TIME.floor)),
        partial(
            draw_cumulative,
            x_title="Time allowed per instance (s)",
            end=section.experiment.limits.time,
        ),
    )
    if len(section.solvers) > 1:
        yield Figure(
            "profile",
            "Performance profile",
            "The share of the instances on which a solver is within a factor of the fastest. One "
            f"that it failed on, or was left out of, never counts. {about}",
            curves.performance_profile(searched).assign(instances=count),
            partial(draw_cumulative, x_title="Time ÷ fastest solver's time", as_share=True),
        )
        yield from _scatter(section, about)


def _paths_differ(reduced: pd.DataFrame) -> bool:
    return bool((reduced.groupby("size", observed=True).path_length.nunique() > 1).any())


def cost_figure(
    section: Section, reduced: pd.DataFrame, key: str, metric: Metric, size: str = ""
) -> Iterator[Figure]:
    """A metric against a grouping, of which `reduced` is the result; `size` names a chosen one."""
    data = summary.quartiles(reduced, [key], metric).dropna(subset=key).drop(columns="group")
    if data.empty or data[key].nunique() > _MOST_POSITIONS:
        return
    low, high = data.instances.min(), data.instances.max()
    unknown = reduced.instance_key[reduced[key].isna()].nunique()
    yield Figure(
        f"{metric.name.replace('_', '-')}-by-{key}" + (f"-{size}" if size else ""),
        f"{metric.title} by {key}" + (f" on {size}" if size else ""),
        f"Medians over n = {f'{low:,}' if low == high else f'{low:,} to {high:,}'} instances a point"
        + ("; a band or bar spans the quartiles. " if high > 1 else ". ")
        + "An instance without an answer counts as infinitely costly: a marker is hollow if there is "
        "one, and in the top margin if the median is one. "
        + (f"{unknown:,} instances whose {key} is unknown are not shown. " if unknown else "")
        + section.conditions,
        data,
        partial(_draw_cost, key=key, metric=metric),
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
            * min(0.02 if few else 0.006, 0.6 / data.x.nunique() / len(solvers))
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
    if distinct[0] > 0 and distinct[-1] >= 30 * distinct[0] and distinct[-1] > 100:
        scale_to(axes, "x", distinct, log=True)
    else:
        margin = max(0.35, 0.06 * np.ptp(distinct))
        axes.set_xlim(distinct[0] - margin, distinct[-1] + margin)
        if len(distinct) <= 8 and np.diff(distinct, append=np.inf).min() > 0.06 * np.ptp(distinct):
            axes.set_xticks(distinct)
        else:
            axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 4, 5, 10]))
    return values


def draw_cumulative(
    canvas: Canvas,
    data: pd.DataFrame,
    looks: Looks,
    x_title: str,
    end: float | None = None,
    as_share: bool = False,
) -> None:
    """Draw a table from `curves.cumulative`."""
    axes = canvas.subplots()
    end = max(end or 0, data.value.max() * 1.2)
    scale_to(axes, "x", [*data.value, end], log=True)
    start = axes.get_xlim()[0]
    for place, (solver, part) in enumerate(data.groupby("solver", sort=False)):
        heights = part.answered / (part.instances if as_share else 1)
        x, y = [start, *part.value.fillna(start), end], [0, *heights, heights.iloc[-1]]
        marks = (0.02 + 0.11 * place % 0.25, 0.25)
        sns.lineplot(
            x=x,
            y=y,
            estimator=None,
            sort=False,
            drawstyle="steps-post",
            ax=axes,
            **looks[solver].line(),
            markevery=marks,
            markeredgecolor=looks[solver].colour,
        )
    most = 1 if as_share else data.instances.max()
    axes.set(
        xlabel=x_title,
        ylabel="Instances answered" + " (share)" * as_share,
        ylim=(-0.03 * most, 1.04 * most),
    )
    if as_share:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    else:
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))


def _scatter(section: Section, about: str) -> Iterator[Figure]:
    pairs = comparison.pair_with(section.reduced(), section.baseline, [TIME.name])
    every = math.ceil(len(pairs) / _MOST_DOTS)
    pairs = pairs.sort_values("instance_key", kind="stable")[:: max(every, 1)]
    data = pd.DataFrame(
        {
            "solver": pairs.solver,
            "baseline_time": pairs.base_time.clip(lower=TIME.floor).where(
                pairs.base_covered, np.inf
            ),
            "time": pairs.time.clip(lower=TIME.floor).where(pairs.covered, np.inf),
        }
    )
    if np.isfinite(data[["baseline_time", "time"]]).any(axis=None):
        yield Figure(
            "against-baseline",
            f"Time against {section.baseline}",
            "A marker for each instance and solver; below the diagonal the solver is faster than the "
            "baseline. Runs without an answer are in the margins. "
            + (f"One pair in {every:,} is shown. " if every > 1 else "")
            + about,
            data,
            _draw_scatter,
            aspect=0.88,
        )


def _draw_scatter(canvas: Canvas, data: pd.DataFrame, looks: Looks) -> None:
    axes, times = canvas.subplots(), data[["baseline_time", "time"]]
    scale_to(axes, "x", times, log=True)
    scale_to(axes, "y", times, log=True)
    axes.plot(axes.get_xlim(), axes.get_xlim(), color="0.5", linewidth=0.7, zorder=1)
    right, top = add_margin(axes, "x"), add_margin(axes, "y")
    for solver, part in data.groupby("solver", observed=True):
        x, y = part.baseline_time.clip(upper=right), part.time.clip(upper=top)
        sns.scatterplot(
            x=x,
            y=y,
            marker=looks[solver].marker,
            color=looks[solver].colour,
            s=10,
            alpha=0.65,
            linewidth=0,
            ax=axes,
        )
    axes.set(xlabel="Baseline's time (s)", ylabel="Solver's time (s)")
