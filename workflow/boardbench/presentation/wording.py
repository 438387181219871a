"""Numbers and lists as they are written in sentences and tables."""

import math
from collections.abc import Iterable
from typing import Any

import pandas as pd

from boardbench.metrics import MEMORY, SUCCESS, Metric
from boardsearch.base.notation import format_bytes

NOT_ENOUGH = "not enough data"
MISSING = "–"


def number(value: Any, digits: int = 3) -> str:
    """Format a number to `digits` significant digits, keeping every digit before the point."""
    if pd.isna(value):
        return MISSING
    if math.isinf(value):
        return "no answer"
    rounded = float(f"{value:.{digits}g}")
    if abs(rounded) >= 10 ** (digits - 1) or math.isclose(value, round(value), rel_tol=1e-12):
        return f"{value:,.0f}"
    decimals = digits - 1 - math.floor(math.log10(abs(rounded)))
    return f"{value:.{decimals}f}"


def integer(value: Any) -> str:
    """A count with every digit, however large."""
    return MISSING if pd.isna(value) else f"{int(value):,}"


def seconds(value: float) -> str:
    """Format a time in µs, ms or s."""
    if not math.isfinite(value):
        return number(value)
    for unit, length in (("µs", 1e-6), ("ms", 1e-3)):
        if value < 999.5 * length:
            return f"{number(round(value / length, 9))} {unit}"
    return f"{number(value)} s"


def amount(value: float, metric: Metric) -> str:
    """Format a value of a metric. Times, memory and success get a unit; counts do not."""
    if metric == SUCCESS:
        return percent(value, 1)
    if metric.timed:
        return seconds(value)
    return format_bytes(value) if metric == MEMORY and math.isfinite(value) else number(value)


def ratio(value: float) -> str:
    """Format a ratio to three significant digits, or more so that only exactly 1 reads "1"."""
    digits = 3
    while digits < 6 and value != 1 and float(f"{value:.{digits}g}") == 1:
        digits += 1
    return number(value, digits)


def out_of(count: int, total: int) -> str:
    """Format a count, as in "63 of 500"."""
    return f"{count:,} of {total:,}"


def percent(value: float, digits: int = 0) -> str:
    """Format a share as a percentage, adding digits rather than rounding to 0% or 100%."""
    if pd.isna(value):
        return MISSING
    while 0 < value < 1 and round(100 * value, digits) in (0, 100):
        digits += 1
    if value in (0, 1):
        digits = 0
    return f"{value:.{digits}%}"


def p_value(p: float) -> str:
    """Format a p-value to three decimal places."""
    if math.isnan(p):
        return NOT_ENOUGH
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def label(value: Any) -> str:
    """A name, or the value of a grouping."""
    if pd.isna(value):
        return "unknown"
    if pd.api.types.is_bool(value):
        return "yes" if value else "no"
    return f"{value:.12g}" if isinstance(value, float) else str(value).replace("\0", "")


def listed(items: Iterable[str], most: int = 8) -> str:
    """Join items as in "a, b and c", with semicolons if an item has a comma. A long list is cut."""
    words = list(items)
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    if len(words) < 3:
        return " and ".join(words)
    if any(", " in word for word in words):
        return f"{'; '.join(words[:-1])}; and {words[-1]}"
    return f"{', '.join(words[:-1])} and {words[-1]}"


def problem_title(name: str) -> str:
    """A problem's name as a heading."""
    return name.replace("_", " ").capitalize()
