"""The job that tests whether a heuristic is admissible, consistent and right for any goal."""

import warnings
from collections import defaultdict
from dataclasses import replace
from functools import partial
from itertools import islice

import msgspec

from boardbench.contract import folder_of, recorder_of
from boardbench.planning.plan import GOALS_AUDITED, AuditJob, Shard
from boardbench.planning.plugins import load_quietly
from boardbench.planning.sharding import examples_of
from boardbench.running.drawings import pictures_of
from boardbench.running.journal import storable
from boardbench.running.solvers import load_solver
from boardbench.running.used_files import UsageLog, read_log
from boardbench.store.audits import AuditResult, AuditScope, Counterexample
from boardbench.store.layout import Layout
from boardbench.store.receipts import write_receipt
from boardbench.supervision.supervisor import ATTEMPTS, Finished, supervise
from boardbench.supervision.watch import MachineFault, WorkerLimits
from boardsearch.base.errors import PluginError
from boardsearch.cache.storage import replacing
from boardsearch.core.components import Heuristic, Instance, Params, size_name
from boardsearch.core.result import Status
from boardsearch.jit.compiling import while_compiling
from boardsearch.plugins.callbacks import PlainPythonWarning
from boardsearch.runtime.helpers import prefer_helpers_of
from boardsearch.runtime.meter import Meter
from boardsearch.runtime.seeding import generators_in, seeded
from boardsearch.search.audit import Audit, AuditSettings, State, audit_other_goals
from boardsearch.search.defining.world import PathInstance, words


def run_audit(job: AuditJob, layout: Layout) -> None:
    """Audit a heuristic in a worker process, and write the verdict."""
    path = layout.audit(job.id)
    receipt = layout.receipt(job.id)
    log = receipt.with_suffix(".used")
    with UsageLog(bool(job.solver.plugins)) as usage:
        for shard in job.generated:
            load_quietly(shard.plugins)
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
    settings: AuditSettings,
    other_goals: bool = True,
) -> tuple[Audit, dict[State, Audit]]:
    """In a worker: audit a heuristic for an instance's goal, and then for some other goals.

    The meter is started for each of the two, and does not count set-up or compiling.
    """
    audit = recorder_of(folder_of(instance.problem)).audit
    assert audit is not None
    prefer_helpers_of(heuristic.functions)
    while_compiling.set(meter.paused)
    settings = replace(settings, start_clock=meter.start)
    others = {}
    with seeded(settings.seed, generators_in(heuristic.functions)):
        found = audit(heuristic, params, instance, settings)
        meter.stop()
        if other_goals and found.admissible:
            others = audit_other_goals(heuristic, params, instance, settings)
            meter.stop()
    return found, others


def why_not_any_goal(
    others: dict[State, Audit], consistent: bool, instance: Instance
) -> str | None:
    """Why the heuristic's claim `any_goal` is false, or None if no audit refutes it."""
    for goal, found in others.items():
        if found.counterexample or (consistent and found.inconsistency):
            reason = _jump(found) if found.admissible else _overestimate(found, instance)
            return f"aimed at {words(goal)}, {reason}"
    return None


def _supervised(job: AuditJob, heuristic: Heuristic, params: Params) -> AuditResult:
    claims = AuditResult(
        heuristic.admissible, heuristic.is_consistent(params), bool(heuristic.plugin_digest)
    )
    worker_limits = WorkerLimits(job.limits, job.setup_time, with_children=bool(job.solver.plugins))
    work = partial(_verdict, job, heuristic, params, claims)
    try:
        for _ in range(ATTEMPTS):
            outcome = supervise(work, worker_limits)
            if not isinstance(outcome, MachineFault):
                break
    except PluginError as error:
        return replace(claims, error=storable(str(error)))
    if isinstance(outcome, Finished):
        return outcome.value
    if outcome.status is Status.TIME_LIMIT:
        return replace(claims, cut_short=f"it took over {job.limits.time:g} s for one goal")
    if outcome.status is Status.MEMORY_LIMIT:
        return replace(claims, cut_short=outcome.detail)
    return replace(claims, error=outcome.detail)


def _verdict(
    job: AuditJob, heuristic: Heuristic, params: Params, verdict: AuditResult, meter: Meter
) -> AuditResult:
    """In a worker: add the findings to a verdict that has only the heuristic's claims."""
    warnings.simplefilter("ignore", PlainPythonWarning)  # the runs report it
    settings = AuditSettings(until_refuted=True)
    by_size = defaultdict[str, list[Audit]](list)
    drawn = [instance for shard in job.generated for instance in _with_drawn_goals(shard)]
    sampled_sizes = {*job.sampled_sizes, *map(size_name, drawn)}
    for example in (*drawn, *job.examples):
        of_this_size = by_size[size_name(example)]
        is_first_of_size = not of_this_size
        found, others = audit_claims(heuristic, params, example, meter, settings, is_first_of_size)
        of_this_size.append(found)
        if over := found.counterexample:
            caption = f"h = {over.h:.9g}, but a path costs {over.distance:.9g}"
            pictures = pictures_of(example, {caption: over.board})
            verdict.overestimate = Counterexample(_overestimate(found, example), pictures)
            return verdict
        if (jump := found.inconsistency) and not verdict.inconsistency:
            before = f"h = {jump.h:.9g}"
            after = f"One move later, h = {jump.neighbour_h:.9g}"
            pictures = pictures_of(example, {before: jump.board, after: jump.neighbour})
            verdict.inconsistency = Counterexample(_jump(found), pictures)
        if not verdict.other_goal:
            verdict.other_goal = why_not_any_goal(others, verdict.claims_consistent, example)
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


def _overestimate(found: Audit, instance: Instance) -> str:
    over = found.counterexample
    assert over is not None
    noun = "state" if isinstance(instance, PathInstance) else "board"
    truth = "the true distance is" if found.exact else "a path from it costs"
    return (
        f"on the {noun} {words(over.board)} it gives {over.h:.9g}, but {truth} {over.distance:.9g}"
    )


def _jump(found: Audit) -> str:
    jump = found.inconsistency
    assert jump is not None
    return f"one move from {words(jump.board)} takes it from {jump.h:.9g} to {jump.neighbour_h:.9g}"
