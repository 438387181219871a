"""What differs between two sets of runs."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from boardbench.analysis.ratios import log_ratio
from boardbench.metrics import TIME
from boardsearch.core.result import ANSWERED, FAULTY, Status, exceeds

_KEYS = ["instance_key", "solver", "repetition"]
_NAMES = ["experiment", "instance_set", "instance"]
_ANSWERS = ["path_length", "path_cost", "solution_count", "distinct_count"]
COLUMNS = [
    *_KEYS,
    *_NAMES,
    "status",
    *_ANSWERS,
    "cpu_seconds",
    "wall_seconds",
    "threads",
    "cpu",
]


@dataclass(frozen=True)
class Changes:
    """The differences between the old runs and the new ones.

    `changes` has a row for each run and column that differs. `times` has a row for each solver.
    """

    paired: int
    only_old: int
    only_new: int
    changes: pd.DataFrame
    times: pd.DataFrame
    same_cpu: bool


def changes_between(old: pd.DataFrame, new: pd.DataFrame) -> Changes:
    """Compare each new run with the old run of the same instance key, solver and repetition.

    So runs still pair up after experiments, sets or instances are renamed or reordered. Any
    column beside COLUMNS is a counter.
    """
    counters = [column for column in new if column in old and column not in COLUMNS]
    old = _numbered_runs(old)
    new = _numbered_runs(new)
    pairs = _paired_runs(old, new)
    both_answered = pairs.status.isin(ANSWERED) & pairs.status_old.isin(ANSWERED)
    found = [_differences(pairs, "status", _status_is_worse(pairs))]
    old_weighted = _is_weighted(pairs.path_cost_old, pairs.path_length_old)
    new_weighted = _is_weighted(pairs.path_cost, pairs.path_length)
    weighted = old_weighted | new_weighted
    for column in (*_ANSWERS, *counters):
        before = pairs[f"{column}_old"]
        after = pairs[column]
        comparable = both_answered & before.notna() & after.notna()
        worse = pd.Series(column in _ANSWERS, pairs.index)
        if column == "path_length":  # where moves have costs, a longer path may be as good
            worse = (after > before) & ~weighted
        elif column == "path_cost":
            worse = exceeds(after, before)
            comparable &= weighted & (worse | exceeds(before, after))
        found.append(_differences(pairs[comparable], column, worse[comparable]))
    nontrivial = pairs.path_length.fillna(1) > 0  # false where the start is already the goal
    return Changes(
        paired=len(pairs),
        only_old=len(old) - pairs.row_old.nunique(),
        only_new=len(new) - len(pairs),
        changes=pd.concat(found).sort_values("worse", ascending=False, kind="stable"),
        times=_time_ratios(pairs[both_answered & nontrivial]),
        same_cpu=bool((pairs.cpu == pairs.cpu_old).all()),
    )


def _numbered_runs(runs: pd.DataFrame) -> pd.DataFrame:
    """The distinct runs of each experiment, with their index as the column `row`."""
    return runs.drop_duplicates([*_KEYS, "experiment"]).reset_index(names="row")


def _paired_runs(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """Each new run that has a matching old run, with the old run's columns as `…_old`."""
    pairs = new.merge(old, on=_KEYS, suffixes=("", "_old"))
    # A solver may run under different limits in two experiments, so prefer the old run from the
    # experiment of the same name.
    pairs = pairs.sort_values(
        "experiment", key=lambda name: name != pairs.experiment_old, kind="stable"
    )
    return pairs.drop_duplicates("row").sort_values("row")


def _is_weighted(path_cost: pd.Series, path_length: pd.Series) -> pd.Series:
    """Whether each path's cost differs from its length, which shows that moves have costs."""
    return path_cost.notna() & (path_cost != path_length)


def _status_is_worse(pairs: pd.DataFrame) -> pd.Series:
    lost = pairs.status_old.isin(ANSWERED) & (pairs.status != Status.SOLVED)
    return lost | (pairs.status.isin(FAULTY) & ~pairs.status_old.isin(FAULTY))


def _differences(pairs: pd.DataFrame, column: str, worse: pd.Series) -> pd.DataFrame:
    """A row for each pair of runs whose values of `column` differ."""
    dtype = {"status": "object", "path_cost": "float64"}.get(column, "int64")
    before = pairs[f"{column}_old"].astype(dtype).astype(object)
    after = pairs[column].astype(dtype).astype(object)
    table = pairs[[*_NAMES, "solver", "repetition"]].assign(
        column=column, old=before, new=after, worse=worse
    )
    return table[before != after]


def _time_ratios(pairs: pd.DataFrame) -> pd.DataFrame:
    """For each solver: the paired ratio of its new times to its old times, with an interval."""
    new_time = pairs.cpu_seconds.where(pairs.threads == 1, pairs.wall_seconds)
    old_time = pairs.cpu_seconds_old.where(pairs.threads_old == 1, pairs.wall_seconds_old)
    times = pd.DataFrame({"new": new_time, "old": old_time})
    medians = times.groupby([pairs.solver, pairs.instance_key]).median()
    rows = []
    for solver, part in medians.groupby("solver"):
        estimate = log_ratio(part["new"].to_numpy(), part["old"].to_numpy(), TIME)
        low, high = np.exp(estimate.interval())
        rows.append((solver, estimate.pairs, np.exp(estimate.mean), low, high))
    return pd.DataFrame(rows, columns=["solver", "pairs", "ratio", "low", "high"])
