"""`panels: problem`: one figure with a panel for each problem."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import count

import pandas as pd

from boardbench.figures.captions import caption
from boardbench.figures.figure import Figure
from boardbench.figures.labels import wrapped
from boardbench.figures.sheet import Sheet
from boardbench.figures.styles import Style, Styles, style
from boardbench.presentation.section import NothingToShowError
from boardbench.presentation.wording import listed

Parts = Mapping[str, tuple[Figure, Styles]]

# In font sizes:
_LEAST_WIDTH = 12.5
_LEAST_WIDTH_IF_WIDE = 28
_LOWEST = 11
_TALLEST = 17
_TITLE_HEIGHT = 1.5
_AXIS_TITLE_HEIGHT = 2
_ASPECT = 0.72
_MOST_LOOKS = 156  # different combinations of a colour and a marker


def panel_figure(parts: Parts) -> Figure:
    """Join figures into one, with one legend and one caption.

    `parts` maps each panel's title to its figure and the styles of its problem's solvers.
    """
    if not parts:
        raise NothingToShowError("no problem has data for it")
    looks: dict[str, Style] = {}
    panels = {}
    for title, (figure, solvers) in parts.items():
        styles = {}
        drawn = _drawn_keys(figure)
        for key, own in figure.all_styles(solvers).items():
            styles[key] = _shared_look(own, looks) if key in drawn else own
        panels[title] = replace(figure, styles=styles)
    figures = list(panels.values())
    data = pd.concat({title: figure.data for title, figure in panels.items()}, names=["problem"])
    return Figure(
        _shared_title([figure.title for figure in figures]),
        _shared_caption(panels),
        data.reset_index("problem").reset_index(drop=True),
        partial(_draw, panels=panels),
        legend=any(figure.legend for figure in figures),
        never_log={key: why for figure in figures for key, why in figure.never_log.items()},
    )


def _drawn_keys(figure: Figure) -> set[str]:
    for column in ("series", "solver"):
        if column in figure.data:
            return set(figure.data[column])
    return set(figure.styles)


def _shared_look(own: Style, looks: dict[str, Style]) -> Style:
    """The style that this name has in all panels. It is the first, unless another name has that."""
    if own.name not in looks:
        taken = {(other.colour, other.marker) for other in looks.values()}
        numbers = count()
        while (own.colour, own.marker) in taken and len(looks) < _MOST_LOOKS:
            own = style(own.name, next(numbers))
        looks[own.name] = own
    return looks[own.name]


def _shared_title(titles: list[str]) -> str:
    """The panels' title. If they have several, each is cut before its size or its heuristic."""
    if len(set(titles)) == 1:
        return titles[0]
    return "; ".join(dict.fromkeys(re.split(" on | at |, ", title)[0] for title in titles))


def _shared_caption(panels: Mapping[str, Figure]) -> str:
    """Each sentence once. Those that are not true of every panel follow the panels' titles."""
    titles_by_sentence: dict[str, list[str]] = {}
    for title, figure in panels.items():
        for sentence in dict.fromkeys(re.split(r"(?<=\.) ", figure.caption)):
            titles_by_sentence.setdefault(sentence, []).append(title)
    sentences_by_titles: dict[tuple[str, ...], list[str]] = {tuple(panels): []}
    for sentence, titles in titles_by_sentence.items():
        sentences_by_titles.setdefault(tuple(titles), []).append(sentence)
    sentences = sentences_by_titles.pop(tuple(panels))
    for some, own in sentences_by_titles.items():
        sentences += [f"({listed(some)} only. {caption(*own)})"]
    return caption(*sentences)


def _draw(sheet: Sheet, data: pd.DataFrame, styles: Styles, panels: Mapping[str, Figure]) -> None:
    """Draw the panels in a grid. Each has its own rows of `data`, with their own column types."""
    figures = list(panels.values())
    font = sheet.font
    least = _LEAST_WIDTH_IF_WIDE if any(figure.wide for figure in figures) else _LEAST_WIDTH
    rows = math.ceil(len(figures) / max(1, sheet.width // (least * font)))
    columns = math.ceil(len(figures) / rows)
    inner_width = sheet.width - _TITLE_HEIGHT * font  # beside the shared title of the y axes
    width = inner_width / columns
    usual = min(max(_ASPECT * width, _LOWEST * font), _TALLEST * font)
    needed = [figure.height(width, usual, font) + _TITLE_HEIGHT * font for figure in figures]
    heights = [max(needed[start : start + columns]) for start in range(0, len(needed), columns)]
    sheet.canvas.set_figheight((sum(heights) + _AXIS_TITLE_HEIGHT * font) / 72)
    cells = replace(sheet, width=inner_width, height=sum(heights)).split(
        len(figures), columns, heights
    )
    for cell, (title, figure) in zip(cells, panels.items(), strict=True):
        first_plot = len(sheet.marks.plots)
        scales = {**sheet.scales, **figure.scales}
        figure.draw(replace(cell, scales=scales, panel=title), figure.data, figure.styles)
        axes = sheet.marks.plots[first_plot]
        lines = filter(None, (wrapped(title, cell.letters(0.65)), axes.get_title()))
        axes.set_title("\n".join(lines), size="medium")
