"""What a plan may cost at worst, for the user and for a scheduler."""

import math
from collections.abc import Iterable, Mapping

from boardbench.planning.plan import GOALS_AUDITED, AuditJob, Plan, RunJob, TimingJob
from boardsearch.base.notation import LARGEST_INTEGER, format_bytes, format_count
from boardsearch.cache.tables import LookupTable

WORKER_MB = 500  # the supervisor and a warmed-up worker, while it compiles
_WAITING_WORKER_MB = 100
_SETUP_MINUTES = 10
_UNLIMITED_MINUTES = 24 * 60
_GRACE_SECONDS = 2  # how long a run may overshoot its limit before it is stopped
_SOLUTION_SECONDS = 1e-4  # to check and save one solution of task `all`; not timed in the run


def worst_cpu_seconds(jobs: Iterable[RunJob]) -> float:
    """The CPU time if every run reached its time limit and saved as many solutions as allowed."""
    return sum(job.rows * _worst_run_seconds(job) for job in jobs)


def _worst_run_seconds(job: RunJob) -> float:
    return job.threads * (job.limits.time or math.inf) + _saving_seconds(job)


def _saving_seconds(job: RunJob) -> float:
    most = job.all_limits.max_solutions or 0
    return math.inf if most == LARGEST_INTEGER else most * _SOLUTION_SECONDS


def memory_mb(job: RunJob, plan: Plan) -> int:
    """The memory that a job may need: its memory limit, its tables and its processes."""
    tables = sum(plan.tables[name].size for name in job.tables)
    return math.ceil(((job.limits.memory or 2 * 10**9) + tables) / 10**6) + WORKER_MB


def minutes(job: RunJob) -> int:
    """The wall time to ask a cluster for."""
    if job.limits.time is None or math.isinf(_saving_seconds(job)):
        return _UNLIMITED_MINUTES
    per_run = 1.1 * job.limits.time + (_GRACE_SECONDS if job.solver.plugins else 0.1)
    return math.ceil(job.rows * (per_run + _saving_seconds(job)) / 60) + _SETUP_MINUTES


def audit_memory_mb(job: AuditJob, plan: Plan) -> int:
    """The memory that an audit may need. That of a built-in heuristic has no limit."""
    tables = sum(plan.tables[name].size for name in job.tables)
    return math.ceil(((job.limits.memory or 1.5 * 10**9) + tables) / 10**6) + WORKER_MB


def audit_minutes(job: AuditJob) -> int:
    """The wall time for an audit: an hour, and its limit for each goal and for the other goals."""
    goals = len(job.examples) + GOALS_AUDITED * len(job.generated)
    return 60 + math.ceil(2 * goals * (job.limits.time or 0) / 60)


def table_minutes(table: LookupTable) -> int:
    """The wall time for building a table. That of a user's table is not known."""
    return 10 + max(table.size, table.build_memory) // 10**7 if table.size else _UNLIMITED_MINUTES


def timing_memory_mb(job: TimingJob, plan: Plan) -> int:
    """The memory for timing in turns, where one solver searches while the others wait."""
    tables = sum(plan.tables[name].size for name in job.tables)
    limit = job.contestants[0].jobs[0].limits.memory or 2 * 10**9
    waiting = _WAITING_WORKER_MB * len(job.contestants)
    return math.ceil((limit + tables) / 10**6) + WORKER_MB + waiting


def timing_minutes(job: TimingJob) -> int:
    """The wall time for timing in turns. Each solver may hang once, and is set up twice."""
    limit = job.contestants[0].jobs[0].limits.time
    if limit is None:
        return _UNLIMITED_MINUTES
    hanging = len(job.contestants) * (limit + _GRACE_SECONDS)
    return math.ceil((4 * job.budget + hanging) / 60) + 2 * _SETUP_MINUTES


def row_count(plan: Plan) -> int:
    """How many rows runs.parquet will have."""
    return sum(plan.jobs[job_entry.job].rows for job_entry in plan.experiment_jobs)


def format_duration(seconds: float) -> str:
    """Format a duration in the largest unit that gives a value of at least 2."""
    if math.isinf(seconds):
        return "unbounded (no time limit)"
    for unit, length in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.1f} {unit}"
    return f"{seconds:.3g} seconds"


def ahead(plan: Plan, waiting: Mapping[str, int], exact: bool) -> str:
    """Say in a sentence what a workflow is about to do.

    `waiting` maps each unfinished job to its number of missing runs. Unless `exact`, these numbers
    are upper bounds.
    """
    runs = sum(waiting.values())
    all_runs = sum(job.rows for job in plan.jobs.values())
    missing = [table.size for table in plan.tables.values() if not table.path.exists()]
    text = "Ahead: " if exact else "Ahead: at most "
    text += f"{format_count(runs, 'run')} in {format_count(len(waiting), 'job')}"
    if runs < all_runs:
        text += f" ({all_runs - runs:,} more are done already)"
    if missing:
        amount = f"{format_bytes(sum(missing))} of tables"
        text += f", and {amount if all(missing) else format_count(len(missing), 'table')} to build"
    return f"{text}."


def summary(plan: Plan, waiting: Mapping[str, int]) -> list[str]:
    """The plan in a few lines. `waiting` maps unfinished jobs to a bound on their missing runs."""
    missing = [table for table in plan.tables.values() if not table.path.exists()]
    total = format_duration(worst_cpu_seconds(plan.jobs.values()))
    left = format_duration(
        sum(runs * _worst_run_seconds(plan.jobs[name]) for name, runs in waiting.items())
    )
    timings = [
        f"Timing in turns for {job.experiment}: up to {format_duration(job.budget)} of CPU time"
        for job in plan.timings.values()
    ]
    return [
        f"Jobs: {len(plan.jobs):,} ({len(waiting):,} still to run)",
        f"Rows: {row_count(plan):,}",
        f"Tables to build: {len(missing)}",
        *(f"  {table.about}" for table in missing),
        *timings,
        f"Worst case, if every run used all its time: {total} of CPU time ({left} still to run)",
    ]
