"""Joins the stored runs that a plan needs into runs.parquet, and writes the other result files.

A first pass reads just the few columns that the cross-check needs. The second streams each job to
the output, so memory grows only slowly with the number of runs.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from boardbench import provenance
from boardbench.analysis import crosscheck
from boardbench.planning.plan import ExperimentJob, Plan, RunJob, SetShard
from boardbench.planning.plugins import load_quietly
from boardbench.running.drawings import draw_solutions, pictures_of
from boardbench.running.inventory import AGGREGATE, Inventory
from boardbench.running.shards import read_instances
from boardbench.running.timing.joining import write_timings
from boardbench.store import format, publishing
from boardbench.store.audits import AuditOutcome, AuditScope, Counterexample, read_verdict
from boardbench.store.counters import counter_names, counter_values
from boardbench.store.dependencies import changed_files
from boardbench.store.descriptions import Experiment, Facts, SolverInfo
from boardbench.store.layout import Layout
from boardbench.store.receipts import write_receipt
from boardbench.store.runs import Locations, StoredRuns, batch_info
from boardsearch.base.errors import InputError
from boardsearch.cache.storage import replacing
from boardsearch.core.counters import BUILT_IN, counter_of
from boardsearch.core.result import Status, exceeds

_CHECKED = [
    "status",
    "verified",
    "path_length",
    "path_cost",
    "bound",
    "initial_estimate",
    "solution_count",
]
_DESCRIBING = ["warning", "random", "counters"]  # read for what they say of a job as a whole
_ROW_GROUP = 50_000


def aggregate(plan: Plan, layout: Layout) -> None:
    """Write the result files. The metadata of runs.parquet has the rest that a report needs."""
    inventory = Inventory(plan, layout)
    if inventory.waiting:
        first_unfinished = next(iter(inventory.waiting))
        raise InputError(_why_unfinished(plan.jobs[first_unfinished], layout))
    if inventory.timings.keys() != plan.timings.keys():
        raise InputError("runs changed after they were timed in turns; start the workflow again")
    aggregator = _Aggregator(plan, layout, inventory.locations)
    drawings, faults = draw_solutions(plan, layout, inventory.locations)
    aggregator.alerts += faults
    publishing.withdraw(layout)
    aggregator.alerts += write_timings(plan, layout, inventory.timings, aggregator.instance_names)
    _stream(
        aggregator.instance_tables(),
        format.stamped(format.instance_schema(plan.axes), drawings=format.packed(drawings)),
        layout.instances,
    )
    facts = Facts(
        experiments=[aggregator.described(experiment) for experiment in plan.experiments],
        config=dict(plan.config),
        plan=plan.id,
        alerts=aggregator.alerts,
        notes=aggregator.notes,
        failed_audit=aggregator.failed_audit(),
        plugins=list(plan.plugins),
        machines=aggregator.machines,
        versions={name: " and ".join(sorted(used)) for name, used in aggregator.versions.items()},
        code=provenance.pipeline_digest(),
    )
    _stream(
        map(aggregator.run_table, plan.experiment_jobs),
        format.stamped(aggregator.schema, **msgspec.to_builtins(facts)),
        layout.runs,
    )
    write_receipt(layout.receipt(AGGREGATE), layout.result_files, inputs=inventory.inputs)


def _why_unfinished(job: RunJob, layout: Layout) -> str:
    """The error for a job that has run, but whose runs are missing or out of date."""
    infos = sorted(StoredRuns(layout, job.runs_folder).infos.values(), key=lambda info: -info.made)
    files = [name for info in infos for name in changed_files(info.helpers)]
    cause = f"{files[0]} changed" if files else "files in work/ were lost"
    return f"{cause} after {job.title} ran; start the workflow again to repeat those runs"


class _Aggregator:
    def __init__(self, plan: Plan, layout: Layout, locations: Mapping[str, Locations]) -> None:
        self.plan = plan
        self.layout = layout
        self.locations = locations
        self.alerts = list(plan.alerts)
        self.notes = list(plan.notes)
        self.machines: list[Any] = []
        self.versions = defaultdict[str, set[str]](set)  # of each package that made the runs
        self.random: set[str] = set()  # the jobs in which some run drew random numbers
        self.counters: dict[str, list[str]] = {}  # by job: the named counters that its runs have
        self.printed: dict[str, str] = {}  # by job: the start of its output, if it had any
        self.not_compiled: dict[str, str] = {}  # by job: why it ran as plain Python, if it did
        self.weighted: set[str] = set()  # the shards whose moves have costs
        self.shard = lru_cache(maxsize=64)(
            lambda name: format.read(
                layout.shard(name), ["instance_key", "problem", "rows", "cols", "task", "size"]
            )
        )
        audit_of = {job_entry.job: job_entry.audit for job_entry in plan.experiment_jobs}
        instances = pd.concat(map(self._stated_optima, plan.set_shards), ignore_index=True)
        runs, self.first_row = self._first_pass()
        names = (name for of_job in self.counters.values() for name in of_job)
        self.columns = {name: format.counter_column(name, plan.axes) for name in names}
        own = [column for column in self.columns.values() if column not in format.RUNS.names]
        self.schema = pa.schema([*format.RUNS, *(pa.field(name, pa.int64()) for name in own)])
        rows_per_job = [job.rows for job in plan.jobs.values()]
        audits = pd.Categorical([audit_of[name] or "" for name in plan.jobs])
        runs["audit"] = audits.repeat(rows_per_job)
        self.verdicts = {name: read_verdict(layout.audit(name)) for name in plan.audits}
        self._check_estimates_against_paths(runs, instances)
        for name, audit in plan.audits.items():
            self.alerts += self.verdicts[name].alerts(audit.title)
        # The jobs whose bounds depend on a heuristic's claim that failed its audit.
        self.distrusted: set[str] = set()
        for job in plan.jobs.values():
            verdict = self.verdicts.get(audit_of[job.id] or "")
            if verdict and verdict.withholds_bound(job.needs_consistency, job.backward):
                self.distrusted.add(job.id)
        is_distrusted = np.repeat([name in self.distrusted for name in plan.jobs], rows_per_job)
        runs.loc[is_distrusted, "bound"] = np.nan
        self.moves = instances.groupby("instance_key").moves.min()
        known = crosscheck.optimal_costs(runs, instances)
        self.optimal = known.optimal.dropna()
        self.exact_costs = crosscheck.unrounded_costs(runs, known)
        runs.loc[self.exact_costs.index, "path_cost"] = self.exact_costs
        self.alerts += crosscheck.disputed_costs(runs, known)
        self.refuted = crosscheck.refutations(runs, known).sort_index()
        self.alerts += crosscheck.disagreements(runs, instances, known)
        if disputed := crosscheck.disputed_counts(runs):
            self.alerts.append(
                f"Solvers disagree on the number of solutions of {disputed:,} instances."
            )

    def _stated_optima(self, set_shard: SetShard) -> pd.DataFrame:
        """The optimum of each instance in a shard, as its generator or its file gives it."""
        file = format.open_file(self.layout.shard(set_shard.shard))
        if format.fact(file, "weighted"):
            self.weighted.add(set_shard.shard)
        columns = [name for name in ("instance_key", "depth") if name in file.schema_arrow.names]
        frame = file.read(columns).to_pandas().reindex(columns=["instance_key", "depth"])
        optima = [info.optimum for info in set_shard.infos]
        frame = frame.assign(
            depth=frame.depth.astype(float),
            optimum=optima or None,
            stated=[one.value if one else np.nan for one in optima] or np.nan,
            tolerance=[one.tolerance if one else np.nan for one in optima] or np.nan,
            origin=[info.origin for info in set_shard.infos] or None,
        )
        counts_moves = np.array([bool(one and one.counts_moves) for one in optima] or False)
        counts_moves = np.broadcast_to(counts_moves, len(frame))
        frame["moves"] = frame.depth.fillna(frame.stated.where(counts_moves))
        if set_shard.shard in self.weighted:  # a number of moves then says nothing of the cost
            frame["depth"] = np.nan
            frame["stated"] = frame.stated.mask(counts_moves)
        else:  # every cost is an integer, so no rounding explains a difference of a move
            frame["tolerance"] = frame.tolerance.clip(upper=0.5)
        return frame

    def _first_pass(self) -> tuple[pd.DataFrame, dict[str, int]]:
        """Read the columns that the cross-check needs. Also returns the first row of each job."""
        tables = []
        first_row = {}
        rows = 0
        all_warnings = dict[str, None]()
        for name in self.plan.jobs:
            table = self.locations[name].table([*_CHECKED, "instance_key", *_DESCRIBING])
            for info in map(batch_info, self.locations[name].used):
                if info.machine not in self.machines:
                    self.machines.append(info.machine)
                if info.printed:
                    self.printed.setdefault(name, info.printed)
                for package, version in info.versions.items():
                    self.versions[package].add(version)
            if pc.any(table["random"]).as_py():
                self.random.add(name)
            self.counters[name] = counter_names(table["counters"])
            warnings = pc.unique(table["warning"].drop_null()).to_pylist()
            if warnings:
                self.not_compiled[name] = warnings[0]
            all_warnings |= dict.fromkeys(warnings)
            tables.append(table.drop_columns(_DESCRIBING))
            first_row[name] = rows
            rows += len(table)
        self.notes += [f"{warning}." for warning in all_warnings]
        return pa.concat_tables(tables).to_pandas(strings_to_categorical=True), first_row

    def _check_estimates_against_paths(self, runs: pd.DataFrame, instances: pd.DataFrame) -> None:
        """Record a counterexample for a heuristic that exceeds the cost of a known path."""
        cheapest = runs.instance_key.map(crosscheck.cheapest_costs(runs, instances))
        over = runs.assign(cheapest=cheapest)[exceeds(runs.initial_estimate, cheapest)]
        for run in over.drop_duplicates("audit").itertuples():
            verdict = self.verdicts.get(run.audit)
            if verdict and not verdict.overestimate:
                estimate = f"{run.initial_estimate:.9g}"
                cost = f"{run.cheapest:.9g}"
                instance = self._instance_of(run.Index)
                caption = f"h = {estimate}, but a path costs {cost}"
                verdict.overestimate = Counterexample(
                    f"it gives {estimate} on an instance that was solved at a cost of {cost}",
                    pictures_of(instance, {caption: instance.start}),
                )

    def _instance_of(self, row: int) -> Any:
        """The instance of a row of the first pass."""
        name = [name for name, first in self.first_row.items() if first <= row][-1]
        job = self.plan.jobs[name]
        index = (row - self.first_row[name]) // len(job.repetitions)
        load_quietly(job.solver.plugins)
        return read_instances(self.layout.shard(job.shard), job.solver.problem, [index])[0]

    def failed_audit(self) -> list[tuple[str, str]]:
        """The experiment and label of each solver that is not ranked, for a claim that failed.

        A solver whose audit was only cut short is ranked, as one that claims nothing is.
        """
        failed = set()
        for entry in self.plan.experiment_jobs:
            is_cut_short = (
                entry.audit and self.verdicts[entry.audit].outcome is AuditOutcome.CUT_SHORT
            )
            if entry.job in self.distrusted and not is_cut_short:
                failed.add((entry.experiment, entry.label))
        return sorted(failed)

    def described(self, experiment: Experiment) -> Experiment:
        """Add to an experiment what its audits and runs showed."""
        entries = defaultdict[tuple[str, str], list[ExperimentJob]](list)  # by problem and label
        counters = {}
        scopes = dict[AuditScope, None]()
        for entry in self.plan.experiment_jobs:
            if entry.experiment != experiment.name:
                continue
            job = self.plan.jobs[entry.job]
            entries[job.solver.problem, entry.label].append(entry)
            for name in self.counters[job.id]:
                if name not in BUILT_IN:
                    counters[name] = self.columns[name]
            if entry.audit and self.verdicts[entry.audit].found_admissible:
                tested = self.verdicts[entry.audit].scopes
                scopes |= {scope: None for scope in tested if scope.size == job.size}
        solvers = tuple(
            self._with_findings(info, entries[info.problem, info.label])
            for info in experiment.solvers
        )
        return replace(experiment, solvers=solvers, audits=tuple(scopes), counters=counters)

    def _with_findings(self, info: SolverInfo, entries: Sequence[ExperimentJob]) -> SolverInfo:
        jobs = [entry.job for entry in entries]
        audit = entries[0].audit  # all of a solver's jobs have the same
        return replace(
            info,
            random=info.random or not self.random.isdisjoint(jobs),
            audit=self.verdicts[audit] if audit else None,
            printed=next(filter(None, map(self.printed.get, jobs)), ""),
            not_compiled=next(filter(None, map(self.not_compiled.get, jobs)), None),
        )

    def _instance_columns(self, set_shard: SetShard, table: pa.Table) -> dict[str, Any]:
        """A shard's columns, plus the set's name, the instances' ids and their known optima."""
        if set_shard.infos:
            ids = pa.array([info.id for info in set_shard.infos])
        else:
            ids = pa.array(np.arange(len(table)) + set_shard.first_number).cast(pa.string())
        optimal = self.optimal.reindex(table["instance_key"].to_numpy())
        # The cheapest path need not be the shortest, unless it is empty.
        length = optimal
        if set_shard.shard in self.weighted:
            length = self.moves.reindex(optimal.index).mask(optimal == 0, 0)
        return {
            **dict(zip(table.column_names, table.columns, strict=True)),
            "instance_set": set_shard.instance_set,
            "instance": ids,
            "optimal_length": pa.array(length.astype("Int64"), pa.int64()),
            "optimal_cost": pa.array(optimal, pa.float64()),
        }

    def instance_names(self, set_shard: SetShard) -> pd.DataFrame:
        """The key, the set and the id of each instance of a shard."""
        columns = self._instance_columns(set_shard, self.shard(set_shard.shard))
        names = pa.table({name: columns[name] for name in ("instance_key", "instance")})
        return names.to_pandas().assign(instance_set=set_shard.instance_set)

    def instance_tables(self) -> Iterator[pa.Table]:
        schema = format.instance_schema(self.plan.axes)
        for set_shard in self.plan.set_shards:
            table = format.read(self.layout.shard(set_shard.shard))
            sources = [info.origin for info in set_shard.infos]
            columns = self._instance_columns(set_shard, table)
            if any(sources):
                columns["source"] = pa.array(sources, pa.string())
            yield _table(columns, schema, len(table))

    def run_table(self, job_entry: ExperimentJob) -> pa.Table:
        job = self.plan.jobs[job_entry.job]
        outcomes = self.locations[job.id].table()
        spec = job.solver
        instance_of_run = np.arange(job.count).repeat(len(job.repetitions))
        instance_columns = self._instance_columns(job_entry.set_shard, self.shard(job.shard))
        columns = {
            name: column if isinstance(column, str) else column.take(instance_of_run)
            for name, column in instance_columns.items()
        }
        columns |= dict(zip(outcomes.column_names, outcomes.columns, strict=True))
        columns |= {
            "experiment": job_entry.experiment,
            "solver": job_entry.label,
            "algorithm": spec.algorithm,
            "heuristic": spec.heuristic,
            "params": json.dumps(spec.params, sort_keys=True),
            "threads": job.threads,
            "code_version": spec.code,
        }
        first = self.first_row[job.id]
        for name in self.counters[job.id]:
            if not (counter_of(name).needs_optimum and job.id in self.distrusted):
                columns[self.columns[name]] = counter_values(outcomes["counters"], name)
        if job.id in self.distrusted:
            columns |= {"claims_optimal": False, "bound": None}
        exact = self.exact_costs.loc[first : first + job.rows - 1]
        if len(exact):
            costs = pa.array(exact.reindex(range(first, first + job.rows)), from_pandas=True)
            columns["path_cost"] = pc.coalesce(costs, columns["path_cost"])
        reasons = self.refuted.loc[first : first + job.rows - 1]
        if len(reasons):
            detail = pa.array(
                reasons.reindex(range(first, first + job.rows)), pa.string(), from_pandas=True
            )
            is_refuted = detail.is_valid()
            columns["status"] = pc.if_else(is_refuted, str(Status.INVALID), columns["status"])
            columns["verified"] = pc.if_else(is_refuted, False, columns["verified"])
            columns["detail"] = pc.if_else(is_refuted, detail, columns["detail"])
        return _table(columns, self.schema, job.rows)


def _table(columns: Mapping[str, Any], schema: pa.Schema, rows: int) -> pa.Table:
    """A table from columns and single values; what is missing is null."""
    arrays = []
    for field in schema:
        value = columns.get(field.name)
        if isinstance(value, pa.Array | pa.ChunkedArray):
            arrays.append(value)
        else:
            arrays.append(pa.repeat(pa.scalar(value, field.type), rows))
    return pa.Table.from_arrays(arrays, schema=schema)


def _stream(tables: Iterable[pa.Table], schema: pa.Schema, path: Path) -> None:
    with replacing(path) as draft, pq.ParquetWriter(draft, schema) as writer:
        waiting = [schema.empty_table()]
        rows = 0
        for table in tables:
            waiting.append(table)
            rows += len(table)
            if rows >= _ROW_GROUP:
                writer.write_table(pa.concat_tables(waiting), _ROW_GROUP)
                waiting = [schema.empty_table()]
                rows = 0
        if rows:
            writer.write_table(pa.concat_tables(waiting))
