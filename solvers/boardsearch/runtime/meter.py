"""The clocks and the memory gauge of one run at a time."""

import mmap
import resource
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boardsearch.base.machine import private_memory
from boardsearch.core.counters import LONGEST_NAME, MOST_COUNTERS, counter_of
from boardsearch.core.result import (
    EXPANDED,
    FIRST_NAMED,
    GENERATED,
    INITIAL_H,
    ITERATIONS,
    NOT_COUNTED,
)
from boardsearch.jit.names import name_number


class Phase(IntEnum):
    """What the metered process is doing."""

    IDLE = 0
    SEARCHING = 1
    PAUSED = 2  # within a run, but off its clock


# Slots of `Meter.shared` that the meter writes, and a supervisor reads.
PHASE = 0
SERIAL = 1  # rises whenever the three zeros below change
CPU_ZERO = 2  # the readings from which the run's CPU time, wall time and memory are counted
WALL_ZERO = 3
MEMORY_ZERO = 4
# Slots that a supervisor writes.
SEEN_CPU = 5  # the most CPU time that the supervisor has measured for the run
SEEN_MEMORY = 6  # the most memory that the supervisor has measured for the run
LOOKED = 7  # when the supervisor last looked at the run
SUSPENDED = 8  # when the supervisor last found that the run had been suspended

LONGEST_GAP = 0.5  # seconds; a supervisor that has not looked for longer was itself suspended

# Seconds in which memory cannot grow by much. Reading the gauge would slow a run that short.
_TOO_SHORT_TO_GROW = 5e-4


class Meter:
    """Measures a run. The state is in shared memory, so a parent process can watch it."""

    def __init__(self, with_children: bool = True) -> None:
        self._cpu_clock = _family_cpu_clock if with_children else time.process_time
        self.shared = memoryview(mmap.mmap(-1, 128)).cast("d")
        self.counters = np.frombuffer(mmap.mmap(-1, 8 * (FIRST_NAMED + MOST_COUNTERS)), np.int64)
        self.counters[:] = NOT_COUNTED
        self.named = self.counters[FIRST_NAMED:]
        # Their names: as numbers that end with a 0, and for a supervisor as text.
        self.name_numbers = np.zeros(MOST_COUNTERS + 1, np.int64)
        self._texts = np.frombuffer(mmap.mmap(-1, MOST_COUNTERS * LONGEST_NAME), f"S{LONGEST_NAME}")
        self._names: Sequence[str] = ()
        self.seconds_paused = 0.0
        self.peak_memory = 0
        self._zero_expires = 0.0  # until then, a new run reuses the reading in MEMORY_ZERO
        self._searching = False
        self._marked: tuple[float, float] | None = None

    def name_counters(self, names: Sequence[str]) -> None:
        """Give the named counters these names, in order."""
        if names != self._names:
            self._names = names
            self.name_numbers[: len(names) + 1] = [*map(name_number, names), 0]
            self._texts[: len(names)] = names

    def counter(self, name: str) -> NDArray[np.int64]:
        """A named counter, as an array of one element that a kernel can change."""
        place = self._names.index(name)
        return self.named[place : place + 1]

    def counts(self, is_optimal: bool = False) -> dict[str, Any]:
        """The fields of a `Result` that the counters give. Some need the path to be optimal."""
        standard = self.counters[:FIRST_NAMED].tolist()
        values = [None if count == NOT_COUNTED else count for count in standard]
        named = {}
        for place in range(MOST_COUNTERS):
            value = self.named.item(place)
            if value == NOT_COUNTED:
                break
            name = self._texts[place].decode()
            if is_optimal or not counter_of(name).needs_optimum:
                named[name] = value
        return {
            "iterations": values[ITERATIONS],
            "expanded": values[EXPANDED],
            "generated": values[GENERATED],
            "initial_h": values[INITIAL_H],
            "counters": named or None,
        }

    def start(self) -> None:
        """Start a run: zero the clocks and the gauge."""
        shared = self.shared
        self.seconds_paused = 0.0
        self.peak_memory = 0
        self._searching = False
        self._marked = None
        shared[SERIAL] += 1
        shared[SEEN_CPU] = 0
        shared[SEEN_MEMORY] = 0
        if time.monotonic() > self._zero_expires:
            shared[MEMORY_ZERO] = private_memory()
            self._zero_expires = time.monotonic() + _TOO_SHORT_TO_GROW
        shared[CPU_ZERO] = self._cpu_clock()
        shared[WALL_ZERO] = time.monotonic()
        shared[PHASE] = Phase.SEARCHING

    def begin_search(self) -> None:
        """On the first call in a run, zero the clocks again: the time until then was set-up."""
        self._marked = None
        if not self._searching:
            shared = self.shared
            self._searching = True
            self.seconds_paused += self.wall_seconds()
            shared[SERIAL] += 1
            shared[SEEN_CPU] = 0
            shared[WALL_ZERO] = time.monotonic()
            shared[CPU_ZERO] = self._cpu_clock()

    def mark(self) -> None:
        """Read the clocks, in case the search ends here."""
        self._marked = self.cpu_seconds(), self.wall_seconds()

    def stop(self, at_mark: bool = False) -> tuple[float, float]:
        """End the run, and return its CPU and wall seconds: now, or at the last mark."""
        marked = self._marked if at_mark else None
        if marked:
            cpu, wall = marked
        else:
            cpu = self.cpu_seconds()
            wall = self.wall_seconds()
        self.shared[PHASE] = Phase.IDLE
        if wall > _TOO_SHORT_TO_GROW:
            self.memory()
        self.peak_memory = max(self.peak_memory, int(self.shared[SEEN_MEMORY]))
        if not marked:
            cpu = max(cpu, self.shared[SEEN_CPU])
        return cpu, wall

    def cpu_seconds(self) -> float:
        """The run's CPU time so far, with its threads and the child processes that have ended."""
        return self._cpu_clock() - self.shared[CPU_ZERO]

    def wall_seconds(self) -> float:
        """The run's elapsed time so far."""
        return time.monotonic() - self.shared[WALL_ZERO]

    def was_suspended(self) -> bool:
        """Whether the supervised process, or the machine, was suspended during the latest run."""
        shared = self.shared
        gap = time.monotonic() - shared[LOOKED]
        return gap > LONGEST_GAP or shared[SUSPENDED] > shared[WALL_ZERO]

    def memory(self) -> int:
        """The bytes that the run has added by now. Each reading counts towards the peak."""
        added = private_memory() - int(self.shared[MEMORY_ZERO])
        self.peak_memory = max(self.peak_memory, added)
        return added

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Leave the time and memory that a block takes out of the run's measurements."""
        shared = self.shared
        if shared[PHASE] != Phase.SEARCHING:
            yield
            return
        shared[PHASE] = Phase.PAUSED
        wall = time.monotonic()
        cpu = self._cpu_clock()
        memory = private_memory()
        try:
            yield
        finally:
            shared[SERIAL] += 1
            shared[MEMORY_ZERO] += private_memory() - memory
            shared[CPU_ZERO] += self._cpu_clock() - cpu
            elapsed = time.monotonic() - wall
            shared[WALL_ZERO] += elapsed
            self.seconds_paused += elapsed
            shared[PHASE] = Phase.SEARCHING


def _family_cpu_clock() -> float:
    """The CPU seconds of this process, and of its child processes that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime
