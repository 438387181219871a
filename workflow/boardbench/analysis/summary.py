"""Coverage and averages, for each group and solver. The input is from `reduction.per_instance`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from boardbench.analysis.metrics import Metric
from boardsearch.outcome import ANSWERED, Status

FAILURES = [str(status) for status in Status if status not in ANSWERED]


def _with_groups(table: pd.DataFrame, reduced: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    values = reduced.drop_duplicates("group")[["group", *by]]
    return values.merge(table.reset_index(), on="group").sort_values(
        ["group", "solver"], ignore_index=True
    )


def coverage(reduced: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """Over all instances: how many were answered, PAR2, and how the others ended."""
    failures = {status: reduced.status == status for status in FAILURES}
    table = (
        reduced[["group", "solver", "covered", "par2"]]
        .assign(unlimited=reduced.par2.isna(), **failures)
        .groupby(["group", "solver"], observed=True)
        .agg(
            instances=("covered", "size"),
            answered=("covered", "sum"),
            coverage=("covered", "mean"),
            par2=("par2", "mean"),
            unlimited=("unlimited", "any"),
            **{status: (status, "sum") for status in FAILURES},
        )
    )
    table["par2"] = table.par2.mask(table.pop("unlimited"))
    return _with_groups(table, reduced, by)


def averages(
    reduced: pd.DataFrame, by: Sequence[str], metric: Metric, common: pd.Series
) -> pd.DataFrame:
    """n, mean, median and geometric mean over the `common` rows. The last leaves out depth 0."""
    values = reduced[metric.name].where(common)
    logs = np.log(values.mask(reduced.trivial).clip(lower=metric.floor))
    table = (
        reduced[["group", "solver"]]
        .assign(value=values, log=logs)
        .groupby(["group", "solver"], observed=True)
        .agg(
            n=("value", "count"),
            mean=("value", "mean"),
            median=("value", "median"),
            geomean=("log", "mean"),
        )
    )
    return _with_groups(table.assign(geomean=np.exp(table.geomean)), reduced, by)


def quartiles(reduced: pd.DataFrame, by: Sequence[str], metric: Metric) -> pd.DataFrame:
    """Quartiles over all instances, with one that was not answered counted as infinitely costly.

    So, unlike a mean, they cannot be improved by failing on the hard instances.
    """
    values = reduced[metric.name].where(reduced.covered, np.inf)
    frame = reduced[["group", "solver", "covered"]].assign(value=values)
    measured = reduced[metric.name].notna() | ~reduced.covered.groupby(
        reduced.solver, observed=True
    ).transform("any")
    frame = frame[values.notna() & measured.groupby(reduced.solver, observed=True).transform("any")]
    grouped = frame.groupby(["group", "solver"], observed=True)
    table = grouped.agg(instances=("covered", "size"), answered=("covered", "sum"))
    ordered = frame.sort_values(["group", "solver", "value"]).value.to_numpy()
    first = table.instances.cumsum().to_numpy() - table.instances.to_numpy()
    for name, share in (("lower", 0.25), ("median", 0.5), ("upper", 0.75)):
        place = first + share * (table.instances.to_numpy() - 1)
        table[name] = (
            ordered[np.floor(place).astype(int)] + ordered[np.ceil(place).astype(int)]
        ) / 2
    return _with_groups(table, reduced, by)


def is_best(table: pd.DataFrame, column: str, less_is_better: bool = True) -> pd.Series:
    """Which rows have their group's best value, in groups where that tells solvers apart."""
    grouped = table.groupby("group")[column]
    best, worst = (
        grouped.transform(end) for end in (("min", "max") if less_is_better else ("max", "min"))
    )
    return (table[column] == best) & (best != worst)
