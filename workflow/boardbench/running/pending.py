"""Tells Snakemake which jobs are due, from the contents of the results folder and not its dates.

A job that prepares or makes runs has one output: an empty marker, named by the job's id, which is a
hash of its work. Before Snakemake looks, the marker is created if the inventory finds that work
stored, and removed if not. So the job runs because its output is missing. The stored
files are not the outputs themselves, since Snakemake deletes outputs when a job starts or fails,
and finished runs must survive that. Markers are under `.snakemake/`, so a dry run changes no
result. A table is too large to check here, so the job that loads a damaged one builds it again.
"""

import time
from pathlib import Path

from boardbench.planning.handover import FOLDER
from boardbench.planning.plan import Plan
from boardbench.running.inventory import AGGREGATE, Inventory
from boardbench.running.reservations import store_abandoned
from boardbench.store import format, publishing
from boardbench.store.layout import Layout
from boardbench.store.receipts import receipt_is_valid
from boardsearch.base.errors import InputError
from boardsearch.cache.hashing import digest


def marker_folder(plan: Plan) -> Path:
    """The folder that has a folder of markers for each rule."""
    return FOLDER / "jobs" / digest(plan.results)


def marker_of(plan: Plan, job: str) -> Path:
    """The output of the job with this id."""
    if job in plan.shards:
        kind = "instances"
    elif job in plan.tables:
        kind = "tables"
    elif job in plan.audits:
        kind = "audits"
    elif job in plan.timings:
        kind = "timings"
    else:
        kind = "runs"
    return marker_folder(plan) / kind / job


def has_results_of(plan: Plan, layout: Layout) -> bool:
    """Whether runs.parquet was made from this very plan."""
    try:
        return bool(format.fact(format.open_file(layout.runs), "plan") == plan.id)
    except InputError:
        return False


class PendingWork:
    """The work that is due in a results folder. The constructor brings the markers up to date."""

    def __init__(self, plan: Plan, layout: Layout) -> None:
        self._plan = plan
        self._layout = layout
        # The markers are listed before the inventory is taken, so that a dry run does not remove
        # the markers that a running workflow creates meanwhile.
        marked = {path.name for path in marker_folder(plan).glob("*/*")}
        self.inventory = Inventory(plan, layout)
        self._interrupted = {
            job.id for job in plan.jobs.values() if layout.journal(job.runs_folder, job.id).exists()
        }
        finished = self._finished_jobs()
        jobs = {*plan.shards, *plan.tables, *plan.audits, *plan.jobs, *plan.timings}
        self.due_jobs = jobs - finished
        for job in marked & self.due_jobs:
            marker_of(plan, job).unlink(missing_ok=True)
        for job in finished - marked:
            marker_of(plan, job).parent.mkdir(parents=True, exist_ok=True)
            marker_of(plan, job).touch()
        for job in finished & marked:
            reset_future_date(marker_of(plan, job))
        outputs = layout.result_files
        is_aggregated = receipt_is_valid(layout.receipt(AGGREGATE), outputs, self.inventory.inputs)
        self.needs_aggregating = bool(self.due_jobs - plan.tables.keys()) or not is_aggregated
        self.needs_reporting = self.needs_aggregating or not publishing.is_published(layout)

    def _finished_jobs(self) -> set[str]:
        plan = self._plan
        inventory = self.inventory
        tables = {name for name, table in plan.tables.items() if table.path.exists()}
        runs = plan.jobs.keys() - inventory.waiting.keys() - self._interrupted
        return inventory.shards | inventory.audits | inventory.timings.keys() | tables | runs

    def tidied(self) -> Inventory:
        """Store the runs of interrupted jobs, delete damaged files, and return the inventory."""
        for runs_folder in {job.runs_folder for job in self._plan.jobs.values()}:
            store_abandoned(self._layout, runs_folder)
        inventory = Inventory(self._plan, self._layout) if self._interrupted else self.inventory
        for path in inventory.damaged:
            path.unlink(missing_ok=True)
        return inventory


def reset_future_date(file: Path) -> None:
    """Give a file that is dated in the future the present time.

    Snakemake takes such an input as the sign of a wrong clock, and fails the job.
    """
    if file.exists() and file.stat().st_mtime > time.time():
        file.touch()
