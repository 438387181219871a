"""Intervals and tests on plain numbers. docs/statistics.md gives the reasons for each choice."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import special

Floats = NDArray[np.float64]

LEVEL = 0.05
Z = 1.959964  # 95% of a normal distribution is within this many standard deviations
FEW = 6  # a smaller sample says nothing about the shape of its distribution
_MOST_STRETCH = 2.0
_TRIMMED_SHARE = 0.2  # of the rounds, at each end
_MOST_EXACT = 100  # with more differing pairs, the normal approximation is as good as the exact p


class StandardError(NamedTuple):
    """The standard error from one source of noise, with its degrees of freedom."""

    size: float
    freedom: float = math.inf


NO_ERROR = StandardError(0)
UNKNOWN_ERROR = StandardError(math.inf)


@dataclass(frozen=True)
class Estimate:
    """The mean of some log ratios, and how far off it may be.

    Its interval and its p-value are the same calculation, so they never disagree.
    """

    pairs: int = 0
    mean: float = math.nan
    by_instance: StandardError = UNKNOWN_ERROR
    by_round: StandardError = NO_ERROR  # of timing in turns
    skew: float = 0.0  # of the instances' log ratios
    allowance: float = 0.0  # a bound on the error that no averaging removes

    def inverse(self) -> Self:
        """The estimate for the reciprocal ratio."""
        return replace(self, mean=-self.mean, skew=-self.skew)

    @property
    def error(self) -> float:
        """The standard error of the mean, from both sources."""
        return math.hypot(self.by_instance.size, self.by_round.size)

    @property
    def _freedom(self) -> float:
        """Welch and Satterthwaite's degrees of freedom."""
        sources = (self.by_instance, self.by_round)
        total = sum((source.size / self.error) ** 4 / source.freedom for source in sources)
        return 1 / max(total, 1e-9)

    def _stretch(self, side: int) -> float:
        """By what factor a long tail lengthens the interval below (1) or above (-1) the mean.

        It is that of Hall's (1992) 95% interval, but at most 2, since the skew of a small sample is
        itself uncertain.
        """
        share = self.by_instance.size / self.error
        skew = side * self.skew / math.sqrt(self.pairs) * share**3
        if abs(skew) < 1e-7:
            return 1.0
        student = float(t_quantile(self._freedom))
        hall = 3 / skew * (math.cbrt(1 + skew * (student - skew / 6)) - 1)
        return min(max(hall / student, 1), _MOST_STRETCH)

    def interval(self, level: float = LEVEL) -> tuple[float, float]:
        """Student's interval, lengthened on the side of a long tail and then by the allowance.

        Both ends are NaN if the error is unknown.
        """
        if math.isinf(self.error):
            return math.nan, math.nan
        below = self.allowance
        above = self.allowance
        if self.error:
            margin = self.error * float(t_quantile(self._freedom, level))
            below += margin * self._stretch(1)
            above += margin * self._stretch(-1)
        return self.mean - below, self.mean + above

    @property
    def p(self) -> float:
        """The level at which the interval just reaches 0. NaN if the error is unknown."""
        if math.isinf(self.error):
            return math.nan
        distance = abs(self.mean) - self.allowance
        if distance <= 0:
            return 1.0
        if not self.error:
            return 0.0
        statistic = distance / self.error / self._stretch(1 if self.mean > 0 else -1)
        return float(2 * special.stdtr(self._freedom, -statistic))


def t_quantile(freedom: ArrayLike, level: float = LEVEL) -> Floats:
    """The two-sided quantile of Student's t distribution with these degrees of freedom."""
    return np.asarray(special.stdtrit(freedom, 1 - level / 2))


def mean_of(logs: Floats, least_spread: float = 0.0) -> Estimate:
    """The mean of a sample of log ratios, one for each instance.

    Equal pairs say nothing of how large a difference can be, so they add no degrees of freedom.
    """
    n = len(logs)
    if n < 2:
        return Estimate(n, float(logs[0]) if n else math.nan)
    differing = int(np.count_nonzero(logs))
    if not differing:
        return Estimate(n, 0.0, NO_ERROR)
    mean = float(logs.mean())
    spread = max(float(logs.std(ddof=1)), least_spread, 1e-12)
    skew = 0.0
    if n >= FEW:
        skew = float((((logs - mean) / spread) ** 3).sum()) * n / ((n - 1) * (n - 2))
    error = StandardError(spread / math.sqrt(n), max(differing - 1, 1))
    return Estimate(n, mean, error, skew=skew)


def over_rounds(logs: Floats) -> tuple[Floats, StandardError]:
    """Each instance's log ratio over the rounds, and the error that rounds add to their mean.

    `logs[instance, round]` is NaN where it is missing. On some CPUs a rare worker is a quarter
    faster than its equals for as long as it lives. So the rounds count by their trimmed mean, with
    the standard error of Tukey and McLaughlin (1963).
    """
    logs = logs[:, np.isfinite(logs).any(axis=0)]
    residuals = logs - np.nanmean(logs, axis=1, keepdims=True)
    effects = np.nanmean(residuals, axis=0)
    rounds = len(effects)
    trimmed = int(_TRIMMED_SHARE * rounds)
    kept = np.sort(effects)[trimmed : rounds - trimmed]
    winsorised = effects.clip(kept[0], kept[-1])
    size = float(winsorised.std(ddof=1)) * math.sqrt((rounds - 1) / (len(kept) * (len(kept) - 1)))
    by_instance = np.nanmean(logs - effects, axis=1) + kept.mean()
    return by_instance, StandardError(size, len(kept) - 1)


def without_scatter(error: StandardError, logs: Floats) -> StandardError:
    """The error from `over_rounds`, less its part that is the scatter of single runs.

    That scatter also spreads the instances' log ratios, so their error has it already. Few rounds
    give too rough an error to take anything from.
    """
    logs = logs[:, np.isfinite(logs).any(axis=0)]
    instances, rounds = logs.shape
    cells = int(np.isfinite(logs).sum())
    freedom = cells - instances - rounds + 1
    if freedom < 1 or rounds < FEW:
        return error
    residuals = logs - np.nanmean(logs, axis=1, keepdims=True)
    residuals -= np.nanmean(residuals, axis=0)
    scatter = float(np.nansum(residuals**2)) / freedom / cells
    return error._replace(size=math.sqrt(max(error.size**2 - scatter, 0)))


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


def holm_factors(p_values: Floats) -> Floats:
    """The factor by which Holm's correction multiplies each p-value. A NaN is not a test."""
    factors = np.ones(len(p_values))
    tests = np.flatnonzero(~np.isnan(p_values))
    order = tests[p_values[tests].argsort(kind="stable")]
    rising = np.maximum(p_values[order], 1e-300)
    not_smaller = len(rising) - rising.searchsorted(rising)  # equal p-values are treated alike
    factors[order] = np.maximum.accumulate(rising * not_smaller) / rising
    return factors
