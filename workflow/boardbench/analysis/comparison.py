"""Paired comparisons between solvers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from boardbench.analysis.metrics import PAR2, Metric

FEWEST_PAIRS = 6  # with five, no outcome of a two-sided signed-rank test reaches p < 0.05
RESAMPLES = 2000
_LARGEST_RESAMPLE = 2000


class Ratio(NamedTuple):
    """A geometric mean of paired ratios, its 95% interval, and the Wilcoxon test's p-value."""

    pairs: int
    ratio: float
    low: float = np.nan
    high: float = np.nan
    p: float = np.nan


def paired_ratio(values: ArrayLike, baseline: ArrayLike, floor: float, seed: int) -> Ratio:
    """With too few pairs there is a ratio, but no interval and no test."""
    from scipy.stats import wilcoxon

    logs = np.sort(np.log(np.maximum(values, floor) / np.maximum(baseline, floor)))
    if len(logs) < FEWEST_PAIRS:
        return Ratio(len(logs), float(np.exp(logs.mean())) if len(logs) else np.nan)
    low, high = np.exp(_bootstrap_interval(logs, seed))
    p = wilcoxon(logs.round(12)).pvalue if logs.any() else 1.0
    return Ratio(len(logs), float(np.exp(logs.mean())), low, high, float(p))


def _bootstrap_interval(logs: NDArray[np.float64], seed: int) -> NDArray[np.float64]:
    """The percentile interval of the mean. Large samples are resampled m out of n, and rescaled."""
    size = min(len(logs), _LARGEST_RESAMPLE)
    # NumPy promises a stable stream for the bit generator alone.
    draws = np.random.PCG64(seed % 2**64).random_raw((RESAMPLES, size)) % np.uint64(len(logs))
    errors = np.quantile(logs[draws].mean(axis=1), [0.025, 0.975]) - logs.mean()
    return np.asarray(logs.mean() + errors * np.sqrt(size / len(logs)))


def holm(p_values: pd.Series) -> pd.Series:
    """Holm's step-down correction. Missing values are not tests."""
    rising = p_values.dropna().sort_values(kind="stable")
    adjusted = (rising * np.arange(len(rising), 0, -1)).cummax().clip(upper=1)
    return adjusted.reindex(p_values.index)


def pair_with(reduced: pd.DataFrame, baseline: str, columns: Sequence[str]) -> pd.DataFrame:
    """Each other solver's rows, with the baseline's `columns` beside them as `base_…`."""
    keys, wanted = ["group", "instance_key"], ["covered", *columns]
    base = (
        reduced.loc[reduced.solver == baseline, keys + wanted].set_index(keys).add_prefix("base_")
    )
    others = reduced.loc[
        (reduced.solver != baseline) & ~reduced.trivial, [*keys, "solver", *wanted]
    ]
    return others.join(base, on=keys, how="inner")


def against(
    reduced: pd.DataFrame, baseline: str, metrics: Sequence[Metric], seed: int
) -> pd.DataFrame:
    """For each group, solver and metric: its ratio to the baseline on instances that both answered.

    PAR2 also takes those that just one answered. `only_solver` and `only_baseline` count them.
    """
    pairs, rows = pair_with(reduced, baseline, [metric.name for metric in metrics]), []
    for (group, solver), part in pairs.groupby(["group", "solver"], observed=True):
        alone = (
            int((part.covered & ~part.base_covered).sum()),
            int((part.base_covered & ~part.covered).sum()),
        )
        for metric in metrics:
            both = part[[metric.name, f"base_{metric.name}"]]
            usable = (
                part.covered | part.base_covered
                if metric is PAR2
                else part.covered & part.base_covered
            )
            ratio = paired_ratio(*both[usable].dropna().to_numpy().T, metric.floor, seed)  # type: ignore[call-arg]
            rows.append((group, solver, metric.name, *alone, *ratio))
    return pd.DataFrame(
        rows, columns=["group", "solver", "metric", "only_solver", "only_baseline", *Ratio._fields]
    )
