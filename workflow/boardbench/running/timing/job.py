"""The job that times one experiment's solvers in turns, and stores the rows."""

import platform
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from boardbench.analysis.inference import Floats
from boardbench.planning.plan import Contestant, TimingJob
from boardbench.provenance import cpu_name
from boardbench.running.shards import read_instances, read_keys
from boardbench.running.timing.identity import identify
from boardbench.running.timing.player import ANSWERS, COUNTS, Player
from boardbench.running.timing.rounds import Rounds, Sample, StoredRun
from boardbench.running.timing.schedule import Indices, make_schedule
from boardbench.running.used_files import UsageLog, read_log
from boardbench.store.layout import Layout
from boardbench.store.runs import KEY, Locations, StoredRuns, run_keys
from boardbench.store.timings import TimingInfo, find_timing, save_timing
from boardsearch.cache.storage import locked
from boardsearch.core.components import Instance
from boardsearch.core.result import ANSWERED, Status


def run_timing(job: TimingJob, layout: Layout, is_forced: bool = False) -> None:
    """Time the solvers, unless these very runs have been timed with this budget already."""
    stored = cache(lambda folder: StoredRuns(layout, folder))
    keys_of = cache(lambda shard: read_keys(layout.shard(shard)))
    locations = {}
    for name, run_job in job.jobs.items():
        keys = run_keys(keys_of(run_job.shard), run_job.repetitions)
        locations[name] = stored(run_job.runs_folder).find(keys, run_job.all_limits)
    if any(found.missing.any() for found in locations.values()):
        return  # a plug-in's file has changed since the runs, which the next step reports
    key, contestants = identify(job, locations)
    with locked(layout.lock(key)):  # another experiment may have the same runs
        if find_timing(layout, key) and not is_forced:
            return
        numbers_by_problem = defaultdict[str, list[int]](list)
        for number, contestant in enumerate(contestants):
            numbers_by_problem[contestant.solver.problem].append(number)
        info = TimingInfo(job.budget)
        machine = {"host": platform.node(), "cpu": cpu_name()}
        rows = []
        for problem, numbers in numbers_by_problem.items():
            own = [contestants[number] for number in numbers]
            timing = _Timing(own, locations, layout, job.budget / len(numbers_by_problem))
            if timing.sample_keys:
                info.samples[problem] = timing.sample_keys
            for row in timing.rows(job.id):
                rows.append(row | machine | {"contestant": numbers[row["contestant"]]})
        save_timing(layout, key, rows, info)


class _Timing:
    """Draws a sample of one problem's instances, and has that problem's solvers play on it."""

    def __init__(
        self,
        contestants: Sequence[Contestant],
        locations: Mapping[str, Locations],
        layout: Layout,
        budget: float,
    ) -> None:
        self._contestants = contestants
        self._layout = layout
        self._budget = budget
        self._rng = np.random.default_rng(contestants[0].jobs[0].seed % 2**64)
        self._runs = [_repeatable_runs(contestant, locations) for contestant in contestants]
        instances = self._where_instances_are()
        seconds = self._means("time", instances.index)
        sizes = pd.factorize(instances["size"])[0]
        costs = self._means("cost", instances.index)
        schedule = make_schedule(seconds, costs, sizes, budget, self._rng)
        self._drawn = instances.iloc[schedule.drawn]
        self._seconds = seconds[:, schedule.drawn]
        self._sizes = sizes[schedule.drawn]
        self._chosen = schedule.chosen
        is_sample = len(self._drawn) < len(instances)
        self.sample_keys: list[int] = self._drawn.index.tolist() if is_sample else []

    def _where_instances_are(self) -> pd.DataFrame:
        """By instance key, in rising order: the instance's size, shard and row in that shard."""
        sizes = {job.shard: job.size for one in self._contestants for job in one.jobs}
        parts = []
        for shard, size in sizes.items():
            keys = read_keys(self._layout.shard(shard))
            parts.append(
                pd.DataFrame({"size": size, "shard": shard, "row": range(len(keys))}, keys)
            )
        instances = pd.concat(parts)
        return instances[~instances.index.duplicated()].sort_index()

    def _means(self, column: str, keys: pd.Index) -> Floats:
        """For each solver and instance: a column's mean over the repetitions, or NaN."""
        means = [runs.groupby("instance_key")[column].mean().reindex(keys) for runs in self._runs]
        return np.array(means, float)

    def rows(self, job_id: str) -> list[dict[str, Any]]:
        """Play the rounds, and return a row for each turn."""
        if not self._chosen.any():
            return []
        log = self._layout.receipt(job_id).with_suffix(".used")
        with UsageLog(any(one.solver.plugins for one in self._contestants)) as usage:
            instances: list[Instance] = []  # a plug-in's problem must be loaded before these are
            players = [Player(contestant, instances) for contestant in self._contestants]
            usage.follow({file for player in players for file in player.solver.plugin_files}, log)
            instances += self._read_instances()
            worlds = _numbered([instance.world for instance in instances])
            settings = _numbered([instance.setting for instance in instances])
            runs = list(map(self._by_instance, self._runs))
            sample = Sample(self._sizes, worlds, settings, self._seconds, self._chosen, runs)
            rounds = Rounds(players, sample, self._rng)
            rounds.play(self._budget)
        for player in players:
            player.solver.check_unedited()
        read_log(log)  # it records the files that plug-ins wrote, so that their runs stay valid
        log.unlink(missing_ok=True)
        return rounds.rows

    def _read_instances(self) -> list[Instance]:
        problem = self._contestants[0].solver.problem
        by_key: dict[int, Instance] = {}
        for shard, part in self._drawn.groupby("shard"):
            found = read_instances(self._layout.shard(shard), problem, part.row.tolist())
            by_key.update(zip(part.index, found, strict=True))
        return [by_key[key] for key in self._drawn.index]

    def _by_instance(self, runs: pd.DataFrame) -> list[list[StoredRun]]:
        """A solver's stored runs on each drawn instance."""
        drawn = runs[runs.instance_key.isin(self._drawn.index)]
        by_key = defaultdict[int, list[StoredRun]](list)
        for run in pa.Table.from_pandas(drawn).to_pylist():
            by_key[run["instance_key"]].append(run)
        return [by_key[key] for key in self._drawn.index]


def _numbered(values: Sequence[object]) -> Indices:
    """A number for each value, which is the same for equal values."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values])


def _repeatable_runs(contestant: Contestant, locations: Mapping[str, Locations]) -> pd.DataFrame:
    """A solver's runs that ended by themselves, on the instances that it answered.

    `time` is a run's time, and `cost` what repeating it would take from the budget.
    """
    columns = [
        *KEY,
        *ANSWERS,
        *COUNTS,
        "cpu_seconds",
        "wall_seconds",
        "peak_memory_bytes",
        "limit",
        "random",
    ]
    table = pa.concat_tables(locations[job.id].table(columns) for job in contestant.jobs)
    runs = table.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)
    runs = runs.astype({"instance_key": "int64"}).drop_duplicates(KEY)
    runs = runs[runs.limit.isna() & runs.status.isin([*ANSWERED, Status.GAVE_UP])]
    runs = runs[runs.status.isin(ANSWERED).groupby(runs.instance_key).transform("any")]
    by_wall_clock = contestant.jobs[0].all_limits.by_wall_clock
    return runs.assign(
        time=runs.wall_seconds if by_wall_clock else runs.cpu_seconds,
        cost=np.maximum(runs.cpu_seconds, runs.wall_seconds / 2),
    )
