"""Fits an axis to its values, and draws the lines that values are read against."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FixedLocator, FuncFormatter, NullLocator
from matplotlib.transforms import Transform
from numpy.typing import ArrayLike

from boardbench.figures.labels import shared_parts, text_width, without_parts, wrapped
from boardbench.figures.sheet import SMALL, Sheet
from boardbench.figures.ticks import linear_ticks, log_ticks, metric_text, number_text, share_text
from boardbench.metrics import SUCCESS, Metric
from boardbench.presentation.escaping import one_line

_LOG_FROM_RATIO = 30
_MOST_TICKS = {False: 7, True: 9}  # by whether the scale is logarithmic
_PADDING = 5.0  # points beyond the outer ticks, so that a marker there is whole
_MOST_NAMES = 12
_ALONG_A_LINE = (0.0, 1.0, 0.15, 0.85, 0.3, 0.7, 0.5)  # where its label may go


@dataclass(frozen=True)
class Scale:
    """What an axis shows, and how, unless the config chooses its scale."""

    title: str
    text: Callable[[float], str] = number_text
    log: bool | None = None  # None: logarithmic if the values span decades
    from_zero: bool = True  # whether a linear axis includes 0
    reaches: float | None = None  # a value that the axis includes, whatever the data
    limit: float | None = None
    at_values: bool = False  # whether to put the ticks at the values, if those are few
    padding: float = _PADDING


@dataclass(frozen=True)
class Span:
    """Where a fitted axis begins and ends."""

    first: float  # the outer ticks
    last: float
    ceiling: float  # where an infinite value is drawn


def metric_scale(metric: Metric, limit: float | None = None, log: bool | None = None) -> Scale:
    """The scale for a metric's values."""
    if metric == SUCCESS:
        return share_scale(metric.axis_label)
    return Scale(metric.axis_label, partial(metric_text, metric=metric), log, limit=limit)


def share_scale(title: str) -> Scale:
    """The scale from 0% to 100%."""
    return Scale(title, share_text, log=False, reaches=1.0)


def fit_axis(
    sheet: Sheet, axes: Axes, which: str, values: ArrayLike, scale: Scale, *, square: bool = False
) -> Span:
    """Fit the axis "x" or "y" so that every finite value is within its outer ticks.

    Infinite values get a shaded margin past the last tick. On a logarithmic axis, zeros get a tick
    of their own. With `square`, both axes get the same ticks for the same values.
    """
    numbers = np.asarray(values, float).ravel()
    has_margin = bool(np.isposinf(numbers).any())
    wanted = [scale.reaches, scale.limit]
    finite = np.unique([*np.unique(numbers[np.isfinite(numbers)]), *filter(None, wanted)])
    log = _is_log(sheet, which, finite, scale)
    side = "x" if square else which
    font = SMALL * sheet.font
    words = "fail" if sheet.is_narrow else "no\nanswer"
    margin = 0.0
    gap = 0.0  # the margin's label is larger than the margin, so it keeps away from the last tick
    if has_margin:
        margin = 1.6 * font
        gap = 0.9 * font
    if has_margin and side == "x":
        labels = text_width(words, font) + _last_label_width(finite, scale, font)
        gap = max(gap, labels / 2 + 0.6 * font - scale.padding - margin / 2)
    length = _length(sheet, side) - 2 * scale.padding - margin - gap
    if square:  # labels with a unit take more room beside the y axis than is usual
        length -= max(0, _last_label_width(finite, scale, font) - 2.5 * font)
    length = max(length, 3 * font)
    ticks = _ticks(finite, scale, log, partial(_fits, scale, log, side, length, font))

    set_scale = getattr(axes, f"set_{which}scale")
    if log and ticks[0] == 0:
        # Matplotlib divides `linscale` by 0.9.
        set_scale("symlog", linthresh=ticks[1], linscale=0.9 * math.log10(ticks[2] / ticks[1]))
    elif log:
        set_scale("log")
    axis = getattr(axes, f"{which}axis")
    transform = axis.get_transform()
    start, end = transform.transform(np.array([ticks[0], ticks[-1]]))
    edge = scale.padding + gap
    beyond = np.array([-length - scale.padding, edge, edge + margin / 2, edge + margin])
    low, high, middle, top = transform.inverted().transform(end + beyond * (end - start) / length)
    if has_margin:
        shade = axes.axvspan if which == "x" else axes.axhspan
        shade(high, top, color="0.93", linewidth=0, zorder=0)
    getattr(axes, f"set_{which}lim")(low, top)

    def text(value: float, _: int) -> str:
        return words if has_margin and value == middle else scale.text(value)

    shown = ticks if len(finite) else []
    axis.set_major_locator(FixedLocator([*shown, middle] if has_margin else shown))
    axis.set_major_formatter(FuncFormatter(text))
    axis.set_minor_locator(NullLocator())
    axis.set_label_text(scale.title)
    return Span(ticks[0], ticks[-1], float(middle))


def _length(sheet: Sheet, which: str) -> float:
    """About how long an axis will be, once its labels have taken their room."""
    if which == "x":
        return sheet.width - (4 if sheet.is_narrow else 5.5) * sheet.font
    return sheet.height - 3.5 * sheet.font


def _last_label_width(values: np.ndarray, scale: Scale, font: float) -> float:
    """About how wide the label of the last tick will be."""
    top = 10.0 ** math.ceil(math.log10(values.max(initial=0) or 1))
    return max(text_width(scale.text(tick), font) for tick in (top / 2, top, 10 * top))


def _is_log(sheet: Sheet, which: str, values: np.ndarray, scale: Scale) -> bool:
    if (values < 0).any():
        return False
    if which in sheet.scales:
        return sheet.scales[which] == "log"
    if scale.log is not None:
        return scale.log
    if sheet.panel:  # the panels of a figure must not differ in their scales
        return True
    positive = values[values > 0]
    return bool(len(positive) and positive[-1] >= _LOG_FROM_RATIO * positive[0])


def _ticks(
    values: np.ndarray, scale: Scale, log: bool, fits: Callable[[list[float]], bool]
) -> list[float]:
    """The finest round ticks that enclose the sorted values and whose labels have room."""
    integers = bool((values % 1 == 0).all()) and scale.text is not share_text
    has_zero = bool((values == 0).any())
    ends = values[values > 0] if log else values
    low, high = (ends[0], ends[-1]) if len(ends) else (1.0, 1.0)
    if log:
        if low == high:
            low = low if integers and low == 1 else low / 2
            high = high if scale.reaches == high else 2 * high
        choices = log_ticks(low, max(high, 1.001 * low), integers)
        if has_zero:
            choices = ([0.0, *ticks] for ticks in choices)
    else:
        if scale.from_zero:
            low = min(low, 0.0)
        if math.isclose(low, high):
            high = low + (1 if integers else abs(low) / 10)
        choices = linear_ticks(low, high, integers)
    if scale.at_values and 2 < len(values) < 10 and fits(list(values)):
        return list(values)
    if scale.at_values and len(values) == 2 and not (log and has_zero):
        return list(values)
    fewest = 3 if (log and has_zero) or low < 0 < high else 2
    return next(ticks for ticks in choices if len(ticks) <= fewest or fits(ticks))


def _fits(
    scale: Scale, log: bool, which: str, length: float, font: float, ticks: list[float]
) -> bool:
    """Whether the labels of these ticks stay apart on an axis of this length."""
    if len(ticks) > _MOST_TICKS[log or scale.at_values]:
        return False
    places = np.array(ticks)
    if log:
        places = np.log10(places[places > 0])
        if ticks[0] == 0:
            places = np.insert(places, 0, 2 * places[0] - places[1])
    distances = np.diff(places) / np.ptp(places) * length
    if which == "y":
        return bool(distances.min() >= 1.6 * font)
    widths = [text_width(scale.text(tick), font) for tick in ticks]
    needed = [(left + right) / 2 + 0.6 * font for left, right in pairwise(widths)]
    return bool((distances >= needed).all())


def name_columns(sheet: Sheet, axes: Axes, names: Sequence[str], title: str) -> None:
    """Put names at 0, 1, 2, … on the x axis, and label as many of them as have room."""
    font = SMALL * sheet.font
    length = _length(sheet, "x")
    every = math.ceil(len(names) / min(_MOST_NAMES, max(2, length // (2 * font))))
    labels = [one_line(name)[:28] for name in names[::every]]
    crowded = len(labels) * (max(text_width(text, font) for text in labels) + 2) > length
    axes.set_xticks(
        range(0, len(names), every),
        labels,
        rotation=35 if crowded else 0,
        rotation_mode="anchor",
        ha="right" if crowded else "center",
    )
    axes.set(xlim=(-0.5, len(names) - 0.5), xlabel=title)


def name_rows(sheet: Sheet, axes: Axes, names: Sequence[str]) -> float:
    """Put names at 0, 1, 2, … down the y axis. Returns the width that they take, in points."""
    letters = sheet.letters(0.45)
    shared = shared_parts(names)
    if shared and max(map(len, names)) > letters:
        axes.set_title(wrapped(", ".join(shared), sheet.letters(0.5)), size=SMALL * sheet.font)
        names = [without_parts(name, shared) for name in names]
    labels = [wrapped(name, letters) for name in names]
    axes.set_yticks(range(len(names)), labels)
    axes.set_ylim(len(names) - 0.5, -0.5)
    return max(text_width(text, SMALL * sheet.font) for text in labels)


def draw_limit(sheet: Sheet, axes: Axes, which: str, scale: Scale) -> None:
    """Draw the limit of a scale, if it has one. Both axes must be fitted."""
    if scale.limit:
        draw_level(sheet, axes, which, scale.limit, f"limit: {scale.text(scale.limit)}")


def draw_level(sheet: Sheet, axes: Axes, which: str, value: float, text: str) -> None:
    """Draw and label the line on which x or y has this value."""
    other = axes.yaxis if which == "x" else axes.xaxis
    draw = axes.axvline if which == "x" else axes.axhline
    draw(value, color="0.35", linewidth=0.7, linestyle=(0, (4, 2)), zorder=1)
    along = _between(other.get_transform(), *other.get_view_interval(), _ALONG_A_LINE)
    anchors = [(value, at) if which == "x" else (at, value) for at in along]
    sheet.note(axes, text, anchors)


def draw_diagonal(sheet: Sheet, axes: Axes, x: Span, y: Span, text: str) -> None:
    """Draw and label the line x = y, which is a curve if the two scales differ."""
    first = max(x.first, y.first)
    last = min(x.last, y.last)
    shares = np.linspace(0, 1, 40)
    along = [
        _between(axis.get_transform(), first, last, shares) for axis in (axes.xaxis, axes.yaxis)
    ]
    line = np.unique(list(chain(*along)))
    axes.plot(line, line, color="0.35", linewidth=0.7, zorder=1)
    anchors = _between(axes.xaxis.get_transform(), first, last, np.linspace(0.88, 0.1, 9))
    sheet.note(axes, text, [(at, at) for at in anchors])


def _between(transform: Transform, first: float, last: float, shares: ArrayLike) -> list[float]:
    """The values that lie these shares of the way from `first` to `last`, as an axis shows them."""
    start, end = transform.transform(np.array([first, last], float))
    return list(transform.inverted().transform(start + np.asarray(shares) * (end - start)))
