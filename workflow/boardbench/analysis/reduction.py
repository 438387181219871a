"""From runs to one row for each solver and distinct instance."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from boardbench.metrics import COSTS
from boardsearch.core.result import ANSWERED, Status

FAILURES = [str(status) for status in Status if status not in ANSWERED]
_KEYS = ["group", "instance_key", "solver"]


def per_instance(runs: pd.DataFrame, by: Sequence[str], time_limit: float | None) -> pd.DataFrame:
    """Reduce repetitions to one row, and count a repeated instance once in each group.

    | added column | meaning |
    |---|---|
    | `group` | a number for each value of the `by` columns |
    | `success` | the share of the repetitions that gave an answer |
    | each failure that occurs, such as `gave_up` | the share that ended with that status |
    | `covered` | whether any repetition gave an answer |
    | `trivial` | whether there was nothing to search |
    | `par2` | the time, or twice the limit for each failure |

    The costs of a row that is not covered are those at which its runs ended.
    """
    frame = distinct_runs(runs, by)
    penalty = np.nan if time_limit is None else 2 * time_limit
    ends = {status: frame.status == status for status in FAILURES}
    shares = {status: ended for status, ended in ends.items() if ended.any()}
    shares |= {"success": frame.covered, "par2": frame.time.where(frame.covered, penalty)}
    frame = frame.assign(**{name: values.astype(float) for name, values in shares.items()})
    if frame.repetition.nunique() > 1:
        frame = _over_repetitions(frame, list(shares))
    unsearched = (frame.status == Status.UNSOLVABLE) & (frame.iterations.fillna(0) == 0)
    trivial = unsearched.groupby(frame.instance_key).transform("all") | (frame.depth == 0)
    return frame.assign(trivial=trivial)


def distinct_runs(runs: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """Drop runs that repeat an instance within a group. Add the columns `group` and `covered`."""
    group = runs.groupby(list(by), observed=True, dropna=False).ngroup() if by else 0
    frame = runs.assign(group=group, covered=runs.status.isin(ANSWERED))
    repeated = frame.duplicated([*_KEYS, "repetition"])
    return frame[~repeated] if repeated.any() else frame


def _over_repetitions(frame: pd.DataFrame, shares: list[str]) -> pd.DataFrame:
    """Merge an instance's repetitions into one row, with the median of each cost.

    If only some repetitions answered, an effort (such as time) is instead the total over all of
    them ÷ the number of successes.
    """
    row = frame.groupby(_KEYS, observed=True).ngroup()

    def aggregate(values: pd.Series, statistic: str) -> pd.Series:
        return values.groupby(row).transform(statistic)

    reduced = {name: aggregate(frame[name], "mean") for name in shares}
    success = reduced["success"]
    counted = frame.covered | (success == 0)  # failed runs count only if no repetition answered
    all_or_none_answered = success % 1 == 0
    for metric in COSTS:
        values = frame[metric.name]
        reduced[metric.name] = aggregate(values.where(counted), "median")
        if metric.spent:
            expected = aggregate(values, "mean") / success
            reduced[metric.name] = reduced[metric.name].where(all_or_none_answered, expected)
    reduced["par2"] = reduced["par2"].mask(success == 1, reduced["time"])
    frame = frame.assign(**reduced, reference=aggregate(frame.reference, "median"))
    answered_first = frame.sort_values("covered", ascending=False, kind="stable")
    return answered_first.drop_duplicates(_KEYS).sort_index()


def searched(reduced: pd.DataFrame) -> pd.Series:
    """A mask of the rows that costs are taken from.

    Instances shown unsolvable without any search are left out, unless a group has no others.
    """
    ruled_out = reduced.trivial & (reduced.status == Status.UNSOLVABLE)
    return ~ruled_out | ruled_out.groupby(reduced.group).transform("all")


def common_instances(reduced: pd.DataFrame) -> pd.Series:
    """A mask of the rows that means are taken over: the instances that the strongest solvers share.

    A group's strongest solvers are those that answered most instances, so a weak solver cannot
    shrink the set to the easy instances. If the strongest have answered no instance in common, the
    later ones are dropped until the rest have.
    """
    instance = reduced.groupby(["group", "instance_key"]).ngroup().to_numpy()
    solver = reduced.solver.cat.codes.to_numpy()
    group = reduced.group.to_numpy()
    answered = np.zeros((instance.max() + 1, len(reduced.solver.cat.categories)), bool)
    answered[instance, solver] = reduced.covered & searched(reduced)
    group_of = np.zeros(len(answered), np.int64)
    group_of[instance] = group
    common = np.zeros(len(answered), bool)
    group_boundaries = np.flatnonzero(np.diff(group_of, prepend=-1, append=-1))
    for first, last in pairwise(group_boundaries):
        block = answered[first:last]
        counts = block.sum(axis=0)
        strongest = block[:, counts == counts.max()]
        # Column k marks the instances that all of the first k + 1 strongest solvers answered.
        shared = np.logical_and.accumulate(strongest, axis=1)
        last_nonempty = max(shared.any(axis=0).sum() - 1, 0)
        common[first:last] = shared[:, last_nonempty]
    return pd.Series(common[instance], reduced.index)
