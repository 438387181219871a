"""How much of a plan a results folder holds, undamaged and up to date. Nothing is written."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from boardbench.planning.plan import Plan, RunJob
from boardbench.running.shards import read_keys
from boardbench.store.layout import Layout
from boardbench.store.receipts import receipt_holds
from boardbench.store.runs import Picks, StoredRuns, run_keys

AGGREGATE = "aggregate"  # the name of the receipt for runs.parquet and instances.parquet


class Inventory:
    """The sound shards and audits, and where the runs of each job are."""

    def __init__(self, plan: Plan, layout: Layout) -> None:
        shards = {one.shard for one in plan.set_shards} | {job.shard for job in plan.jobs.values()}
        self.shards = {
            name
            for name in shards.union(plan.shards)  # a job's copy of the plan has no shards
            if receipt_holds(layout.receipt(name), [layout.shard(name)])
        }
        self.audits = {
            name
            for name in plan.audits
            if receipt_holds(layout.receipt(name), [layout.audit(name)])
        }
        self.picks: dict[str, Picks] = {}  # for the jobs whose instances have been generated
        self.waiting: dict[str, int] = {}  # for each unfinished job, at most how many runs it lacks
        self.exact = True  # whether it is known that none of those runs is stored
        self.batches: list[Path] = []
        self.damaged: list[Path] = []
        keys_of = cache(lambda shard: read_keys(layout.shard(shard)))
        for stored, jobs in _by_folder(plan, layout):
            self.batches += stored.labels
            self.damaged += stored.damaged
            for job in jobs:
                if job.shard not in self.shards:
                    self.waiting[job.id] = job.rows
                    self.exact &= not stored.labels
                    continue
                keys = run_keys(keys_of(job.shard), job.repetitions)
                picks = self.picks[job.id] = stored.find(keys, job.terms)
                if lacking := len(np.unique(keys[picks.missing])):
                    self.waiting[job.id] = lacking
        # What runs.parquet is made from.
        self.basis = plan.id, sorted(path.name for path in self.batches)
        self.complete = not self.waiting and len(self.audits) == len(plan.audits)
        self.aggregated = self.complete and receipt_holds(
            layout.receipt(AGGREGATE), [layout.runs, layout.instances], self.basis
        )


def _by_folder(plan: Plan, layout: Layout) -> Iterator[tuple[StoredRuns, list[RunJob]]]:
    jobs = defaultdict(list)
    for job in plan.jobs.values():
        jobs[job.store].append(job)
    return ((StoredRuns(layout, name), jobs[name]) for name in jobs)
