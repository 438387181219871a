"""What the `solve` commands share: choosing a solver, supervising it, and printing the result."""

import json
import math
import mmap
import sys
from collections.abc import Sequence
from functools import partial
from typing import TextIO

import typer

from boardbench.cli.choosing import runs_for
from boardbench.cli.instance_view import InstanceView, as_row, as_text
from boardbench.cli.options import SolveOptions
from boardbench.cli.output import results_stream, warn
from boardbench.cli.watching import Watcher, check_watching
from boardbench.contract import Event
from boardbench.running.progress import table_bars
from boardbench.running.solvers import worker_limits_for
from boardbench.supervision.supervisor import Finished, supervise
from boardsearch.core.result import ANSWERED, Result, Status
from boardsearch.core.solver import Solver
from boardsearch.runtime.driver import Driver
from boardsearch.runtime.meter import Meter
from boardsearch.runtime.run import Limits, Observer
from boardsearch.solving import is_final

_QUIET_SECONDS = 0.5  # before progress is shown
# The slots of `_Session._progress`.
_DONE = 0  # how many runs are done
_UNANSWERED = 1  # how many of those got no answer
_ATTEMPT = 2  # the index of the current attempt in the current run


def solve_all(views: Sequence[InstanceView], options: SolveOptions) -> None:
    """Solve each instance and print its result. The exit status is 1 unless all were answered."""
    check_watching(views, options)
    with results_stream() as stream:
        session = _Session(views, options, stream)
        while session.done < len(session.views):
            session.resume()
    raise typer.Exit(0 if session.all_answered else 1)


class _Session:
    """Solves the instances in turn.

    One worker solves as many as it can, so that they share its compiled code and tables.
    """

    def __init__(
        self, views: Sequence[InstanceView], options: SolveOptions, stream: TextIO
    ) -> None:
        self.options = options
        self.stream = stream
        runs = [(view, attempts) for view in views for attempts in runs_for(view, options)]
        self.views = [view for view, _ in runs]  # [run]
        self.attempts = [attempts for _, attempts in runs]  # [run]
        for view, attempts in runs:
            first_solver, _ = attempts[0]
            for table in first_solver.tables(view.instance):
                table.check_fits()
        self._progress = memoryview(mmap.mmap(-1, 24)).cast("q")  # shared with the worker
        self._shown = 0.0

    @property
    def done(self) -> int:
        return self._progress[_DONE]

    @property
    def all_answered(self) -> bool:
        return not self._progress[_UNANSWERED]

    def resume(self) -> None:
        """Start a worker on the remaining runs. If it is stopped, print that result."""
        longest_attempt = max(self.attempts[self.done], key=_time_allowed)
        outcome = supervise(self._work, worker_limits_for(*longest_attempt))
        if not isinstance(outcome, Finished) and self.done < len(self.views):
            solver = self.attempts[self.done][self._progress[_ATTEMPT]][0]
            self._conclude(solver, solver.with_claims(outcome))
            if self.options.animate:
                warn(f"the run was stopped from outside, so {self.options.animate} was not written")

    def _work(self, meter: Meter) -> None:
        drivers: dict[tuple[str, Limits], Driver] = {}
        watched: list[tuple[Watcher, Result]] = []
        while self.done < len(self.views):
            view = self.views[self.done]
            if self.done and not self.options.as_json:
                print(file=self.stream, flush=True)  # between the last result and this run's trace
            for attempt, (solver, limits) in enumerate(self.attempts[self.done]):
                self._progress[_ATTEMPT] = attempt
                key = (solver.label, limits)
                if key not in drivers:
                    drivers[key] = Driver(solver, limits, self.options.seed, meter)
                watcher = Watcher(view, solver, self.options, self._print)
                with table_bars(sys.stderr):
                    result = self._run(drivers[key], view, solver, watcher)
                if is_final(result, limits, self.options.limits()):
                    break
            watcher.finish(result)
            self._conclude(solver, result)
            if self.options.animate:
                watched.append((watcher, result))
        # An earlier worker that was stopped has taken its run's events with it.
        if self.options.animate and len(watched) == len(self.views):
            from boardbench.cli.animating import animate  # Matplotlib is slow to import

            animate(self.options.animate, watched)

    def _run(self, driver: Driver, view: InstanceView, solver: Solver, watcher: Watcher) -> Result:
        streaming = view.instance.task == "all"
        printing = streaming or (self.options.trace and (watcher.tracer or watcher.search_tracer))
        live = sys.stderr.isatty() and not (self.stream.isatty() and printing)
        observer = Observer(
            partial(self._show_progress, solver.label) if live else None,
            partial(self._print_solution, view, solver) if streaming else None,
            watcher.tracer,
            watcher.search_tracer,
        )
        self._shown = 0.0
        result = driver.run(view.instance, observer=observer)
        if self._shown:
            print("\r\033[K", end="", file=sys.stderr, flush=True)
        return result

    def _print(self, record: Event, text: str) -> None:
        print(json.dumps(record) if self.options.as_json else text, file=self.stream)

    def _print_solution(self, view: InstanceView, solver: Solver, solution: list[int]) -> bool:
        drawn = "" if self.options.as_json else solver.problem.render(view.instance, solution)
        self._print({"solution": solution}, f"{drawn}\n")
        return True

    def _show_progress(self, label: str, iterations: int, seconds: float) -> None:
        if seconds > max(_QUIET_SECONDS, self._shown + 0.2):
            self._shown = seconds
            print(
                f"\r\033[K{label}: {iterations:,} iterations, {seconds:.1f} s",
                end="",
                file=sys.stderr,
                flush=True,
            )

    def _conclude(self, solver: Solver, result: Result) -> None:
        view = self.views[self.done]
        if self.options.as_json:
            print(json.dumps(as_row(view, solver, result)), file=self.stream, flush=True)
        else:
            print(as_text(view, solver, result), file=self.stream, flush=True)
        _warn_if_optimum_differs(view, result)
        if result.status not in ANSWERED:
            self._progress[_UNANSWERED] += 1
        self._progress[_DONE] += 1


def _warn_if_optimum_differs(view: InstanceView, result: Result) -> None:
    """Warn if a result contradicts the optimum that the instance's file gives."""
    stated = view.optimum
    if stated is None or (stated.counts_moves and view.instance.weighted):
        return
    if result.status is Status.UNSOLVABLE:
        warn(f"{view.source}: the file gives an optimum, but there is no path")
    if result.path_cost is None:
        return
    excess = result.path_cost - stated.value
    if excess < -stated.tolerance or (result.claims_optimal and excess > stated.tolerance):
        warn(f"{view.source}: {stated.contradiction(result.path_cost)}")


def _time_allowed(attempt: tuple[Solver, Limits]) -> float:
    _, limits = attempt
    return limits.time or math.inf
