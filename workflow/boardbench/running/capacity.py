"""How many CPUs and how much memory a workflow's jobs share."""

import math
import sys
from functools import cached_property
from typing import Any

from boardsearch.runtime.machine import usable_cpus, usable_memory


class Capacity:
    """What `--resources` sets; or else what this machine has, unless the jobs go to a cluster.

    Without a cap, `--cores 8` on two CPUs would make timed jobs wait for each other. Snakemake
    takes caps only while it reads the Snakefile, but chooses the executor after that. So they are
    always set, and then lifted for a cluster before the first job is sized.
    """

    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        own = {"cpu_slots": usable_cpus(), "mem_mb": usable_memory() * 9 // 10**7}
        unset = [name for name in own if name not in workflow.global_resources]
        self._fitted = unset if workflow.is_main_process else []
        for name in self._fitted:
            workflow.register_resource(name, own[name])

    @cached_property
    def cpus(self) -> float:
        """It must not be asked for while the Snakefile is read."""
        cores = self._workflow.resource_settings.cores if self._workflow.local_exec else None
        return min(self._cap("cpu_slots"), cores or math.inf)

    @cached_property
    def memory_mb(self) -> float:
        """It must not be asked for while the Snakefile is read."""
        return self._cap("mem_mb")

    def _cap(self, name: str) -> float:
        workflow, resources = self._workflow, self._workflow.global_resources
        if name in self._fitted and not workflow.local_exec:
            workflow.register_resource(name, sys.maxsize)
            if workflow.scheduler:  # it refuses any job that is larger than its own copy of a cap
                workflow.scheduler.global_resources[name] = sys.maxsize
        return resources[name].value if name in resources else math.inf
