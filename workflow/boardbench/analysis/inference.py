"""Intervals and tests on plain numbers. docs/statistics.md gives the reasons for each choice."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import special

Floats = NDArray[np.float64]

LEVEL = 0.05
Z = 1.959964  # 95% of a normal distribution is within this many standard deviations
FEWEST_PAIRS = 6  # with five, no outcome of a two-sided signed-rank test reaches p < 0.05
_MOST_EXACT = 100  # with more differing pairs, the normal approximation is as good as the exact p


def t_quantile(freedom: ArrayLike) -> Floats:
    """The two-sided 95% quantile of Student's t distribution with these degrees of freedom."""
    return np.asarray(special.stdtrit(freedom, 1 - LEVEL / 2))


def mean_interval(differences: Floats) -> tuple[float, float]:
    """A 95% interval for the mean: Student's, lengthened on the side of a long tail (Hall, 1992).

    Equal pairs say nothing of how large a difference can be, so they add no degrees of freedom.
    """
    n = len(differences)
    mean = differences.mean()
    spread = differences.std(ddof=1)
    if spread < 1e-12:
        return mean, mean
    skew = (((differences - mean) / spread) ** 3).sum() * n / ((n - 1) * (n - 2))
    freedom = max(int(np.count_nonzero(differences)) - 1, 1)
    ends = t_quantile(freedom) * np.array([1, -1]) / np.sqrt(n)
    if abs(skew) > 1e-6:
        ends = np.append(ends, 3 / skew * (np.cbrt(1 + skew * (ends - skew / (6 * n))) - 1))
    return float(mean - spread * ends.max()), float(mean - spread * ends.min())


def signed_rank_p(differences: Floats) -> float:
    """Wilcoxon's two-sided p, on the pairs that differ. It is exact with ties too."""
    differing = differences[differences != 0]
    _, places, ties = np.unique(np.abs(differing), return_inverse=True, return_counts=True)
    ranks = (2 * ties.cumsum() - ties + 1)[places]  # doubled, so that shared ranks are integers
    smaller = min(ranks[differing > 0].sum(), ranks[differing < 0].sum())
    if len(ranks) > _MOST_EXACT:
        deviation = np.sqrt((ranks.astype(float) ** 2).sum()) / 2
        return float(2 * special.ndtr((smaller - ranks.sum() / 2) / deviation))
    # ways[total] counts the choices of signs under which the positive ranks sum to `total`.
    ways = np.zeros(smaller + 1)
    ways[0] = 1
    for rank in ranks[ranks <= smaller].tolist():
        ways[rank:] += ways[:-rank]
    return min(1.0, float(2 * ways.sum() / 2.0 ** len(ranks)))


def share_interval(share: pd.Series, trials: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Clopper and Pearson's 95% interval, which is valid for any number of trials."""
    hits = share * trials
    misses = (1 - share) * trials
    low = special.betaincinv(hits, misses + 1, LEVEL / 2).mask(share == 0, 0)
    high = special.betaincinv(hits + 1, misses, 1 - LEVEL / 2).mask(share == 1, 1)
    return low, high


def holm(p_values: pd.Series) -> pd.Series:
    """Holm's step-down correction. Missing p-values do not count as tests."""
    rising = p_values.dropna().sort_values(kind="stable")
    adjusted = (rising * np.arange(len(rising), 0, -1)).cummax().clip(upper=1)
    return adjusted.reindex(p_values.index)
