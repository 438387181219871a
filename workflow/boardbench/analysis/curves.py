"""Curves over all instances, and trends across sizes and repetitions."""

import numpy as np
import pandas as pd

from boardbench.metrics import ITERATIONS, Metric

_MOST_POINTS = 400  # in one curve; more points would not be visible


def cumulative(reduced: pd.DataFrame, values: pd.Series) -> pd.DataFrame:
    """For each solver: how many instances it `answered` at a cost of at most each `value`."""
    curves = []
    frame = reduced[["solver", "covered"]].assign(value=values)
    for solver, part in frame.groupby("solver", observed=True):
        steps, counts = np.unique(part.value[part.covered].dropna(), return_counts=True)
        evenly_spaced = np.linspace(0, len(steps) - 1, min(len(steps), _MOST_POINTS))
        shown = np.unique(evenly_spaced.round().astype(int))
        points = (
            {"value": steps[shown], "answered": counts.cumsum()[shown]}
            if len(steps)
            else {"value": [np.nan], "answered": [0]}
        )
        curves.append(pd.DataFrame({"solver": solver, **points, "instances": len(part)}))
    return pd.concat(curves, ignore_index=True)


def relative_to_best(reduced: pd.DataFrame, metric: Metric) -> pd.Series:
    """Each cost ÷ the least on its instance, as in a performance profile (Dolan and Moré, 2002)."""
    costs = reduced[metric.name].clip(lower=metric.floor).where(reduced.covered)
    return costs / costs.groupby(reduced.instance_key).transform("min")


def cumulative_by_support(reduced: pd.DataFrame, values: pd.Series) -> pd.DataFrame:
    """`cumulative` within each `panel`: the instances that were given to the very same solvers.

    A solver that does not support an instance has not failed on it. But it must not look better
    for having only easy instances, so all the curves in a panel cover the same instances.
    """
    instance, _ = pd.factorize(reduced.instance_key)
    given = np.zeros((instance.max() + 1, len(reduced.solver.cat.categories)), bool)
    given[instance, reduced.solver.cat.codes] = True
    # Instances get the same number if their rows of `given` are equal.
    support = pd.DataFrame(given).groupby(list(range(given.shape[1])), sort=False).ngroup()
    curves: list[pd.DataFrame] = []
    for _, part in reduced.groupby(support.to_numpy()[instance]):
        sizes = list(part["size"].drop_duplicates().sort_values())
        name = ", ".join(sizes) if len(sizes) < 4 else f"{sizes[0]} to {sizes[-1]}"
        if any(curve.panel[0] == name for curve in curves):
            name += f" ({len(curves) + 1})"
        curves.append(cumulative(part, values[part.index]).assign(panel=name))
    return pd.concat(curves, ignore_index=True)


def growth(medians: pd.DataFrame, sides: pd.Series, metric: Metric) -> pd.DataFrame:
    """The factor by which the median grows when the side grows by 1, from a fit on the log scale.

    `medians` is from `summary.quartiles` by size; `sides` gives each size's side. Only sizes at
    which a solver answered every instance are fitted, and a solver needs three such sides.
    """
    rows = []
    complete = medians[medians.solved == medians.runs]
    for solver, part in complete.groupby("solver", observed=True):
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


def quality_over_effort(runs: pd.DataFrame, paths: pd.DataFrame) -> pd.DataFrame:
    """For each solver and `effort`: the mean of the best known cost ÷ the run's best cost so far.

    `paths` has each path's `run` (an index of `runs`), its `effort` and its `cost`, in the order in
    which the paths were found. To thin a curve, each tenfold growth in effort is cut into 100
    steps, and only the last point of each step is kept.
    """
    best = runs.optimal_cost.fillna(runs.groupby("instance_key").path_cost.transform("min"))
    quality = paths.run.map(best) / paths.cost
    gains = paths.assign(
        solver=runs.solver.loc[paths.run].array,
        gain=quality - quality.groupby(paths.run).shift(fill_value=0),
        step=np.ceil(100 * np.log10(paths.effort)),
    )
    curve = gains.groupby(["solver", "step"], observed=True).agg(
        effort=("effort", "max"), gain=("gain", "sum")
    )
    curve = curve.reset_index()
    counts = curve.solver.map(runs.solver.value_counts()).astype(int)
    quality = curve.groupby("solver", observed=True).gain.cumsum() / counts
    return curve[["solver", "effort"]].assign(runs=counts, quality=quality)
