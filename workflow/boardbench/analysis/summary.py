"""Coverage and averages, for each group and solver. The input is from `reduction.per_instance`."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pandas as pd

from boardbench.analysis import inference
from boardbench.analysis.inference import FEW
from boardbench.analysis.reduction import FAILURES, distinct_runs, searched
from boardbench.metrics import MEMORY, Metric
from boardsearch.core.result import Status

_KEYS = ["group", "solver"]


def _with_groups(table: pd.DataFrame, reduced: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """Turn a table indexed by group and solver into rows that have each group's `by` columns."""
    values = reduced[["group", *by]].drop_duplicates("group")
    return values.merge(table.reset_index(), on="group").sort_values(_KEYS, ignore_index=True)


def coverage(reduced: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """For all instances: how many `runs` were `solved`, how the others ended, and PAR2."""
    counts = ["solved", "runs", *(status for status in FAILURES if status in reduced)]
    grouped = reduced.groupby(_KEYS, observed=True)
    table = grouped[counts].sum()
    table["instances"] = grouped.size()
    table["coverage"] = table.solved / table.runs
    table["par2"] = grouped.par2.mean().where(grouped.par2.count() == table.instances)
    columns = ["instances", "solved", "runs", "coverage", "par2", *FAILURES]
    return _with_groups(table.reindex(columns=columns, fill_value=0), reduced, by)


def success_rates(
    runs: pd.DataFrame, by: Sequence[str], random: Collection[str], costs: Sequence[Metric]
) -> pd.DataFrame:
    """The share of runs that gave an answer, and its 95% interval, from the unreduced runs.

    For the `random` solvers, `expected_…` is each cost of all runs ÷ the successes.
    """
    frame = distinct_runs(runs, by)
    names = [metric.name for metric in costs]
    grouped = frame.groupby(_KEYS, observed=True)
    table = grouped.covered.agg(runs="size", solved="sum", success="mean")
    instance_success = frame.groupby([*_KEYS, "instance_key"], observed=True).covered.mean()
    spread = instance_success.groupby(_KEYS, observed=True).agg(["size", "var"])
    instances = spread["size"]
    is_random = table.index.get_level_values("solver").isin(random)
    # Repetitions of one instance are alike, so they are worth fewer independent trials than their
    # number (Korn and Graubard, 1998).
    effective = table.success * (1 - table.success) * instances / spread["var"]
    effective *= (inference.Z / inference.t_quantile(instances - 1)) ** 2
    effective = effective.fillna(0).clip(instances, table.runs)
    # With few instances, every run is a trial, and the interval describes just those instances.
    effective = effective.mask(instances < FEW, table.runs)
    trials = effective.where(is_random, instances)
    low, high = inference.share_interval(table.success, trials)
    table.insert(0, "instances", instances)
    table["low"] = low.where(trials >= FEW)
    table["high"] = high.where(trials >= FEW)
    expected = grouped[names].sum(min_count=1).div(table.solved, axis=0)
    expected = expected[is_random & (table.solved > 0)].add_prefix("expected_")
    return _with_groups(table.join(expected), frame, by)


def steps_by_outcome(runs: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """The mean iterations of the runs that were `solved` and that `gave_up`, with 95% intervals."""
    frame = distinct_runs(runs, by)
    columns: dict[str, pd.Series] = {}
    for status in (Status.SOLVED, Status.GAVE_UP):
        steps = frame.iterations.where(frame.status == status).astype(float)
        grouped = steps.groupby([frame.group, frame.solver], observed=True)
        ends = grouped.apply(lambda values: _mean_ends(values.dropna()))
        columns |= {
            f"steps_{status}": grouped.mean(),
            f"steps_{status}_low": ends.str[0],
            f"steps_{status}_high": ends.str[1],
        }
    return _with_groups(pd.DataFrame(columns), frame, by)


def _mean_ends(values: pd.Series) -> tuple[float, float]:
    """Student's interval, within the range of the values."""
    if len(values) < FEW:
        return np.nan, np.nan
    margin = float(inference.t_quantile(len(values) - 1)) * values.sem()
    return max(values.mean() - margin, values.min()), min(values.mean() + margin, values.max())


def averages(reduced: pd.DataFrame, by: Sequence[str], metric: Metric) -> pd.DataFrame:
    """The median of `quartiles`, and the mean and geometric mean, which skips depth 0.

    Of a group's `instances`, a solver answered `n` with a value. For an effort, such as time, it
    has means only if it failed on none. Otherwise `least_mean` and `least_geomean` are lower
    bounds, in which a failure counts with what it had spent. Other metrics' means are over the `n`.
    """
    counted = searched(reduced)
    answered = counted & reduced.covered & reduced[metric.name].notna()
    failed = counted & ~reduced.covered
    values = reduced[metric.name].where(answered)
    if metric.spent:
        reports = reduced[metric.name].notna().groupby(reduced.solver.cat.codes).transform("any")
        values = values.mask(failed & reports, reduced[metric.name].fillna(0))
    frame = reduced[[*_KEYS, "solved", "runs"]].assign(
        given=counted,
        n=answered,
        failed=failed,
        zeros=values == 0,
        mean=values,
        geomean=np.log(values.mask(reduced.trivial).clip(lower=metric.floor)),
    )
    grouped = frame.groupby(_KEYS, observed=True)
    table = grouped[["solved", "runs", "given", "n", "failed", "zeros"]].sum()
    table["instances"] = table.given.groupby("group").transform("max")
    means = grouped[["mean", "geomean"]].mean()
    means["geomean"] = np.exp(means.geomean)
    if metric == MEMORY:  # 0 means too small to measure, so there is no geometric mean
        means["geomean"] = means.geomean.mask(table.zeros > 0)
    is_bound = (table.failed > 0) & metric.spent
    # A solver that supports only some of a group's instances has had the easy ones.
    is_comparable = table.given == table.instances
    exact = means[is_comparable & ~is_bound]
    bounds = means[is_comparable & is_bound].add_prefix("least_")
    table = table[["instances", "solved", "runs", "n"]].join([exact, bounds])
    table.insert(5, "median", _quartiles(reduced, metric)["median"])
    return _with_groups(table, reduced, by)


def quartiles(reduced: pd.DataFrame, by: Sequence[str], metric: Metric) -> pd.DataFrame:
    """Quartiles over all instances, with one that was not answered counted as infinitely costly.

    So, unlike a mean, they cannot be improved by failing on the hard instances.
    """
    return _with_groups(_quartiles(reduced, metric), reduced, by)


def _quartiles(reduced: pd.DataFrame, metric: Metric) -> pd.DataFrame:
    values = reduced[metric.name].where(reduced.covered, np.inf)
    solvers = reduced.solver.cat.codes
    reports = reduced[metric.name].notna().groupby(solvers).transform("any")
    never_answers = ~reduced.covered.groupby(solvers).transform("any")
    frame = reduced[[*_KEYS, "solved", "runs"]].assign(value=values)
    frame = frame[values.notna() & (reports | never_answers) & searched(reduced)]
    grouped = frame.groupby(_KEYS, observed=True)
    table = grouped[["solved", "runs"]].sum()
    table.insert(0, "instances", grouped.size())
    ordered = frame.sort_values([*_KEYS, "value"]).value.to_numpy()
    first = table.instances.cumsum().to_numpy() - table.instances.to_numpy()
    for name, share in (("lower", 0.25), ("median", 0.5), ("upper", 0.75)):
        position = first + share * (table.instances.to_numpy() - 1)
        below = ordered[np.floor(position).astype(int)]
        above = ordered[np.ceil(position).astype(int)]
        table[name] = (below + above) / 2
    return table


def is_best(
    table: pd.DataFrame,
    column: str,
    winners: Mapping[int, str | None] | None = None,
    less_is_better: bool = True,
) -> pd.Series:
    """Mark the row that has its group's unique best value.

    If `winners` is given, the row's solver must also be the group's winner.
    """
    values = table[column].astype(float)
    best = values == values.groupby(table.group).transform("min" if less_is_better else "max")
    best &= (best.groupby(table.group).transform("sum") == 1) & np.isfinite(values)
    if winners is None:
        return best & (values.groupby(table.group).transform("count") > 1)
    return best & (table.solver.astype(object) == table.group.map(winners))
