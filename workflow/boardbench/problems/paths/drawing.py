"""Draws the figures of path problems from their tables."""

import pandas as pd

from boardbench.figures.axes import Scale, draw_diagonal, fit_axis
from boardbench.figures.sheet import Sheet
from boardbench.figures.styles import Styles
from boardbench.presentation.wording import number


def against_diagonal(
    sheet: Sheet,
    data: pd.DataFrame,
    styles: Styles,
    *,
    columns: tuple[str, str, str],
    titles: tuple[str, str],
    diagonal: str,
) -> None:
    """Draw curves beside the line x = y, each in a band from the column `least` to `most`.

    `columns` are those of the series, x and y. `diagonal` is the label of the line.
    """
    key, x, y = columns
    axes = sheet.plot()
    data = data.dropna(subset=y)
    x_span = fit_axis(sheet, axes, "x", data[x], Scale(titles[0], log=False))
    heights = [*data.least, *data.most, min(data[x].max(), 1.2 * data.most.max())]
    y_span = fit_axis(sheet, axes, "y", heights, Scale(titles[1], log=False))
    for name, part in data.groupby(key, observed=True):
        style = styles[name]
        tips = [
            f"{titles[0]}: {number(row[x])}\n{titles[1]}: {number(row[y])}\n"
            f"Range: {number(row.least)} to {number(row.most)} (n = {row.n:,})"
            for _, row in part.iterrows()
        ]
        if len(part) > 1:
            sheet.band(axes, part[x], part.least, part.most, style)
            sheet.line(axes, part[x], part[y], style)
        else:
            sheet.bars(axes, part[x], part.least, part.most, style)
        sheet.markers(axes, part[x], part[y], style, tips, size=0.8)
    draw_diagonal(sheet, axes, x_span, y_span, diagonal)
