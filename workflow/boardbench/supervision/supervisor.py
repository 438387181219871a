"""Runs work in a child process, and stops it from outside when it will not stop itself.

Built-in solvers keep to their limits unaided. This is for code that loops, sleeps, eats memory or
crashes.
"""

import gc
import math
import os
import signal
import subprocess
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Generic, NoReturn, TypeVar

import psutil

from boardbench.supervision.watch import Watch, WorkerLimits
from boardsearch.base.errors import InputError
from boardsearch.core.result import Result
from boardsearch.runtime.meter import Meter

Request = TypeVar("Request")
Value = TypeVar("Value")

_POLL_SECONDS = 0.02
_LEAST_WAIT_SECONDS = 0.005
ATTEMPTS = 3  # before a `MachineFault` is accepted as the result


@dataclass(frozen=True)
class Finished(Generic[Value]):
    """The value returned by work that finished normally."""

    value: Value


def supervise(
    work: Callable[[Meter], Value], worker_limits: WorkerLimits
) -> Finished[Value] | Result:
    """Do one piece of work in a new worker, and return what `Worker.receive` does."""
    with closing(Worker[None, Value](lambda meter, _: work(meter), worker_limits)) as worker:
        worker.send(None)
        return worker.receive()


class Worker(Generic[Request, Value]):
    """A child process that calls `work(meter, request)` for each request that it is sent."""

    def __init__(
        self, work: Callable[[Meter, Request], Value], worker_limits: WorkerLimits
    ) -> None:
        self._meter = Meter(worker_limits.with_children)
        self._outcomes, outcomes = Pipe(duplex=False)
        # This process keeps the reading end too, so that sending to a dead worker is no error.
        self._unread_requests, self._requests = Pipe(duplex=False)
        lifeline, self._lifeline = os.pipe()
        sys.stdout.flush()
        sys.stderr.flush()
        self._stopped: Result | None = None  # the result of a run that had to be stopped
        self.pid = os.fork()
        if self.pid == 0:
            os.close(self._lifeline)
            _be_worker(work, self._meter, self._unread_requests, outcomes, lifeline)
        outcomes.close()
        os.close(lifeline)
        self._watch = Watch(psutil.Process(self.pid), self._meter, worker_limits)

    def send(self, request: Request) -> None:
        """Add a small request to those that the worker has yet to serve."""
        self._watch.resume()
        self._requests.send(request)

    def runs_until(self, deadline: float) -> bool:
        """Let the worker run, and pause it if it is still searching at that `time.monotonic`.

        Returns whether it was paused. If not, `receive` has something to return at once.
        """
        watch = self._watch
        watch.resume()
        usual = signal.signal(signal.SIGTSTP, lambda *_: watch.suspend_both())
        try:
            while not self._stopped:
                wait = min(max(deadline - time.monotonic(), _LEAST_WAIT_SECONDS), _POLL_SECONDS)
                if self._outcomes.poll(wait) or watch.has_ended():
                    break
                stopped = watch.poll()
                if stopped and watch.freeze_in_same_run():
                    self._stopped = stopped
                elif time.monotonic() >= deadline and watch.is_searching():
                    watch.pause()
                    return True
        finally:
            signal.signal(signal.SIGTSTP, usual)
        return False

    def receive(self) -> Finished[Value] | Result:
        """The value for the next request; or the result of a run that was stopped or crashed.

        After such a result the worker is of no more use. An InputError or OSError from the work is
        raised again here.
        """
        self.runs_until(math.inf)
        if self._stopped:
            return self._stopped
        try:
            outcome = self._outcomes.recv() if self._outcomes.poll() else None
        except EOFError:
            outcome = None
        if isinstance(outcome, Exception):
            raise outcome
        return self._watch.crash() if outcome is None else outcome

    def close(self) -> None:
        """Kill the worker, and the programs that it has started."""
        self._watch.kill()
        os.close(self._lifeline)
        for connection in (self._outcomes, self._requests, self._unread_requests):
            connection.close()


def _be_worker(
    work: Callable[[Meter, Request], object],
    meter: Meter,
    requests: Connection,
    outcomes: Connection,
    lifeline: int,
) -> NoReturn:
    try:
        os.setsid()
        _tie_to_supervisor(lifeline)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        gc.freeze()
        gc.enable()
        while True:
            request = requests.recv()
            try:
                outcome: object = Finished(work(meter, request))
            except (InputError, OSError) as error:
                outcome = error
            with suppress(OSError):
                sys.stdout.flush()
            outcomes.send(outcome)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _tie_to_supervisor(lifeline: int) -> None:
    """Arrange for the worker's process group to be killed when the supervisor dies.

    `lifeline` is a pipe that closes however the supervisor dies. A separate shell process waits for
    that, since the worker may be stuck where no signal handler runs. The shell runs in the
    background so that it is not a child of the worker, whose children are measured.
    """
    waiter = "exec 3<&0; (read line <&3; kill -s KILL 0) &"
    subprocess.run(
        ["/bin/sh", "-c", waiter],
        stdin=lifeline,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        check=True,
    )
