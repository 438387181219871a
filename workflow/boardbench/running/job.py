"""One job: a solver on a shard. Every run leaves a row, whatever becomes of the worker."""

import gc
import platform
import traceback
import warnings
from collections.abc import Sequence
from pathlib import Path

from boardbench.planning.plan import RunJob
from boardbench.provenance import circumstances, cpu_name
from boardbench.running.journal import Journal
from boardbench.running.reference import Reference
from boardbench.running.shards import read_instances
from boardbench.running.solvers import load_solver, rules_for
from boardbench.running.supervisor import supervise
from boardbench.store import format
from boardbench.store.layout import Layout
from boardsearch.cache.storage import locked, remove_drafts, replacing
from boardsearch.core.components import Instance
from boardsearch.core.result import ANSWERED, Result, Status
from boardsearch.plugins.callbacks import PlainPythonWarning
from boardsearch.runtime.driver import Driver
from boardsearch.runtime.machine import private_memory
from boardsearch.runtime.meter import Meter
from boardsearch.runtime.run import Observer

_MOST_LEAKED_BYTES = 400 * 10**6  # growth, with compiler and tables, that restarts a worker


def run_job(job: RunJob, layout: Layout) -> None:
    """Do the runs that the journal lacks, then write the job's Parquet file."""
    path = layout.journal(job.id)
    gc.disable()  # the supervisor makes many objects but no garbage; the worker re-enables it
    # The lock makes us wait for any worker left over from a workflow that was just killed. It is a
    # file of its own, since SMB refuses writes to a file that is locked through another descriptor.
    with locked(path.with_suffix(".lock")), Journal(path, platform.node(), cpu_name()) as journal:
        _Job(job, layout, journal).finish()
        facts = {"title": job.title, "code_version": job.solver.code, "machine": circumstances()}
        format.write(journal.table(), layout.job(job.id), **facts)


class _Job:
    def __init__(self, job: RunJob, layout: Layout, journal: Journal) -> None:
        self.job, self.layout, self.journal = job, layout, journal
        self.solver = load_solver(job.solver)
        self.instances: Sequence[Instance] = read_instances(
            layout.shard(job.shard), job.solver.problem
        )
        self.done = journal.recover()

    def finish(self) -> None:
        """Do the remaining runs in a worker process, starting a new one whenever it ends early."""
        rules = rules_for(self.solver, self.job.limits, self.job.setup_time)
        remove_drafts(self.layout.job(self.job.id))
        remove_drafts(self.layout.solutions(self.job.id, self.done))
        while self.done < self.job.rows:
            outcome = supervise(self._work, rules)
            self.done = self.journal.recover()
            if isinstance(outcome, Result) and self.done < self.job.rows:
                self.solver.check_unedited()
                compiled = not self.solver.algorithm.opaque
                self.journal.append(self.solver.with_claims(outcome._replace(compiled=compiled)))
                self.done += 1

    def _work(self, meter: Meter) -> None:
        job, repetitions = self.job, self.job.repetitions
        driver = Driver(self.solver, job.limits, job.seed, meter)
        held = private_memory()
        reference = Reference(by_wall_clock=job.threads > 1)
        with warnings.catch_warnings(record=True) as caught:
            for run in range(self.done, job.rows):
                index, turn = divmod(run, len(repetitions))
                instance, solutions_file, warning = self.instances[index], None, None
                try:
                    if instance.task == "all":
                        path = self.layout.solutions(job.id, run)
                        result = self._run_and_save(driver, instance, repetitions[turn], path)
                        solutions_file = str(path.relative_to(self.layout.root))
                    else:
                        result = driver.run(instance, repetitions[turn])
                except OSError:
                    raise  # a system error, such as a full disk, must not be blamed on the solver
                except Exception as error:
                    traceback.print_exc()
                    detail = f"{type(error).__name__}: {error}"
                    result = self.solver.with_claims(Result(Status.ERROR, detail))
                while caught:
                    if (issued := caught.pop()).category is PlainPythonWarning:
                        warning = str(issued.message)
                self.solver.check_unedited()
                self.journal.append(result, reference.seconds(), solutions_file, warning)
                if run == self.done:
                    gc.freeze()  # so that no timed run spends time on the compiler's objects
                # Numba never frees the lists and arrays of a search that a limit stopped.
                cut_off = result.status not in ANSWERED or result.detail
                if cut_off and private_memory() > held + _MOST_LEAKED_BYTES:
                    return

    def _run_and_save(
        self, driver: Driver, instance: Instance, repetition: int, path: Path
    ) -> Result:
        with replacing(path) as draft, draft.open("w") as file:
            room = self.job.max_solutions

            def save(solution: list[int]) -> bool:
                nonlocal room
                if room > 0:
                    print(*solution, file=file)
                room -= 1
                return room > 0

            return driver.run(instance, repetition, Observer(solution=save))
