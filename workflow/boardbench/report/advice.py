"""Says what would decide between two solvers that are neither apart nor shown to be equal."""

import math

import pandas as pd

from boardbench.analysis.duel import EQUAL_WITHIN, Duel
from boardbench.analysis.inference import FEW, LEVEL, t_quantile
from boardbench.metrics import SUCCESS
from boardbench.presentation.section import Section
from boardbench.store.timings import DEFAULT_BUDGET
from boardsearch.core.result import LIMIT_OF

_MOST_INSTANCES = 10**5  # a larger number is no useful advice
_MOST_GROWTH_OF_BUDGET = 10
# The budget that is advised pays for so many rounds, on so many instances of each group.
_ROUNDS = 10
_TIMED_INSTANCES = 30


def what_would_decide(
    section: Section, duel: Duel, counts: pd.DataFrame, seconds: pd.Series
) -> str:
    """A phrase such as "about 80 instances" or "a timing of 40s".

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
    if duel.answers_differ or not estimate.pairs:
        if counts[list(LIMIT_OF)].any(axis=None):
            return "higher limits"
        return more if (counts.solved < counts.runs).any() else f"{metric.noun} from both"
    # The interval's margin must shrink to the difference, or to the margin of equality.
    wanted = max(abs(estimate.mean), math.log(EQUAL_WITHIN))
    is_coarse = estimate.allowance > wanted / 2
    if is_coarse and not metric.timed:
        return "harder instances"
    turns = section.turns if metric.timed else None
    budget = 0.0  # stays 0 if the present one will do
    if is_coarse or estimate.by_round.size > estimate.by_instance.size:
        needed = _ROUNDS * seconds.sum() * min(_TIMED_INSTANCES / instances, 1)
        budget = max(needed, DEFAULT_BUDGET, 4 * turns.budget if turns else 0)
    growth = _growth(duel, wanted if budget else wanted - estimate.allowance)
    needs = []
    if growth > 1 or not budget:
        pairs = max(growth, 2) * estimate.pairs
        if turns and turns.sample is not None:
            budget = max(budget, turns.budget * min(max(growth, 2), _MOST_GROWTH_OF_BUDGET))
        has_a_number = estimate.pairs >= FEW and pairs <= _MOST_INSTANCES
        if has_a_number and pairs > instances:
            needs.append(f"about {_rounded_up(pairs):,} instances")
        elif not has_a_number and estimate.pairs == instances:
            needs.append(more)
    if budget:
        needs.append(f"a timing of {_rounded_up(budget)}s")
    return " and ".join(needs) or more


def _growth(duel: Duel, wanted: float) -> float:
    """By what factor the instances must grow, for a good chance of a margin under `wanted`."""
    size, freedom = duel.estimate.by_instance
    if math.isinf(size):
        return math.inf
    margin = size * float(t_quantile(min(freedom, 10**6), LEVEL / duel.correction))
    return 2 * (margin / wanted) ** 2


def _rounded_up(value: float) -> int:
    """Round up to one significant digit."""
    unit: int = 10 ** max(math.floor(math.log10(value)), 0)
    return math.ceil(value / unit) * unit
