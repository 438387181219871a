"""Adds up the CPU time that a plan still needs, and says what each part rests on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from boardbench.planning.costs import format_duration
from boardbench.planning.plan import Plan
from boardbench.running.estimating.evidence import Evidence, Group
from boardbench.running.inventory import Inventory
from boardsearch.base.notation import format_count

# CPU seconds for the work that is neither stored nor sampled. They are round figures from studies
# of built-in solvers on one machine, so the estimate calls them an allowance.
_WORKFLOW_SECONDS = 4.0
_JOB_SECONDS = 0.1
_ROW_SECONDS = 1.5e-4
_AUDIT_SECONDS = 3.0
_EXPERIMENT_SECONDS = 2.5  # for its part of the report
_TABLE_SECONDS = 1.0
_TABLE_BYTE_SECONDS = 1.5e-7
_REASONS_SHOWN = 5


@dataclass
class RunsEstimate:
    """The CPU seconds of the waiting runs for which there is evidence."""

    seconds: float = 0.0
    most_seconds: float = 0.0  # if each run that was cut short would go on to the time limit
    setup_seconds: float = 0.0
    covered: int = 0  # waiting runs
    measured: int = 0  # runs that the estimate rests on
    cut_short: int = 0  # among those
    uncovered: list[tuple[Group, str]] = field(default_factory=list)  # each with the reason


def estimate_runs(groups: Sequence[Group], findings: Sequence[Evidence | str]) -> RunsEstimate:
    """Charge each waiting run the mean time of its group's measured runs."""
    total = RunsEstimate()
    for group, evidence in zip(groups, findings, strict=True):
        if isinstance(evidence, str):
            total.uncovered.append((group, evidence))
            continue
        runs = evidence.runs
        limits = group.job.limits
        longest = group.job.threads * (limits.time or math.inf)
        # A run that was measured under higher limits would be stopped sooner now.
        iterations = runs.iterations.to_numpy(float, na_value=1).clip(min=1)
        share = np.minimum(1, (limits.nodes or math.inf) / iterations)
        seconds = np.minimum(share * runs.cpu_seconds.to_numpy(), longest)
        cut_short = runs.cut_short.to_numpy() & (share == 1)
        beside = evidence.seconds_beside_run
        total.seconds += group.waiting * (seconds.mean() + beside)
        total.most_seconds += group.waiting * (
            np.where(cut_short, longest, seconds).mean() + beside
        )
        total.setup_seconds += evidence.setup_seconds
        total.covered += group.waiting
        total.measured += len(runs)
        total.cut_short += int(cut_short.sum())
    return total


def estimate_lines(
    plan: Plan, inventory: Inventory, runs: RunsEstimate, is_sample: bool
) -> list[str]:
    """The estimate, and then a line for each of its parts and for what it could not cover."""
    heading = "Estimated CPU time still to run"
    if not runs.covered:
        return [f"{heading}: unknown", *_uncovered_lines(runs, is_sample)]
    parts = _parts(plan, inventory, runs, is_sample)
    total = _roughly(sum(seconds for _, seconds, _ in parts))
    if runs.cut_short or runs.uncovered:
        total += ", or more"
    lines = [f"{heading}: about {total}"]
    for name, seconds, basis in parts:
        if seconds:
            lines.append(f"  {name}: {_roughly(seconds)}, {basis}")
    if runs.cut_short:
        cause = "by --sample-time" if is_sample else "by a lower limit"
        most = _roughly(runs.most_seconds)
        lines.append(
            f"  Cut short {cause}: {runs.cut_short:,} of the measured runs, which count as a "
            f"lower bound. At the time limit they would bring the runs to: {most}"
        )
    return [*lines, *_uncovered_lines(runs, is_sample)]


def _roughly(seconds: float) -> str:
    """A duration, rounded to two digits."""
    return format_duration(float(f"{seconds:.2g}"))


def _parts(
    plan: Plan, inventory: Inventory, runs: RunsEstimate, is_sample: bool
) -> list[tuple[str, float, str]]:
    """The name, the CPU seconds and the basis of each part of the estimate."""
    if is_sample:
        runs_basis = f"from a sample of {runs.measured:,}"
        setup_basis = "as in the sample; less now, since the cache keeps its code and tables"
    else:
        stored = format_count(runs.measured, "stored run")
        runs_basis = f"from {stored} of the same solvers, sets and sizes"
        setup_basis = "as when those were made; it depends on what the cache has"
    tables = [table for table in plan.tables.values() if not table.path.exists()]
    building = sum(_TABLE_SECONDS + table.size * _TABLE_BYTE_SECONDS for table in tables)
    timing = sum(job.budget for job in plan.timings.values() if job.id not in inventory.timings)
    jobs = len(inventory.waiting) + len(plan.shards.keys() - inventory.shards)
    rest = _WORKFLOW_SECONDS
    rest += _JOB_SECONDS * jobs
    rest += _ROW_SECONDS * sum(inventory.waiting.values())
    rest += _AUDIT_SECONDS * len(plan.audits.keys() - inventory.audits)
    rest += _EXPERIMENT_SECONDS * len(plan.experiments)
    return [
        (format_count(runs.covered, "run"), runs.seconds, runs_basis),
        ("Compiling and set-up", runs.setup_seconds, setup_basis),
        (f"{format_count(len(tables), 'table')} to build", building, "an allowance by size"),
        ("Timing in turns", timing, "its budget"),
        ("Audits, the report and Snakemake", rest, "an allowance, not measured"),
    ]


def _uncovered_lines(runs: RunsEstimate, is_sample: bool) -> list[str]:
    if not runs.uncovered:
        return []
    count = format_count(sum(group.waiting for group, _ in runs.uncovered), "run")
    if not is_sample:
        return [f"  Not covered: {count}, with no stored runs to go by; add --sample to try some"]
    lines = [f"  Not covered: {count}"]
    lines += [f"    {group.title}: {reason}" for group, reason in runs.uncovered[:_REASONS_SHOWN]]
    if len(runs.uncovered) > _REASONS_SHOWN:
        lines.append(f"    and {len(runs.uncovered) - _REASONS_SHOWN:,} more")
    return lines
