"""Runs with chosen values, for testing the analysis without a workflow."""

import numpy as np
import pandas as pd

from boardbench.metrics import COSTS
from boardbench.planning.plan import Experiment, SolverInfo
from boardbench.presentation.section import Section
from boardsearch import Limits

LIMIT = 10


def runs(size="3x3", first=0, **costs):
    """A run for each solver and cost; None is a time-out, and a tuple is repetitions."""
    rows = [
        {
            "solver": solver,
            "instance_key": key,
            "repetition": repetition,
            "status": "solved" if cost else "time_limit",
            **dict.fromkeys([metric.name for metric in COSTS], float(cost or LIMIT)),
            "reference": 1e-3,
            "depth": np.nan,
            "size": size,
        }
        for solver, values in costs.items()
        for key, value in enumerate(values, first)
        for repetition, cost in enumerate(value if isinstance(value, tuple) else [value])
    ]
    return pd.DataFrame(rows).astype({"solver": pd.CategoricalDtype(list(costs), ordered=True)})


def section(*frames, algorithms=None, random=(), own_limits=None, rank_by=None, **columns):
    """A tiles experiment. By default its solvers share an algorithm and a path length."""
    frame = pd.concat(frames, ignore_index=True)
    defaults = {"path_length": 20.0, "set": "s", "threads": 1, "chosen_steps": np.nan}
    frame = frame.assign(**defaults | {"chosen_depth": np.nan} | columns)
    for name in ("solver", "size", "set"):
        frame[name] = pd.Categorical(frame[name], list(frame[name].unique()), ordered=True)
    solvers = {
        name: SolverInfo(
            problem="tiles",
            label=name,
            algorithm=(algorithms or {}).get(name, "astar"),
            params={},
            random=name in random,
            own_limits=(own_limits or {}).get(name, {}),
        )
        for name in frame.solver.cat.categories
    }
    baseline = next(iter(solvers))
    experiment = Experiment(
        name="e",
        description=None,
        solvers=tuple(solvers.values()),
        rank_by=rank_by,
        baseline=baseline,
        group_by=("size",),
        limits=Limits(time=LIMIT),
        repetitions=frame.repetition.nunique(),
        left_out=(),
    )
    return Section("e", experiment, "tiles", frame, solvers, baseline, None)
