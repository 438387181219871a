"""The bridge between a plan and Snakemake. The rules ask this object, and hold no logic."""

import json
import os
import shlex
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn, TextIO

from boardbench.config.model import Config
from boardbench.config.source import read_overrides, read_source
from boardbench.launcher import client
from boardbench.launcher.server import launching
from boardbench.planning import costs, handover
from boardbench.planning.plan import AuditJob, Plan, RunJob, TimingJob
from boardbench.running.capacity import Capacity
from boardbench.running.choosing import plan_of_workflow
from boardbench.running.display import PendingJob, ProgressDisplay
from boardbench.running.pending import (
    PendingWork,
    has_results_of,
    marker_folder,
    marker_of,
    reset_future_date,
)
from boardbench.running.snakemake_internals import DueJob, Workflow, without_dates
from boardbench.store import backups, format, publishing
from boardbench.store.faults import faulty_runs
from boardbench.store.layout import Layout
from boardsearch.base.errors import InputError
from boardsearch.base.notation import format_bytes, parse_path

# A cluster job reads the Snakefile anew when it starts, by when the config may have been edited.
# So this `--config` key, which Snakemake passes on, gives it the plan that it was submitted with.
_SUBMITTED_PLAN = "boardbench_plan"
_SINCE = "boardbench_since"
_TIMING_IS_FORCED = "boardbench_timing_is_forced"
_SMALL_TABLE_BYTES = 50 * 10**6
_FAULTS_SHOWN = 10
_FAULT = "{status}: {solver} on {instance_set_first} {instance_first} in {experiment}: {detail}"


def shipped(name: str) -> Path:
    """A path within the rules or profiles: inside an installed package, or else in the checkout."""
    package = Path(__file__).parent
    return (package / "shipped" if (package / "shipped").is_dir() else package.parent.parent) / name


RULES = str(shipped("workflow/rules/boardbench.smk"))


class Study:
    """A validated config, planned. A bad one ends the process with a message and status 2."""

    def __init__(self, workflow: object, default_config: str) -> None:
        self._workflow = Workflow(workflow)
        self._running = ExitStack()
        self._backup: Path | None = None
        if submitted := self._workflow.overrides.get(_SUBMITTED_PLAN):
            self.plan_file = Path(submitted)
            self.plan = handover.load_plan(self.plan_file)
        else:
            self.plan = self._planned(default_config)
            self.plan_file = handover.save(self.plan)
            self._workflow.pass_to_cluster_jobs(_SUBMITTED_PLAN, self.plan_file)
        self.layout = Layout(Path(self.plan.results))
        self.marker_folder = marker_folder(self.plan)
        self._capacity = Capacity(self._workflow)
        if not self._workflow.is_main_process:  # a cluster's job has been told what to do
            return
        self._same_plan = has_results_of(self.plan, self.layout)
        if self._same_plan and not self._workflow.is_dry_run:
            publishing.mark_outdated(self.layout, False)  # before the pages' checksums are tested
        self._pending = PendingWork(self.plan, self.layout)
        self._workflow.when_idle(self.finish)
        self._workflow.after_deleting_output(self._delete_report)
        # This cannot wait for `start`, which a Snakefile's own `onstart` would replace.
        if self._pending.needs_aggregating and not self._workflow.is_dry_run:
            self._back_up()

    def markers(self, *jobs: str) -> list[str]:
        """The outputs of the jobs with these ids."""
        return [str(marker_of(self.plan, job)) for job in jobs]

    def inputs_of_timing(self, name: str) -> list[str]:
        """The markers of the runs that a timing repeats, and of their tables."""
        job = self.plan.timings[name]
        runs = self.markers(*job.jobs)
        is_due = self._workflow.is_main_process and name in self._pending.due_jobs
        # Runs that are forced must be waited for, and then they make the job run too.
        if not (is_due or self.since):
            runs = without_dates(runs)
        return [*runs, *without_dates(self.markers(*job.tables))]

    def inputs_of_aggregate(self) -> list[str]:
        """The markers of every job that makes instances, audits, runs or timings."""
        is_due = False
        if self._workflow.is_main_process:
            self._refuse_tables_that_do_not_fit()
            is_due = self._pending.needs_aggregating or self._is_measuring_again
        plan = self.plan
        markers = self.markers(*plan.shards, *plan.audits, *plan.jobs, *plan.timings)
        return self._workflow.inputs_for("aggregate_runs", markers, is_due)

    def inputs_of_report(self) -> list[str]:
        """The result files."""
        is_due = False
        if self._workflow.is_main_process:
            is_forced = (
                self._workflow.is_forced_by_user("aggregate_runs") or self._is_measuring_again
            )
            is_due = self._pending.needs_reporting or is_forced
        if is_due and self._workflow.runs_jobs:
            self._reset_future_dates()
        files = list(map(str, self.layout.result_files))
        return self._workflow.inputs_for("write_report", files, is_due)

    def _reset_future_dates(self) -> None:
        for file in self.layout.result_files:
            reset_future_date(file)

    def _refuse_tables_that_do_not_fit(self) -> None:
        """On a cluster only the node matters, and the job that builds a table checks that."""
        if not (self._workflow.runs_jobs and self._workflow.is_local):
            return
        plan = self.plan
        jobs: dict[str, AuditJob | RunJob | TimingJob] = {
            **plan.audits,
            **plan.jobs,
            **plan.timings,
        }
        needed = {name for job in self._pending.due_jobs & jobs.keys() for name in jobs[job].tables}
        try:
            for name in sorted(needed):
                self.plan.tables[name].check_fits()
        except InputError as error:
            _refuse(error)

    def _back_up(self, since: int = 0) -> None:
        """Keep a copy of the result files, unless `work/` can make their rows again."""
        if not backups.can_be_made_again(self.layout, since):
            self._keep_a_copy()

    def _keep_a_copy(self) -> None:
        if self._backup:
            return
        self._backup = backups.back_up(self.layout)
        if self._backup:
            _say(
                f"The results so far are backed up in {self._backup}, "
                f"since {self.layout.work} cannot make them again."
            )

    @cached_property
    def since(self) -> int:
        """Stored runs from before this time are measured again.

        It must not be asked for while the Snakefile is read, when Snakemake has not yet been told
        what to force.
        """
        if passed := self._workflow.overrides.get(_SINCE):
            return int(passed)
        if self._workflow.is_main_process and self._workflow.is_forced_by_user("run_solver"):
            self._workflow.pass_to_cluster_jobs(_SINCE, self._pending.inventory.now)
            return self._pending.inventory.now
        return 0

    @cached_property
    def _timing_is_forced(self) -> bool:
        """Whether stored timings are made again. Like `since`, it is not known at once."""
        if self._workflow.overrides.get(_TIMING_IS_FORCED):
            return True
        is_forced = self._workflow.is_main_process and self._workflow.is_forced_by_user(
            "time_solvers"
        )
        if is_forced:
            self._workflow.pass_to_cluster_jobs(_TIMING_IS_FORCED, 1)
        return is_forced and bool(self.plan.timings)

    @property
    def _is_measuring_again(self) -> bool:
        return bool(self.since) or self._timing_is_forced

    def _since_of(self, job: str) -> int:
        return 0 if job in self.plan.only_reported else self.since

    def _planned(self, default_config: str) -> Plan:
        workflow = self._workflow
        # A config given on the command line replaces the default, where Snakemake would merge them.
        default_file = _project_folder(workflow.snakefile, default_config) / default_config
        values = workflow.config  # Snakemake's laxer parse, used if ours fails
        try:
            overrides = read_overrides(workflow.overrides, workflow.overrides_as_written)
            source = read_source(workflow.config_files or [default_file], overrides)
            values = source.values
            plan = plan_of_workflow(source)
            publishing.refuse_links(Layout(Path(plan.results)))
            publishing.refuse_foreign_files(Layout(Path(plan.results)))
        except InputError as error:
            if not workflow.is_dry_run:
                with suppress(InputError):  # the fault may be in this very path
                    results = str(values.get("results", Config.model_fields["results"].default))
                    publishing.mark_outdated(Layout(parse_path(results)), True)
            _refuse(error)
        return plan

    def _delete_report(self) -> None:
        """`--delete-all-output` knows only the rules' outputs, and figures are not among them."""
        publishing.withdraw(self.layout)
        if any(self.layout.stored_runs("").glob("*/*.parquet")):
            _say(f"The runs in {self.layout.work} are kept. To start afresh, delete it.")

    def command(self, step: str) -> Callable[..., str]:
        """How a rule's shell command starts.

        The function takes `resources` because Snakemake then reruns nothing when its value changes.
        """
        program = shlex.join([sys.executable, "-I", "-S", client.__file__])
        start = f"exec {program} $PPID {self.plan_file}"

        def words(wildcards: Any, resources: Any) -> str:
            name = wildcards.get("id", handover.WHOLE_PLAN)
            if step == "run":
                return f"{start} {step} {name} {self._since_of(name)}"
            if step == "time":
                is_forced = self._timing_is_forced and name not in self.plan.only_reported
                return f"{start} {step} {name} {int(is_forced)}"
            return f"{start} {step} {name}"

        return words

    def helper_threads(self, table: str | None = None) -> int:
        """The threads for building a table or drawing figures: at most 4, as more gain little."""
        if table and self.plan.tables[table].size < _SMALL_TABLE_BYTES:
            return 1  # it is built in a second, and would wait longer for several CPUs to be free
        return int(min(4, self._capacity.cpus))

    def resources(self, rule: str) -> dict[str, Callable[..., int]]:
        """A rule's CPUs, memory and minutes."""
        plan = self.plan
        rows = costs.row_count(self.plan)

        def needs(wildcards: Any) -> tuple[int, int]:
            if rule == "run_solver":
                return costs.memory_mb(plan.jobs[wildcards.id], plan), costs.minutes(
                    plan.jobs[wildcards.id]
                )
            if rule == "time_solvers":
                timing = plan.timings[wildcards.id]
                return costs.timing_memory_mb(timing, plan), costs.timing_minutes(timing)
            if rule == "audit_heuristic":
                audit = plan.audits[wildcards.id]
                return costs.audit_memory_mb(audit, plan), costs.audit_minutes(audit)
            if rule == "build_table":
                table = plan.tables[wildcards.id]
                return costs.WORKER_MB + table.build_memory // 10**6, costs.table_minutes(table)
            return 2000 + rows // 500, 60 + rows // 10**5

        return {
            "cpu_slots": lambda wildcards, threads: int(min(threads, self._capacity.cpus)),
            "mem_mb": lambda wildcards: int(min(needs(wildcards)[0], self._capacity.memory_mb)),
            "runtime": lambda wildcards: needs(wildcards)[1],
        }

    def start(self) -> None:
        """Print the work to be done, and remove the outputs that are about to be out of date."""
        if not self._workflow.runs_jobs:  # as under --touch, so nothing would be made again
            return
        due = self._workflow.due_jobs()
        inventory = self._pending.tidied()
        self._reset_future_dates()  # a user's rule may have the result files as inputs
        _say(*(f"Warning: {path} was damaged." for path in inventory.damaged))
        waiting = [self.plan.jobs[job.id] for job in due if job.id in self.plan.jobs]
        runs = {
            job.id: job.rows if self._since_of(job.id) else inventory.waiting.get(job.id, 0)
            for job in waiting
        }
        lacking = {name: count for name, count in runs.items() if count}
        if lacking:
            _say(costs.ahead(self.plan, lacking, inventory.exact or bool(self.since)))
        elif not inventory.waiting:
            _say("Every run is done already.")
        _say(*self.plan.notes)
        cpus = self._capacity.cpus
        memory_mb = self._capacity.memory_mb
        if max((job.threads for job in waiting), default=1) > cpus:
            _say(f"Warning: a solver has more threads than the {cpus} CPUs in use.")
        if max((costs.memory_mb(job, self.plan) for job in waiting), default=0) > memory_mb:
            _say(
                f"Warning: a memory limit is more than the {format_bytes(memory_mb * 1e6)} "
                "usable here."
            )
        stages = {job.rule for job in due}
        if self.since:
            self._back_up(self.since)
        if self._timing_is_forced:
            self._keep_a_copy()
        # Results that are only being measured again stay until the new ones replace them.
        if stages & {"run_solver", "aggregate_runs"} and (inventory.waiting or not self._same_plan):
            publishing.withdraw(self.layout)
            for file in self.layout.result_files:
                file.unlink(missing_ok=True)
        if self._workflow.is_local:
            self._running.enter_context(launching(*stages))
        self._follow(due, runs)

    def _follow(self, due: list[DueJob], runs: dict[str, int]) -> None:
        """Show one progress display in place of Snakemake's lines on each job, unless asked for."""
        if self._workflow.has_own_log_level:
            return
        jobs = {}
        for job in due:
            planned = self.plan.jobs.get(job.id)
            jobs[job.number] = PendingJob(
                f"{planned.solver.problem} {planned.solver.algorithm}" if planned else job.rule,
                self.layout.journal(planned.runs_folder, planned.id) if planned else None,
                runs[planned.id] if planned else 0,
            )
        self.layout.report_status.unlink(missing_ok=True)
        self._running.callback(ProgressDisplay(jobs, self.layout.report_status).close)

    def stop(self) -> None:
        """Take down the progress display and the launcher."""
        self._running.close()

    def finish(self) -> None:
        """Print the notes, warnings and faulty runs, and then the findings."""
        self.stop()
        if not self.layout.runs.exists():
            return
        if not has_results_of(self.plan, self.layout):  # the targets did not include them
            _say(f"{self.layout.runs} is out of date. Run snakemake with no target to update it.")
            if not self._workflow.is_dry_run:
                publishing.mark_outdated(self.layout, True)
            return
        file = format.open_file(self.layout.runs)
        _say(*(note for note in format.fact(file, "notes") if note not in self.plan.notes))
        _say(*(f"WARNING: {alert}" for alert in format.fact(file, "alerts")))
        faults = faulty_runs(file)
        firsts = [("instance_set", "first"), ("instance", "first"), ([], "count_all")]
        alike = faults.group_by(["status", "solver", "experiment", "detail"], use_threads=False)
        for fault in alike.aggregate(firsts)[:_FAULTS_SHOWN].to_pylist():
            others = fault["count_all"] - 1
            _say(_FAULT.format(**fault) + (f" (and {others:,} more like it)" if others else ""))
        if count := len(faults):
            _say(
                f"WARNING: {count:,} runs are invalid or ended in an error. "
                "The report lists them all. `boardbench redo --status error` has them tried again."
            )
        if self.layout.page.exists() and self.layout.findings.exists():
            written = json.loads(self.layout.findings.read_text())
            _say(*(f"WARNING: {alert}" for alert in written["alerts"]))
            _say(*findings_lines(written["findings"], self.layout, sys.stderr))


def findings_lines(
    findings: Iterable[Mapping[str, Any]], layout: Layout, stream: TextIO
) -> Iterator[str]:
    """Each experiment's headline, ranking and notes; then where the report is.

    Sentences are wrapped only on a terminal.
    """
    width = min(shutil.get_terminal_size().columns, 100) if stream.isatty() else sys.maxsize
    for finding in findings:
        yield from ("", textwrap.fill(finding["headline"], width, subsequent_indent="  "))
        yield from (f"  {line}" for line in finding["ranking"])
        if finding["notes"]:
            yield textwrap.fill(
                finding["notes"], width, initial_indent="  ", subsequent_indent="  "
            )
    yield from ("", f"Report: {layout.page}")


def _project_folder(snakefile: Path, config: str) -> Path:
    """Where the Snakefile is; but by Snakemake's convention, `workflow/` lies beside `config/`."""
    folder = snakefile.parent
    return folder.parent if folder.name == "workflow" and not (folder / config).exists() else folder


def _refuse(error: InputError) -> NoReturn:
    _say(f"Error in the config: {error}")
    os._exit(2)  # Snakemake would print a traceback for any exception


def _say(*lines: str) -> None:
    for line in lines:
        print(line, file=sys.stderr, flush=True)
