"""Says what would decide between two solvers that are neither apart nor shown to be equal."""

import math

import numpy as np
import pandas as pd

from boardbench.analysis.duel import EQUAL_WITHIN, Duel
from boardbench.analysis.inference import FEW
from boardbench.metrics import SUCCESS
from boardbench.presentation.section import Section
from boardbench.store.timings import DEFAULT_BUDGET
from boardsearch.core.result import LIMIT_OF

_MOST_INSTANCES = 10**5  # a larger number is no useful advice
_ROUNDS = 10  # the budget that is advised pays for so many rounds on:
_TIMED_INSTANCES = 30  # of each group


def what_would_decide(
    section: Section, duel: Duel, counts: pd.DataFrame, seconds: pd.Series
) -> str:
    """A phrase such as "about 80 instances" or "timing: 40s".

    `counts` has the two solvers' rows of `summary.coverage` in the duel's group, and `seconds` the
    time of their answers in all groups.
    """
    metric = section.rank_by
    estimate = duel.estimate
    instances = int(counts.instances.min())
    is_random = counts.index.isin(section.random).any()
    more = "more repetitions" if is_random and instances == 1 else "more instances"
    if metric == SUCCESS:
        return more
    if duel.gap or not estimate.pairs:
        if counts[list(LIMIT_OF)].any(axis=None):
            return "higher limits"
        return more if (counts.solved < counts.runs).any() else f"{metric.noun} from both"
    # The interval's margin must shrink to the difference, or to the margin of equality.
    wanted = max(abs(estimate.mean), math.log(EQUAL_WITHIN))
    is_coarse = estimate.allowance > wanted / 2
    turns = section.turns
    if metric.timed and (is_coarse or estimate.by_round.size > estimate.by_instance.size):
        needed = _ROUNDS * seconds.sum() * min(_TIMED_INSTANCES / instances, 1)
        least = 4 * turns.budget if turns else DEFAULT_BUDGET
        return f"timing: {_rounded_up(max(needed, least))}s"
    if is_coarse:
        return "harder instances"
    is_sampled = metric.timed and turns and turns.sample is not None
    if estimate.pairs < FEW:  # the spread of so few is too uncertain to give a number
        return f"timing: {_rounded_up(4 * turns.budget)}s" if turns and is_sampled else more
    low, high = np.log(duel.interval)
    margin = (high - low) / 2 - estimate.allowance
    # Twice the instances at which the margin would just do give a good chance of a verdict.
    growth = 2 * max((margin / (wanted - estimate.allowance)) ** 2, 1)
    if turns and is_sampled and growth * estimate.pairs <= instances:
        return f"timing: {_rounded_up(growth * turns.budget)}s"
    if growth * estimate.pairs > _MOST_INSTANCES:
        return "far more instances"
    advice = f"about {_rounded_up(growth * estimate.pairs):,} instances"
    return f"{advice} and more timing" if is_sampled else advice


def _rounded_up(value: float) -> int:
    """Round up to one significant digit."""
    unit: int = 10 ** max(math.floor(math.log10(value)), 0)
    return math.ceil(value / unit) * unit
