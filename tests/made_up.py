"""Runs with chosen values, for testing the analysis without a workflow."""

import numpy as np
import pandas as pd

from boardbench.analysis.turns import Turns
from boardbench.metrics import COSTS
from boardbench.planning.views import View
from boardbench.presentation.section import Section
from boardbench.store.descriptions import Experiment, ProblemInfo, SolverInfo
from boardsearch import Limits

LIMIT = 10
PROBLEMS = {"tiles": ProblemInfo("Sliding tiles.", has_shortest=True)}


def runs(size="3x3", first=0, **costs):
    """A run for each solver and cost; None is a time-out, and a tuple is repetitions."""
    rows = [
        {
            "solver": solver,
            "instance_key": key,
            "repetition": repetition,
            "status": "solved" if cost else "time_limit",
            **dict.fromkeys([metric.name for metric in COSTS], float(cost or LIMIT)),
            "depth": np.nan,
            "size": size,
        }
        for solver, values in costs.items()
        for key, value in enumerate(values, first)
        for repetition, cost in enumerate(value if isinstance(value, tuple) else [value])
    ]
    return pd.DataFrame(rows).astype({"solver": pd.CategoricalDtype(list(costs), ordered=True)})


def solver(label, **fields):
    defaults = {"full_label": label, "algorithm": "astar", "heuristic": None, "title": label}
    return SolverInfo(problem="tiles", label=label, **defaults | fields)


def in_turns(sample=None, **times):
    """Turns from each solver's times by instance and round. The instances are numbered from 0."""
    parts = []
    for name, table in times.items():
        keys = np.arange(len(table)) if sample is None else np.array(sample)
        rounds = np.shape(table)[1]
        columns = {
            "solver": name,
            "instance_key": keys.repeat(rounds),
            "round": np.tile(np.arange(rounds) + 1, len(keys)),
            "time": np.ravel(table),
            "run_time": 1.0,
        }
        parts.append(pd.DataFrame(columns))
    return Turns(pd.concat(parts, ignore_index=True).dropna(), 10, sample)


def section(
    *frames,
    solvers=(),
    random=(),
    rank_by=None,
    by=("size",),
    nodes=None,
    turns=None,
    failed_audit=(),
    **columns,
):
    """A tiles experiment. By default its solvers share an algorithm and a path length."""
    frame = pd.concat(frames, ignore_index=True)
    defaults = {
        "path_length": 20.0,
        "set": "s",
        "threads": 1,
        "tuned": False,
        "rows": 3,
        "task": None,
        "instance": 0,
    }
    defaults |= {"path_cost": lambda rows: rows.path_length, "instance_row": frame.instance_key}
    defaults |= dict.fromkeys(["chosen_steps", "chosen_depth", "chosen_cost"], np.nan)
    frame = frame.assign(**defaults | columns)
    for name in ("solver", "size", "set"):
        frame[name] = pd.Categorical(frame[name], list(frame[name].unique()), ordered=True)
    infos = {name: solver(name, random=name in random) for name in frame.solver.cat.categories}
    infos |= {info.label: info for info in solvers}
    limits = Limits(time=LIMIT, nodes=nodes)
    repetitions = frame.repetition.nunique()
    return Section(
        title="e",
        experiment=Experiment("e", tuple(infos.values()), limits, repetitions, problems=PROBLEMS),
        view=View(None, next(iter(infos)), by, rank_by),
        problem="tiles",
        runs=frame,
        solvers=infos,
        plain_names={name: name for name in infos},
        failed_audit=failed_audit,
        turns=turns,
        layout=None,
    )
