"""The space that a figure draws on. It records the marks, for the legend and for the page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.gridspec import GridSpecBase, SubplotSpec
from matplotlib.lines import Line2D
from matplotlib.text import Annotation
from matplotlib.transforms import ScaledTranslation, Transform
from numpy.typing import ArrayLike, NDArray

from boardbench.figures.labels import text_width
from boardbench.figures.styles import Style
from boardbench.presentation.escaping import one_line

SMALL = 0.875  # the font size of ticks and legends ÷ that of axis titles
MARKER_POINTS = 4.2
_NARROW = 20  # font sizes; a narrower sheet gets smaller markers


@dataclass
class Series:
    """What is drawn under one name. The legend shows a line and a marker if the plot does."""

    number: int
    style: Style
    has_line: bool = False
    has_marker: bool = False


@dataclass(frozen=True)
class Key:
    """An entry of the legend, and the numbers of the series that it stands for."""

    name: str
    handle: Line2D
    series: Sequence[int]


@dataclass(frozen=True)
class Points:
    """Points that a reader of the page can ask about."""

    transform: Transform
    positions: NDArray[np.float64]  # a row (x, y) for each point
    tips: Sequence[str]
    instances: Sequence[str]  # "SET INSTANCE" for each point; empty if they are not instances
    heading: str  # the first line of every tip
    series: int | None


@dataclass(frozen=True)
class Note:
    """A short text that is put beside one of its anchors, once the layout is known."""

    text: Annotation
    anchors: Sequence[tuple[float, float]]  # the preferred one first


@dataclass
class Marks:
    """What has been drawn on a canvas."""

    series: dict[str, Series] = field(default_factory=dict)  # by name
    keys: list[Key] = field(default_factory=list)
    points: list[Points] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    plots: list[Axes] = field(default_factory=list)
    tagged: int = 0

    def tag(self, artist: Artist, role: str, number: int) -> None:
        """Give an artist an SVG id that tells the page which "series" or "key" it is part of."""
        self.tagged += 1
        artist.set_gid(f"{role}-{number}-{self.tagged}")


@dataclass(frozen=True)
class Sheet:
    """A whole canvas, or one cell of it. Lengths are in points."""

    canvas: Canvas
    cell: SubplotSpec | None
    width: float
    height: float
    font: float
    scales: Mapping[str, str]  # by "x" or "y": "linear" or "log", if the config chooses one
    marks: Marks
    panel: str = ""  # the title of the panel that this sheet is in
    shift: float = 0.0  # how far marks are moved to the right

    @property
    def is_narrow(self) -> bool:
        """Whether the sheet is much narrower than a column of a paper."""
        return self.width < _NARROW * self.font

    @property
    def marker_points(self) -> float:
        """The usual width of a marker."""
        return 0.8 * MARKER_POINTS if self.is_narrow else MARKER_POINTS

    def letters(self, share: float = 1.0) -> int:
        """About how many small letters fit into this share of the width."""
        return max(8, int(share * self.width / (0.56 * SMALL * self.font)))

    def plot(self) -> Axes:
        """Add a plot that fills the sheet."""
        axes = self.canvas.add_subplot(self.cell or self.canvas.add_gridspec()[0])
        self.marks.plots.append(axes)
        return axes

    def split(self, count: int, columns: int, heights: Sequence[float] = ()) -> list["Sheet"]:
        """Divide the sheet into `count` cells, row by row. `heights` are the rows' proportions."""
        if count == 1:
            return [self]
        rows = -(-count // columns)
        ratios = list(heights) or [1.0] * rows
        grid: GridSpecBase
        if self.cell is None:
            grid = self.canvas.add_gridspec(rows, columns, height_ratios=ratios)
        else:
            grid = self.cell.subgridspec(rows, columns, height_ratios=ratios)
        cells = []
        for place in range(count):
            row, column = divmod(place, columns)
            height = self.height * ratios[row] / sum(ratios)
            cell = grid[row, column]
            cells.append(replace(self, cell=cell, width=self.width / columns, height=height))
        return cells

    def turned(self) -> "Sheet":
        """This sheet for a plot in rows, whose values run from left to right on the y scale."""
        return replace(self, scales={"x": self.scales["y"]} if "y" in self.scales else {})

    def claim(self, artist: Artist, style: Style) -> Series:
        """Make an artist a part of a series, so that the page hides the two together."""
        known = self.marks.series
        series = known.setdefault(style.name, Series(len(known), style))
        self.marks.tag(artist, "series", series.number)
        return series

    def transform(self, axes: Axes) -> Transform:
        """The transform from data to the canvas, with this sheet's shift."""
        if not self.shift:
            return axes.transData
        return axes.transData + ScaledTranslation(self.shift / 72, 0, self.canvas.dpi_scale_trans)

    def line(
        self,
        axes: Axes,
        x: ArrayLike,
        y: ArrayLike,
        style: Style,
        *,
        steps: bool = False,
        marked: Sequence[int] = (),
    ) -> None:
        """Draw a series' line, with markers at the indices `marked`."""
        [line] = axes.plot(
            x,
            y,
            color=style.colour,
            linestyle=style.dashes,
            drawstyle="steps-post" if steps else "default",
            marker=style.marker if marked else "",
            markevery=list(marked) or None,
            markersize=0.85 * self.marker_points,
            markeredgewidth=0.7,
            label=style.name,
            transform=self.transform(axes),
        )
        series = self.claim(line, style)
        series.has_line = True
        series.has_marker |= bool(marked)

    def band(self, axes: Axes, x: ArrayLike, low: ArrayLike, high: ArrayLike, style: Style) -> None:
        """Shade the spread around a series' line."""
        band = axes.fill_between(x, low, high, color=style.colour, alpha=0.14, linewidth=0)
        self.claim(band, style)

    def bars(self, axes: Axes, x: ArrayLike, low: ArrayLike, high: ArrayLike, style: Style) -> None:
        """Draw the spread of each of a series' points as an upright bar."""
        bars = axes.vlines(x, low, high, color=style.colour, alpha=0.55, linewidth=0.8)
        bars.set_transform(self.transform(axes))
        self.claim(bars, style)

    def markers(
        self,
        axes: Axes,
        x: ArrayLike,
        y: ArrayLike,
        style: Style,
        tips: Sequence[str],
        *,
        filled: ArrayLike = True,
        size: ArrayLike = 1.0,
        instances: Sequence[str] = (),
    ) -> None:
        """Draw a series' markers, which are hollow where `filled` is false.

        `tips` are what the page says of each marker; without any, it says nothing.
        """
        faces = np.where(np.atleast_1d(filled), style.colour, "white")
        dots = axes.scatter(
            x,
            y,
            s=(np.asarray(size) * self.marker_points) ** 2,
            marker=style.marker,
            facecolor=style.colour if np.all(filled) else faces,
            # A white edge keeps apart the instances of a crowd.
            edgecolor="white" if instances else style.colour,
            linewidth=0.2 if instances else 0.7,
            zorder=3,
            transform=self.transform(axes),
        )
        self.claim(dots, style).has_marker = True
        if tips:
            self.describe(axes, x, y, tips, style, instances)

    def describe(
        self,
        axes: Axes,
        x: ArrayLike,
        y: ArrayLike,
        tips: Sequence[str],
        style: Style | None = None,
        instances: Sequence[str] = (),
    ) -> None:
        """Record what the page says of some points, whose series has been drawn."""
        positions = np.column_stack([np.asarray(x, float), np.asarray(y, float)])
        heading = ": ".join(filter(None, (self.panel, style.name if style else "")))
        number = self.marks.series[style.name].number if style else None
        if self.panel:  # the page lists the instances of one problem only
            instances = ()
        points = Points(self.transform(axes), positions, tips, instances, heading, number)
        self.marks.points.append(points)

    def note(self, axes: Axes, text: str, anchors: Sequence[tuple[float, float]]) -> None:
        """Write a text beside one of the anchors, wherever it covers the least."""
        written = axes.annotate(
            text,
            anchors[0],
            (0, 0),
            textcoords="offset points",
            ha="center",
            va="center",
            size=SMALL * self.font,
            color="0.25",
            annotation_clip=False,
            in_layout=False,
            zorder=4,
        )
        self.marks.notes.append(Note(written, anchors))


def share_titles(sheet: Sheet) -> None:
    """Where a canvas has several plots with the same axis title, write that title only once."""
    plots = sheet.marks.plots
    if len(plots) < 2:
        return
    sides = (
        ([axes.xaxis for axes in plots], sheet.canvas.supxlabel, sheet.canvas.get_figwidth()),
        ([axes.yaxis for axes in plots], sheet.canvas.supylabel, sheet.canvas.get_figheight()),
    )
    for all_axes, write_once, inches in sides:
        titles = {axis.get_label_text() for axis in all_axes}
        is_shared = len(titles) == 1
        if is_shared and any(titles):
            title = titles.pop()
            fits_a_line = text_width(one_line(title), sheet.font) < 0.95 * 72 * inches
            write_once(one_line(title) if fits_a_line else title, size="medium")
        for axis in all_axes:
            axis.label.set_fontsize(SMALL * sheet.font)
            if is_shared:
                axis.set_label_text("")
