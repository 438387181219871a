"""Statistics that need an instance's true distance."""

import numpy as np
import pandas as pd

from boardbench.metrics import Metric

STRETCH = Metric("stretch", "Path ÷ optimum", floor=1e-3)
ACCURACY = Metric("accuracy", "Initial h ÷ optimum", less_is_better=False, floor=1e-3)
BRANCHING = Metric("branching", "Effective branching factor")


def with_quality(reduced: pd.DataFrame) -> pd.DataFrame:
    """Add `stretch`, `accuracy` and `branching`, where the optimum is known and is not 0."""
    depth = reduced["depth"].where(reduced["depth"] > 0)
    optimum = reduced["optimal_cost"].where(reduced["optimal_cost"] > 0)
    return reduced.assign(
        stretch=reduced.path_cost / optimum,
        accuracy=reduced.initial_h / optimum,
        branching=branching_factor(reduced.generated.where(reduced.path_length == depth), depth),
    )


def branching_factor(generated: pd.Series, depth: pd.Series) -> pd.Series:
    """The b for which generated = 1 + b + … + b^depth, by bisection on each distinct pair."""
    pairs = pd.DataFrame({"nodes": generated, "depth": depth}).dropna()
    # Each pair is packed into one complex number, so that `np.unique` finds the distinct pairs.
    cases, inverse = np.unique(
        pairs.nodes.to_numpy() + 1j * pairs.depth.to_numpy(), return_inverse=True
    )
    nodes = cases.real
    levels = cases.imag + 1
    low = np.zeros(len(cases))
    high = nodes ** (1 / cases.imag) + 1e-3
    for _ in range(50):
        middle = (low + high) / 2
        with np.errstate(all="ignore"):
            total = np.where(middle == 1, levels, np.expm1(levels * np.log(middle)) / (middle - 1))
        low = np.where(total < nodes, middle, low)
        high = np.where(total < nodes, high, middle)
    return pd.Series(high[inverse].round(9), pairs.index).reindex(generated.index)


def against_effort(reduced: pd.DataFrame) -> pd.DataFrame:
    """Each solver's mean stretch over the `n` instances that it solved, and its nodes.

    The nodes are a geometric mean over all instances, so a lower bound if it failed on some.
    """
    known = reduced[reduced.optimal_cost > 0]
    known = known.assign(
        stretch=known.stretch.where(known.covered), log=np.log(known.generated.clip(lower=1))
    )
    table = known.groupby("solver", observed=True).agg(
        n=("stretch", "count"), stretch=("stretch", "mean"), generated=("log", "mean")
    )
    table = table.assign(generated=np.exp(table.generated), instances=known.instance_key.nunique())
    return table.dropna().reset_index()
