"""The limits that a run was held to, and whether it would have ended the same under others."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from boardsearch.core.result import ANSWERED, Status
from boardsearch.jit.compiling import Array
from boardsearch.runtime.run import Limits


@dataclass(frozen=True)
class JobLimits:
    """All that may cut a run short."""

    limits: Limits
    setup_time: float | None = None  # only a plug-in has this limit
    max_solutions: int | None = None  # None unless the task is `all`
    by_wall_clock: bool = False
    reads_limits: bool = False  # whether the solver is told its limits, and may act on them


def unaffected(column: Callable[[str], Array], old: JobLimits, new: JobLimits) -> Array | bool:
    """Which runs, made under `old`, stand for runs under `new`. A null in a column is NaN."""
    if old == new:
        return True
    if new.reads_limits and old.limits != new.limits:
        return False
    status = column("status")
    # An anytime run that met a limit is solved, and names the limit in its detail.
    anytime = (status == Status.SOLVED) & column("detail").astype(bool)
    cut_short = anytime | ~np.isin(status, ANSWERED)
    keeps = np.ones(len(status), bool)
    seconds = column("wall_seconds")
    if not new.by_wall_clock:  # the wall clock counts too, since a sleeping solver is stopped
        seconds = np.maximum(seconds, column("cpu_seconds"))
    used = {"time": seconds, "nodes": np.nan_to_num(column("iterations"))}
    reached = np.zeros(len(status), bool)
    for name, stopped in (("time", Status.TIME_LIMIT), ("nodes", Status.NODE_LIMIT)):
        before, after = (getattr(one.limits, name) or np.inf for one in (old, new))
        met = (status == stopped) | cut_short & (used[name] >= before)
        reached |= met
        if after != before:
            keeps &= ~met & ((after > before) | (used[name] < after))
    before, after = (one.limits.memory or np.inf for one in (old, new))
    if after < before:  # a peak is only sampled, so it cannot show that less would have done
        return False
    if after > before:
        keeps &= (status != Status.MEMORY_LIMIT) & (reached | ~anytime)
    if old.setup_time != new.setup_time:
        keeps &= status != Status.ERROR
    if old.max_solutions != new.max_solutions:
        keeps &= column("solution_count") <= min(old.max_solutions or 0, new.max_solutions or 0)
    return keeps
