"""A figure, and how it is rendered to image files and to a part of a page."""

import io
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from unittest import mock

import matplotlib as mpl
import pandas as pd
import seaborn as sns
from fontTools import subset
from matplotlib.figure import Figure as Canvas
from matplotlib.layout_engine import ConstrainedLayoutEngine

from boardbench.config.figure_settings import FigureSettings
from boardbench.figures.labels import FONT
from boardbench.figures.legend import add_legend
from boardbench.figures.notes import place_notes
from boardbench.figures.page import page_fragment
from boardbench.figures.sheet import SMALL, Marks, Sheet, share_titles
from boardbench.figures.styles import Style, Styles
from boardbench.presentation.section import NothingToShowError

PAGE = "html"  # the format of a figure as a part of a page
_FONT_POINTS = 8
_PNG_DPI = 300
# No dates or versions, so that the same data gives the same bytes.
_METADATA: dict[str, dict[str, Any]] = {
    "png": {"Software": None},
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}


@dataclass(frozen=True)
class Figure:
    """A figure. `draw(sheet, data, styles)` plots only `data`, so the CSV matches the picture."""

    title: str
    caption: str
    data: pd.DataFrame
    draw: Callable[[Sheet, pd.DataFrame, Styles], None]
    legend: bool = True  # whether to list the series that are drawn, if there are several
    aspect: float | None = None  # height ÷ width, where the contents dictate it
    rows: int = 0  # if the plot has a row for each series: how many
    wide: bool = False  # whether it needs a whole column's width even as a panel
    styles: Styles = field(default_factory=dict)  # of its own series, and of restyled solvers
    never_log: Mapping[str, str] = field(default_factory=dict)  # by "x" or "y": why not
    xscale: str | None = None  # "linear" or "log", if the config chooses one
    yscale: str | None = None

    def __post_init__(self) -> None:
        for which, reason in self.never_log.items():
            if self.scales.get(which) == "log":
                raise NothingToShowError(f"{which}scale cannot be log, since {reason}")

    @property
    def scales(self) -> dict[str, str]:
        """By "x" or "y": the scales that the config chooses."""
        chosen = {"x": self.xscale, "y": self.yscale}
        return {which: scale for which, scale in chosen.items() if scale}

    def height(self, width: float, usual: float, font: float) -> float:
        """The height in points that the plot needs at this width and font size."""
        if self.rows:
            return font * (4.5 + 2.4 * self.rows)
        return self.aspect * width if self.aspect else usual

    def all_styles(self, solvers: Styles) -> dict[str, Style]:
        """This figure's own styles, followed by those of the other solvers."""
        others = {key: style for key, style in solvers.items() if key not in self.styles}
        return {**self.styles, **others}


class _ShownCanvas(Canvas):
    """A Matplotlib figure that displays in a notebook without pyplot, and embeds its fonts."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        """Save with the fonts embedded as TrueType, whatever Matplotlib's current settings are."""
        with mpl.rc_context({"pdf.fonttype": 42, "ps.fonttype": 42}):
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        buffer = io.BytesIO()
        self.savefig(buffer, format="png", dpi=_PNG_DPI // 2)
        return buffer.getvalue()


def drawn(figure: Figure, styles: Styles, settings: FigureSettings) -> Canvas:
    """Draw a figure on a new Matplotlib canvas. `styles` are those of the experiment's solvers."""
    with _styled(settings) as font:
        canvas = _laid_out(figure, styles, settings, font).canvas
        canvas.draw_without_rendering()  # a legend's texts have no positions until a draw
    return canvas


def _laid_out(figure: Figure, styles: Styles, settings: FigureSettings, font: float) -> Sheet:
    width = 72 * settings.size[0]
    height = figure.height(width, 72 * settings.size[1], font)
    layout = ConstrainedLayoutEngine()
    canvas = _ShownCanvas((width / 72, height / 72), layout=layout)
    sheet = Sheet(canvas, None, width, height, font, figure.scales, Marks())
    figure.draw(sheet, figure.data, figure.all_styles(styles))
    share_titles(sheet)
    if figure.legend:
        add_legend(sheet)
    layout.execute(canvas)
    place_notes(sheet)
    return sheet


def render(
    figure: Figure, styles: Styles, settings: FigureSettings, formats: Iterable[str]
) -> dict[str, bytes]:
    """The contents of a figure's file in each of these formats."""
    kinds = sorted(formats)
    files = {}
    with _styled(settings) as font, _without_shaping_tables():
        sheet = _laid_out(figure, styles, settings, font)
        sheet.canvas.set_layout_engine(None)  # with "none", each file would still be drawn twice
        if PAGE in kinds:
            # A page may show the ranking twice, once with files, and the two need different ids.
            salt = "with files" if len(kinds) > 1 else "alone"
            save = partial(_saved, sheet.canvas, "svg")
            files["svg"], files[PAGE] = page_fragment(sheet, save, figure.title, salt)
        return {kind: files.get(kind) or _saved(sheet.canvas, kind) for kind in kinds}


def _saved(canvas: Canvas, kind: str) -> bytes:
    buffer = io.BytesIO()
    canvas.savefig(buffer, format=kind, dpi=_PNG_DPI, metadata=_METADATA[kind])
    return buffer.getvalue()


def _without_shaping_tables() -> AbstractContextManager[object]:
    """Leave kerning and ligature rules out of embedded fonts, since a PDF places each glyph itself.

    Subsetting those rules takes most of the time to write a PDF, and Matplotlib has no setting to
    skip them.
    """
    dropped = [*subset.Options().drop_tables, "GDEF", "GPOS", "GSUB", "MATH", "kern"]
    return mock.patch.object(subset.Options, "_drop_tables_default", dropped, create=True)


@contextmanager
def _styled(settings: FigureSettings) -> Iterator[float]:
    """Apply the report's Matplotlib style within the block. Yields the font size in points."""
    points = _FONT_POINTS * settings.font_scale
    with mpl.rc_context(_style(points)), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield points


def _style(points: float) -> dict[str, Any]:
    sizes = ("font.size", "axes.labelsize", "axes.titlesize")
    small = ("xtick.labelsize", "ytick.labelsize", "legend.fontsize", "legend.title_fontsize")
    return {
        **sns.plotting_context("paper", 0.8),
        **sns.axes_style("ticks", {"axes.grid": True, "grid.color": "0.92"}),
        **dict.fromkeys(sizes, points),
        **dict.fromkeys(small, points * SMALL),
        **dict.fromkeys(
            ("axes.linewidth", "grid.linewidth", "xtick.major.width", "ytick.major.width"), 0.6
        ),
        **dict.fromkeys(("xtick.major.size", "ytick.major.size"), 2.5),
        **dict.fromkeys(("axes.spines.top", "axes.spines.right", "legend.frameon"), False),
        **dict.fromkeys(("figure.autolayout", "figure.constrained_layout.use"), False),
        "font.family": FONT,
        **dict.fromkeys(("xtick.major.pad", "ytick.major.pad", "axes.labelpad"), 2.5),
        "axes.titlepad": 3,
        "lines.linewidth": 1.1,
        "lines.markersize": 4.2,
        "text.parse_math": False,  # a name with $ in it is still a name
        "text.usetex": False,
        "svg.fonttype": "path",
        "svg.hashsalt": "boardbench",
    }
