"""How much the machine's speed varied, from the reference workload timed beside each run."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from boardbench.analysis.inference import Z

_UNSEEN = 0.04  # noise that the reference misses, such as from code layout in memory
_UNMEASURED = 0.25  # assumed when there are no reference times; typical of a busy VM


@dataclass(frozen=True)
class Machine:
    """The timing noise of the machine.

    `variation` is the standard deviation of the reference's log time, or None if not measured.
    """

    variation: float | None = None

    @classmethod
    def of(cls, reference_seconds: pd.Series) -> Self:
        """Estimate the variation from the reference times of the runs that are being compared."""
        logs = np.log(reference_seconds[reference_seconds > 0])
        return cls(float(logs.std()) if len(logs) > 1 else None)

    @property
    def error(self) -> float:
        """The standard error that the machine adds to the log of a ratio of two solvers' times.

        Times are corrected by the reference workload, but no solver slows down exactly as that
        workload does. So half of the variation is taken to remain in each of the two solvers'
        times. More instances do not lessen this error.
        """
        if self.variation is None:
            return _UNMEASURED
        return math.hypot(self.variation / 2, self.variation / 2, _UNSEEN)

    @property
    def tie(self) -> float:
        """The ratio within which two solvers' times can never be told apart."""
        return math.exp(Z * self.error)

    @property
    def single_tie(self) -> float:
        """Like `tie`, but for two single runs, where noise does not average out."""
        return self.tie**2


def speeds(reduced: pd.DataFrame) -> pd.DataFrame:
    """For each solver: the reference times measured beside its runs.

    `reference` is their geometric mean, and `relative` is that mean ÷ the one over all runs.
    """
    logs = np.log(reduced.reference.where(reduced.reference > 0))
    grouped = logs.groupby(reduced.solver, observed=True)
    table = {
        "reference": np.exp(grouped.mean()),
        "relative": np.exp(grouped.mean() - logs.mean()),
        "least": np.exp(grouped.min()),
        "most": np.exp(grouped.max()),
    }
    return pd.DataFrame(table).dropna().reset_index()
