"""From runs to one row for each solver and distinct instance."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from boardbench.analysis.metrics import COSTS
from boardsearch.outcome import ANSWERED, Status


def per_instance(runs: pd.DataFrame, by: Sequence[str], time_limit: float | None) -> pd.DataFrame:
    """Reduce repetitions to their median, and count a repeated instance once in each group.

    Adds `group`, a number for each value of the `by` columns; `covered`, true if every repetition
    gave an answer; `trivial`, true if there was nothing to search; and `par2`. The costs of a run
    that is not covered stay as they were when it ended, and its `status` is its first failure's.
    """
    group = runs.groupby(list(by), observed=True, dropna=False).ngroup() if by else 0
    keys = ["group", "instance_key", "solver"]
    frame = runs.assign(group=group, covered=runs.status.isin(ANSWERED))
    frame = frame.drop_duplicates([*keys, "repetition"])
    if frame.repetition.nunique() > 1:
        costs = [metric.name for metric in COSTS]
        frame[costs] = frame.groupby(keys, observed=True)[costs].transform("median")
        frame = frame.sort_values("covered", kind="stable").drop_duplicates(keys).sort_index()
    unsearched = (frame.status == Status.UNSOLVABLE) & (frame.iterations.fillna(0) == 0)
    trivial = unsearched.groupby(frame.instance_key).transform("all") | (frame.depth == 0)
    penalty = np.nan if time_limit is None else 2 * time_limit
    return frame.assign(trivial=trivial, par2=frame.time.where(frame.covered, penalty))


def commonly_solved(reduced: pd.DataFrame) -> pd.Series:
    """Which rows to average: in each group, the instances that every solver answered.

    Where there are none, the solver that answered fewest is set aside, and so on until there are,
    so one weak solver cannot make the others incomparable. Instances that were decided without a
    search stay out.
    """
    instance = reduced.groupby(["group", "instance_key"]).ngroup().to_numpy()
    solver, group = reduced.solver.cat.codes.to_numpy(), reduced.group.to_numpy()
    usable = reduced.covered & ~(reduced.trivial & (reduced.status == Status.UNSOLVABLE))
    answered = np.zeros((instance.max() + 1, len(reduced.solver.cat.categories)), bool)
    answered[instance, solver] = usable
    group_of = np.zeros(len(answered), np.int64)
    group_of[instance] = group
    common = np.zeros_like(answered)
    starts = np.flatnonzero(np.diff(group_of, prepend=-1, append=-1))
    for first, last in pairwise(starts):
        block = answered[first:last]
        strongest_first = np.argsort(-block.sum(axis=0), kind="stable")
        shared = np.logical_and.accumulate(block[:, strongest_first], axis=1)
        if kept := int(shared.any(axis=0).sum()):
            common[first:last, strongest_first[:kept]] = shared[:, kept - 1, None]
    return pd.Series(common[instance, solver], reduced.index)
