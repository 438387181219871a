"""The limit per run that bounds a metric."""

from boardbench.metrics import ITERATIONS, MEMORY, TIME, Metric
from boardbench.presentation.section import Section
from boardsearch.core.result import Status

_NEAR = 0.3  # of a limit; an axis is not stretched to one that no run came so near


def limit_of(section: Section, metric: Metric) -> float | None:
    """The experiment's limit on a metric, if some run reached it or came near."""
    limits = section.experiment.limits
    if limits is None:
        return None
    if metric == TIME and section.runs.threads.max() > 1:  # wall time is shown, CPU time limited
        return None
    known = {
        TIME: (limits.time, Status.TIME_LIMIT),
        MEMORY: (limits.memory, Status.MEMORY_LIMIT),
        ITERATIONS: (limits.nodes, Status.NODE_LIMIT),
    }
    value, status = known.get(metric, (None, None))
    if not value:
        return None
    runs = section.runs
    matters = (runs.status == status).any() or runs[metric.name].max() >= _NEAR * value
    return float(value) if matters else None
