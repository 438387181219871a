"""Scales and tick labels."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator, PercentFormatter
from numpy.typing import ArrayLike

from boardbench.metrics import MEMORY, SUCCESS, Metric
from boardbench.presentation.wording import amount

_LOG_FROM_RATIO = 30
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def scale_metric(
    axes: Axes,
    which: str,
    values: ArrayLike,
    metric: Metric,
    *,
    log: bool | None = None,
    ticks: int = 6,
) -> None:
    """Fit an axis to a metric's values, and give it the metric's title and units."""
    axis = getattr(axes, f"{which}axis")
    axis.set_label_text(metric.axis_label)
    if metric == SUCCESS:
        getattr(axes, f"set_{which}lim")(-0.04, 1.04)
        axis.set_major_formatter(PercentFormatter(1, 0))
        return
    scale_to(axes, which, values, log=log, ticks=ticks)
    if metric.timed or metric == MEMORY:
        axis.set_major_formatter(FuncFormatter(lambda value, _: _with_unit(value, metric)))


def _with_unit(value: float, metric: Metric) -> str:
    """Format a tick value like `amount`, but without trailing zeros."""
    if value <= 0:
        return "0"
    digits, _, unit = amount(value, metric).partition(" ")
    return f"{float(digits.replace(',', '')):,.10g} {unit}"


def scale_to(
    axes: Axes, which: str, values: ArrayLike, *, log: bool | None = None, ticks: int = 6
) -> None:
    """Fit an axis to the finite values: logarithmic if they span decades, and from 0 if not."""
    finite = np.asarray(values, float).ravel()
    finite = finite[np.isfinite(finite)]
    positive = finite[finite > 0] if (finite > 0).any() else np.ones(1)
    low = positive.min()
    high = positive.max()
    axis = getattr(axes, f"{which}axis")
    set_scale = getattr(axes, f"set_{which}scale")
    set_limits = getattr(axes, f"set_{which}lim")
    if log is None:
        log = bool(high >= _LOG_FROM_RATIO * low)
    if not log:
        set_limits(0, 1.06 * high)
        all_integers = bool((finite % 1 == 0).all())
        locator = MaxNLocator(max(ticks - 1, 2), integer=all_integers, steps=[1, 2, 5, 10])
        axis.set_major_locator(locator)
        axis.set_major_formatter(FuncFormatter(lambda value, _: _plain(value)))
        return
    margin = max(1.2, (high / low) ** 0.05)
    decades = np.log10(high / low)
    steps: tuple[int, ...] = (1,)  # the multiples of each power of ten that get a tick
    if (finite == 0).any():
        threshold = 10 ** np.floor(np.log10(low))
        set_scale("symlog", linthresh=threshold, linscale=0.5)
        set_limits(-0.4 * threshold, high * margin)
        axis.get_major_locator().set_params(numticks=ticks + 2)
    else:
        set_scale("log")
        set_limits(low / margin, high * margin)
        if decades < ticks / 4:
            steps = (1, 2, 5)
        elif decades < ticks / 2.3:
            steps = (1, 3)
        axis.set_major_locator(LogLocator(subs=steps, numticks=ticks + len(steps)))
    as_powers = len(steps) == 1 and (high >= 1e4 or low < 1e-3)
    tick_text = _power if as_powers else _plain
    axis.set_major_formatter(FuncFormatter(lambda value, _: tick_text(value)))
    axis.set_minor_locator(NullLocator())


def _plain(value: float) -> str:
    for factor, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if value >= factor:
            return f"{value / factor:g}{suffix}"
    return np.format_float_positional(value, 4, fractional=False, trim="-")


def _power(value: float) -> str:
    if value > 0:
        exponent = round(np.log10(value))
        return "10" + str(exponent).translate(_SUPERSCRIPT)
    return "0"


def add_margin(axes: Axes, which: str, text: str = "no answer") -> float:
    """Add a shaded strip past an axis's end for runs without an answer; returns its middle."""
    axis = getattr(axes, f"{which}axis")
    low, high = getattr(axes, f"get_{which}lim")()
    transform = axis.get_transform()
    start, end = transform.transform(np.array([low, high], float))
    middle, limit = transform.inverted().transform(end + (end - start) * np.array([0.05, 0.1]))
    ticks = [tick for tick in axis.get_majorticklocs() if low <= tick <= high]
    # Drop the ticks whose labels would run into the label of the strip.
    clearance = 0.1 if which == "x" else 0.04
    cutoff = end - (end - start) * clearance
    ticks = [tick for tick in ticks if transform.transform(np.array([tick]))[0] < cutoff]
    formatter = axis.get_major_formatter()
    labels = [formatter(tick, 0) for tick in ticks]
    axis.set_ticks([*ticks, middle], [*labels, text.replace(" ", "\n")])
    shade = axes.axvspan if which == "x" else axes.axhspan
    shade(high, limit, color="0.93", linewidth=0, zorder=0)
    getattr(axes, f"set_{which}lim")(low, limit)
    return float(middle)
