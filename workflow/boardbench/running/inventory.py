"""How much of a plan a results folder contains, undamaged and up to date. Nothing is written."""

import time
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from boardbench.planning.plan import Plan, RunJob
from boardbench.running.shards import read_keys
from boardbench.running.timing.identity import Identity, identify
from boardbench.store.layout import Layout
from boardbench.store.receipts import receipt_is_valid
from boardbench.store.runs import Locations, StoredRuns, run_keys
from boardbench.store.timings import find_timing

AGGREGATE = "aggregate"  # the name of the receipt for the result files


class Inventory:
    """The shards, audits and timings that are stored and valid, and where each job's runs are."""

    def __init__(self, plan: Plan, layout: Layout) -> None:
        shards = {set_shard.shard for set_shard in plan.set_shards}
        shards |= {job.shard for job in plan.jobs.values()}
        self.shards = {
            name
            for name in shards.union(plan.shards)  # a job's copy of the plan has no shards
            if receipt_is_valid(layout.receipt(name), [layout.shard(name)])
        }
        self.audits = {
            name
            for name in plan.audits
            if receipt_is_valid(layout.receipt(name), [layout.audit(name)])
        }
        self.locations: dict[str, Locations] = {}  # for the jobs whose instances are generated
        self.waiting: dict[str, int] = {}  # for each unfinished job, at most how many runs it lacks
        self.exact = True  # whether the numbers in `waiting` are exact, and not just upper bounds
        self.batches: list[Path] = []
        self.damaged: list[Path] = []
        self.now = time.time_ns()  # later than every stored run, whatever its machine's clock said
        keys_of = cache(lambda shard: read_keys(layout.shard(shard)))
        for stored, jobs in _by_folder(plan, layout):
            self.batches += stored.infos
            self.damaged += stored.damaged
            self.now = stored.later_than(self.now)
            for job in jobs:
                if job.shard not in self.shards:
                    self.waiting[job.id] = job.rows
                    if stored.infos:
                        self.exact = False
                    continue
                keys = run_keys(keys_of(job.shard), job.repetitions)
                locations = stored.find(keys, job.all_limits)
                self.locations[job.id] = locations
                lacking = len(np.unique(keys[locations.missing]))
                if lacking:
                    self.waiting[job.id] = lacking
        self.timings = dict(self._stored_timings(plan, layout))  # by the ids of their jobs
        # What the result files are made from.
        files = [*self.batches, *(path for _, path in self.timings.values())]
        self.inputs = plan.id, sorted(path.name for path in files)

    def _stored_timings(
        self, plan: Plan, layout: Layout
    ) -> Iterator[tuple[str, tuple[Identity, Path]]]:
        for job in plan.timings.values():
            if self.waiting.keys().isdisjoint(job.jobs):
                identity = identify(job, self.locations)
                if path := find_timing(layout, identity.key):
                    yield job.id, (identity, path)


def _by_folder(plan: Plan, layout: Layout) -> Iterator[tuple[StoredRuns, list[RunJob]]]:
    jobs = defaultdict(list)
    for job in plan.jobs.values():
        jobs[job.runs_folder].append(job)
    return ((StoredRuns(layout, name), jobs[name]) for name in jobs)
