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
    """Which runs that were made under `old` would have ended the same under `new`.

    `column(name)` gives a column of the runs, in which a null is NaN.
    """
    if old == new:
        return True
    if new.reads_limits and old.limits != new.limits:
        return False
    limit = column("limit")
    reusable = np.ones(len(limit), bool)
    seconds = column("wall_seconds")
    if not new.by_wall_clock:  # the wall clock counts too, since a sleeping solver is stopped
        seconds = np.maximum(seconds, column("cpu_seconds"))
    used: dict[str, Array | float] = {
        "time": seconds,
        "nodes": np.nan_to_num(column("iterations")),
        "memory": np.inf,  # the peak is only sampled, so it cannot show that a lower limit suffices
    }
    for name in used:
        before = getattr(old.limits, name) or np.inf
        after = getattr(new.limits, name) or np.inf
        if after != before:
            reusable &= limit != name
        if after < before:
            reusable &= used[name] < after
    if old.setup_time != new.setup_time:
        reusable &= column("status") != Status.ERROR
    if old.max_solutions != new.max_solutions:
        reusable &= column("solution_count") <= min(old.max_solutions or 0, new.max_solutions or 0)
    if old.seed != new.seed:
        reusable &= column("random") == 0
    return reusable
