"""Cross-checks runs: a verified path refutes other runs' claims of optimal or unsolvable."""

from typing import Protocol

import pandas as pd

from boardsearch.core.result import Status, exceeds


class _SolvedRun(Protocol):
    """A row of the runs, from `itertuples`."""

    bound: float
    path_cost: float
    path_length: float


def _verified_paths(runs: pd.DataFrame) -> pd.DataFrame:
    return runs[(runs.status == Status.SOLVED) & runs.verified.eq(True)]


def cheapest_costs(runs: pd.DataFrame, instances: pd.DataFrame) -> pd.Series:
    """By instance key: the cost of the cheapest verified path, or the generator's depth."""
    costs = instances.groupby("instance_key")[["depth"]].min()
    costs["found"] = _verified_paths(runs).groupby("instance_key").path_cost.min()
    return costs.min(axis=1)


def optimal_costs(runs: pd.DataFrame, instances: pd.DataFrame) -> pd.DataFrame:
    """By instance key: the `cheapest` verified path, the `proven` and the known `optimal` costs.

    `runs` has instance_key, status, verified, path_cost and bound. `instances` has instance_key
    and, where every move costs 1, a generator's `depth` and a file's `stated_length`.
    """
    paths = _verified_paths(runs)
    known = instances.groupby("instance_key")[["depth", "stated_length"]].min()
    cheapest = cheapest_costs(runs, instances)
    known["cheapest"] = cheapest
    claimed_optimal = paths[paths.bound == 1].groupby("instance_key").path_cost.min()
    claimed = known.depth.fillna(claimed_optimal)
    known["proven"] = cheapest.where(claimed.notna() & ~exceeds(claimed, cheapest))
    unrefuted_length = known.stated_length.mask(known.stated_length > cheapest)
    known["optimal"] = known.proven.fillna(unrefuted_length)
    known["solvable"] = known.index.isin(paths.instance_key) | known.depth.notna()
    return known


def refutations(runs: pd.DataFrame, known: pd.DataFrame) -> pd.Series:
    """For each run that is refuted, the reason."""
    cheapest = runs.instance_key.map(known.cheapest)
    beaten = (runs.status == Status.SOLVED) & exceeds(runs.path_cost, runs.bound * cheapest)
    denied = (runs.status == Status.UNSOLVABLE) & runs.instance_key.map(known.solvable)
    reasons = list(map(_broken_bound, runs[beaten].itertuples(), cheapest[beaten]))
    wrongly_denied = "it says unsolvable, but another run's solution was verified"
    return pd.concat(
        [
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


def disagreements(instances: pd.DataFrame, known: pd.DataFrame) -> list[str]:
    """A message for each `optimal_length` in an instance file that the runs contradict."""
    listed = instances[instances.stated_length.notna()]
    shortest = listed.instance_key.map(known.cheapest)
    proven = listed.instance_key.map(known.proven)
    wrong = (listed.stated_length > shortest) | (listed.stated_length < proven)
    return [
        f"{row.origin}: the file gives optimal_length {row.stated_length:.0f}, "
        f"but the shortest verified path has {length:.0f} moves."
        for row, length in zip(listed[wrong].itertuples(), shortest[wrong], strict=True)
    ]


def disputed_counts(runs: pd.DataFrame) -> int:
    """On how many instances the solvers' counts differ, with no known total to say who is right."""
    counts = runs[runs.solution_count.notna() & runs.verified.isna()]
    return int((counts.groupby("instance_key").solution_count.nunique() > 1).sum())
