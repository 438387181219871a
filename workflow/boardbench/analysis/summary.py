"""Coverage and averages, for each group and solver. The input is from `reduction.per_instance`."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pandas as pd

from boardbench.analysis import inference
from boardbench.analysis.inference import FEWEST_PAIRS
from boardbench.analysis.reduction import FAILURES, distinct_runs, searched
from boardbench.metrics import MEMORY, Metric
from boardsearch.core.result import Status

_KEYS = ["group", "solver"]
_LIMITS = [Status.TIME_LIMIT, Status.NODE_LIMIT, Status.MEMORY_LIMIT]


def _with_groups(table: pd.DataFrame, reduced: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """Turn a table indexed by group and solver into rows that have each group's `by` columns."""
    values = reduced[["group", *by]].drop_duplicates("group")
    return values.merge(table.reset_index(), on="group").sort_values(_KEYS, ignore_index=True)


def coverage(reduced: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """Over all instances: how many were answered, PAR2, and how the others ended.

    If an instance's repetitions ended in several ways, each status gets its share of the instance.
    """
    occurring = [status for status in FAILURES if status in reduced]
    table = (
        reduced[[*_KEYS, "success", "par2", *occurring]]
        .assign(unlimited=reduced.par2.isna())
        .groupby(_KEYS, observed=True)
        .agg(
            instances=("success", "size"),
            answered=("success", "sum"),
            coverage=("success", "mean"),
            par2=("par2", "mean"),
            unlimited=("unlimited", "any"),
            **{status: (status, "sum") for status in occurring},
        )
    )
    table["par2"] = table.par2.mask(table.pop("unlimited"))
    columns = ["instances", "answered", "coverage", "par2", *FAILURES]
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
    table = grouped.covered.agg(runs="size", successes="sum", success="mean")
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
    effective = effective.mask(instances < FEWEST_PAIRS, table.runs)
    trials = effective.where(is_random, instances)
    low, high = inference.share_interval(table.success, trials)
    table.insert(0, "instances", instances)
    table["low"] = low.where(trials >= FEWEST_PAIRS)
    table["high"] = high.where(trials >= FEWEST_PAIRS)
    expected = grouped[names].sum(min_count=1).div(table.successes, axis=0)
    expected = expected[is_random & (table.successes > 0)].add_prefix("expected_")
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
    if len(values) < FEWEST_PAIRS:
        return np.nan, np.nan
    margin = float(inference.t_quantile(len(values) - 1)) * values.sem()
    return max(values.mean() - margin, values.min()), min(values.mean() + margin, values.max())


def averages(
    reduced: pd.DataFrame, by: Sequence[str], metric: Metric, common: pd.Series
) -> pd.DataFrame:
    """The median of `quartiles`, and the mean and geometric mean over the `common` instances.

    `n` is how many common instances a solver answered. The solver has means only if it answered
    them all. If limits stopped it on the rest, `least_mean` and `least_geomean` are lower bounds
    from the effort that it had spent by then. Geometric means skip depth 0.
    """
    stopped = reduced.status.isin(_LIMITS) & metric.spent
    values = reduced[metric.name].where(common & (reduced.covered | stopped))
    table = (
        reduced[_KEYS]
        .assign(
            common=common,
            answered=values.notna() & reduced.covered,
            failed=common & ~reduced.covered,
            lost=common & ~reduced.covered & values.isna(),
            value=values,
            log=np.log(values.mask(reduced.trivial).clip(lower=metric.floor)),
        )
        .groupby(_KEYS, observed=True)
        .agg(
            given=("common", "sum"),
            failed=("failed", "any"),
            lost=("lost", "any"),
            n=("answered", "sum"),
            mean=("value", "mean"),
            geomean=("log", "mean"),
        )
    )
    table["geomean"] = np.exp(table.geomean)
    if metric == MEMORY:  # 0 means too small to measure, so there is no geometric mean
        has_zero = values.eq(0).groupby([reduced.group, reduced.solver], observed=True).any()
        table["geomean"] = table.geomean.mask(has_zero)
    was_given_all = table.given == table.given.groupby("group").transform("max")
    comparable = was_given_all & ~table.lost
    means = table[["mean", "geomean"]]
    exact = means[comparable & ~table.failed]
    lower_bounds = means[comparable & table.failed].add_prefix("least_")
    table = table[["n"]].join([exact, lower_bounds])
    table.insert(2, "median", _quartiles(reduced, metric)["median"])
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
    frame = reduced[[*_KEYS, "success"]].assign(value=values)
    frame = frame[values.notna() & (reports | never_answers) & searched(reduced)]
    table = frame.groupby(_KEYS, observed=True).success.agg(instances="size", answered="sum")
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
