"""The supervisor on its own: pauses, races and other systems."""

import multiprocessing
import os
import signal
import time
from contextlib import closing
from functools import partial

import psutil

from boardbench.supervision.supervisor import Finished, Worker, supervise
from boardbench.supervision.watch import Watch, WorkerLimits
from boardsearch import Limits
from tests import running

wait_for = partial(running.wait_for, seconds=60)


def test_ctrl_z_stops_the_worker_too_and_is_not_timed():
    context = multiprocessing.get_context("fork")
    worker = context.RawValue("i")
    go_on = context.RawValue("i")
    seconds = context.RawValue("d")

    def work(meter):
        meter.start()
        worker.value = os.getpid()
        wait_for(lambda: go_on.value)
        seconds.value = meter.stop()[1]

    began = time.monotonic()
    (parent := context.Process(target=supervise, args=(work, WorkerLimits(Limits())))).start()
    wait_for(lambda: worker.value)
    os.kill(parent.pid, signal.SIGTSTP)
    both = psutil.Process(parent.pid), psutil.Process(worker.value)
    wait_for(lambda: all(one.status() == psutil.STATUS_STOPPED for one in both))
    time.sleep(1)
    go_on.value = 1
    os.kill(parent.pid, signal.SIGCONT)
    parent.join()
    assert 0 < seconds.value < time.monotonic() - began - 1


def test_a_verdict_that_comes_too_late_does_not_fall_on_the_next_run(monkeypatch):
    step = multiprocessing.get_context("fork").RawValue("i")
    poll = Watch.poll

    def work(meter):
        meter.start()
        wait_for(lambda: step.value == 1)  # until it has been found over its limit
        meter.stop()
        meter.start()
        step.value = 2
        time.sleep(0.1)
        return "both done"

    def late(watch):
        if verdict := poll(watch):
            step.value = 1
            wait_for(lambda: step.value == 2)
        return verdict

    monkeypatch.setattr(Watch, "poll", late)
    assert supervise(work, WorkerLimits(Limits(time=0.01))) == Finished("both done")
    assert step.value == 2


def test_a_sleeper_is_stopped_where_every_process_seems_to_run(monkeypatch):
    def work(meter):
        meter.start()
        time.sleep(30)

    monkeypatch.setattr(psutil, "LINUX", False)
    monkeypatch.setattr(psutil.Process, "status", lambda process: psutil.STATUS_RUNNING)
    assert "asleep or waiting" in supervise(work, WorkerLimits(Limits(time=0.01))).detail


def test_a_worker_can_be_paused_between_turns_and_that_is_not_timed():
    def work(meter, seconds):
        meter.start()
        while meter.cpu_seconds() < seconds:
            pass
        return meter.stop()[1], meter.was_suspended()

    began = time.monotonic()
    with closing(Worker(work, WorkerLimits(Limits(), by_wall_clock=True))) as worker:
        worker.send(0.3)
        assert worker.runs_until(time.monotonic() + 0.02)
        wait_for(lambda: psutil.Process(worker.pid).status() == psutil.STATUS_STOPPED)
        time.sleep(0.7)
        wall, was_suspended = worker.receive().value
    assert 0.25 < wall < time.monotonic() - began - 0.7
    assert not was_suspended
