"""What an algorithm is handed: counters, memory, and the loop that drives its kernel.

A search runs in slices of about 10 ms, and limits, progress, tracing and Ctrl-C are handled in
between. For most algorithms `counts.py` does that. A vector, threaded or tuned kernel takes
`counters` and `stop` as its last arguments instead, keeps all of its state in arrays, and returns
PAUSED once it has counted `stop` iterations.

The clock runs from the first call of a kernel to the end of the last, so making the first arrays
and writing out the solution are not timed.
"""

import math
import mmap
import numbers
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from boardsearch.base.errors import InputError
from boardsearch.base.machine import advise_huge_pages
from boardsearch.base.notation import Square, format_bytes
from boardsearch.core.result import INITIAL_H, ITERATIONS, PAUSED, Status
from boardsearch.jit.compiling import Array, Kernel
from boardsearch.runtime.anytime import Incumbent
from boardsearch.runtime.expansions import SearchTracer
from boardsearch.runtime.meter import Meter
from boardsearch.runtime.randomness import derive_seed
from boardsearch.runtime.tracing import Summary, Tracer

FIRST_SLICE = 512  # iterations; later slices are sized by the clock
_SLICE_SECONDS = 0.01
_LARGEST_SLICE = 2**28
_OWN_MAPPING_BYTES = 2**17
_HUGE_PAGE_BYTES = 2**22
_HEADROOM_BYTES = 12 * 10**6  # what lazy arrays may fill between two checks, a huge page at a time


@dataclass(frozen=True, slots=True)
class Limits:
    """Per run: CPU seconds (wall seconds with several threads), bytes added, and iterations."""

    time: float | None = None
    memory: int | None = None
    nodes: int | None = None

    def __post_init__(self) -> None:
        for name in ("time", "memory", "nodes"):
            limit = getattr(self, name)
            if limit is not None and not (isinstance(limit, numbers.Real) and float(limit) >= 0):
                raise InputError(
                    f"the limit on {name} is a number from 0 up, or None; not {limit!r}"
                )

    def reason(self, status: Status) -> str:
        """In words, why a run ended at one of these limits."""
        if status is Status.TIME_LIMIT:
            return f"reached the time limit of {self.time:g} s"
        if status is Status.NODE_LIMIT:
            return f"reached the limit of {self.nodes:,} iterations"
        if self.memory is None:
            return "ran out of memory"
        return f"reached the memory limit of {format_bytes(self.memory)}"


class LimitError(Exception):
    """Unwinds a search that has reached a limit."""

    def __init__(self, status: Status, reason: str | None = None) -> None:
        # a reason only if it is none of `Limits`
        self.status = status
        self.reason = reason


@dataclass(frozen=True, slots=True)
class Observer:
    """Callbacks into a run."""

    progress: Callable[[int, float], None] | None = None  # iterations and seconds so far
    solution: Callable[[list[int]], bool] | None = None  # each of `all`; returns False for no more
    tracer: Tracer | None = None  # for a search that places pieces
    search_tracer: SearchTracer | None = None  # for a generic algorithm


def resized(size: int, steps: int, seconds: float, wanted_seconds: float) -> int:
    """The size of the next slice, after one of `size` made `steps` iterations in `seconds`."""
    fitting = int(steps * wanted_seconds / max(seconds, 1e-6))
    return max(1, min(fitting, 4 * size, _LARGEST_SLICE))


class Run:
    """One search, from the algorithm's side."""

    def __init__(
        self,
        meter: Meter,
        limits: Limits,
        observer: Observer,
        modules: tuple[str, ...] = (),
        seed_parts: tuple[object, ...] = (),
        first_slice: int = FIRST_SLICE,
        by_wall_clock: bool = False,
    ) -> None:
        self.counters = meter.counters
        self.meter = meter
        self.limits = limits
        self.observer = observer
        self.after_slice: list[Callable[[], None]] = []
        self.incumbent: Incumbent | None = None
        # Gives a block other random numbers than the search's. The driver sets it.
        self.other_random_numbers: Callable[[], AbstractContextManager[object]] = nullcontext
        self._modules = modules
        self._seed_parts = seed_parts
        self._slice = first_slice
        self.initial_h: float | None = None  # only where it may not be whole
        self.ran_program = False
        self._headroom = 0
        self._has_large_arrays = False
        self._slice_began = 0.0
        self._slice_first = 0
        self._seconds = meter.wall_seconds if by_wall_clock else meter.cpu_seconds
        self._next_check = time.monotonic() + _SLICE_SECONDS / 2

    @property
    def seed(self) -> int:
        """This run's own seed."""
        return derive_seed(*self._seed_parts)

    def record_initial_h(self, h: float) -> None:
        """The counter has it rounded down."""
        self.counters[INITIAL_H] = self.initial_h = h

    def report(self, path: Sequence[int] | Array) -> None:
        """Hand over a path, and go on. One that comes after the time limit does not count."""
        seconds = self._seconds()
        if self.incumbent and seconds <= (self.limits.time or math.inf):
            with self.meter.paused():
                self.incumbent.offer(path, seconds, self.counters.item(ITERATIONS))

    def call(self, search: Callable[..., Any], *args: object) -> Any:
        """Call compiled code on the clock. It must be brief, or keep to the limits by itself."""
        self.meter.begin_search()
        returned = search(*args)
        self.meter.mark()
        return returned

    def compiled(self, kernel: Kernel) -> Callable[..., Any]:
        """A kernel, as it is compiled for this run's heuristic."""
        return kernel.compiled_with(self._modules)

    def drive(self, kernel: Kernel, *args: object) -> int:
        """Run a kernel about 10 ms at a time, checking the limits in between, until it ends."""
        return self.repeat(self.compiled(kernel), *args)

    def repeat(self, advance: Callable[..., int], *args: object) -> int:
        """`drive`, for any function that behaves like a kernel."""
        while True:
            stop = self.next_stop()
            signal: int = self.call(advance, *args, self.counters, stop)
            self.end_slice(full=signal == PAUSED)
            if signal != PAUSED:
                return signal

    def next_stop(self) -> int:
        """Start a slice, and return the count of iterations at which it ends."""
        done = self.counters.item(ITERATIONS)
        tracer = self.observer.tracer or self.observer.search_tracer
        most = self.limits.nodes
        if most is not None and done >= most:
            raise LimitError(Status.NODE_LIMIT)
        self._slice_began = time.monotonic()
        self._slice_first = done
        stop = done + (1 if tracer and tracer.following else self._slice)
        return stop if most is None else min(stop, most)

    def end_slice(self, full: bool = True) -> None:
        """Check the limits. If the slice ran to its stop, its time sizes the next."""
        ended = time.monotonic()
        tracer = self.observer.tracer
        steps = self.counters.item(ITERATIONS) - self._slice_first
        if tracer and tracer.following:
            with self.meter.paused():
                tracer.poll(stepped=steps > 0)
        for hook in self.after_slice:
            hook()
        self.measure_memory()
        if full and steps:
            self._slice = resized(self._slice, steps, ended - self._slice_began, _SLICE_SECONDS)
        if ended >= self._next_check:
            self.check()

    def check(self) -> None:
        """End the run if it is out of time or memory. Long steps outside `drive` call this."""
        self._next_check = time.monotonic() + _SLICE_SECONDS / 2
        seconds = self._seconds()
        if self.limits.time is not None and seconds >= self.limits.time:
            raise LimitError(Status.TIME_LIMIT)
        self.require(self._headroom)
        if self.observer.progress:
            self.observer.progress(self.counters.item(ITERATIONS), seconds)

    def require(self, amount: int) -> None:
        """End the run unless `amount` more bytes fit within the memory limit."""
        used = self.meter.memory()
        if self.limits.memory is not None and used + amount > self.limits.memory:
            raise LimitError(Status.MEMORY_LIMIT)

    def zeros(self, shape: int | tuple[int, ...], dtype: DTypeLike, *, lazy: bool = False) -> Array:
        """A zeroed array within the memory limit. A `lazy` one counts only as it is filled."""
        length = shape if isinstance(shape, int) else math.prod(shape)
        size = length * np.dtype(dtype).itemsize
        if size < _OWN_MAPPING_BYTES:
            return np.zeros(shape, dtype)
        if not lazy:
            self.require(size)
        elif self.limits.memory:
            self._headroom = min(_HEADROOM_BYTES, self.limits.memory // 6)
        # malloc would recycle pages from earlier runs, which hides them from the memory gauge.
        try:
            pages = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS)
        except OSError as error:
            raise MemoryError from error
        if size >= _HUGE_PAGE_BYTES:
            advise_huge_pages(pages)
        self._has_large_arrays = True
        return np.frombuffer(pages, dtype).reshape(shape)

    def measure_memory(self) -> None:
        """Read the gauge while the algorithm still holds its large arrays."""
        if self._has_large_arrays:
            self.meter.memory()

    def grown(self, array: Array, length: int) -> Array:
        """A longer copy of an array, with zeros at the end."""
        if array.nbytes >= _OWN_MAPPING_BYTES:
            self.require(array.nbytes)
        longer = self.zeros((length, *array.shape[1:]), array.dtype, lazy=True)
        rows = max(1, 2**24 * len(array) // max(1, array.nbytes))
        for first in range(0, len(array), rows):
            block = array[first : first + rows]
            longer[first : first + len(block)] = block
            if array.nbytes >= _OWN_MAPPING_BYTES:
                self.check()
        return longer

    @contextmanager
    def keeping_random_state(self) -> Iterator[None]:
        """Keep a block from using up the search's random numbers. Only the block is timed."""
        with ExitStack() as stack:
            with self.meter.paused():
                stack.enter_context(self.other_random_numbers())
            yield
            with self.meter.paused():
                stack.close()

    def trace(self, pieces: Callable[[], Sequence[Square]], summary: Summary | None = None) -> None:
        """Tell a tracer, if there is one, how to see the pieces on the board."""
        if self.observer.tracer:
            self.observer.tracer.follow(pieces, summary)

    def note(self, **facts: int) -> None:
        """Tell a tracer, if there is one, how far a search that places no pieces has come."""
        if self.observer.tracer:
            with self.meter.paused():
                self.observer.tracer.note(facts)


def unlimited_run() -> Run:
    """For work that uses the kernels but is no solver's run, such as making instances."""
    meter = Meter()
    meter.counters[:] = 0
    return Run(meter, Limits(), Observer())
