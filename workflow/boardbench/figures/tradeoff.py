"""Plots of the paths' quality against effort, with a marker for each solver."""

from dataclasses import dataclass, replace

import pandas as pd

from boardbench.figures import series
from boardbench.figures.axes import Scale, draw_level, fit_axis
from boardbench.figures.captions import caption, lone_series
from boardbench.figures.figure import Figure
from boardbench.figures.sheet import Sheet
from boardbench.figures.styles import Styles
from boardbench.presentation.section import Section
from boardbench.presentation.wording import label, listed, number, ratio

_LOG_FROM_RATIO = 10  # beyond it, 1 would look like 0 on a linear axis


@dataclass(frozen=True)
class TradeOff:
    """How a trade-off is drawn. `x`, `y`, `answered` and `total` are columns of the data."""

    x: str
    x_title: str
    y: str  # a ratio, whose best value is 1
    y_title: str
    best: str  # the label of the line y = 1
    answered: str
    total: str
    parameter: str | None = None  # the swept parameter, whose values are the column `setting`

    def figure(
        self, section: Section, data: pd.DataFrame, title: str, opening: str, closing: str
    ) -> Figure:
        """The figure. Solvers that differ only in a swept parameter are joined in its order."""
        parameter = series.swept_parameter(section)
        solvers = data.solver.astype(object)
        if parameter is None:
            text = caption(opening, lone_series(solvers.map(section.names)), closing)
            return Figure(title, text, data, self.draw)
        curves = series.curve_names(section, parameter)
        data = data.assign(
            series=solvers.map(curves),
            setting=solvers.map(series.solver_values(section, parameter)),
        )
        words = parameter.replace("_", " ")
        sweep = f"Each point is labelled with its {words}."
        if data.series.nunique() > 1:
            values = listed(map(label, sorted(data.setting.dropna().unique())))
            sweep = f"Markers grow with the {words}: {values}."
        return Figure(
            title,
            caption(opening, sweep, lone_series(data.series), closing),
            data,
            replace(self, parameter=words).draw,
            styles=series.styles_of(list(curves.values()), None),
        )

    def draw(self, sheet: Sheet, data: pd.DataFrame, styles: Styles) -> None:
        """Draw a marker for each solver, and a line through those of each sweep."""
        axes = sheet.plot()
        fit_axis(sheet, axes, "x", data[self.x], Scale(self.x_title, log=True))
        is_wide = bool(data[self.y].max() > _LOG_FROM_RATIO)
        quality = Scale(self.y_title, log=is_wide, from_zero=False, reaches=1.0)
        fit_axis(sheet, axes, "y", data[self.y], quality)
        keys = data.series if self.parameter else data.solver
        # Labels on several curves would cover each other, so the markers' sizes tell the values.
        is_labelled = bool(self.parameter) and keys.nunique() == 1
        sizes = pd.Series(1.15, data.index)
        if self.parameter and not is_labelled:
            ranks = data.setting.rank(method="dense")
            sizes = (0.65 + 0.85 * (ranks - 1) / max(ranks.max() - 1, 1)).fillna(sizes)
        for name in [name for name in styles if name in set(keys)]:
            part = data[keys == name]
            style = styles[name]
            if len(part) > 1:
                part = part.sort_values("setting")
                sheet.line(axes, part[self.x], part[self.y], style)
            sheet.markers(
                axes,
                part[self.x],
                part[self.y],
                style,
                [self._tip(row) for _, row in part.iterrows()],
                filled=part[self.answered] == part[self.total],
                size=sizes[part.index],
            )
        if is_labelled:
            for place, (_, row) in enumerate(data.sort_values("setting").iterrows()):
                text = label(row.setting) if place else f"{self.parameter} {label(row.setting)}"
                sheet.note(axes, text, [(row[self.x], row[self.y])])
        draw_level(sheet, axes, "y", 1, self.best)

    def _tip(self, row: pd.Series) -> str:
        lines = [f"{self.x_title}: {number(row[self.x])}", f"{self.y_title}: {ratio(row[self.y])}"]
        if self.parameter and pd.notna(row.setting):
            lines.insert(0, f"{self.parameter} {label(row.setting)}")
        if row[self.answered] < row[self.total]:
            lines.append(f"{row[self.answered]:,} of {row[self.total]:,} answered")
        return "\n".join(lines)
