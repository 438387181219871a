"""Figures that compare times over all of an experiment's instances."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator, PercentFormatter

from boardbench.analysis import comparison, curves
from boardbench.figures.axes import add_margin, scale_to
from boardbench.figures.figure import Figure
from boardbench.figures.looks import Looks
from boardbench.metrics import OVERHEAD_SECONDS, TIME, TIMER_NOTE
from boardbench.presentation.section import Section

_FEWEST_FOR_A_CURVE = 5
_MOST_DOTS = 2000


def timing_figures(section: Section) -> Iterator[Figure]:
    """None where there are few instances."""
    reduced = section.reduced()
    searched = reduced[~reduced.trivial]
    count = searched.instance_key.nunique()
    if count < _FEWEST_FOR_A_CURVE or not searched.covered.any():
        return
    note = TIMER_NOTE if searched.time.min() < OVERHEAD_SECONDS else ""
    about = f"n = {count:,} distinct instances. {section.pooling()}{note}{section.conditions}"
    cactus = curves.cumulative_by_support(searched, searched.time.clip(lower=TIME.floor))
    panels = cactus.panel.nunique()
    apart = "Each panel has the solvers that support its instances. " * (panels > 1)
    aspect = 0.5 * panels if panels > 1 else None
    yield Figure(
        "cactus",
        "Coverage over time",
        "How many instances each solver answers within a given time per instance. " + apart + about,
        cactus,
        partial(
            draw_cumulative,
            x_title="Time allowed per instance (s)",
            end=section.experiment.limits.time,
        ),
        aspect=aspect,
    )
    if len(section.solvers) > 1:
        yield Figure(
            "profile",
            "Performance profile",
            "The share of the instances on which a solver is within a factor of the fastest. One "
            f"that it failed on never counts. {apart}{about}",
            curves.cumulative_by_support(searched, curves.relative_to_best(searched, TIME)),
            partial(draw_cumulative, x_title="Time ÷ fastest solver's time", as_share=True),
            aspect=aspect,
        )
        yield from _scatter(section, about)


def draw_cumulative(
    canvas: Canvas,
    data: pd.DataFrame,
    looks: Looks,
    x_title: str,
    end: float | None = None,
    as_share: bool = False,
) -> None:
    """Draw a table from `curves.cumulative`, with a plot for each `panel` if it has those."""
    panels = list(data.groupby("panel", sort=False)) if "panel" in data else [("", data)]
    end = max(end or 0, data.value.max() * 1.2)
    for axes, (name, part) in zip(
        canvas.subplots(len(panels), squeeze=False).flat, panels, strict=True
    ):
        scale_to(axes, "x", [*data.value, end], log=True)
        _draw_steps(axes, part, looks, end, as_share)
        axes.set_title(name if len(panels) > 1 else "", loc="left", pad=3)
    axes.set_xlabel(x_title)


def _draw_steps(axes: Axes, data: pd.DataFrame, looks: Looks, end: float, as_share: bool) -> None:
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
        ylabel="Instances answered",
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
            "A marker for each instance and solver; "
            "below the diagonal the solver is faster than the "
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
    right = add_margin(axes, "x") if np.isinf(data.baseline_time).any() else np.inf
    top = add_margin(axes, "y") if np.isinf(data.time).any() else np.inf
    for solver, part in data.groupby("solver", observed=True):
        x, y = part.baseline_time.clip(upper=right), part.time.clip(upper=top)
        sns.scatterplot(
            x=x,
            y=y,
            marker=looks[solver].marker,
            color=looks[solver].colour,
            s=10 if len(data) > 100 else 20,
            alpha=0.65,
            linewidth=0,
            ax=axes,
        )
    axes.set(xlabel="Baseline's time (s)", ylabel="Solver's time (s)")
