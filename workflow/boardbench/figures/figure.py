"""A figure, and how it is rendered to image files."""

import io
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any
from unittest import mock

import matplotlib as mpl
import pandas as pd
import seaborn as sns
from fontTools import subset
from matplotlib.figure import Figure as Canvas
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D

from boardbench.config.figure_settings import FigureSettings
from boardbench.figures.labels import wrapped
from boardbench.figures.styles import Style, Styles
from boardbench.presentation.naming import shared_start

PAGE = "html"  # the format of a figure as a part of a page
_FONT_POINTS = 8
_PNG_DPI = 300
_LONG_PREFIX = 10  # letters; a shared prefix of this length becomes the legend's title
# No dates or versions, so that the same data gives the same bytes.
_METADATA: dict[str, dict[str, Any]] = {
    "png": {"Software": None},
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}


@dataclass(frozen=True)
class Figure:
    """A figure. `draw(canvas, data, styles)` plots only `data`, so the CSV matches the picture."""

    title: str
    caption: str
    data: pd.DataFrame
    draw: Callable[[Canvas, pd.DataFrame, Styles], None]
    legend: bool = True  # whether to list the series in `data` beneath the plot
    aspect: float | None = None  # height ÷ width, where the contents dictate it
    styles: Styles | None = None  # keyed by the column `series`; None if the series are the solvers
    joined: bool = True  # whether the legend shows lines through the markers
    xscale: str | None = None  # "linear" or "log", if the config chooses one
    yscale: str | None = None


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
    canvas = _laid_out(figure, styles, settings)
    with _styled(settings):
        canvas.draw_without_rendering()  # a legend's texts have no positions until a draw
    return canvas


def _laid_out(figure: Figure, styles: Styles, settings: FigureSettings) -> Canvas:
    width, height = settings.size
    styles = figure.styles or styles
    with _styled(settings) as points:
        height = figure.aspect * width if figure.aspect else height
        layout = ConstrainedLayoutEngine()
        canvas = _ShownCanvas((width, height), layout=layout)
        figure.draw(canvas, figure.data, styles)
        if figure.legend:
            present = set(figure.data["series" if figure.styles else "solver"])
            listed = [style for key, style in styles.items() if key in present]
            _add_legend(canvas, listed, figure.joined, points)
        layout.execute(canvas)
    return canvas


def render(
    figure: Figure, styles: Styles, settings: FigureSettings, formats: Iterable[str]
) -> dict[str, bytes]:
    """The contents of a figure's file in each of these formats."""
    canvas = _laid_out(figure, styles, settings)
    files = {}
    with _styled(settings), _without_shaping_tables():
        canvas.set_layout_engine(None)  # with "none", each file would still be drawn twice
        for kind in formats:
            buffer = io.BytesIO()
            written_as = "svg" if kind == PAGE else kind
            canvas.savefig(buffer, format=written_as, dpi=_PNG_DPI, metadata=_METADATA[written_as])
            files[kind] = buffer.getvalue()
            if kind == PAGE:
                files[kind] = files[kind][files[kind].index(b"<svg") :]
    return files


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
        **dict.fromkeys(small, points * 0.875),
        **dict.fromkeys(
            ("axes.linewidth", "grid.linewidth", "xtick.major.width", "ytick.major.width"), 0.6
        ),
        **dict.fromkeys(("xtick.major.size", "ytick.major.size"), 2.5),
        **dict.fromkeys(("axes.spines.top", "axes.spines.right", "legend.frameon"), False),
        **dict.fromkeys(("figure.autolayout", "figure.constrained_layout.use"), False),
        "font.family": "DejaVu Sans",  # it ships with Matplotlib, so it is the same everywhere
        "lines.linewidth": 1.1,
        "lines.markersize": 4.2,
        "text.parse_math": False,  # a name with $ in it is still a name
        "text.usetex": False,
        "svg.fonttype": "path",
        "svg.hashsalt": "boardbench",
    }


def _add_legend(canvas: Canvas, styles: Sequence[Style], joined: bool, points: float) -> None:
    """Add a legend below the plot, in as many columns as fit. The canvas grows to make room."""
    width = canvas.get_figwidth()
    letters = max(10, int(width * 72 / (0.56 * points)) - 6)
    # A long prefix that all names share is shown once, as the legend's title.
    title, names = shared_start([style.name for style in styles])
    if len(styles) < 3 or len(title) < _LONG_PREFIX:
        title = ""
        names = [style.name for style in styles]
    labels = [wrapped(name, letters) for name in names]
    handles = [Line2D([], [], **style.line(joined)) for style in styles]
    for columns in range(min(4, len(styles)), 0, -1):
        legend = canvas.legend(
            handles,
            labels,
            loc="outside lower center",
            title=wrapped(title, letters),
            ncols=columns,
            columnspacing=1.0,
            handlelength=2.0,
            handletextpad=0.5,
            labelspacing=0.3,
            borderaxespad=0.1,
        )
        box = legend.get_window_extent()
        if box.width <= width * canvas.dpi or columns == 1:
            canvas.set_figheight(canvas.get_figheight() + box.height / canvas.dpi)
            return
        legend.remove()
