"""Measures a worker process from outside, and says when it has passed a limit.

It needs no privileges: it polls the worker's meter and its CPU and memory use.
"""

import os
import signal
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

from boardsearch.base.machine import private_memory
from boardsearch.core.result import LIMIT_OF, Result, Status
from boardsearch.runtime import meter as slots
from boardsearch.runtime.meter import Meter, Phase
from boardsearch.runtime.run import Limits

_GRACE_SECONDS = 0.5  # after a time limit, for the worker to stop by itself with exact counters
_GRACE_BYTES = 16 * 10**6
_IDLE_SECONDS = 1.0  # beyond the time limit, for a solver that waits instead of computing
# No solver sends these to itself. They come from a user, a scheduler, or a system short of memory.
_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGBUS)


@dataclass(frozen=True)
class WorkerLimits:
    """The limits that the supervisor enforces on a worker."""

    limits: Limits
    setup_time: float | None = None  # wall seconds between runs
    by_wall_clock: bool = False
    with_children: bool = False  # whether to look for child processes too, which is slow


class MachineFault(Result):
    """A result that may be the machine's fault: its worker was killed from outside or paused."""


class Watch:
    """Follows one worker from run to run."""

    def __init__(self, worker: psutil.Process, meter: Meter, worker_limits: WorkerLimits) -> None:
        self._worker = worker
        self._meter = meter
        self._worker_limits = worker_limits
        self._exit: int | None = None
        self._paused_at: float | None = None
        self._stretch: object = None  # changes whenever the worker's clock is started or stopped
        # Measured within the current stretch:
        self._elapsed = 0.0
        self._idle = 0.0
        self._cpu = 0.0
        self._wall = 0.0
        self._memory = 0

    def has_ended(self) -> bool:
        """Whether the worker has exited."""
        if self._exit is None:
            pid, status = os.waitpid(self._worker.pid, os.WNOHANG)
            self._exit = os.waitstatus_to_exitcode(status) if pid else None
        return self._exit is not None

    def kill(self) -> None:
        """Kill the worker and its programs, and wait for it."""
        self._send(signal.SIGKILL)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._worker.pid, signal.SIGKILL)
        if not self.has_ended():
            os.waitpid(self._worker.pid, 0)

    def suspend_both(self) -> None:
        """Handle Ctrl-Z: suspend the worker and this process. The pause is not timed.

        Ctrl-Z does not reach the worker, which would otherwise run on unwatched.
        """
        self.pause()
        os.kill(os.getpid(), signal.SIGSTOP)
        self.resume()

    def pause(self) -> None:
        """Stop the worker, and the programs that it has started, until `resume`."""
        self._send(signal.SIGSTOP)
        self._paused_at = time.monotonic()

    def resume(self) -> None:
        """Let the worker go on, if it was paused. Its wall clock leaves the pause out."""
        shared = self._meter.shared
        shared[slots.LOOKED] = time.monotonic()  # the time until now was no suspension
        if self._paused_at is None:
            return
        if shared[slots.PHASE] == Phase.SEARCHING:
            shared[slots.WALL_ZERO] += time.monotonic() - self._paused_at
        self._paused_at = None
        self._send(signal.SIGCONT)

    def is_searching(self) -> bool:
        """Whether the worker's clock is running."""
        return bool(self._meter.shared[slots.PHASE] == Phase.SEARCHING)

    def freeze_in_same_run(self) -> bool:
        """Stop the worker if it is still in the run that `poll` judged, and return whether it is.

        A worker that has left that run has recorded its own result, so the verdict would wrongly
        be applied to its next run.
        """
        self._send(signal.SIGSTOP)
        if self._exit is None:
            _, status = os.waitpid(self._worker.pid, os.WUNTRACED)
            self._exit = None if os.WIFSTOPPED(status) else os.waitstatus_to_exitcode(status)
        is_same_run = self._current_stretch() == self._stretch
        if not is_same_run:
            self._send(signal.SIGCONT)
        return is_same_run

    def crash(self) -> Result:
        """The error result for a worker that exited without sending an outcome."""
        deadline = time.monotonic() + 1
        while not self.has_ended() and time.monotonic() < deadline:
            time.sleep(0.001)
        code = self._exit or 0
        name = next((known.name for known in signal.Signals if known == -code), f"signal {-code}")
        how = f"was killed by {name}" if code < 0 else f"exited with status {code}"
        result = self._result(Status.ERROR, f"the solver's process {how}")
        return MachineFault(*result) if -code in _FROM_OUTSIDE else result

    def poll(self) -> Result | None:
        """Measure the worker. Return a result if it has exceeded a limit, and otherwise None."""
        result = self._verdict()
        if not result:
            return None
        # A pause uses no CPU time, so it matters only to the wall clock, or while it lasts.
        if self._is_stopped() or (
            self._worker_limits.by_wall_clock and self._meter.was_suspended()
        ):
            return MachineFault(*result)
        return result

    def _verdict(self) -> Result | None:
        shared = self._meter.shared
        now = time.monotonic()
        stretch = self._current_stretch()
        gap = now - shared[slots.LOOKED]
        if gap > slots.LONGEST_GAP or self._is_stopped():
            shared[slots.SUSPENDED] = now
        # A long gap means that we were suspended too, which is no fault of the worker's.
        gap = min(gap, 0.25)
        shared[slots.LOOKED] = now
        if stretch != self._stretch:
            self._begin_stretch(stretch)
            gap = 0.0
        self._elapsed += gap
        _, phase = stretch
        if phase == Phase.IDLE:
            return self._check_setup_time()
        if phase != Phase.SEARCHING:
            return None
        cpu, memory, busy = self._usage()
        cpu -= shared[slots.CPU_ZERO]
        memory -= int(shared[slots.MEMORY_ZERO])
        wall = now - shared[slots.WALL_ZERO]
        if stretch != self._current_stretch():
            return None
        if not self._is_working(cpu, busy, gap):
            self._idle += gap
        self._cpu = max(self._cpu, cpu)
        self._wall = wall
        self._memory = max(self._memory, memory)
        if self._worker_limits.with_children and self._elapsed:
            shared[slots.SEEN_CPU] = self._cpu
            shared[slots.SEEN_MEMORY] = self._memory
        return self._check_run_limits(cpu, wall, memory)

    def _begin_stretch(self, stretch: tuple[float, float]) -> None:
        self._stretch = stretch
        self._elapsed = 0.0
        self._idle = 0.0
        self._cpu = 0.0
        self._wall = 0.0
        self._memory = 0

    def _is_working(self, cpu: float, busy: bool, gap: float) -> bool:
        """Whether the worker has been computing, and not asleep, in the last `gap` seconds."""
        # Only Linux tells a process that sleeps from one that waits for a CPU.
        if psutil.LINUX:
            return busy or cpu > self._cpu + gap / 2
        return cpu > self._cpu + gap / 20

    def _check_setup_time(self) -> Result | None:
        """The result of a worker whose set-up has taken too long, or else None."""
        setup_time = self._worker_limits.setup_time
        if setup_time and self._elapsed > setup_time:
            return self._result(
                Status.ERROR, f"its set-up took more than {setup_time:g} s (setup_time)"
            )
        return None

    def _check_run_limits(self, cpu: float, wall: float, memory: int) -> Result | None:
        """The result of a run that is over its memory or time limit, or else None."""
        limits = self._worker_limits.limits
        by_wall_clock = self._worker_limits.by_wall_clock
        if limits.memory is not None and memory > limits.memory + _GRACE_BYTES:
            return self._result(Status.MEMORY_LIMIT, limits.reason(Status.MEMORY_LIMIT))
        if limits.time is None:
            return None
        reason = limits.reason(Status.TIME_LIMIT)
        seconds = wall if by_wall_clock else cpu
        if seconds > limits.time + _GRACE_SECONDS:
            return self._result(Status.TIME_LIMIT, reason)
        if not by_wall_clock and cpu + self._idle > limits.time + _IDLE_SECONDS:
            return self._result(
                Status.TIME_LIMIT, f"{reason}, asleep or waiting for {self._idle:.1f} s of it"
            )
        return None

    def _is_stopped(self) -> bool:
        with suppress(psutil.Error):
            return bool(self._worker.status() == psutil.STATUS_STOPPED)
        return False

    def _current_stretch(self) -> tuple[float, float]:
        """Identify the period since the worker's clock was last started or stopped."""
        return self._meter.shared[slots.SERIAL], self._meter.shared[slots.PHASE]

    def _send(self, number: signal.Signals) -> None:
        """Signal the worker and the programs that it has started."""
        for process in (self._worker, *self._children()):
            with suppress(psutil.Error):
                process.send_signal(number)

    def _children(self) -> list[psutil.Process]:
        if self._worker_limits.with_children:
            with suppress(psutil.Error):
                return self._worker.children(recursive=True)
        return []

    def _usage(self) -> tuple[float, int, bool]:
        """The CPU seconds and memory of the worker and its programs, and whether any is running."""
        cpu = 0.0
        memory = 0
        busy = False
        for process in (self._worker, *self._children()):
            with suppress(psutil.Error), process.oneshot():
                cpu += sum(process.cpu_times()[:4])
                memory += private_memory(process)
                busy |= process.status() == psutil.STATUS_RUNNING
        return cpu, memory, busy

    def _result(self, status: Status, detail: str) -> Result:
        return Result(
            status,
            detail,
            **self._meter.counts(),
            cpu_seconds=self._cpu,
            wall_seconds=self._wall,
            peak_memory_bytes=self._memory,
            compiled=bool(self._children()),  # all that is known here: a program was running
            limit=LIMIT_OF.get(status),
        )
