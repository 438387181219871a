"""One job: a solver on a shard. Every run leaves a row, whatever becomes of the worker."""

import ctypes
import gc
import mmap
import platform
import sys
import warnings
from collections import Counter
from collections.abc import Sequence

from boardbench.planning.plan import RunJob
from boardbench.provenance import cpu_name
from boardbench.running.journal import Journal
from boardbench.running.reservations import reserving
from boardbench.running.shards import read_instances, read_keys
from boardbench.running.solvers import load_solver, result_of_error, worker_limits_for
from boardbench.running.used_files import UsageLog
from boardbench.store.layout import Layout
from boardbench.store.runs import run_keys
from boardbench.supervision.supervisor import ATTEMPTS, Finished, supervise
from boardbench.supervision.watch import MachineFault
from boardsearch.base.machine import private_memory
from boardsearch.cache.hashing import checksum
from boardsearch.cache.storage import remove_drafts, replacing
from boardsearch.core.components import Instance
from boardsearch.core.result import ANSWERED, Result
from boardsearch.plugins.callbacks import PlainPythonWarning
from boardsearch.runtime.driver import Driver
from boardsearch.runtime.meter import Meter
from boardsearch.runtime.run import Observer

# A worker is restarted once its memory has grown by this much, counting the compiler and tables.
_MOST_LEAKED_BYTES = 400 * 10**6
_LONGEST_WARNING_BYTES = 2000


def run_job(job: RunJob, layout: Layout, since: int) -> None:
    """Do and store the job's runs, except those that were stored at the time `since` or later."""
    keys = read_keys(layout.shard(job.shard))
    with reserving(job, run_keys(keys, job.repetitions), layout, since) as runs:
        if not runs:
            return
        path = layout.journal(job.runs_folder, job.id)
        with (
            UsageLog(bool(job.solver.plugins)) as usage,
            Journal(path, platform.node(), cpu_name()) as journal,
        ):
            work = _Job(job, layout, journal, keys.tolist(), runs)
            usage.follow(work.solver.plugin_files, path.with_suffix(".used"))
            work.finish()


class _Job:
    def __init__(
        self, job: RunJob, layout: Layout, journal: Journal, keys: list[int], runs: list[int]
    ) -> None:
        self.job = job
        self.layout = layout
        self.journal = journal
        self.keys = keys
        self.runs = runs
        self.solver = load_solver(job.solver)
        self.instances: Sequence[Instance] = read_instances(
            layout.shard(job.shard), job.solver.problem
        )
        self.done = 0
        self.failed_attempts = Counter[int]()  # by index in `runs`; only the machine's faults
        # Why the solver is not compiled, if it is not. The worker shares it, as it may be killed.
        self.why_plain = (ctypes.c_char * _LONGEST_WARNING_BYTES).from_buffer(
            mmap.mmap(-1, _LONGEST_WARNING_BYTES)
        )

    def finish(self) -> None:
        """Do the runs in a worker process, starting a new one whenever it ends early."""
        worker_limits = worker_limits_for(
            self.solver, self.job.limits, self.job.all_limits.setup_time
        )
        remove_drafts(self.layout.solutions(self.job.id))
        while self.done < len(self.runs):
            outcome = supervise(self._work, worker_limits)
            self.done = self.journal.recover()
            if isinstance(outcome, Finished):
                spoilt_by_pause = outcome.value
                if spoilt_by_pause:
                    self.failed_attempts[self.done] += 1
            elif isinstance(outcome, MachineFault) and self._may_retry(self.done):
                self.failed_attempts[self.done] += 1
            elif self.done < len(self.runs):
                self.solver.check_unedited()
                result = self.solver.with_claims(outcome)
                if not self.solver.algorithm.opaque:
                    result = result._replace(compiled=not self._warning)
                self.journal.append(*self._key(self.done), result, warning=self._warning)
                self.done += 1

    @property
    def _warning(self) -> str | None:
        text: bytes = self.why_plain.value
        return text.decode(errors="replace") or None

    def _note_warning(self, message: Warning | str, category: type[Warning], *_: object) -> None:
        """In the worker: keep the first warning that a plug-in is not compiled, and log others."""
        if category is not PlainPythonWarning:
            print(f"{category.__name__}: {message}", file=sys.stderr)
        elif not self._warning:
            self.why_plain.value = str(message).encode(errors="replace")[:_LONGEST_WARNING_BYTES]

    def _may_retry(self, number: int) -> bool:
        return self.failed_attempts[number] + 1 < ATTEMPTS

    def _key(self, number: int) -> tuple[int, int]:
        """The instance key and the repetition of the run at this index of `runs`."""
        index, turn = divmod(self.runs[number], len(self.job.repetitions))
        return self.keys[index], self.job.repetitions[turn]

    def _work(self, meter: Meter) -> bool:
        """In the worker: do the remaining runs. Returns True if a pause spoilt a run's time."""
        job = self.job
        by_wall_clock = self.job.all_limits.by_wall_clock
        driver = Driver(self.solver, job.limits, job.seed, meter)
        memory_at_start = private_memory()
        warnings.showwarning = self._note_warning  # type: ignore[assignment]
        for number in range(self.done, len(self.runs)):
            instance = self.instances[self.runs[number] // len(job.repetitions)]
            key, repetition = self._key(number)
            solutions_file = None
            try:
                if instance.task == "all":
                    result, solutions_file = self._run_and_save(driver, instance, repetition)
                else:
                    result = driver.run(instance, repetition)
            except Exception as error:
                result = result_of_error(self.solver, error)
            if by_wall_clock and meter.was_suspended() and self._may_retry(number):
                return True
            self.solver.check_unedited()
            self.journal.append(key, repetition, result, solutions_file, self._warning)
            if number == self.done:
                gc.freeze()  # so that no timed run spends time on the compiler's objects
            # Numba never frees the lists and arrays of a search that a limit stopped.
            cut_off = result.status not in ANSWERED or result.detail
            if cut_off and private_memory() > memory_at_start + _MOST_LEAKED_BYTES:
                break
        return False

    def _run_and_save(
        self, driver: Driver, instance: Instance, repetition: int
    ) -> tuple[Result, str]:
        """The result, and the path of its solutions within the results folder."""
        path = self.layout.solutions(self.job.id)
        with replacing(path) as draft, draft.open("w") as file:
            room = self.job.all_limits.max_solutions or 0

            def save(solution: list[int]) -> bool:
                nonlocal room
                if room > 0:
                    print(*solution, file=file)
                room -= 1
                return room > 0

            result = driver.run(instance, repetition, Observer(solution=save))
        # In the file's final name, its checksum replaces the hash that ends the job's id.
        stem = self.job.id.rpartition("-")[0]
        saved = path.replace(self.layout.solutions(f"{stem}-{checksum(path)}"))
        return result, str(saved.relative_to(self.layout.root))
