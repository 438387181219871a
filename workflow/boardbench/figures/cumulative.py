"""`kind: cactus` and `kind: profile`: how many instances are answered within a cost."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from boardbench.analysis import curves
from boardbench.config.model import FigureRequest
from boardbench.figures.axes import Scale, draw_limit, fit_axis, metric_scale, share_scale
from boardbench.figures.captions import caption, lone_solver
from boardbench.figures.figure import Figure
from boardbench.figures.limits import limit_of
from boardbench.figures.series import sweep_styles
from boardbench.figures.sheet import Sheet
from boardbench.figures.styles import Style, Styles
from boardbench.figures.ticks import metric_text
from boardbench.metrics import OVERHEAD_SECONDS, TIME, TIMER_NOTE, Metric
from boardbench.presentation.section import NothingToShowError, Section
from boardbench.presentation.wording import amount, listed, out_of, ratio
from boardsearch.base.notation import format_count

_MOST_PANELS = 4
_MARKERS_A_CURVE = 4
_MOST_TIPS_A_CURVE = 100


def searched_runs(section: Section, metric: Metric) -> tuple[pd.DataFrame, str]:
    """The non-trivial rows of the solvers that report a metric, and the end of their caption."""
    reduced = section.reduced()
    lacking = reduced.solver[reduced.covered & reduced[metric.name].isna()].unique()
    kept = ~reduced.trivial & ~reduced.solver.isin(lacking)
    rows = reduced if kept.all() else reduced[kept]
    if not rows.covered.any():
        raise NothingToShowError(f"no search gave an answer with {metric.name}")
    names = listed(section.names[solver] for solver in lacking)
    notes = caption(
        f"Not shown, since they do not report {metric.noun}: {names}." if names else "",
        TIMER_NOTE if metric.timed and rows.time.min() < OVERHEAD_SECONDS else "",
        section.conditions,
    )
    return rows, notes


def cumulative_figure(section: Section, request: FigureRequest) -> Figure:
    """A cactus plot, which shows costs, or a profile, which shows costs ÷ the best solver's."""
    metric = section.metric(request.metric or TIME.name)
    is_profile = request.kind == "profile"
    rows, notes = searched_runs(section, metric)
    if is_profile:
        costs = curves.relative_to_best(rows, metric)
    else:
        costs = rows[metric.name].clip(lower=metric.floor)
    data = curves.cumulative_by_support(rows, costs)
    sizes = data.groupby("panel", sort=False).instances.max()
    data = data[data.panel.isin(sizes.nlargest(_MOST_PANELS).index)]
    instances = f"n = {format_count(rows.instance_key.nunique(), 'instance')}"
    if is_profile:
        title = f"Performance profile of {metric.noun}"
        text = f"The share of {instances} that a solver answers within a factor of the best solver."
        scale = Scale(f"{metric.title} ÷ the best", log=True, from_zero=False, reaches=1.0)
        draw = partial(draw_cumulative, scale=scale, show=ratio, share_of="Instances")
    else:
        title = f"Coverage over {metric.noun}"
        text = f"How many of {instances} a solver answers within each cost."
        scale = metric_scale(metric, limit_of(section, metric), log=metric.spent or None)
        per_instance = replace(metric, title=f"{metric.title} per instance")
        scale = replace(scale, title=per_instance.axis_label)
        draw = partial(draw_cumulative, scale=scale, show=partial(amount, metric=metric))
    floor = metric_text(metric.floor, metric)
    has_floored = (rows[metric.name][rows.covered] < metric.floor).any()
    text = caption(
        text,
        f"A value under {floor} counts as {floor}." if has_floored else "",
        lone_solver(section, data),
        "Each plot has the solvers that support its instances." if len(sizes) > 1 else "",
        f"Only the {_MOST_PANELS} largest are shown." if len(sizes) > _MOST_PANELS else "",
        section.pooling(),
        notes,
    )
    panels = data.panel.nunique()
    aspect = 0.48 * panels if panels > 1 else None
    return Figure(title, text, data, draw, aspect=aspect, styles=sweep_styles(section))


def draw_cumulative(
    sheet: Sheet,
    data: pd.DataFrame,
    styles: Styles,
    scale: Scale,
    show: Callable[[float], str],
    share_of: str = "",
) -> None:
    """Draw a table from `curves.cumulative`. If it has a column `panel`, each panel is a plot.

    `show` puts an x value into words. With `share_of`, a noun, the heights are shares.
    """
    panels = list(data.groupby("panel", sort=False)) if "panel" in data else [("", data)]
    for cell, (name, part) in zip(sheet.split(len(panels), 1), panels, strict=True):
        axes = cell.plot()
        end = fit_axis(cell, axes, "x", data.value, scale).last
        if scale.limit:  # nothing is known of larger costs
            end = min(end, max(scale.limit, data.value.max()))
        heights = part.answered / part.instances if share_of else part.answered
        y_scale = Scale("Instances answered", log=False, reaches=part.instances.max())
        if share_of:
            y_scale = share_scale(f"{share_of} answered")
        fit_axis(cell, axes, "y", [0, *heights], y_scale)
        for place, (solver, own) in enumerate(part.groupby("solver", sort=False, observed=True)):
            tips = [
                f"{scale.title}: {show(row.value)}\nAnswered: {out_of(row.answered, row.instances)}"
                for row in own.itertuples()
            ]
            step_curve(cell, axes, own.value, heights[own.index], end, styles[solver], place, tips)
        draw_limit(cell, axes, "x", scale)
        if len(panels) > 1:
            axes.set_title(name.replace("x", "×"))


def step_curve(
    sheet: Sheet,
    axes: Axes,
    x: pd.Series,
    heights: pd.Series,
    end: float,
    style: Style,
    place: int,
    tips: list[str],
) -> None:
    """Draw a step curve from the first tick to `end`.

    `place` is the curve's index in the plot. It staggers the markers of different curves.
    """
    start = axes.get_xticks()[0]
    told = np.unique(np.linspace(0, len(x) - 1, _MOST_TIPS_A_CURVE).round().astype(int))
    stagger = (0.3 + 0.382 * place) % 1
    shares = (np.arange(_MARKERS_A_CURVE) + stagger) / _MARKERS_A_CURVE
    marked = np.unique(told[(shares * len(told)).astype(int)]) + 1
    all_x = [start, *x.fillna(start), end]
    first_height = heights.iloc[0] if x.iloc[0] <= start else 0
    all_heights = [first_height, *heights, heights.iloc[-1]]
    sheet.line(axes, all_x, all_heights, style, steps=True, marked=marked.tolist())
    sheet.describe(axes, x.iloc[told], heights.iloc[told], [tips[at] for at in told], style)
