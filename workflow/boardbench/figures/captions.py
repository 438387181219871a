"""Sentences that the captions of several kinds of figure share."""

from collections.abc import Iterable

import pandas as pd

from boardbench.presentation.section import Section


def caption(*sentences: str) -> str:
    """Join sentences, of which some may be empty."""
    return " ".join(filter(None, map(str.strip, sentences)))


def sample_size(counts: pd.Series, noun: str) -> str:
    """A phrase such as "n = 30 instances" or "n = 5 to 30 runs"."""
    low = int(counts.min())
    high = int(counts.max())
    amount = f"{low:,}" if low == high else f"{low:,} to {high:,}"
    return f"n = {amount} {noun}" if high == 1 else f"n = {amount} {noun}s"


def lone_series(names: Iterable[str]) -> str:
    """Name the only series of a figure, which has no legend. Empty if there are several."""
    distinct = set(names)
    if len(distinct) != 1 or not any(distinct):
        return ""
    return f"Solver: {distinct.pop()}."


def lone_solver(section: Section, data: pd.DataFrame) -> str:
    """`lone_series` for a figure whose series are the solvers in its data."""
    return lone_series(section.names[key] for key in data.solver.unique())
