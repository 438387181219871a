"""Several threads on one search, behaving towards the driver like a single kernel."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol, Self

import numpy as np

from boardsearch.compiling import Array
from boardsearch.notation import parse_whole
from boardsearch.outcome import EXHAUSTED, FOUND, ITERATIONS, NOT_COUNTED, PAUSED
from boardsearch.parts import Parameter

THREADS = Parameter(
    "threads",
    1,
    lambda value: parse_whole(value, 1, 1024),
    "how many threads share the search; with more than one, time means wall seconds",
)

# A slice is handed out in this many portions per thread, so that all threads finish together.
_PORTIONS = 48
# Under this many iterations a portion, waking the other threads costs more than it saves.
_SMALLEST_PORTION = 2000


def unshared(length: int) -> Array:
    """Zeroed integers on cache lines of their own, which no other thread's writes disturb."""
    return np.zeros(length + 32, np.int64)[16:-16]


class Worker(Protocol):
    """One thread's share of a search."""

    def advance(self, counters: Array, stop: int, cap: int) -> int:
        """Like a kernel; EXHAUSTED once its share is done.

        It finishes its batch even past `stop`, so that the clock cannot change the order of the
        search. It never passes `cap`.
        """

    def pending(self) -> int:
        """How much work it has that another could take over."""

    def take_over(self, other: Self) -> None:
        """Take about half of another's work."""


class Team:
    """Workers that run in slices; between slices, the idle take work from the busiest."""

    def __init__(self, workers: Sequence[Worker], node_limit: int | None) -> None:
        self._cap = 2**62 if node_limit is None else node_limit
        self.workers = workers
        self._pool = ThreadPoolExecutor(len(workers) - 1) if len(workers) > 1 else None
        self._stopping = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopping = True
        if self._pool:
            self._pool.shutdown()

    def advance(self, counters: Array, stop: int) -> int:
        """Search until `stop` iterations, a solution, or the end of everyone's work."""
        budget = stop - counters.item(ITERATIONS)
        portion = budget // (_PORTIONS * len(self.workers))
        if self._pool is None or portion < _SMALLEST_PORTION:
            signals = [self._busiest().advance(counters, stop, self._cap)]
        else:
            signals = self._advance_together(self._pool, counters, portion)
        if FOUND in signals:
            return FOUND
        return PAUSED if any(worker.pending() for worker in self.workers) else EXHAUSTED

    def _busiest(self) -> Worker:
        return max(self.workers, key=lambda worker: worker.pending())

    def _advance_together(
        self, pool: ThreadPoolExecutor, counters: Array, portion: int
    ) -> list[int]:
        for worker in self.workers:
            if not worker.pending() and self._busiest().pending():
                worker.take_over(self._busiest())
        portions = iter(range(_PORTIONS * len(self.workers)))
        self._stopping = False

        def work(worker: Worker) -> tuple[int, Array]:
            signal, own = PAUSED, unshared(len(counters))
            while worker.pending() and not self._stopping and next(portions, None) is not None:
                stop = own.item(ITERATIONS) + portion
                signal = worker.advance(own, stop, stop)
                self._stopping |= signal != PAUSED
            return signal, own

        others = [pool.submit(work, worker) for worker in self.workers[1:]]
        outcomes = [work(self.workers[0]), *(future.result() for future in others)]
        counters[:] += sum(own for _, own in outcomes) * (counters != NOT_COUNTED)
        return [signal for signal, _ in outcomes]
