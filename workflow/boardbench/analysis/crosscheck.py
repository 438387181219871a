"""Holds all runs against each other. One verified path refutes any claim that it beats."""

import pandas as pd

from boardsearch.core.result import Status


def _verified_paths(runs: pd.DataFrame) -> pd.DataFrame:
    return runs[(runs.status == Status.SOLVED) & runs.verified.eq(True)]


def shortest_lengths(runs: pd.DataFrame, instances: pd.DataFrame) -> pd.Series:
    """By instance key: the length of the shortest verified path, or the generator's depth."""
    lengths = instances.groupby("instance_key")[["depth"]].min()
    lengths["found"] = _verified_paths(runs).groupby("instance_key").path_length.min()
    return lengths.min(axis=1)


def optimal_lengths(runs: pd.DataFrame, instances: pd.DataFrame) -> pd.DataFrame:
    """By instance key: the `shortest` verified path, the `proven` and known `optimal` lengths.

    `runs` has instance_key, status, verified, path_length and claims_optimal. `instances` has
    instance_key, a generator's `depth` and a file's `stated_length`.
    """
    paths = _verified_paths(runs)
    known = instances.groupby("instance_key")[["depth", "stated_length"]].min()
    known["shortest"] = shortest_lengths(runs, instances)
    claimed = paths[paths.claims_optimal.eq(True)].groupby("instance_key").path_length.min()
    known["proven"] = known.depth.fillna(claimed).where(lambda length: length == known.shortest)
    known["optimal"] = known.proven.fillna(
        known.stated_length.mask(known.stated_length > known.shortest)
    )
    known["solvable"] = known.index.isin(paths.instance_key) | known.depth.notna()
    return known


def refutations(runs: pd.DataFrame, known: pd.DataFrame) -> pd.Series:
    """For each run that is refuted, the reason."""
    shortest = runs.instance_key.map(known.shortest)
    beaten = (
        (runs.status == Status.SOLVED)
        & runs.claims_optimal.eq(True)
        & (runs.path_length > shortest)
    )
    denied = (runs.status == Status.UNSOLVABLE) & runs.instance_key.map(known.solvable)
    too_long = [
        f"it claims that {length:.0f} moves are the fewest, but a verified path has {best:.0f}"
        for length, best in zip(runs.path_length[beaten], shortest[beaten], strict=True)
    ]
    wrongly_denied = "it says unsolvable, but another run's solution was verified"
    return pd.concat(
        [
            pd.Series(too_long, runs.index[beaten], object),
            pd.Series(wrongly_denied, runs.index[denied], object),
        ]
    )


def disagreements(instances: pd.DataFrame, known: pd.DataFrame) -> list[str]:
    """In words, each `optimal_length` in a file that the runs contradict."""
    listed = instances[instances.stated_length.notna()]
    shortest, proven = (
        listed.instance_key.map(known.shortest),
        listed.instance_key.map(known.proven),
    )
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
