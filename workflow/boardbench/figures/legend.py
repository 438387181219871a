"""The legend above a figure, in as few lines as its names allow."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from matplotlib.lines import Line2D

from boardbench.figures.labels import shared_parts, text_width, without_parts, wrapped
from boardbench.figures.sheet import SMALL, Key, Series, Sheet

# In font sizes:
_HANDLE_WITH_LINE = 1.7
_HANDLE_WITHOUT_LINE = 0.8
_HANDLE_GAP = 0.4
_COLUMN_GAP = 1.0

_MOST_COLUMNS = 10
_MOST_LINES = 4  # a longer legend of a sweep explains its colours and its markers separately


@dataclass(frozen=True)
class _Layout:
    title: str
    labels: list[str]
    columns: int
    lines: int


def add_legend(sheet: Sheet) -> None:
    """List the series above the plots, unless there is only one. The canvas grows to make room."""
    series = list(sheet.marks.series.values())
    if len(series) < 2:
        return
    handle = _HANDLE_WITH_LINE if any(one.has_line for one in series) else _HANDLE_WITHOUT_LINE
    keys = [Key(one.style.name, _handle(one), [one.number]) for one in series]
    layout = _lowest_layout(sheet, keys, handle)
    if layout.lines > _MOST_LINES and all(one.style.factors for one in series):
        factors = _keys_by_factor(series)
        if len(factors) < len(keys):
            keys = factors
            layout = _lowest_layout(sheet, keys, handle)
    sheet.marks.keys = keys
    canvas = sheet.canvas
    legend = canvas.legend(
        [key.handle for key in keys],
        layout.labels,
        loc="outside upper center",
        title=layout.title,
        ncols=layout.columns,
        columnspacing=_COLUMN_GAP,
        handlelength=handle,
        handletextpad=_HANDLE_GAP,
        labelspacing=0.25,
        borderpad=0.1,
        borderaxespad=0.35,
    )
    for number, (line, text) in enumerate(zip(legend.get_lines(), legend.texts, strict=True)):
        sheet.marks.tag(line, "key", number)
        sheet.marks.tag(text, "key", number)
    canvas.set_figheight(canvas.get_figheight() + legend.get_window_extent().height / canvas.dpi)


def _handle(series: Series) -> Line2D:
    return Line2D(
        [],
        [],
        color=series.style.colour,
        marker=series.style.marker if series.has_marker else "",
        linestyle=series.style.dashes if series.has_line else "",  # type: ignore[arg-type]
        markeredgewidth=0.7,
    )


def _keys_by_factor(series: Sequence[Series]) -> list[Key]:
    """A key for each marker and a key for each colour, in place of one for each pair of them."""
    by_colour: dict[str, list[Series]] = {}
    by_marker: dict[str, list[Series]] = {}
    for one in series:
        colour_name, marker_name = one.style.factors
        by_colour.setdefault(colour_name, []).append(one)
        by_marker.setdefault(marker_name, []).append(one)
    keys = []
    for name, members in by_marker.items():
        grey = replace(members[0], style=replace(members[0].style, colour="0.3"))
        keys.append(Key(name, _handle(grey), [one.number for one in members]))
    for name, members in by_colour.items():
        swatch = Line2D([], [], color=members[0].style.colour, linewidth=4, solid_capstyle="butt")
        keys.append(Key(name, swatch, [one.number for one in members]))
    return keys


def _lowest_layout(sheet: Sheet, keys: Sequence[Key], handle: float) -> _Layout:
    """The layout with the fewest lines. The parts that all names share may become a title."""
    names = [key.name for key in keys]
    layouts = _layouts(sheet, "", names, handle)
    if shared := shared_parts(names):
        title = wrapped(", ".join(shared), sheet.letters(0.9))
        layouts += _layouts(sheet, title, [without_parts(name, shared) for name in names], handle)
    return min(layouts, key=lambda one: (one.lines, "".join(one.labels).count("\n")))


def _layouts(sheet: Sheet, title: str, names: Sequence[str], handle: float) -> list[_Layout]:
    """For each number of columns in which the names fit: the layout with the least wrapping."""
    font = SMALL * sheet.font
    layouts = []
    for count in range(1, min(len(names), _MOST_COLUMNS) + 1):
        # Matplotlib fills its columns in the same way.
        places = np.array_split(np.arange(len(names)), count)
        columns = [[names[place] for place in own] for own in places]
        room = sheet.width - font * (count * (handle + _HANDLE_GAP + _COLUMN_GAP) - 0.2)
        labels = _fitted(columns, room, font, sheet.letters())
        if labels:
            lines = max(map(_lines, labels)) + len(title.splitlines())
            layouts.append(_Layout(title, [text for own in labels for text in own], count, lines))
    return layouts


def _fitted(columns: list[list[str]], room: float, font: float, letters: int) -> list[list[str]]:
    """Wrap the names of some columns until they fit side by side. Empty if they cannot."""
    choices = [_wrappings(column, letters) for column in columns]
    while True:
        labels = [own[0] for own in choices]
        if sum(max(text_width(text, font) for text in own) for own in labels) <= room:
            return labels
        narrowable = [own for own in choices if len(own) > 1]
        if not narrowable:
            break
        min(narrowable, key=lambda own: _lines(own[1])).pop(0)
    if len(columns) > 1:
        return []
    return [[wrapped(name, int(0.75 * letters)) for name in columns[0]]]


def _wrappings(names: list[str], letters: int) -> list[list[str]]:
    """Ever narrower ways to wrap a column's names, which break them only between their parts."""
    longest_part = max(len(part) + 1 for name in names for part in name.split(", "))
    found = [[wrapped(name, letters) for name in names]]
    for width in range(min(letters, max(map(len, names))), longest_part - 1, -1):
        labels = [wrapped(name, width) for name in names]
        if any(text.endswith("…") for text in labels):
            break
        if labels != found[-1]:
            found.append(labels)
    return found


def _lines(labels: list[str]) -> int:
    return sum(text.count("\n") + 1 for text in labels)
