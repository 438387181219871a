"""Cross-checks runs: a verified path refutes other runs' claims of optimal or unsolvable.

A cost that comes without its path refutes nothing, but other runs may refute it.
"""

from typing import Protocol

import pandas as pd

from boardsearch.base.notation import format_count
from boardsearch.core.result import ROUNDED, Status, exceeds, is_rounded_from

_MOST_MESSAGES = 20


class _SolvedRun(Protocol):
    """A row of the runs, from `itertuples`."""

    bound: float
    path_cost: float
    path_length: float


def _verified_paths(runs: pd.DataFrame) -> pd.DataFrame:
    return runs[(runs.status == Status.SOLVED) & runs.verified.eq(True)]


def _unsolvable_keys(runs: pd.DataFrame) -> pd.Series:
    """The instances without a path. A run that says so is believed only if the verifier agrees."""
    return runs.instance_key[(runs.status == Status.UNSOLVABLE) & runs.verified.eq(True)]


def _bare_costs(runs: pd.DataFrame) -> pd.DataFrame:
    """The runs that gave a cost and no path."""
    return runs[(runs.status == Status.SOLVED) & runs.path_cost.notna() & runs.verified.isna()]


def cheapest_costs(runs: pd.DataFrame, instances: pd.DataFrame) -> pd.Series:
    """By instance key: the cost of the cheapest verified path, or the generator's depth."""
    costs = instances.groupby("instance_key")[["depth"]].min()
    costs["found"] = _verified_paths(runs).groupby("instance_key").path_cost.min()
    return costs.min(axis=1)


def optimal_costs(runs: pd.DataFrame, instances: pd.DataFrame) -> pd.DataFrame:
    """By instance key: the `cheapest` verified path, the `proven` and the known `optimal` costs.

    `runs` has instance_key, status, verified, path_cost and bound. `instances` has instance_key
    and a generator's `depth`, where every move costs 1. It also has the optimum that a file has
    `stated`, and the `tolerance` of that.
    """
    paths = _verified_paths(runs)
    known = instances.groupby("instance_key")[["depth", "stated", "tolerance"]].min()
    cheapest = cheapest_costs(runs, instances)
    known["cheapest"] = cheapest
    claimed_optimal = paths[paths.bound == 1].groupby("instance_key").path_cost.min()
    claimed = known.depth.fillna(claimed_optimal)
    known["proven"] = cheapest.where(claimed.notna() & ~exceeds(claimed, cheapest))
    is_attained = (known.stated - cheapest).abs() <= known.tolerance
    unrefuted = known.stated.mask(known.stated > cheapest).mask(is_attained, cheapest)
    known["optimal"] = known.proven.fillna(unrefuted)
    known["solvable"] = known.index.isin(paths.instance_key) | known.depth.notna()
    return known


def unrounded_costs(runs: pd.DataFrame, known: pd.DataFrame) -> pd.Series:
    """For each run whose bare cost is a rounding of the cheapest verified one: that exact cost."""
    bare = _bare_costs(runs)
    cheapest = bare.instance_key.map(known.cheapest)
    return cheapest[is_rounded_from(bare.path_cost, cheapest)].astype(float)


def refutations(runs: pd.DataFrame, known: pd.DataFrame) -> pd.Series:
    """For each run that is refuted, the reason."""
    cheapest = runs.instance_key.map(known.cheapest)
    beaten = (runs.status == Status.SOLVED) & exceeds(runs.path_cost, runs.bound * cheapest)
    denied = (runs.status == Status.UNSOLVABLE) & runs.instance_key.map(known.solvable)
    reasons = list(map(_broken_bound, runs[beaten].itertuples(), cheapest[beaten]))
    wrongly_denied = "it says unsolvable, but another run's solution was verified"
    bare = _bare_costs(runs)
    proven = bare.instance_key.map(known.proven)
    too_cheap = exceeds(proven, bare.path_cost)
    under_optimum = [
        f"it gives the cost {cost:.9g}, but the optimum is {optimum:.9g}"
        for cost, optimum in zip(bare.path_cost[too_cheap], proven[too_cheap], strict=True)
    ]
    impossible = bare.index[bare.instance_key.isin(_unsolvable_keys(runs))]
    return pd.concat(
        [
            pd.Series(under_optimum, bare.index[too_cheap], object),
            pd.Series("it gives a cost, but there is no path", impossible, object),
            pd.Series(reasons, runs.index[beaten], object),
            pd.Series(wrongly_denied, runs.index[denied], object),
        ]
    )


def _broken_bound(run: _SolvedRun, best: float) -> str:
    """The message for a run whose claimed bound is refuted by a verified path of cost `best`."""
    if run.bound != 1:
        return (
            f"it claims to cost at most {run.bound:g} × the optimum, but its path costs "
            f"{run.path_cost:.9g} and a verified one {best:.9g}"
        )
    if run.path_cost == run.path_length:
        claim = f"{run.path_cost:.0f} moves are the fewest"
        return f"it claims that {claim}, but a verified path has {best:.9g}"
    return f"it claims that {run.path_cost:.9g} is the least cost, but a verified one is {best:.9g}"


def disagreements(runs: pd.DataFrame, instances: pd.DataFrame, known: pd.DataFrame) -> list[str]:
    """A message for each of the first few optima in instance files that the runs contradict.

    `instances` also has each `origin`, and the file's `StatedOptimum` as `optimum`.
    """
    listed = instances[instances.stated.notna()]
    cheapest = listed.instance_key.map(known.cheapest)
    proven = listed.instance_key.map(known.proven)
    too_high = listed.stated - listed.tolerance > cheapest
    too_low = listed.stated + listed.tolerance < proven
    wrong = too_high | too_low
    messages = [
        f"{row.origin}: {row.optimum.contradiction(cost)}."
        for row, cost in zip(listed[wrong].itertuples(), cheapest[wrong], strict=True)
    ]
    for origin in listed.origin[listed.instance_key.isin(_unsolvable_keys(runs))]:
        messages.append(f"{origin}: the file gives an optimum, but there is no path.")
    if len(messages) > _MOST_MESSAGES:
        others = len(messages) - _MOST_MESSAGES
        messages[_MOST_MESSAGES:] = [f"The runs contradict {others:,} more optima of the files."]
    return messages


def disputed_costs(runs: pd.DataFrame, known: pd.DataFrame) -> list[str]:
    """A message if bare costs contradict each other or a file, and no verified path decides."""
    bare = _bare_costs(runs)
    bare = bare[bare.instance_key.map(known.proven).isna()]
    stated = bare.instance_key.map(known.stated)
    tolerance = bare.instance_key.map(known.tolerance) + ROUNDED * stated
    lowest = bare.groupby("instance_key").path_cost.transform("min").clip(upper=stated + tolerance)
    claims_too_much = (bare.path_cost > bare.bound * lowest) & ~is_rounded_from(
        bare.path_cost, bare.bound * lowest
    )
    disputed = bare.instance_key[claims_too_much | (bare.path_cost < stated - tolerance)].nunique()
    if not disputed:
        return []
    return [
        f"On {format_count(disputed, 'instance')}, a cost without a path contradicts another such "
        "cost or the file's optimum. Add an optimal solver that gives paths, to settle it."
    ]


def disputed_counts(runs: pd.DataFrame) -> int:
    """On how many instances the solvers' counts differ, with no known total to say who is right."""
    counts = runs[runs.solution_count.notna() & runs.verified.isna()]
    return int((counts.groupby("instance_key").solution_count.nunique() > 1).sum())
