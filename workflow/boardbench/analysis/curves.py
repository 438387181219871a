"""Curves over all instances, and trends across sizes and repetitions."""

import numpy as np
import pandas as pd

from boardbench.analysis.metrics import ITERATIONS, TIME, Metric

_MOST_POINTS = 400  # of one curve; more would not show


def cumulative(reduced: pd.DataFrame, values: pd.Series) -> pd.DataFrame:
    """For each solver: how many instances it `answered` at a cost of at most each `value`."""
    curves = []
    for solver, part in (
        reduced[["solver", "covered"]].assign(value=values).groupby("solver", observed=True)
    ):
        steps, counts = np.unique(part.value[part.covered].dropna(), return_counts=True)
        shown = np.unique(
            np.linspace(0, len(steps) - 1, min(len(steps), _MOST_POINTS)).round().astype(int)
        )
        points = (
            {"value": steps[shown], "answered": counts.cumsum()[shown]}
            if len(steps)
            else {"value": [np.nan], "answered": [0]}
        )
        curves.append(pd.DataFrame({"solver": solver, **points, "instances": len(part)}))
    return pd.concat(curves, ignore_index=True)


def performance_profile(reduced: pd.DataFrame) -> pd.DataFrame:
    """`cumulative`, of each time divided by the best on that instance (Dolan and Moré, 2002)."""
    times = reduced.time.clip(lower=TIME.floor).where(reduced.covered)
    return cumulative(reduced, times / times.groupby(reduced.instance_key).transform("min"))


def growth(medians: pd.DataFrame, sides: pd.Series, metric: Metric) -> pd.DataFrame:
    """The factor by which the median grows when the side grows by 1, from a fit on the log scale.

    `medians` is from `summary.quartiles` by size; `sides` gives each size's side. Only sizes at
    which a solver answered everything take part, and it needs three.
    """
    rows = []
    for solver, part in medians[medians.answered == medians.instances].groupby(
        "solver", observed=True
    ):
        side = sides[part["size"].astype(str)].to_numpy()
        if len(set(side)) >= 3:
            slope = np.polyfit(side, np.log(part["median"].clip(lower=metric.floor)), 1)[0]
            rows.append((solver, part["size"].iloc[0], part["size"].iloc[-1], np.exp(slope)))
    return pd.DataFrame(rows, columns=["solver", "smallest", "largest", "factor"])


def repetition_spread(runs: pd.DataFrame, covered: pd.Series) -> pd.DataFrame:
    """For solvers whose iterations differ between repetitions: their range, by size.

    `least`, `median` and `most` are over one instance's answered repetitions; each is then the
    median over the instances.
    """
    frame = runs.assign(covered=covered, value=runs[ITERATIONS.name].where(covered))
    frame = frame.drop_duplicates(["solver", "instance_key", "repetition"])
    each = frame.groupby(["size", "solver", "instance_key"], observed=True).agg(
        runs=("covered", "size"),
        answered=("covered", "sum"),
        least=("value", "min"),
        median=("value", "median"),
        most=("value", "max"),
    )
    varies = (each.least < each.most) | each.answered.between(1, each.runs - 1)
    each = each[varies.groupby("solver", observed=True).transform("any")]
    totals = {
        "runs": "sum",
        "answered": "sum",
        "least": "median",
        "median": "median",
        "most": "median",
    }
    return each.groupby(["size", "solver"], observed=True).agg(totals).reset_index()
