"""Makes a seeded sample of the runs that a plan still has to do. No result is stored.

The runs are made in supervised workers, as a job's are. What they compile, and the tables that
they build, stay in the cache for the study.
"""

import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from boardbench.planning.plan import Plan, RunJob, Shard
from boardbench.running.estimating.evidence import (
    Evidence,
    Group,
    evidence_of,
    missing_runs,
    with_cut_short,
)
from boardbench.running.inventory import Inventory
from boardbench.running.shards import read_instances, write_shard
from boardbench.running.solvers import load_solver, result_of_error, worker_limits_for
from boardbench.store.layout import Layout
from boardbench.supervision.output import silenced
from boardbench.supervision.supervisor import Finished, Worker, supervise
from boardbench.supervision.watch import WorkerLimits
from boardsearch.core.components import Instance
from boardsearch.core.result import Result
from boardsearch.jit.compiling import start_compiler
from boardsearch.runtime.driver import Driver
from boardsearch.runtime.meter import Meter
from boardsearch.runtime.randomness import derive_seed
from boardsearch.runtime.run import Limits

_LEAST_RUNS = 3  # of each group
_MOST_RUNS = 200
_MOST_SHARDS = 16  # that a group's runs are drawn from
_GENERATING_SECONDS = 5  # after this, no further shard is generated for a group
_SETUP_SECONDS = 120  # of wall time, to generate one shard or to set up one solver
_LARGEST_TABLE_BYTES = 50 * 10**6


class _Draw(NamedTuple):
    instance: Instance
    repetition: int


class _Measured(NamedTuple):
    cpu_seconds: float
    setup_seconds: float  # all the CPU time beside the search
    iterations: int | None
    limit: str | None


class Sampler:
    """Samples each group for about `seconds`, and stops any run that takes longer than that.

    The instances that the results folder lacks are generated into the folder `scratch`.
    """

    def __init__(self, plan: Plan, inventory: Inventory, scratch: Path, seconds: float) -> None:
        self._plan = plan
        self._inventory = inventory
        self._scratch = Layout(scratch)
        self._seconds = seconds
        results = Layout(Path(plan.results))
        # None for a shard that could not be generated.
        self._files: dict[str, Path | None] = {one: results.shard(one) for one in inventory.shards}
        start_compiler()  # once, for all the workers

    def evidence(self, group: Group) -> Evidence | str:
        """The measurements of a sample of the group's runs, or why there are none."""
        for name in dict.fromkeys(name for job in group.jobs for name in job.tables):
            table = self._plan.tables[name]
            if table.size > _LARGEST_TABLE_BYTES and not table.path.exists():
                return f"its table is too large to build for a sample ({table.about})"
        # Solvers on one set get the same instances, and an edit to a solver does not change them.
        seed = derive_seed(group.job.seed, group.instance_set, group.job.size)
        rng = np.random.default_rng(seed % 2**64)
        jobs, generating_seconds = self._with_instances(group, rng)
        if not jobs:
            return f"its instances were not generated within {_SETUP_SECONDS} seconds"
        planned = group.job.limits
        limits = replace(planned, time=min(planned.time or np.inf, self._seconds))
        measured = self._measure(group.job, self._draws(jobs, rng), limits)
        if isinstance(measured, str):
            return measured
        found = evidence_of(with_cut_short(pd.DataFrame(measured), limits, planned))
        return found._replace(setup_seconds=found.setup_seconds + generating_seconds)

    def _with_instances(self, group: Group, rng: np.random.Generator) -> tuple[list[RunJob], float]:
        """Some of a group's unfinished jobs, and the CPU time that generating their shards took."""
        jobs = [job for job in group.jobs if job.id in self._inventory.waiting]
        shards = list(dict.fromkeys(job.shard for job in jobs))
        chosen = set()
        seconds = 0.0
        for index in rng.permutation(len(shards))[:_MOST_SHARDS]:
            name = shards[index]
            if name not in self._files and seconds < _GENERATING_SECONDS:
                seconds += self._generate(self._plan.shards[name])
            if self._files.get(name):
                chosen.add(name)
        return [job for job in jobs if job.shard in chosen], seconds

    def _generate(self, shard: Shard) -> float:
        def work(meter: Meter) -> float:
            with silenced():
                write_shard(shard, self._scratch)
            return time.process_time()  # a fork starts at 0

        outcome = supervise(work, WorkerLimits(Limits(), _SETUP_SECONDS))
        if not isinstance(outcome, Finished):
            self._files[shard.id] = None
            return _SETUP_SECONDS
        self._files[shard.id] = self._scratch.shard(shard.id)
        return outcome.value

    def _draws(self, jobs: Sequence[RunJob], rng: np.random.Generator) -> list[_Draw]:
        """Some of the jobs' missing runs, each as likely as any other, in a random order."""
        missing = [missing_runs(job, self._inventory) for job in jobs]
        counts = rng.multivariate_hypergeometric(
            list(map(len, missing)), min(_MOST_RUNS, sum(map(len, missing)))
        )
        draws = []
        for job, runs, count in zip(jobs, missing, counts, strict=True):
            rows, turns = np.divmod(rng.choice(runs, count, replace=False), len(job.repetitions))
            file = self._files[job.shard]
            assert file is not None
            instances = read_instances(file, job.solver.problem, rows.tolist())
            for instance, turn in zip(instances, turns, strict=True):
                draws.append(_Draw(instance, job.repetitions[turn]))
        return [draws[index] for index in rng.permutation(len(draws))]

    def _measure(self, job: RunJob, draws: list[_Draw], limits: Limits) -> list[_Measured] | str:
        """Make runs until the time is spent; or say why the solver could make none."""
        solver = load_solver(job.solver)
        drivers: list[Driver] = []  # in the worker, the one that all its runs share

        def work(meter: Meter, index: int) -> _Measured:
            began = time.process_time()
            if not drivers:
                drivers.append(Driver(solver, limits, job.seed, meter))
            try:
                result = drivers[0].run(*draws[index])
            except Exception as error:
                result = result_of_error(solver, error)
            return _measured(result, time.process_time() - began)

        setup_time = min(job.all_limits.setup_time or np.inf, _SETUP_SECONDS)
        runs: list[_Measured] = []
        spent = 0.0
        with (
            silenced(),
            closing(Worker(work, worker_limits_for(solver, limits, setup_time))) as worker,
        ):
            for index in range(len(draws)):
                began = time.monotonic()
                worker.send(index)
                outcome = worker.receive()
                if not isinstance(outcome, Finished):  # the worker was stopped, or crashed
                    if outcome.limit:
                        runs.append(_measured(outcome, outcome.cpu_seconds))
                    return runs or str(outcome.detail)
                runs.append(outcome.value)
                # The first run's set-up is not part of the sample's time.
                spent += time.monotonic() - began if index else outcome.value.cpu_seconds
                if spent >= self._seconds and len(runs) >= _LEAST_RUNS:
                    break
        return runs


def _measured(result: Result, all_seconds: float) -> _Measured:
    # A search's time includes that of any program that it ran, which `all_seconds` does not.
    beside_search = max(0.0, all_seconds - result.cpu_seconds)
    return _Measured(result.cpu_seconds, beside_search, result.iterations, result.limit)
