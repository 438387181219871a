"""What the `solve` commands share: choosing a solver, supervising it, and printing the result."""

import json
import math
import mmap
import sys
from collections.abc import Sequence
from functools import partial
from typing import TextIO

import typer

from boardbench.cli.instance_view import InstanceView, as_row, as_text
from boardbench.cli.options import SolveOptions, naming, parse_params
from boardbench.cli.output import results_stream, warn
from boardbench.cli.watching import Watcher, check_animation
from boardbench.contract import Event
from boardbench.running.progress import table_bars
from boardbench.running.solvers import rules_for
from boardbench.running.supervisor import Finished, supervise
from boardsearch.core.result import ANSWERED, Result
from boardsearch.core.solver import Solver
from boardsearch.runtime.driver import Driver
from boardsearch.runtime.meter import Meter
from boardsearch.runtime.run import Limits, Observer
from boardsearch.runtime.tracing import Tracer
from boardsearch.solving import choose, is_final

_QUIET_SECONDS = 0.5  # before progress is shown
_DONE, _UNANSWERED, _ATTEMPT = range(3)


def solve_all(tasks: Sequence[InstanceView], options: SolveOptions) -> None:
    """Solve and print each. The exit status is 1 unless all were answered."""
    if options.animate:
        with naming("--animate"):
            check_animation(options.animate, tasks)
    with results_stream() as stream:
        session = _Session(tasks, options, stream)
        while session.done < len(tasks):
            session.resume()
    raise typer.Exit(0 if session.all_answered else 1)


class _Session:
    """One worker does all that it can, so that the tasks share its compiled code and tables."""

    def __init__(
        self, tasks: Sequence[InstanceView], options: SolveOptions, stream: TextIO
    ) -> None:
        self.tasks = tasks
        self.options = options
        self.stream = stream
        given = (
            options.algorithm,
            options.heuristic,
            parse_params(options.param),
            options.limits(),
        )
        self.attempts = [list(choose(task.instance, *given)) for task in tasks]
        for task, attempts in zip(tasks, self.attempts, strict=True):
            for table in attempts[0][0].tables(task.instance):
                table.check_fits()
        # Shared with the worker: the tasks done, those unanswered, and the attempt in hand.
        self._progress = memoryview(mmap.mmap(-1, 24)).cast("q")
        self._shown = 0.0

    @property
    def done(self) -> int:
        return self._progress[_DONE]

    @property
    def all_answered(self) -> bool:
        return not self._progress[_UNANSWERED]

    def resume(self) -> None:
        outcome = supervise(
            self._work, rules_for(*max(self.attempts[self.done], key=_time_allowed))
        )
        if not isinstance(outcome, Finished) and self.done < len(self.tasks):
            solver = self.attempts[self.done][self._progress[_ATTEMPT]][0]
            self._conclude(solver, solver.with_claims(outcome))
            if self.options.animate:
                warn(f"the run was stopped from outside, so {self.options.animate} was not written")

    def _work(self, meter: Meter) -> None:
        drivers: dict[tuple[str, Limits], Driver] = {}
        while self.done < len(self.tasks):
            task = self.tasks[self.done]
            for attempt, (solver, limits) in enumerate(self.attempts[self.done]):
                self._progress[_ATTEMPT] = attempt
                key = (solver.label, limits)
                drivers[key] = drivers.get(key) or Driver(solver, limits, self.options.seed, meter)
                watcher = Watcher(task, self.options, self._print)
                with table_bars(sys.stderr):
                    result = self._run(drivers[key], task, solver, watcher.tracer)
                if is_final(result, limits, self.options.limits()):
                    break
            watcher.finish(solver, result)
            self._conclude(solver, result)
            if self.options.animate:
                watcher.animate(self.options.animate, solver, result)

    def _run(
        self, driver: Driver, task: InstanceView, solver: Solver, tracer: Tracer | None
    ) -> Result:
        streaming = task.instance.task == "all"
        printing = streaming or (tracer and self.options.trace)
        live = sys.stderr.isatty() and not (self.stream.isatty() and printing)
        observer = Observer(
            partial(self._show_progress, solver.label) if live else None,
            partial(self._print_solution, task, solver) if streaming else None,
            tracer,
        )
        self._shown = 0.0
        result = driver.run(task.instance, observer=observer)
        if self._shown:
            print("\r\033[K", end="", file=sys.stderr, flush=True)
        return result

    def _print(self, record: Event, text: str) -> None:
        print(json.dumps(record) if self.options.as_json else text, file=self.stream)

    def _print_solution(self, task: InstanceView, solver: Solver, solution: list[int]) -> bool:
        drawn = "" if self.options.as_json else solver.problem.render(task.instance, solution)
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
        task = self.tasks[self.done]
        if self.options.as_json:
            print(json.dumps(as_row(task, solver, result)), file=self.stream, flush=True)
        else:
            print(
                ("\n" if self.done else "") + as_text(task, solver, result),
                file=self.stream,
                flush=True,
            )
        if task.stated_length and result.path_length is not None:
            stated, origin = task.stated_length
            if result.path_length < stated or (
                result.claims_optimal and result.path_length > stated
            ):
                warn(
                    f"{origin}: the file gives optimal_length {stated}, "
                    f"but the path found has {result.path_length} moves"
                )
        self._progress[_UNANSWERED] += result.status not in ANSWERED
        self._progress[_DONE] += 1


def _time_allowed(attempt: tuple[Solver, Limits]) -> float:
    return attempt[1].time or math.inf
