"""One solver's part in timing in turns: its worker, and the check that its runs repeat."""

import gc
import os
import time
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import psutil

from boardbench.planning.plan import Contestant
from boardbench.running.solvers import load_solver, result_of_error, worker_limits_for
from boardbench.supervision.supervisor import ATTEMPTS, Finished, Worker
from boardbench.supervision.watch import MachineFault
from boardsearch.core.components import Instance
from boardsearch.core.counters import STANDARD
from boardsearch.core.result import Result
from boardsearch.plugins.callbacks import PlainPythonWarning
from boardsearch.runtime.driver import Driver
from boardsearch.runtime.meter import Meter

Turn = tuple[int, int]  # an instance's place in the sample, and a repetition

ANSWERS = ("status", "path_cost", "solution_count")
COUNTS = tuple(counter.name for counter in STANDARD)


class Player:
    """Repeats one solver's runs in a worker process, which lasts for one round."""

    def __init__(self, contestant: Contestant, instances: Sequence[Instance]) -> None:
        self.job = contestant.jobs[0]  # all its jobs have the same limits and seed
        self.solver = load_solver(contestant.solver)
        self._instances = instances
        self._worker: Worker[Turn, Result] | None = None
        self._driver: Driver | None = None  # only the worker has one
        self._waiting: list[Turn] = []
        self._are_sent = False
        self._attempts = 0  # that failed through the machine's fault

    def begin(self, turns: Sequence[Turn]) -> None:
        """Take on some runs, which `advance` then makes one after the other."""
        self._waiting = list(turns)
        self._are_sent = False
        self._attempts = 0

    @property
    def is_playing(self) -> bool:
        """Whether any of those runs is still to end."""
        return bool(self._waiting)

    def advance(self, seconds: float, cpu: int | None) -> Iterator[Result]:
        """Work on that CPU for about so many seconds, and yield the runs that end meanwhile.

        If the worker has to be stopped or crashes, the runs after that one are dropped.
        """
        deadline = time.monotonic() + seconds
        while self._waiting:
            worker = self._started(cpu)
            if not self._are_sent:  # all at once, so that short runs do not wait for this process
                for turn in self._waiting:
                    worker.send(turn)
                self._are_sent = True
            if worker.runs_until(deadline):
                return
            outcome = worker.receive()
            result = outcome.value if isinstance(outcome, Finished) else outcome
            if isinstance(outcome, Finished) and not isinstance(result, MachineFault):
                del self._waiting[0]
                yield result
                continue
            self.stop()
            self._are_sent = False
            self._attempts += 1
            if not isinstance(result, MachineFault) or self._attempts == ATTEMPTS:
                self._waiting = []
                yield result

    def _started(self, cpu: int | None) -> Worker[Turn, Result]:
        if self._worker is None:
            limits = worker_limits_for(self.solver, self.job.limits, self.job.all_limits.setup_time)
            self._worker = Worker(self._run, limits)
        if cpu is not None and self.job.threads == 1:
            with suppress(ProcessLookupError):  # `receive` reports a worker that has died
                os.sched_setaffinity(self._worker.pid, {cpu})
        return self._worker

    @property
    def cpu(self) -> int | None:
        """The CPU that the worker last ran on. None if there is none, or the system cannot say."""
        if self._worker and psutil.LINUX:
            with suppress(psutil.Error):
                return int(psutil.Process(self._worker.pid).cpu_num())
        return None

    def stop(self) -> None:
        """End the worker. The next run gets a fresh one."""
        if self._worker:
            self._worker.close()
            self._worker = None

    def _run(self, meter: Meter, turn: Turn) -> Result:
        """In the worker: make one run."""
        is_first = self._driver is None
        if self._driver is None:
            warnings.simplefilter("ignore", PlainPythonWarning)  # the runs report it
            self._driver = Driver(self.solver, self.job.limits, self.job.seed, meter)
        place, repetition = turn
        try:
            result = self._driver.run(self._instances[place], repetition)
        except Exception as error:
            result = result_of_error(self.solver, error)
        if is_first:
            gc.freeze()  # so that no timed run spends time on the compiler's objects
        result = result._replace(solution=None, improvements=None)
        if self.job.all_limits.by_wall_clock and meter.was_suspended():
            return MachineFault(*result._replace(limit="time", detail="it was paused"))
        return result

    def difference(self, result: Result, stored: Mapping[str, Any]) -> str | None:
        """How a result differs from the stored run that it should repeat; None if it does not."""
        if result.limit or result.status != stored["status"]:
            return result.detail or f"it ended as {result.status}, and not as {stored['status']}"
        # Threads race each other, so their counts may vary.
        for name in ANSWERS if self.job.threads > 1 else (*ANSWERS, *COUNTS):
            if getattr(result, name) != stored[name]:
                return f"it gave {name} {getattr(result, name)}, and before that {stored[name]}"
        return None
