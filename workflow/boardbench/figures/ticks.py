"""Chooses an axis's ticks, and writes them in the one notation that all figures use."""

import math
from collections.abc import Iterator
from itertools import count

import numpy as np

from boardbench.metrics import MEMORY, SUCCESS, Metric

_PREFIXES = ((1e18, "E"), (1e15, "P"), (1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k"))
_TOLERANCE = 1e-9  # in steps; a rounding error must not add a tick
_NARROW_RATIO = 2.5  # a logarithmic axis of a smaller range gets evenly spaced values


def number_text(value: float) -> str:
    """A number as a tick: 0.5, 30, 3k or 10M."""
    factor, prefix = _prefix(value)
    return _digits(value / factor) + prefix


def share_text(value: float) -> str:
    """A share as a tick, such as 25%."""
    return f"{_digits(100 * value)}%"


def metric_text(value: float, metric: Metric) -> str:
    """A value of a metric as a tick. Times and amounts of memory have their units."""
    if metric == SUCCESS:
        return share_text(value)
    if value and metric == MEMORY:
        factor, prefix = _prefix(value)
        return f"{_digits(value / factor)} {prefix}B"
    if value and metric.timed:
        for length, unit in ((1, "s"), (1e-3, "ms")):
            if value >= length:
                return f"{_digits(value / length)} {unit}"
        return f"{_digits(value / 1e-6)} µs"
    return number_text(value)


def _prefix(value: float) -> tuple[float, str]:
    for factor, prefix in _PREFIXES:
        if abs(value) >= factor:
            return factor, prefix
    return 1, ""


def _digits(value: float) -> str:
    return np.format_float_positional(value, 9, fractional=False, trim="-").replace("-", "−")


def _rounded(value: float) -> float:
    return float(f"{value:.12g}")


def linear_ticks(low: float, high: float, integers: bool) -> Iterator[list[float]]:
    """Ever coarser lists of round values that enclose a range, in which `low` < `high`."""
    for exponent in count(math.floor(math.log10((high - low) / 8))):
        for multiple in (1, 2, 2.5, 5):
            step = multiple * 10.0**exponent
            if integers and step % 1:
                continue
            first = math.floor(low / step + _TOLERANCE)
            last = max(math.ceil(high / step - _TOLERANCE), first + 1)
            yield [_rounded(index * step) for index in range(first, last + 1)]


def log_ticks(low: float, high: float, integers: bool) -> Iterator[list[float]]:
    """Ever coarser lists of round values that enclose a range, in which 0 < `low` < `high`."""
    if high < _NARROW_RATIO * low:
        for ticks in linear_ticks(low, high, integers):
            if len(ticks) < 3 or ticks[0] <= 0:
                break
            yield ticks
    first = math.floor(math.log10(low) + _TOLERANCE)
    last = max(math.ceil(math.log10(high) - _TOLERANCE), first + 1)
    for multiples in ((1, 2, 5), (1, 3)):
        ticks = [_rounded(m * 10.0**power) for power in range(first, last + 1) for m in multiples]
        start = max(tick for tick in ticks if tick <= low * (1 + 3 * _TOLERANCE))
        end = min(tick for tick in ticks if tick >= high * (1 - 3 * _TOLERANCE) and tick > start)
        yield [tick for tick in ticks if start <= tick <= end]
    for stride in count(1):
        steps = math.ceil((last - first) / stride)
        # Spare decades are split between the two ends, but a count does not go below 1.
        start = first - (steps * stride - (last - first)) // 2
        if first >= 0:
            start = max(start, 0)
        yield [_rounded(10.0 ** (start + step * stride)) for step in range(steps + 1)]
