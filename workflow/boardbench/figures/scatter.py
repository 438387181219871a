"""`kind: scatter`: one solver against another, with a marker for each instance."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from boardbench.analysis import comparison
from boardbench.config.model import FigureRequest
from boardbench.figures.axes import draw_diagonal, draw_limit, fit_axis, metric_scale
from boardbench.figures.captions import caption
from boardbench.figures.cumulative import searched_runs
from boardbench.figures.figure import Figure
from boardbench.figures.labels import shared_parts, size_name, without_parts, wrapped
from boardbench.figures.limits import limit_of
from boardbench.figures.series import sweep_styles
from boardbench.figures.sheet import Sheet
from boardbench.figures.styles import Style, Styles, ordered_style
from boardbench.metrics import SUCCESS, TIME, Metric
from boardbench.presentation.section import NothingToShowError, Section
from boardbench.presentation.wording import amount

_MOST_DOTS = 2000
_MOST_TOGETHER = 4  # solvers in one plot; if there are more, each gets a small plot of its own
_MOST_SIZES = 10  # that get a look of their own
_PLOTS_PER_ROW = 3


def scatter_figure(section: Section, request: FigureRequest) -> Figure:
    """A scatter plot. By default it shows each other solver's time against the baseline's."""
    metric = section.metric(request.metric or TIME.name)
    rival = section.key(request.y) if request.y else None
    base = section.key(request.x) if request.x else section.baseline
    if base == rival:
        base = next(key for key in section.solvers if key != rival)
    compared = section.narrowed_to([base, rival]) if rival else section
    rows, notes = searched_runs(compared, metric)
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
    data = pd.DataFrame({"solver": pairs.solver, **values}).join(rows[["set", "instance", "size"]])
    if not np.isfinite(data[list(values)]).any(axis=None):
        raise NothingToShowError(f"the solvers share no search with {metric.name}")
    count = data.solver.nunique()
    styles = sweep_styles(section)
    by_size = count == 1 and 1 < data["size"].nunique() <= _MOST_SIZES
    if by_size:
        data["series"] = data["size"].astype(str).map(size_name)
        styles = _size_styles(data)
    elif count == 1:  # a marker is about both solvers, so it has the look of neither
        only = data.solver.iloc[0]
        styles = {only: ordered_style(section.names[only], 0, 1)}
    side = "below" if metric.less_is_better else "above"
    who = "the solver on the y axis" if count == 1 else "a marker's solver"
    text = caption(
        f"A marker for each of n = {len(keys):,} instances; {side} the diagonal, {who} is better.",
        f"One instance in {every:,} is shown." if every > 1 else "",
        "" if by_size else compared.pooling(),
        notes,
    )
    is_divided = count > _MOST_TOGETHER
    return Figure(
        f"{metric.heading} against {section.names[base]}",
        text,
        data.reset_index(drop=True),
        _Scatter(metric, base, limit_of(compared, metric)).draw,
        legend=not is_divided,
        aspect=0.12 + 0.37 * math.ceil(count / _PLOTS_PER_ROW) if is_divided else 0.9,
        wide=is_divided,
        styles=styles,
    )


def _size_styles(data: pd.DataFrame) -> dict[str, Style]:
    """For each size in order: a colour from dark to light, and a marker of its own."""
    names = list(data.sort_values("size").series.unique())
    return {name: ordered_style(name, at, len(names), at) for at, name in enumerate(names)}


@dataclass(frozen=True)
class _Scatter:
    metric: Metric
    base: str  # the key of the solver on the x axis
    limit: float | None

    def draw(self, sheet: Sheet, data: pd.DataFrame, styles: Styles) -> None:
        solvers = list(data.solver.drop_duplicates().sort_values())
        if len(solvers) <= _MOST_TOGETHER:
            self._draw_plot(sheet, data, data, styles)
            return
        # The x axis has the base's whole name, so the titles leave out what all names share.
        shared = shared_parts([styles[key].name for key in (self.base, *solvers)])
        cells = sheet.split(len(solvers), _PLOTS_PER_ROW)
        for place, (cell, solver) in enumerate(zip(cells, solvers, strict=True)):
            # Only the outer plots have tick labels, and small ones, which leaves more room.
            roomier = replace(cell, width=cell.width + 2 * cell.font, font=0.8 * cell.font)
            self._draw_plot(roomier, data, data[data.solver == solver], styles)
            axes = sheet.marks.plots[-1]
            name = without_parts(styles[solver].name, shared)
            axes.set_title(wrapped(name, cell.letters(1.05)), size="x-small", pad=2)
            axes.set_xlabel(_axis_title(styles[self.base].name, self.metric, sheet.letters(0.85)))
            axes.set_ylabel(self.metric.axis_label)
            is_leftmost = place % _PLOTS_PER_ROW == 0
            is_lowest = place + _PLOTS_PER_ROW >= len(solvers)
            axes.tick_params(labelsize="x-small", labelleft=is_leftmost, labelbottom=is_lowest)

    def _draw_plot(
        self, sheet: Sheet, data: pd.DataFrame, shown: pd.DataFrame, styles: Styles
    ) -> None:
        """Draw the rows `shown`, on axes that fit all of `data`."""
        axes = sheet.plot()
        metric = self.metric
        columns = [f"baseline_{metric.name}", metric.name]
        scale = metric_scale(metric, self.limit, log=metric.spent or None)
        x_span = fit_axis(sheet, axes, "x", data[columns], scale, square=True)
        y_span = fit_axis(sheet, axes, "y", data[columns], scale, square=True)
        base = styles[self.base].name
        letters = sheet.letters(0.68)
        axes.set_xlabel(_axis_title(base, metric, letters))
        if shown.solver.nunique() == 1:
            axes.set_ylabel(_axis_title(styles[shown.solver.iloc[0]].name, metric, letters))
        key = "series" if "series" in shown else "solver"
        size = 0.9 if len(data) > 100 else 1.05
        for name in [name for name in styles if name in set(shown[key])]:
            part = shown[shown[key] == name]
            x, y = (part[column] for column in columns)
            pairs = zip(part["set"], part.instance, strict=True)
            instances = [f"{group} {instance}" for group, instance in pairs]
            tips = [
                f"Instance {instance}\n{styles[solver].name}: {amount(own, metric)}\n"
                f"{base}: {amount(other, metric)}"
                for instance, solver, own, other in zip(instances, part.solver, y, x, strict=True)
            ]
            x = x.clip(upper=x_span.ceiling)
            y = y.clip(upper=y_span.ceiling)
            sheet.markers(axes, x, y, styles[name], tips, size=size, instances=instances)
        draw_diagonal(sheet, axes, x_span, y_span, "equal")
        for which in "xy":
            draw_limit(sheet, axes, which, scale)


def _axis_title(solver: str, metric: Metric, letters: int) -> str:
    """A solver's name and the metric, on one line if they fit."""
    text = f"{solver}: {metric.axis_label}"
    if len(text) <= letters:
        return text
    return f"{wrapped(solver, max(letters, 24))}:\n{metric.axis_label}"
