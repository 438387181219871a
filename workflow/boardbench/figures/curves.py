"""Draws a statistic of a metric: as curves over an x axis, or with a row for each series."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from boardbench.figures.axes import (
    Scale,
    draw_limit,
    fit_axis,
    metric_scale,
    name_columns,
    name_rows,
)
from boardbench.figures.sheet import Sheet
from boardbench.figures.styles import Styles
from boardbench.metrics import SUCCESS, Metric
from boardbench.presentation.wording import amount, label, out_of

_AXIS_TITLES = {
    "set": "Instance set",
    "instances_with": "Instances",
    "depth": "Solution depth (moves)",
    "steps": "Walk length (steps)",
    "steps_per_cell": "Walk length (steps per cell)",
    "placed": "Queens already placed",
}
# The columns that are drawn, for each statistic: the value, and the ends of its band.
COLUMNS = {"median": ("median", "lower", "upper"), "success": ("success", "low", "high")}
IN_ROWS = {"x": "the figure has a row for each solver; yscale sets the scale of the values"}
_MOST_WITH_BARS = 6  # positions on the x axis; more get a band
_WIDEST_SHIFT = 8.0  # points between the first series and the last


@dataclass(frozen=True)
class Plot:
    """How a line figure is drawn. `x` is the column of the data that goes on the x axis."""

    x: str
    metric: Metric
    statistic: str
    joined: bool  # whether lines join the markers
    spread: bool  # whether bands or bars are drawn
    limit: float | None = None

    def points(self, data: pd.DataFrame) -> pd.DataFrame:
        """Each point's value and band. `filled` is False, and the marker hollow, if runs failed."""
        is_bound = False
        if self.statistic in COLUMNS:
            value, lower, upper = (data[name] for name in COLUMNS[self.statistic])
        else:
            is_bound = data[self.statistic].isna()
            value = data[self.statistic].fillna(data[f"least_{self.statistic}"])
            lower = upper = np.nan  # a mean has no band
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
                "is_bound": is_bound,
                "solved": data.solved,
                "runs": data.runs,
            }
        )

    def never_log(self, data: pd.DataFrame) -> dict[str, str]:
        """Why an axis of `draw` cannot be logarithmic, if it cannot."""
        reasons = {}
        values, title = _x_values(data[self.x].dropna())
        if not pd.api.types.is_numeric_dtype(values):
            reasons["x"] = f"the axis has names, not numbers: {title}"
        elif (values < 0).any():
            reasons["x"] = "the axis has negative values"
        if (self.points(data)[["lower", "value"]] < 0).any(axis=None):
            reasons["y"] = "the axis has negative values"
        return reasons

    def _fit(self, sheet: Sheet, axes: Axes, which: str, points: pd.DataFrame) -> float:
        """Fit the metric's axis. Returns where to plot a value that is infinite."""
        shown = points[["lower", "value", "upper"] if self.spread else ["value"]]
        return fit_axis(sheet, axes, which, shown, self._scale).ceiling

    @property
    def _scale(self) -> Scale:
        return metric_scale(self.metric, self.limit)

    def _tips(self, points: pd.DataFrame) -> list[str]:
        """Each point's value in words, with its spread and its failures."""
        spread = "95% interval" if self.metric == SUCCESS else "Quartiles"
        tips = []
        for point in points.itertuples():
            sign = "≥ " if point.is_bound and np.isfinite(point.value) else ""
            lines = [f"{self.metric.title}: {sign}{amount(point.value, self.metric)}"]
            if point.lower < point.upper:
                ends = (amount(end, self.metric) for end in (point.lower, point.upper))
                lines.append(f"{spread}: {' to '.join(ends)}")
            if point.solved < point.runs:
                lines.append(f"{out_of(point.solved, point.runs)} runs answered")
            tips.append("\n".join(lines))
        return tips

    def draw(self, sheet: Sheet, data: pd.DataFrame, styles: Styles) -> None:
        """Draw a curve for each series."""
        axes = sheet.plot()
        values, title = _x_values(data[self.x].dropna())
        points = self.points(data).assign(x=_lay_out(sheet, axes, values, title), at=values)
        ceiling = self._fit(sheet, axes, "y", points)
        points["height"] = points.value.clip(upper=ceiling)
        names = [name for name in styles if name in set(points.series)]
        has_bands = self.spread and self.joined and points.x.nunique() > _MOST_WITH_BARS
        has_bars = self.spread and not has_bands and (points.lower < points.upper).any()
        # Series are moved a little apart if their bars or their markers would hide each other.
        step = 0.0
        if has_bars or _are_hidden(axes, points, self.joined):
            step = min(2.2, _WIDEST_SHIFT / len(names)) * (0.6 if sheet.is_narrow else 1)
        for place, name in enumerate(names):
            part = points[points.series == name].sort_values("x")
            style = styles[name]
            if part.x.isna().all():
                ends = axes.get_xlim()
                sheet.line(axes, ends, [part.height.iloc[0]] * 2, style)
                sheet.describe(axes, [points.x.max()], part.height[:1], self._tips(part), style)
                continue
            own = replace(sheet, shift=(place - (len(names) - 1) / 2) * step)
            known = np.isfinite(part.value)
            lower = part.lower.where(known)
            upper = part.upper.clip(upper=ceiling).where(known)
            if has_bands and len(part) > 1:
                own.band(axes, part.x, lower, upper, style)
            elif has_bands or has_bars:
                own.bars(axes, part.x, lower, upper, style)
            if self.joined:
                own.line(axes, part.x, part.value.where(known), style)
            tips = [
                f"{title}: {label(at)}\n{tip}"
                for at, tip in zip(part["at"], self._tips(part), strict=True)
            ]
            own.markers(axes, part.x, part.height, style, tips, filled=part.filled)
        draw_limit(sheet, axes, "y", self._scale)

    def draw_in_rows(self, sheet: Sheet, data: pd.DataFrame, styles: Styles) -> None:
        """Draw each series in a row of its own, for when there is nothing to put on the x axis."""
        axes = sheet.plot()
        points = self.points(data)
        beside = beside_rows(sheet, axes, [styles[name].name for name in points.series])
        ceiling = self._fit(beside, axes, "x", points)
        for row, (point, tip) in enumerate(
            zip(points.itertuples(), self._tips(points), strict=True)
        ):
            style = styles[point.series]
            if self.spread and np.isfinite(point.lower):
                bar = axes.hlines(row, point.lower, min(point.upper, ceiling), color=style.colour)
                sheet.claim(bar, style)
            sheet.markers(
                axes, [min(point.value, ceiling)], [row], style, [tip], filled=point.filled
            )
        draw_limit(sheet, axes, "x", self._scale)


def beside_rows(sheet: Sheet, axes: Axes, names: list[str]) -> Sheet:
    """Name the rows of a plot. Returns the sheet on which to fit the axis of its values."""
    taken = name_rows(sheet, axes, names)
    return replace(sheet.turned(), width=sheet.width - taken + 2 * sheet.font)


def _are_hidden(axes: Axes, points: pd.DataFrame, joined: bool) -> bool:
    """Whether markers cover others, which no line reveals."""
    transform = axes.yaxis.get_transform()
    length = np.ptp(transform.transform(np.array(axes.get_ylim())))
    heights = pd.Series(transform.transform(points.height.to_numpy(float)), points.index)
    gaps = heights.sort_values().groupby(points.x).diff().reindex(points.index)
    covering = gaps < 0.005 * length
    if not joined or (covering & np.isinf(points.value)).any():
        return bool(covering.any())
    return bool(covering.sum() > points.x.nunique() / 2)


def _x_values(values: pd.Series) -> tuple[pd.Series, str]:
    """The numbers or names on the x axis, and its title."""
    key = str(values.name)
    if key != "size":
        return values, _AXIS_TITLES.get(key, key.replace("_", " ").strip().capitalize())
    if all(map(_is_one_number, values.unique())):
        title = "Board size (squares a side)" if "x" in values.iloc[0] else "Size"
        return values.astype(str).str.partition("x")[0].astype(float), title
    names = values.cat.rename_categories(lambda size: size.replace("x", "×"))
    return names, "Board size (rows × columns)"


def _is_one_number(size: str) -> bool:
    """Whether one number gives a size: the side of a square board, or a size without a board."""
    return len(set(size.split("x"))) == 1


def _lay_out(sheet: Sheet, axes: Axes, values: pd.Series, title: str) -> pd.Series:
    """Lay out the x axis, and return where each value goes."""
    if not pd.api.types.is_numeric_dtype(values):
        used = values.cat.remove_unused_categories()
        name_columns(sheet, axes, list(used.cat.categories), title)
        return used.cat.codes
    low = values.min()
    high = values.max()
    is_wide = low > 0 and high >= 10 * low and (high > 60 or (values % 1 != 0).any())
    scale = Scale(title, log=bool(is_wide), from_zero=False, at_values=True, padding=_WIDEST_SHIFT)
    fit_axis(sheet, axes, "x", values, scale)
    return values
