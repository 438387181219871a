"""The limits and the seed of a run, and whether it would have ended the same under others."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from boardsearch.core.result import Status
from boardsearch.jit.compiling import Array
from boardsearch.runtime.run import Limits


@dataclass(frozen=True)
class JobLimits:
    """The settings of a job that matter to some runs and not to others."""

    limits: Limits
    setup_time: float | None = None  # only a plug-in has this limit
    max_solutions: int | None = None  # None unless the task is `all`
    by_wall_clock: bool = False
    reads_limits: bool = False  # whether the solver is told its limits, and may act on them
    seed: int | None = None  # None if the solver is known to draw no random numbers


def unaffected(column: Callable[[str], Array], old: JobLimits, new: JobLimits) -> Array | bool:
    """Which runs, made under `old`, stand for runs under `new`. A null in a column is NaN."""
    if old == new:
        return True
    if new.reads_limits and old.limits != new.limits:
        return False
    limit = column("limit")
    keeps = np.ones(len(limit), bool)
    seconds = column("wall_seconds")
    if not new.by_wall_clock:  # the wall clock counts too, since a sleeping solver is stopped
        seconds = np.maximum(seconds, column("cpu_seconds"))
    used: dict[str, Array | float] = {
        "time": seconds,
        "nodes": np.nan_to_num(column("iterations")),
        "memory": np.inf,  # a peak is only sampled, so it cannot show that less would have done
    }
    for name in used:
        before = getattr(old.limits, name) or np.inf
        after = getattr(new.limits, name) or np.inf
        if after != before:
            keeps &= limit != name
        if after < before:
            keeps &= used[name] < after
    if old.setup_time != new.setup_time:
        keeps &= column("status") != Status.ERROR
    if old.max_solutions != new.max_solutions:
        keeps &= column("solution_count") <= min(old.max_solutions or 0, new.max_solutions or 0)
    if old.seed != new.seed:
        keeps &= column("random") == 0
    return keeps
