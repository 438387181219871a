"""Makes Snakemake run the jobs that the inventory finds due. Snakemake itself only compares dates.

Every rule has one file as an extra input. It is always newer than the rule's outputs, and is marked
`ancient` if they are sound. A solver job's only output is an empty marker, because Snakemake
deletes outputs when a job starts or fails, and finished runs must outlive that. These files are all
under `.snakemake/`, so a dry run leaves the results as they are.
"""

import os
import time
from pathlib import Path
from typing import Any

from snakemake.io import ancient

from boardbench.planning.handover import FOLDER
from boardbench.planning.plan import Plan
from boardbench.running.claims import store_abandoned
from boardbench.running.inventory import AGGREGATE, Inventory
from boardbench.store import format, publishing
from boardbench.store.layout import Layout
from boardbench.store.receipts import receipt_holds
from boardsearch.cache.fingerprint import digest
from boardsearch.core.errors import InputError

_NOW = FOLDER / "now"


class State:
    """What is due. A cluster's job, which is not the main process, has been told what to do."""

    def __init__(self, plan: Plan, layout: Layout, is_main: bool, dry_run: bool) -> None:
        self._plan, self._layout = plan, layout
        self._markers = FOLDER / "jobs" / digest(plan.results)
        self._due: set[str] = set()
        if not is_main:
            return
        try:
            self.same_plan = format.fact(format.open_file(layout.runs), "plan") == plan.id
        except InputError:
            self.same_plan = False
        if self.same_plan and not dry_run:
            publishing.mark_outdated(layout, False)
        self.inventory = inventory = Inventory(plan, layout)
        self._interrupted = {
            job.id for job in plan.jobs.values() if layout.journal(job.store, job.id).exists()
        }
        self._due = {*plan.shards, *plan.audits} - inventory.shards - inventory.audits
        self._due |= {*inventory.waiting, *self._interrupted}
        outputs = layout.runs, layout.instances
        unfinished = inventory.waiting or self._interrupted or inventory.audits != set(plan.audits)
        if unfinished or not receipt_holds(layout.receipt(AGGREGATE), outputs, inventory.inputs):
            self._due.add("aggregate_runs")
        if not publishing.is_published(layout):
            self._due.add("write_report")
        self._markers.mkdir(parents=True, exist_ok=True)
        for name in plan.jobs.keys() - self._due - {path.name for path in self._markers.iterdir()}:
            self.marker(name).touch()
            os.utime(self.marker(name), (1, 1))
        _NOW.write_text(str(time.time_ns()))  # Snakemake ignores a new date on the same contents

    @property
    def replaces_results(self) -> bool:
        """Whether runs.parquet and instances.parquet are to be written anew."""
        return "aggregate_runs" in self._due

    def marker(self, job: str) -> Path:
        """A solver job's output."""
        return self._markers / job

    def inputs(self, name: str, *needed: Path) -> list[Any]:
        """The extra input, given a job's id or the name of a rule that has one job.

        `needed` are files whose dates must not matter. They too are ancient unless the job is due:
        Snakemake would skip it if an ancient input were about to be made.
        """
        files = list(map(str, (_NOW, *needed)))
        return files if name in self._due else list(map(ancient, files))

    def tidied(self) -> Inventory:
        """Store the runs of interrupted jobs, delete damaged files, and say what was found."""
        for store in {job.store for job in self._plan.jobs.values()}:
            store_abandoned(self._layout, store)
        inventory = Inventory(self._plan, self._layout) if self._interrupted else self.inventory
        for path in inventory.damaged:
            path.unlink(missing_ok=True)
        return inventory
