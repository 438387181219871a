"""How many CPUs and how much memory a workflow's jobs share."""

import math
from functools import cached_property

from boardbench.running.snakemake_internals import Workflow
from boardsearch.base.machine import usable_cpus, usable_memory


class Capacity:
    """The caps on the CPUs and the memory of all jobs together.

    A cap is what `--resources` sets. Otherwise it is what this machine has, unless the jobs go to a
    cluster. Without a cap, `--cores 8` on two CPUs would make timed jobs wait for each other.

    Snakemake accepts caps only while it reads the Snakefile, but chooses the executor after that.
    So the caps are always set, and then lifted for a cluster before the first job is sized.
    """

    def __init__(self, workflow: Workflow) -> None:
        self._workflow = workflow
        self._own_caps: set[str] = set()
        memory_mb = usable_memory() * 9 // 10**7  # 90% of the memory
        machine = {"cpu_slots": usable_cpus(), "mem_mb": memory_mb}
        for name, amount in machine.items():
            if workflow.is_main_process and workflow.resource_cap(name) is None:
                workflow.set_resource_cap(name, amount)
                self._own_caps.add(name)

    @cached_property
    def cpus(self) -> float:
        """The cap on CPUs. Do not use this while the Snakefile is being read."""
        cores = self._workflow.cores if self._workflow.is_local else None
        return min(self._cap("cpu_slots"), cores or math.inf)

    @cached_property
    def memory_mb(self) -> float:
        """The cap on memory. Do not use this while the Snakefile is being read."""
        return self._cap("mem_mb")

    def _cap(self, name: str) -> float:
        if name in self._own_caps and not self._workflow.is_local:
            self._workflow.lift_resource_cap(name)
        cap = self._workflow.resource_cap(name)
        return math.inf if cap is None else cap
