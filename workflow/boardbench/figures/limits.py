"""The limit per run that bounds a metric."""

from dataclasses import dataclass

from boardbench.metrics import ITERATIONS, MEMORY, TIME, Metric
from boardbench.presentation.section import Section
from boardsearch.core.result import Status


@dataclass(frozen=True)
class Limit:
    """A limit per run. An axis is extended to include it only if some run `reached` it."""

    value: float
    reached: bool


def limit_of(section: Section, metric: Metric) -> Limit | None:
    """The experiment's limit on a metric, if it has one."""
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
    return Limit(float(value), bool((section.runs.status == status).any()))
