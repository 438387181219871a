"""The groups of runs that are estimated together, and the measurements of each group."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from boardbench.planning.plan import Plan, RunJob
from boardbench.running.inventory import Inventory
from boardsearch.jit.compiling import Array
from boardsearch.runtime.run import Limits

# What is needed of each measured run. These are columns of runs.parquet.
COLUMNS = ["instance_key", "cpu_seconds", "setup_seconds", "iterations", "limit"]


@dataclass(frozen=True)
class Group:
    """One solver's jobs on one size of one instance set, under the same limits."""

    instance_set: str
    jobs: tuple[RunJob, ...]  # finished ones too
    waiting: int  # at most how many of their runs are not stored

    @property
    def job(self) -> RunJob:
        """A job that has the solver, size and limits that they all share."""
        return self.jobs[0]

    @property
    def title(self) -> str:
        """The solver, the size and the set."""
        return f"{self.job.title} of {self.instance_set}"


class Evidence(NamedTuple):
    """The measured runs of a group. They have the `COLUMNS`, and `cut_short`."""

    runs: pd.DataFrame
    setup_seconds: float  # what is spent once: compiling, and building or loading tables
    seconds_beside_run: float  # what each run spends outside its search


def waiting_groups(plan: Plan, inventory: Inventory) -> list[Group]:
    """The groups that have runs to do. A job that two sets share is in one group."""
    set_of = {entry.job: entry.set_shard.instance_set for entry in plan.experiment_jobs}
    jobs_of = defaultdict[tuple[str, object], list[RunJob]](list)
    for job in plan.jobs.values():
        jobs_of[set_of[job.id], (job.runs_folder, job.all_limits)].append(job)
    groups = []
    for (instance_set, _), jobs in jobs_of.items():
        if waiting := sum(inventory.waiting.get(job.id, 0) for job in jobs):
            groups.append(Group(instance_set, tuple(jobs), waiting))
    return groups


def missing_runs(job: RunJob, inventory: Inventory) -> Array:
    """The indices of a job's runs that are not stored: by instance, and then by repetition."""
    if job.id not in inventory.locations:
        return np.arange(job.rows)
    return np.flatnonzero(inventory.locations[job.id].missing)


def with_cut_short(runs: pd.DataFrame, made_under: Limits, planned: Limits) -> pd.DataFrame:
    """Mark the runs that a limit stopped sooner than the planned limits would."""
    raised = [
        name
        for name in ("time", "nodes", "memory")
        if (getattr(made_under, name) or np.inf) < (getattr(planned, name) or np.inf)
    ]
    return runs.assign(cut_short=runs["limit"].isin(raised))


def evidence_of(runs: pd.DataFrame) -> Evidence:
    """Tell the set-up that happens once from the set-up of every run."""
    usual = float(runs.setup_seconds.quantile(0.5, interpolation="lower")) if len(runs) > 1 else 0.0
    return Evidence(runs, float(runs.setup_seconds.max()) - usual, usual)
