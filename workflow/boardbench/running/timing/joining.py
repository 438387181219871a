"""Joins the stored timings that a plan needs into timings.parquet."""

from collections.abc import Callable, Mapping
from pathlib import Path

import pandas as pd
import pyarrow as pa

from boardbench.planning.plan import Plan, SetShard, TimingJob
from boardbench.running.timing.identity import Identity
from boardbench.store import format
from boardbench.store.layout import Layout


def write_timings(
    plan: Plan,
    layout: Layout,
    stored: Mapping[str, tuple[Identity, Path]],
    instances_of: Callable[[SetShard], pd.DataFrame],
) -> list[str]:
    """Write the file, and return a warning for each solver that did not repeat its runs.

    `instances_of` gives a shard's `instance_key`, `instance_set` and `instance`.
    """
    tables = [format.TIMINGS.empty_table()]
    infos = {}
    alerts = []
    for job in plan.timings.values():
        identity, path = stored[job.id]
        infos[job.experiment] = format.fact(format.open_file(path), "info")
        rows = _named(format.read(path), identity, _instances(plan, job, instances_of))
        rows["experiment"] = job.experiment
        tables.append(pa.Table.from_pandas(rows, format.TIMINGS, preserve_index=False))
        # A run that is near a limit may well reach it the next time.
        faulty = rows[~rows.repeated & rows.limit.isna()]
        for row in faulty.drop_duplicates("solver").itertuples():
            alerts.append(
                f"In {job.experiment}, {row.solver} did not repeat its run on {row.instance_set} "
                f"{row.instance} when it was timed in turns: {row.detail}. "
                "Its turns on such instances are not used."
            )
    sources = [stored[name][1].name for name in plan.timings]
    table = pa.concat_tables(tables)
    format.write(table, layout.timings, plan=plan.id, experiments=infos, sources=sources)
    return alerts


def _instances(
    plan: Plan, job: TimingJob, instances_of: Callable[[SetShard], pd.DataFrame]
) -> pd.DataFrame:
    """By instance key: the set and the id under which an experiment first has the instance."""
    set_shards = {}
    for entry in plan.experiment_jobs:
        if entry.experiment == job.experiment:
            set_shards[entry.set_shard.instance_set, entry.set_shard.shard] = entry.set_shard
    instances = pd.concat(map(instances_of, set_shards.values()))
    return instances.drop_duplicates("instance_key").set_index("instance_key")


def _named(turns: pa.Table, identity: Identity, instances: pd.DataFrame) -> pd.DataFrame:
    """The stored rows, with the names that the config gives to their solvers and instances."""
    rows = turns.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)
    contestants = [identity.contestants[number] for number in rows.pop("contestant")]
    rows["solver"] = pd.array([contestant.label for contestant in contestants], "string")
    rows["problem"] = pd.array([contestant.solver.problem for contestant in contestants], "string")
    return rows.astype({"instance_key": "int64"}).join(instances, on="instance_key")
