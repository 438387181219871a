"""One solver's part in timing in turns: its worker, and the check that its runs repeat."""

import gc
import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import psutil

from boardbench.planning.plan import Contestant
from boardbench.running.solvers import load_solver, result_of_error, worker_limits_for
from boardbench.running.supervisor import ATTEMPTS, Finished, Worker
from boardbench.running.watch import MachineFault
from boardsearch.core.components import Instance
from boardsearch.core.result import Result
from boardsearch.plugins.callbacks import PlainPythonWarning
from boardsearch.runtime.driver import Driver
from boardsearch.runtime.meter import Meter

Turn = tuple[int, int]  # an instance's place in the sample, and a repetition

ANSWERS = ("status", "path_cost", "solution_count")
COUNTS = ("iterations", "expanded", "generated", "backtracks")


class Player:
    """Repeats one solver's runs in a worker process, which lasts for one round."""

    def __init__(self, contestant: Contestant, instances: Sequence[Instance]) -> None:
        self.job = contestant.jobs[0]  # all its jobs have the same limits and seed
        self.solver = load_solver(contestant.solver)
        self._instances = instances
        self._worker: Worker[Turn, Result] | None = None
        self._driver: Driver | None = None  # only the worker has one

    def play(self, turns: Sequence[Turn], cpu: int | None) -> Iterator[Result]:
        """Make these runs one after the other, on that CPU. It stops after one that ends badly.

        All are asked for at once, so that a short run does not wait for this process in between.
        """
        waiting = list(turns)
        for attempt in range(1, ATTEMPTS + 1):
            worker = self._started(cpu)
            for turn in waiting:
                worker.send(turn)
            while waiting and isinstance(outcome := self._receive(worker), Finished):
                waiting.pop(0)
                yield outcome.value
            if not waiting:
                return
            self.stop()
            if not isinstance(outcome, MachineFault) or attempt == ATTEMPTS:
                assert isinstance(outcome, Result)
                yield outcome
                return

    @staticmethod
    def _receive(worker: Worker[Turn, Result]) -> Finished[Result] | Result:
        outcome = worker.receive()
        if isinstance(outcome, Finished) and isinstance(outcome.value, MachineFault):
            return outcome.value
        return outcome

    def _started(self, cpu: int | None) -> Worker[Turn, Result]:
        if self._worker is None:
            limits = worker_limits_for(self.solver, self.job.limits, self.job.all_limits.setup_time)
            self._worker = Worker(self._run, limits)
        if cpu is not None and self.job.threads == 1:
            os.sched_setaffinity(self._worker.pid, {cpu})
        return self._worker

    @property
    def cpu(self) -> int | None:
        """The CPU that the worker last ran on. None if there is none, or the system cannot say."""
        if self._worker is None or not psutil.LINUX:
            return None
        return int(psutil.Process(self._worker.pid).cpu_num())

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
