"""`kind: cactus` and `kind: profile`: how many instances are answered within a cost."""

from functools import partial

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator, PercentFormatter

from boardbench.analysis import curves
from boardbench.config.model import FigureRequest
from boardbench.figures.axes import scale_metric, scale_to
from boardbench.figures.figure import Figure
from boardbench.figures.styles import Style, Styles
from boardbench.metrics import OVERHEAD_SECONDS, TIME, TIMER_NOTE, Metric
from boardbench.presentation.section import NothingToShowError, Section
from boardbench.presentation.wording import listed
from boardsearch.base.notation import format_count

_MOST_PANELS = 4


def searched_runs(section: Section, metric: Metric) -> tuple[pd.DataFrame, str]:
    """The non-trivial rows of the solvers that report a metric, and caption text about them."""
    reduced = section.reduced()
    lacking = reduced.solver[reduced.covered & reduced[metric.name].isna()].unique()
    kept = ~reduced.trivial & ~reduced.solver.isin(lacking)
    rows = reduced if kept.all() else reduced[kept]
    if not rows.covered.any():
        raise NothingToShowError(f"no search gave an answer with {metric.name}")
    names = listed(section.names[solver] for solver in lacking)
    caption = f"n = {format_count(rows.instance_key.nunique(), 'distinct instance')}. "
    if names:
        caption += f"Not shown, since they do not report {metric.noun}: {names}. "
    caption += section.pooling()
    if metric.timed:
        if rows.time.min() < OVERHEAD_SECONDS:
            caption += TIMER_NOTE
        caption += f"{section.timing_note} "
    return rows, caption + section.conditions


def cumulative_figure(section: Section, request: FigureRequest) -> Figure:
    """A cactus plot, which shows costs, or a profile, which shows costs ÷ the best solver's."""
    metric = section.metric(request.metric or TIME.name)
    is_profile = request.kind == "profile"
    rows, about = searched_runs(section, metric)
    if is_profile:
        costs = curves.relative_to_best(rows, metric)
    else:
        costs = rows[metric.name].clip(lower=metric.floor)
    data = curves.cumulative_by_support(rows, costs)
    sizes = data.groupby("panel", sort=False).instances.max()
    data = data[data.panel.isin(sizes.nlargest(_MOST_PANELS).index)]
    if len(sizes) > 1:
        cut = f" Only the {_MOST_PANELS} largest are shown." if len(sizes) > _MOST_PANELS else ""
        about = f"Each panel has the solvers that support its instances.{cut} {about}"
    if is_profile:
        title = f"Performance profile of {metric.noun}"
        text = (
            "The share of the instances that a solver answers within a factor of the best solver."
        )
        draw = partial(draw_cumulative, x_title=f"{metric.title} ÷ the best", as_share=True)
    else:
        title = f"Coverage over {metric.noun}"
        text = f"How many instances a solver answers within a limit on the {metric.noun} of a run."
        limit = section.time_limit if metric == TIME and not rows.covered.all() else None
        x_title = f"{metric.heading} allowed per instance"
        draw = partial(draw_cumulative, x_title=x_title, metric=metric, end=limit)
    panels = data.panel.nunique()
    return Figure(
        title, f"{text} {about}", data, draw, aspect=0.48 * panels if panels > 1 else None
    )


def draw_cumulative(
    canvas: Canvas,
    data: pd.DataFrame,
    styles: Styles,
    x_title: str,
    metric: Metric | None = None,
    end: float | None = None,
    as_share: bool = False,
) -> None:
    """Draw a table from `curves.cumulative`. If it has a column `panel`, each panel is a plot."""
    panels = list(data.groupby("panel", sort=False)) if "panel" in data else [("", data)]
    end = max(end or 0, data.value.max() * 1.2)
    grid = canvas.subplots(len(panels), squeeze=False)
    for axes, (name, part) in zip(grid.flat, panels, strict=True):
        if metric:
            scale_metric(axes, "x", [*data.value, end], metric, log=metric.spent or None)
        else:
            scale_to(axes, "x", [*data.value, end], log=True)
        _draw_steps(axes, part, styles, end, as_share)
        axes.set_title(name.replace("x", "×") if len(panels) > 1 else "", loc="left", pad=3)
        axes.set_xlabel(x_title if axes is grid[-1, 0] else "")


def step_curve(
    axes: Axes, x: pd.Series, heights: pd.Series, end: float, style: Style, place: int
) -> None:
    """Draw a step curve that starts at 0 on the left edge and lasts until `end`.

    `place` is the curve's index in the plot. It staggers the markers of different curves.
    """
    start = axes.get_xlim()[0]
    axes.plot(
        [start, *x.fillna(start), end],
        [0, *heights, heights.iloc[-1]],
        drawstyle="steps-post",
        markevery=(0.02 + 0.11 * place % 0.25, 0.25),
        label=style.name,
        **style.line(),
    )


def _draw_steps(axes: Axes, data: pd.DataFrame, styles: Styles, end: float, as_share: bool) -> None:
    for place, (solver, part) in enumerate(data.groupby("solver", sort=False, observed=True)):
        heights = part.answered / (part.instances if as_share else 1)
        step_curve(axes, part.value, heights, end, styles[solver], place)
    most = 1 if as_share else data.instances.max()
    axes.set(ylabel="Instances answered", ylim=(-0.03 * most, 1.04 * most))
    if as_share:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    else:
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
