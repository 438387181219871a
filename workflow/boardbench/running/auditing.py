"""The job that tests a heuristic's claims: admissible, consistent and right for any goal."""

import warnings
from collections import defaultdict
from dataclasses import replace
from itertools import islice

import msgspec

from boardbench.contract import folder_of, recorder_of
from boardbench.planning.plan import GOALS_AUDITED, AuditJob, Shard
from boardbench.planning.sharding import examples_of
from boardbench.running.solvers import load_solver
from boardbench.running.used_files import UsageLog, read_log
from boardbench.store.audits import AuditResult
from boardbench.store.descriptions import AuditScope
from boardbench.store.layout import Layout
from boardbench.store.receipts import write_receipt
from boardbench.supervision.supervisor import ATTEMPTS, Finished, supervise
from boardbench.supervision.watch import MachineFault, WorkerLimits
from boardsearch import load_plugin
from boardsearch.base.errors import PluginError
from boardsearch.cache.storage import replacing
from boardsearch.core.components import Heuristic, Instance, Params, size_name
from boardsearch.plugins.callbacks import PlainPythonWarning
from boardsearch.runtime.driver import DEFAULT_SEED
from boardsearch.runtime.helpers import prefer_helpers_of
from boardsearch.runtime.meter import Meter
from boardsearch.runtime.run import Limits
from boardsearch.runtime.seeding import generators_in, seeded
from boardsearch.search.audit import Audit, State, audit_other_goals
from boardsearch.search.defining.world import PathInstance, words

# These limits apply to each block of a few hundred boards. Only a heuristic that hangs should reach
# the time limit.
AUDIT_LIMITS = WorkerLimits(Limits(time=10, memory=4 * 10**9))


def run_audit(job: AuditJob, layout: Layout) -> None:
    """Audit a heuristic in a worker process, and write the verdict."""
    path = layout.audit(job.id)
    receipt = layout.receipt(job.id)
    log = receipt.with_suffix(".used")
    with UsageLog(bool(job.solver.plugins)) as usage:
        for shard in job.generated:
            for file in shard.plugins:
                load_plugin(file)
        solver = load_solver(job.solver)
        usage.follow(solver.plugin_files, log)
        assert solver.heuristic is not None
        verdict = _supervised(job, solver.heuristic, solver.params)
    solver.check_unedited()
    with replacing(path) as draft:
        draft.write_bytes(msgspec.json.encode(verdict))
    write_receipt(receipt, [path], read_log(log))


def audit_claims(
    heuristic: Heuristic,
    params: Params,
    instance: Instance,
    meter: Meter,
    seed: int = DEFAULT_SEED,
    other_goals: bool = True,
) -> tuple[Audit, dict[State, Audit]]:
    """In a worker: audit a heuristic for an instance's goal, and then for some other goals."""
    audit = recorder_of(folder_of(instance.problem)).audit
    assert audit is not None
    prefer_helpers_of(heuristic.functions)
    others = {}
    with seeded(seed, generators_in(heuristic.functions)):
        found = audit(heuristic, params, instance, seed, meter.start)
        meter.stop()
        if other_goals and found.admissible:
            others = audit_other_goals(heuristic, params, instance, seed, meter.start)
            meter.stop()
    return found, others


def why_not_any_goal(
    others: dict[State, Audit], consistent: bool, instance: Instance
) -> str | None:
    """Why the heuristic's claim `any_goal` is false, or None if no audit refutes it."""
    for goal, found in others.items():
        if found.refutes(consistent):
            reason = _overestimate(found, instance) or _jump(found)
            return f"aimed at {words(goal)}, {reason}"
    return None


def _supervised(job: AuditJob, heuristic: Heuristic, params: Params) -> AuditResult:
    worker_limits = replace(AUDIT_LIMITS, setup_time=job.setup_time)
    try:
        for _ in range(ATTEMPTS):
            outcome = supervise(
                lambda meter: _verdict(job, heuristic, params, meter), worker_limits
            )
            if not isinstance(outcome, MachineFault):
                break
    except PluginError as error:
        return AuditResult(failure=str(error))
    return outcome.value if isinstance(outcome, Finished) else AuditResult(failure=outcome.detail)


def _verdict(job: AuditJob, heuristic: Heuristic, params: Params, meter: Meter) -> AuditResult:
    warnings.simplefilter("ignore", PlainPythonWarning)  # the runs report it
    consistent = heuristic.is_consistent(params)
    verdict = AuditResult()
    by_size = defaultdict[str, list[Audit]](list)
    drawn = [instance for shard in job.generated for instance in _with_drawn_goals(shard)]
    sampled_sizes = {*job.sampled_sizes, *map(size_name, drawn)}
    for example in (*drawn, *job.examples):
        of_this_size = by_size[size_name(example)]
        is_first_of_size = not of_this_size
        found, others = audit_claims(
            heuristic, params, example, meter, other_goals=is_first_of_size
        )
        of_this_size.append(found)
        if counterexample := _overestimate(found, example):
            return AuditResult(counterexample)
        if consistent:
            verdict.inconsistency = verdict.inconsistency or _jump(found)
        verdict.other_goal = verdict.other_goal or why_not_any_goal(others, consistent, example)
    for size, audits in by_size.items():
        states = max(found.states for found in audits)
        exhaustive = size not in sampled_sizes and all(found.exhaustive for found in audits)
        verdict.scopes.append(AuditScope(job.solver.problem, job.title, size, states, exhaustive))
    return verdict


def _with_drawn_goals(shard: Shard) -> list[Instance]:
    """Of the first instances of a generator, those whose goal it has drawn."""
    series, _, _ = shard.ranges[0]
    first = examples_of(islice(series.make(0), min(series.count, GOALS_AUDITED)))
    return [instance for instance in first if instance.setting != shard.example.setting]


def _overestimate(found: Audit, instance: Instance) -> str | None:
    over = found.counterexample
    if not over:
        return None
    noun = "state" if isinstance(instance, PathInstance) else "board"
    truth = "the true distance is" if found.exact else "a path from it costs"
    return (
        f"on the {noun} {words(over.board)} it gives {over.h:.9g}, but {truth} {over.distance:.9g}"
    )


def _jump(found: Audit) -> str | None:
    jump = found.inconsistency
    if not jump:
        return None
    return f"one move from {words(jump.board)} takes it from {jump.h:.9g} to {jump.neighbour_h:.9g}"
