"""Joins the stored runs that a plan needs into runs.parquet and instances.parquet.

A first pass reads just the few columns that the cross-check needs. The second streams each job to
the output, so memory grows only slowly with the number of runs.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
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
from boardbench.planning.plan import ExperimentJob, Plan, SetShard
from boardbench.running.inventory import AGGREGATE, Inventory
from boardbench.store import format, publishing
from boardbench.store.layout import Layout
from boardbench.store.receipts import write_receipt
from boardbench.store.runs import Locations, batch_info
from boardsearch.cache.storage import replacing
from boardsearch.core.errors import InputError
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
_ROW_GROUP = 50_000


def aggregate(plan: Plan, layout: Layout) -> None:
    """Write both files. The metadata of runs.parquet holds everything else that a report needs."""
    inventory = Inventory(plan, layout)
    for name in inventory.waiting:
        raise InputError(
            f"runs of {plan.jobs[name].title} were lost, or their code changed, while the "
            "workflow ran; start it again"
        )
    aggregator = _Aggregator(plan, layout, inventory.locations)
    publishing.withdraw(layout)
    _stream(
        aggregator.instance_tables(),
        format.stamped(format.instance_schema(plan.axes)),
        layout.instances,
    )
    distrusted = {
        (job_entry.experiment, job_entry.label)
        for job_entry in plan.experiment_jobs
        if job_entry.job in aggregator.distrusted
    }
    facts = {
        "plan": plan.id,
        "alerts": aggregator.alerts,
        "notes": aggregator.notes,
        "config": plan.config,
        "experiments": msgspec.to_builtins(plan.experiments),
        "failed_audit": sorted(distrusted),
        "machines": aggregator.machines,
        "versions": provenance.versions(),
        "code": provenance.pipeline_digest(),
    }
    _stream(
        map(aggregator.run_table, plan.experiment_jobs),
        format.stamped(format.RUNS, **facts),
        layout.runs,
    )
    write_receipt(
        layout.receipt(AGGREGATE), [layout.runs, layout.instances], inputs=inventory.inputs
    )


class _Aggregator:
    def __init__(self, plan: Plan, layout: Layout, locations: Mapping[str, Locations]) -> None:
        self.plan, self.layout, self.locations = plan, layout, locations
        self.alerts: list[str] = []
        self.notes = list(plan.notes)
        self.machines: list[Any] = []
        self.weighted: set[str] = set()  # the shards whose moves have costs
        self.shard = lru_cache(maxsize=64)(
            lambda name: format.read(
                layout.shard(name), ["instance_key", "problem", "rows", "cols", "task", "size"]
            )
        )
        audit_of = {job_entry.job: job_entry.audit for job_entry in plan.experiment_jobs}
        instances = pd.concat(map(self._claims_of, plan.set_shards), ignore_index=True)
        runs, self.first_row = self._first_pass()
        audits = pd.Categorical([audit_of[name] or "" for name in plan.jobs])
        runs["audit"] = audits.repeat([job.rows for job in plan.jobs.values()])
        inadmissible, inconsistent = self._failed_audits(runs, instances)
        # The jobs whose claims rest on what an audit has refuted.
        self.distrusted = {
            name
            for name, job in plan.jobs.items()
            if audit_of[name] in inadmissible
            or (audit_of[name] in inconsistent and job.needs_consistency)
        }
        rows = [job.rows for job in plan.jobs.values()]
        runs.loc[np.repeat([name in self.distrusted for name in plan.jobs], rows), "bound"] = np.nan
        self.moves = instances.groupby("instance_key").moves.min()
        known = crosscheck.optimal_costs(runs, instances)
        self.optimal = known.optimal.dropna()
        self.refuted = crosscheck.refutations(runs, known).sort_index()
        self.alerts += crosscheck.disagreements(instances, known)
        if disputed := crosscheck.disputed_counts(runs):
            self.alerts.append(
                f"Solvers disagree on the number of solutions of {disputed:,} instances."
            )

    def _claims_of(self, set_shard: SetShard) -> pd.DataFrame:
        file = format.open_file(self.layout.shard(set_shard.shard))
        if format.fact(file, "weighted"):
            self.weighted.add(set_shard.shard)
        columns = [name for name in ("instance_key", "depth") if name in file.schema_arrow.names]
        frame = file.read(columns).to_pandas().reindex(columns=["instance_key", "depth"])
        stated = [info.stated_length for info in set_shard.infos] or np.nan
        origins = [info.origin for info in set_shard.infos] or None
        frame = frame.assign(
            depth=frame.depth.astype(float), stated_length=np.array(stated, float), origin=origins
        )
        frame["moves"] = frame.depth.fillna(frame.stated_length)
        if set_shard.shard in self.weighted:  # both count moves, so they say nothing of the cost
            frame[["depth", "stated_length"]] = np.nan
        return frame

    def _first_pass(self) -> tuple[pd.DataFrame, dict[str, int]]:
        tables, first_row, rows, warnings = [], {}, 0, dict[str, None]()
        for name in self.plan.jobs:
            table = self.locations[name].table([*_CHECKED, "instance_key", "warning"])
            for batch in self.locations[name].used:
                if (machine := batch_info(batch).machine) not in self.machines:
                    self.machines.append(machine)
            warnings |= dict.fromkeys(pc.unique(table["warning"].drop_null()).to_pylist())
            tables.append(table.drop_columns("warning"))
            first_row[name], rows = rows, rows + len(table)
        self.notes += [f"{warning}." for warning in warnings]
        return pa.concat_tables(tables).to_pandas(strings_to_categorical=True), first_row

    def _failed_audits(
        self, runs: pd.DataFrame, instances: pd.DataFrame
    ) -> tuple[set[str], set[str]]:
        """The audits that failed, or whose heuristic overestimated on an instance of the study."""
        cheapest = runs.instance_key.map(crosscheck.cheapest_costs(runs, instances))
        over = runs.assign(cheapest=cheapest)[exceeds(runs.initial_estimate, cheapest)]
        distrusted, inconsistent = set(), set()
        for name, audit in self.plan.audits.items():
            verdict = json.loads(self.layout.audit(name).read_text())
            reason = verdict["counterexample"]
            for run in over[over.audit == name].head(0 if reason else 1).itertuples():
                reason = (
                    f"it gives {run.initial_estimate:.9g} on an instance that was solved at a cost "
                    f"of {run.cheapest:.9g}"
                )
            if reason:
                problem = f"is declared admissible, but is not: {reason}"
            elif verdict["failure"]:
                problem = f"could not be audited: {verdict['failure']}"
            else:
                if verdict["inconsistency"]:
                    inconsistent.add(name)
                    self.alerts.append(
                        f"The heuristic {audit.title} is declared consistent, but is not: "
                        f"{verdict['inconsistency']}. Runs that need that claim no bound."
                    )
                continue
            distrusted.add(name)
            self.alerts.append(
                f"The heuristic {audit.title} {problem}. Its runs do not claim optimality."
            )
        return distrusted, inconsistent

    def _named(self, set_shard: SetShard, table: pa.Table) -> dict[str, Any]:
        numbers = pa.array(np.arange(len(table)) + set_shard.first_number).cast(pa.string())
        optimal = self.optimal.reindex(table["instance_key"].to_numpy())
        # The cheapest path need not be the shortest, unless it is empty.
        length = optimal
        if set_shard.shard in self.weighted:
            length = self.moves.reindex(optimal.index).mask(optimal == 0, 0)
        return {
            **dict(zip(table.column_names, table.columns, strict=True)),
            "instance_set": set_shard.instance_set,
            "instance": pa.array([info.id for info in set_shard.infos])
            if set_shard.infos
            else numbers,
            "optimal_length": pa.array(length.astype("Int64"), pa.int64()),
            "optimal_cost": pa.array(optimal, pa.float64()),
        }

    def instance_tables(self) -> Iterator[pa.Table]:
        schema = format.instance_schema(self.plan.axes)
        for set_shard in self.plan.set_shards:
            table = format.read(self.layout.shard(set_shard.shard))
            sources = [info.origin for info in set_shard.infos]
            source = {"source": pa.array(sources, pa.string())} if any(sources) else {}
            yield _table(self._named(set_shard, table) | source, schema, len(table))

    def run_table(self, job_entry: ExperimentJob) -> pa.Table:
        job = self.plan.jobs[job_entry.job]
        outcomes, spec = self.locations[job.id].table(), job.solver
        of_run = np.arange(job.count).repeat(len(job.repetitions))
        columns = {
            name: column if isinstance(column, str) else column.take(of_run)
            for name, column in self._named(job_entry.set_shard, self.shard(job.shard)).items()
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
        if job.id in self.distrusted:
            columns |= {"claims_optimal": False, "bound": None}
        first = self.first_row[job.id]
        if len(reasons := self.refuted.loc[first : first + job.rows - 1]):
            detail = pa.array(
                reasons.reindex(range(first, first + job.rows)), pa.string(), from_pandas=True
            )
            for name, value in (
                ("status", str(Status.INVALID)),
                ("verified", False),
                ("detail", detail),
            ):
                columns[name] = pc.if_else(detail.is_valid(), value, columns[name])
        return _table(columns, format.RUNS, job.rows)


def _table(columns: Mapping[str, Any], schema: pa.Schema, rows: int) -> pa.Table:
    """A table from columns and single values; what is missing is null."""
    values = ((columns.get(field.name), field.type) for field in schema)
    arrays = [
        value
        if isinstance(value, pa.Array | pa.ChunkedArray)
        else pa.repeat(pa.scalar(value, kind), rows)
        for value, kind in values
    ]
    return pa.Table.from_arrays(arrays, schema=schema)


def _stream(tables: Iterable[pa.Table], schema: pa.Schema, path: Path) -> None:
    with replacing(path) as draft, pq.ParquetWriter(draft, schema) as writer:
        waiting, rows = [schema.empty_table()], 0
        for table in tables:
            waiting.append(table)
            rows += len(table)
            if rows >= _ROW_GROUP:
                writer.write_table(pa.concat_tables(waiting), _ROW_GROUP)
                waiting, rows = [schema.empty_table()], 0
        if rows:
            writer.write_table(pa.concat_tables(waiting))
