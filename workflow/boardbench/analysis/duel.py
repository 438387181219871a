"""The outcome of comparing two solvers on one group of instances."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from boardbench.analysis.inference import LEVEL, Estimate

EQUAL_WITHIN = 1.05  # solvers are called equal only if the interval lies within this factor of 1


@dataclass(frozen=True)
class Duel:
    """One solver against another."""

    estimate: Estimate  # of the log of its cost ÷ the other's, where both answered
    gap: float  # how many more instances it answered
    gap_p: float  # NaN if there is no gap
    only_solver: int  # the instances that it answered, and the other did not
    only_other: int
    both: int = 0  # the instances that both answered
    less_is_better: bool = True
    correction: float = 1.0  # the factor by which the ratio's p is raised, for the other tests

    def flipped(self) -> Self:
        """The same duel from the other solver's side."""
        return replace(
            self,
            estimate=self.estimate.inverse(),
            gap=-self.gap,
            only_solver=self.only_other,
            only_other=self.only_solver,
        )

    @property
    def ratio(self) -> float:
        """The geometric mean of the solver's cost ÷ the other's."""
        return math.exp(self.estimate.mean)

    @property
    def interval(self) -> tuple[float, float]:
        """The ratio's corrected interval. It excludes 1 if, and only if, `p` is under 0.05."""
        ends = np.clip(self.estimate.interval(LEVEL / self.correction), -700, 700)
        low, high = np.exp(ends).tolist()
        return low, high

    @property
    def p(self) -> float:
        """The ratio's corrected p-value."""
        return float(np.minimum(self.estimate.p * self.correction, 1))

    @property
    def lead(self) -> float:
        """The log ratio, positive where the solver is the better. It is 0 if there is no ratio."""
        mean = self.estimate.mean if self.estimate.pairs else 0.0
        return -mean if self.less_is_better else mean

    @property
    def is_clearly_better(self) -> bool:
        """Whether the solver is shown to be the better in the metric, where both answered."""
        return self.lead > 0 and self.p < LEVEL

    @property
    def answers_clearly_more(self) -> bool:
        """Whether the solver is shown to answer more."""
        return self.gap > 0 and self.gap_p < LEVEL

    @property
    def answers_alone(self) -> bool:
        """Whether the solver answered some instances, and the other none."""
        return self.only_solver > 0 and self.only_other == 0 and self.both == 0

    @property
    def answers_differ(self) -> bool:
        """Whether either solver answered what the other did not."""
        return bool(self.gap or self.only_solver or self.only_other)

    @property
    def is_won(self) -> bool:
        """Whether the solver answers clearly more, or answers no fewer and is clearly better."""
        return self.answers_clearly_more or (self.gap >= 0 and self.is_clearly_better)

    @property
    def equal_within(self) -> float | None:
        """The factor within which the two are shown to be equal; None if they are not."""
        low, high = self.interval
        if self.answers_differ or not 1 / EQUAL_WITHIN <= low <= 1 <= high <= EQUAL_WITHIN:
            return None
        return max(high, 1 / low)
