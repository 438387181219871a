"""One progress display for a whole workflow, in place of Snakemake's lines on each job.

It is a filter on Snakemake's console handler, so the log file keeps every line.
"""

import logging
import os
import signal
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from boardbench.running.journal import LineCounter
from boardbench.running.snakemake_internals import console_handlers

_OUR_RULES = {
    "generate_instances",
    "build_table",
    "audit_heuristic",
    "run_solver",
    "time_solvers",
    "aggregate_runs",
    "write_report",
    "all",
}
_TICK_SECONDS = 0.5
_SETTLING_SECONDS = 10  # no estimate of the time left is shown before this
# Off a terminal, the pause between lines of progress grows, so that 35 lines cover a day.
_FIRST_PAUSE_SECONDS = 10
_PAUSE_GROWTH = 1.25


@dataclass(frozen=True)
class PendingJob:
    """A job that is due. Those of one `kind` are expected to take about as long as each other."""

    kind: str
    journal: Path | None = None
    rows: int = 0


class Estimate:
    """Tracks the jobs, and estimates what fraction of the workflow's time has passed."""

    def __init__(self, jobs: Mapping[int, PendingJob]) -> None:
        self.jobs = jobs
        self._waiting = set(jobs)
        self._started: dict[int, float] = {}
        self._counters: dict[int, LineCounter] = {}
        self._durations = defaultdict[str, list[float]](list)
        self.finished = 0

    def start(self, job: int, now: float) -> None:
        """Note that a job has started."""
        if job in self._waiting:
            self._started[job] = now
            if journal := self.jobs[job].journal:
                self._counters[job] = LineCounter(journal)

    def finish(self, job: int, now: float) -> None:
        """Note that a job has ended, well or not."""
        if job in self._waiting:
            self._waiting.remove(job)
            self._counters.pop(job, None)
            began = self._started.pop(job, now)
            self._durations[self.jobs[job].kind].append(now - began)
            self.finished += 1

    def share_done(self, now: float) -> float | None:
        """The estimated fraction done, or None until a job or a run has ended.

        The progress of a running job is read from its journal.
        """
        durations = {kind: list(times) for kind, times in self._durations.items()}
        spent = sum(map(sum, durations.values()))
        projected = {}  # the whole duration of each running job that has finished some runs
        for job, began in self._started.items():
            spent += now - began
            rows_done = self._counters[job].count() if job in self._counters else 0
            if rows_done:
                projected[job] = (now - began) * self.jobs[job].rows / rows_done
                durations.setdefault(self.jobs[job].kind, []).append(projected[job])
        if not durations or not spent:
            return None
        typical = {kind: fmean(times) for kind, times in durations.items()}
        overall = fmean(time for times in durations.values() for time in times)
        left = 0.0
        for job in self._waiting:
            so_far = now - self._started.get(job, now)
            if job in projected:
                left += max(projected[job] - so_far, 0)
            else:
                # A job that shows no progress is taken to need at least half as long again.
                expected = typical.get(self.jobs[job].kind, overall)
                left += max(expected - so_far, so_far / 2)
        return spent / (spent + left)


def time_left(seconds: float) -> str:
    """Format the time left, rounded coarsely because it is only an estimate."""
    if seconds < 55:
        return f"about {max(10, round(seconds, -1)):.0f} s left"
    if seconds < 5400:
        return f"about {max(1, seconds / 60):.0f} min left"
    return f"about {seconds / 3600:.1f} h left"


class ProgressDisplay(logging.Filter):
    """A bar on a terminal; elsewhere a line now and then, at growing intervals."""

    def __init__(self, jobs: Mapping[int, PendingJob], status: Path) -> None:
        """While the file `status` exists, its text is shown instead of the time left."""
        self._status = status
        self._estimate = Estimate(jobs)
        self._began = time.monotonic()
        self._lock = threading.Lock()
        self._closed = threading.Event()
        console = Console(file=sys.stderr)
        self._bar = Progress(
            BarColumn(),
            TextColumn("{task.description}", markup=False),
            console=console,
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
            disable=not console.is_interactive,
        )
        self._row = self._bar.add_task("", total=1)
        self._bar.start()
        console.show_cursor()  # a hidden cursor would stay hidden if the process were killed
        self._handlers = console_handlers()
        for handler in self._handlers:
            handler.addFilter(self)
        self._interrupted = False
        self._restoring = ExitStack()
        with suppress(ValueError):  # Snakemake's API may be run on a thread, which gets no signals
            usual = signal.signal(signal.SIGINT, self._interrupt)
            self._restoring.callback(signal.signal, signal.SIGINT, usual)
        self._thread = threading.Thread(target=self._keep_showing, daemon=True)
        self._thread.start()

    def filter(self, record: logging.LogRecord) -> bool:
        """Whether Snakemake may print this. Errors pass, and so do the jobs of a user's rules."""
        event = getattr(record, "event", None)
        now = time.monotonic()
        facts = vars(record)
        with self._lock:
            if event == "job_info":
                self._estimate.start(facts["jobid"], now)
            elif event == "job_finished":
                self._estimate.finish(facts["job_id"], now)
            elif event == "job_error":
                self._estimate.finish(facts["jobid"], now)
            starts_users_job = event == "job_info" and facts["rule_name"] not in _OUR_RULES
            shown = record.levelno > logging.INFO or starts_users_job
            if shown and not self._bar.disable:
                sys.stderr.write("\r\x1b[K")  # the message takes the bar's line
        return shown and not self._interrupted

    def close(self) -> None:
        """Give the terminal back to Snakemake."""
        self._closed.set()
        self._thread.join()
        if not self._bar.disable:
            self._bar.stop()
        if not self._interrupted:
            self._restoring.close()
            for handler in self._handlers:
                handler.removeFilter(self)

    def _interrupt(self, *arguments: object) -> None:
        """Handle Ctrl-C with one message. Snakemake would report each stopped job as an error."""
        if not self._interrupted:
            self._interrupted = True
            self._closed.set()
            clear = "" if self._bar.disable else "\r\x1b[K"
            os.write(
                2, f"{clear}Interrupted. Finished runs are kept: start again to go on.\n".encode()
            )
        raise KeyboardInterrupt

    def _keep_showing(self) -> None:
        pause = float(_FIRST_PAUSE_SECONDS)
        due = pause
        while not self._closed.wait(_TICK_SECONDS):
            elapsed = time.monotonic() - self._began
            if self._bar.disable and elapsed < due:
                continue
            with self._lock:
                share = self._estimate.share_done(self._began + elapsed)
                text = f"{self._estimate.finished:,} of {len(self._estimate.jobs):,} steps done"
                try:
                    text += f"; the report is {self._status.read_text('utf-8')}"
                except FileNotFoundError:
                    if share and elapsed >= _SETTLING_SECONDS:
                        text += f", {time_left(elapsed * (1 - share) / share)}"
                self._bar.update(self._row, completed=share or 0, description=text, refresh=True)
            if self._bar.disable:
                print(text, file=sys.stderr, flush=True)
                pause *= _PAUSE_GROWTH
                due += pause
