"""Several threads on one search, behaving towards the driver like a single kernel."""

import math
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Condition
from typing import Protocol, Self

import numpy as np
from numpy.typing import DTypeLike

from boardsearch.base.notation import parse_integer
from boardsearch.core.components import Parameter
from boardsearch.core.result import EXHAUSTED, FOUND, ITERATIONS, PAUSED
from boardsearch.jit.compiling import Array
from boardsearch.runtime.run import resized

THREADS = Parameter(
    "threads",
    1,
    lambda value: parse_integer(value, 1, 1024),
    "how many threads share the search; with more than one, time means wall seconds",
    changes_method=True,
)

# In a slice of fewer iterations than this, waking the threads costs more than it saves.
_WORTH_THREADS = 20_000
_FIRST_PORTION = 4096  # iterations
# The target length of a portion of work. An idle worker may wait this long for work, and a busy one
# takes the GIL this often.
_PORTION_SECONDS = 0.004
_REPORT_SECONDS = 0.05
_PAGE = 4096


def unshared(*shape: int, dtype: DTypeLike = np.int64) -> Array:
    """A zeroed array on its own pages: aligned for SIMD, and clear of other threads' prefetches."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    room = np.zeros(size + 2 * _PAGE, np.uint8)
    first = -room.ctypes.data % _PAGE  # the offset of the first page boundary
    return room[first : first + size].view(dtype).reshape(shape)


class Worker(Protocol):
    """One thread's share of a search."""

    def advance(self, counters: Array, stop: int, cap: int) -> int:
        """Search until the iteration count reaches `stop`. Return EXHAUSTED if no work is left.

        A batch is finished even if that passes `stop`, so that timing cannot change the order of
        the search. The count never passes `cap`.
        """

    def pending(self) -> int:
        """How much work this worker has that another could take over."""

    def take_over(self, other: Self) -> None:
        """Take about half of another worker's work."""


class WorkerPool:
    """Workers that search in the background, and never wait for each other while they have work.

    Each worker searches for a few milliseconds at a time. In between, it adds to the run's
    counters and gives half of its work to any idle worker.
    """

    def __init__(self, workers: Sequence[Worker], node_limit: int | None) -> None:
        self._workers = workers
        self._cap = 2**62 if node_limit is None else node_limit
        self._pool = ThreadPoolExecutor(len(workers)) if len(workers) > 1 else None
        self._running: list[Future[int]] = []
        self._condition = Condition()  # guards the attributes below
        self._idle: list[Worker] = []
        self._unreserved = 0  # iterations left under the node limit that no worker has reserved
        self._halted = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._pool:
            self._halt()
            self._pool.shutdown()

    def advance(self, counters: Array, stop: int) -> int:
        """Advance the search, and return FOUND, PAUSED or EXHAUSTED as a kernel does.

        Once started, the threads obey the node limit but not `stop`, and keep searching in the
        background after this returns PAUSED.
        """
        if self._pool and not self._running and stop - counters[ITERATIONS] >= _WORTH_THREADS:
            self._idle = []
            self._halted = False
            self._unreserved = self._cap - counters.item(ITERATIONS)
            self._running = [self._pool.submit(self._work, one, counters) for one in self._workers]
        if not self._running:
            busiest = max(self._workers, key=lambda worker: worker.pending())
            signals = [busiest.advance(counters, stop, self._cap)]
        elif wait(self._running, _REPORT_SECONDS).not_done and not self._halted:
            return PAUSED
        else:
            signals = [future.result() for future in self._running]
            self._running = []
        if FOUND in signals:
            return FOUND
        return PAUSED if any(worker.pending() for worker in self._workers) else EXHAUSTED

    def _work(self, worker: Worker, counters: Array) -> int:
        """One thread's loop: reserve a portion of iterations, search, and add up the counts."""
        own_counters = unshared(len(counters))
        portion = _FIRST_PORTION
        signal = PAUSED
        try:
            while signal != FOUND:
                reserved = self._reserve(worker, portion)
                if not reserved:
                    break
                began = time.monotonic()
                own_counters[:] = 0
                signal = worker.advance(own_counters, reserved, reserved)
                steps = own_counters.item(ITERATIONS)
                if steps == portion:
                    portion = resized(portion, steps, time.monotonic() - began, _PORTION_SECONDS)
                with self._condition:
                    counters += own_counters
                    self._unreserved += reserved - steps
        finally:
            self._halt()
        return signal

    def _reserve(self, worker: Worker, portion: int) -> int:
        """Reserve a worker's next iterations, and return their number; 0 if the worker must stop.

        First the worker shares its work with any idle workers, or waits for work if it has none.
        """
        with self._condition:
            while self._idle and worker.pending() > 1:
                self._idle.pop().take_over(worker)
                self._condition.notify_all()
            if not worker.pending():
                self._idle.append(worker)
                if len(self._idle) == len(self._workers):
                    return 0
                self._condition.wait_for(lambda: self._halted or worker not in self._idle)
            reserved = 0 if self._halted else min(portion, self._unreserved)
            self._unreserved -= reserved
            return reserved

    def _halt(self) -> None:
        with self._condition:
            self._halted = True
            self._condition.notify_all()
