"""From runs to one row for each solver and distinct instance."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from boardbench.metrics import COSTS, PAR2, Metric
from boardsearch.core.result import ANSWERED, Status

FAILURES = [str(status) for status in Status if status not in ANSWERED]
_KEYS = ["group", "instance_key", "solver"]


def per_instance(
    runs: pd.DataFrame,
    by: Sequence[str],
    time_limit: float | None,
    random: Collection[str] = (),
    costs: Sequence[Metric] = COSTS,
) -> pd.DataFrame:
    """Reduce repetitions to one row, and count a repeated instance once in each group.

    A cost is the median of the repetitions, with a failed one as infinitely costly. For the
    `random` solvers it is the expected cost of a first success instead.

    | added column | meaning |
    |---|---|
    | `group` | a number for each value of the `by` columns |
    | `runs`, `solved` | how many repetitions there are, and how many gave an answer |
    | `success` | `solved` ÷ `runs` |
    | each failure that occurs, such as `gave_up` | how many ended with that status |
    | `covered` | whether the costs are finite. If not, they are what a run spent until it ended |
    | `is_expected` | whether the costs are expected costs |
    | `trivial` | whether there was nothing to search |
    | `par2` | the time, or twice the limit for each failure |
    """
    frame = distinct_runs(runs, by)
    penalty = np.nan if time_limit is None else 2 * time_limit
    endings = {status: frame.status == status for status in FAILURES}
    counts = {status: ended.astype("int32") for status, ended in endings.items() if ended.any()}
    counts["solved"] = frame.covered.astype("int32")
    counts["runs"] = np.int32(1)
    frame = frame.assign(**counts, par2=frame.time.where(frame.covered, penalty), is_expected=False)
    if frame.repetition.nunique() > 1:
        frame = _over_repetitions(frame, list(counts), random, costs)
    unsearched = (frame.status == Status.UNSOLVABLE) & (frame.iterations.fillna(0) == 0)
    trivial = unsearched.groupby(frame.instance_key).transform("all") | (frame.depth == 0)
    return frame.assign(trivial=trivial, success=frame.solved / frame.runs)


def distinct_runs(runs: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """Drop runs that repeat an instance within a group. Add the columns `group` and `covered`."""
    group = runs.groupby(list(by), observed=True, dropna=False).ngroup() if by else 0
    frame = runs.assign(group=group, covered=runs.status.isin(ANSWERED))
    repeated = frame.duplicated([*_KEYS, "repetition"])
    return frame[~repeated] if repeated.any() else frame


def _over_repetitions(
    frame: pd.DataFrame, counts: list[str], random: Collection[str], costs: Sequence[Metric]
) -> pd.DataFrame:
    """Merge each instance's repetitions into one row."""
    row = frame.groupby(_KEYS, observed=True).ngroup()
    merged = {name: frame[name].groupby(row).transform("sum") for name in counts}
    is_expected = frame.solver.isin(random)
    most_answered = 2 * merged["solved"] > merged["runs"]
    covered = most_answered | (is_expected & (merged["solved"] > 0))
    for metric in (*costs, PAR2):
        values = frame[metric.name]
        if metric == PAR2:
            mean = values.groupby(row).transform("mean")
            cost = merged["time"].where(merged["solved"] == merged["runs"], mean)
        else:
            ranked = values.mask(most_answered & ~frame.covered, np.inf)
            cost = ranked.groupby(row).transform("median").replace(np.inf, np.nan)
        if random:
            expected, error = _expected_cost(values, frame.covered, row, metric)
            cost = cost.mask(is_expected & covered, expected)
            merged[f"{metric.name}_error"] = error.where(is_expected, 0).fillna(0)
        merged[metric.name] = cost
    # The row that is kept has a status that agrees with `covered`.
    disagrees = frame.covered != covered
    frame = frame.assign(**merged, covered=covered, is_expected=is_expected)
    return frame.loc[disagrees.sort_values(kind="stable").index].drop_duplicates(_KEYS).sort_index()


def _expected_cost(
    values: pd.Series, answered: pd.Series, row: pd.Series, metric: Metric
) -> tuple[pd.Series, pd.Series]:
    """For the repetitions of each `row`: the cost for each success, and the error of its logarithm.

    The effort of a failed repetition counts too. Its path length or its memory does not.
    """
    successes = answered.astype(float)
    if metric == PAR2:  # it has a value for a failure already
        successes[:] = 1
    elif not metric.spent:
        values = values.where(answered, 0)
    mean_value = values.groupby(row).transform("mean")
    success = successes.groupby(row).transform("mean")
    influence = values / mean_value - successes / success  # the delta method
    return mean_value / success, influence.groupby(row).transform("sem")


def searched(reduced: pd.DataFrame) -> pd.Series:
    """A mask of the rows that costs are taken from.

    Instances shown unsolvable without any search are left out, unless a group has no others.
    """
    ruled_out = reduced.trivial & (reduced.status == Status.UNSOLVABLE)
    return ~ruled_out | ruled_out.groupby(reduced.group).transform("all")
