"""What the `solve` commands share: choosing a solver, supervising it, and printing the result."""

import json
import math
import mmap
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TextIO

import typer

from boardbench.cli.options import SolveOptions, load_plugins, parse_params
from boardbench.cli.output import results_stream, warn
from boardbench.running.progress import table_bars
from boardbench.running.solvers import rules_for
from boardbench.running.supervisor import Finished, supervise
from boardsearch.core.components import Instance
from boardsearch.core.notation import Square, format_bytes
from boardsearch.core.result import ANSWERED, Result, Status
from boardsearch.core.solver import Solver
from boardsearch.runtime.driver import Driver
from boardsearch.runtime.meter import Meter
from boardsearch.runtime.run import Limits, Observer
from boardsearch.runtime.solving import choose, is_final, lower_bound
from boardsearch.runtime.tracing import Tracer

_QUIET_SECONDS = 0.5  # before progress is shown
_DONE, _UNANSWERED, _ATTEMPT = range(3)
_COUNTS = ("iterations", "expanded", "generated", "backtracks", "initial_h")


@dataclass(frozen=True)
class Task:
    """An instance, and how its problem presents it."""

    instance: Instance
    heading: str
    id: str = "1"
    facts: dict[str, object] = field(default_factory=dict)  # further fields for JSON
    stated_length: tuple[int, str] | None = None  # what a file says is optimal, and where
    # For a problem that traces the finished path, not the search: its events, each with its text.
    trace_path: Callable[[Solver, Result], Iterable[tuple[dict[str, Any], str]]] | None = None


def solve_all(tasks: Sequence[Task], options: SolveOptions) -> None:
    """Solve and print each. The exit status is 1 unless all were answered."""
    with results_stream() as stream:
        load_plugins(options.plugin)
        session = _Session(tasks, options, stream)
        while session.done < len(tasks):
            session.resume()
    raise typer.Exit(0 if session.all_answered else 1)


class _Session:
    """One worker does all that it can, so that the tasks share its compiled code and tables."""

    def __init__(self, tasks: Sequence[Task], options: SolveOptions, stream: TextIO) -> None:
        self.tasks, self.options, self.stream = tasks, options, stream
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

    def _work(self, meter: Meter) -> None:
        drivers: dict[tuple[str, Limits], Driver] = {}
        while self.done < len(self.tasks):
            task = self.tasks[self.done]
            for attempt, (solver, limits) in enumerate(self.attempts[self.done]):
                self._progress[_ATTEMPT] = attempt
                key = (solver.label, limits)
                drivers[key] = drivers.get(key) or Driver(solver, limits, self.options.seed, meter)
                with table_bars(sys.stderr):
                    result = self._run(drivers[key], task, solver)
                if is_final(result, limits, self.options.limits()):
                    break
            self._conclude(solver, result)

    def _run(self, driver: Driver, task: Task, solver: Solver) -> Result:
        most = self.options.trace_limit or math.inf
        tracer = (
            Tracer(self._print_move, most) if self.options.trace and not task.trace_path else None
        )
        streaming = task.instance.task == "all"
        live = sys.stderr.isatty() and not (self.stream.isatty() and (streaming or tracer))
        observer = Observer(
            partial(self._show_progress, solver.label) if live else None,
            partial(self._print_solution, task, solver) if streaming else None,
            tracer,
        )
        self._shown = 0.0
        result = driver.run(task.instance, observer=observer)
        if self._shown:
            print("\r\033[K", end="", file=sys.stderr, flush=True)
        cut_short = bool(tracer and tracer.cut_short)
        if self.options.trace and task.trace_path and result.status is Status.SOLVED:
            for number, (event, text) in enumerate(task.trace_path(solver, result)):
                if cut_short := number >= most:
                    break
                self._print(event, text)
        if cut_short:
            text = f"The trace stops after {most:,} events; --trace-limit sets that."
            self._print({"event": "trace_limit", "events": most}, text)
        elif tracer and not tracer.events:
            warn(f"{solver.label} made no placements that can be traced")
        return result

    def _print(self, record: dict[str, Any], text: str) -> None:
        print(json.dumps(record) if self.options.as_json else text, file=self.stream)

    def _print_move(self, action: str, square: Square, pieces: int) -> None:
        event = {"event": action, "row": square[0], "col": square[1], "pieces": pieces}
        self._print(event, f"{action:5} {square[0]},{square[1]}  ({pieces} on the board)")

    def _print_solution(self, task: Task, solver: Solver, solution: list[int]) -> bool:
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
            print(json.dumps(_row(task, solver, result)), file=self.stream, flush=True)
        else:
            print(
                "\n" * bool(self.done) + _describe(task, solver, result),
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


def _row(task: Task, solver: Solver, result: Result) -> dict[str, object]:
    instance, optimal = task.instance, result.claims_optimal
    return {
        "experiment": None,
        "instance_set": None,
        "instance": task.id,
        "problem": instance.problem,
        "rows": instance.rows,
        "cols": instance.cols,
        "size": None,
        "task": instance.task,
        **task.facts,
        "solver": solver.label,
        "algorithm": solver.algorithm.name,
        "heuristic": solver.heuristic.name if solver.heuristic else None,
        "params": json.dumps(solver.params, sort_keys=True),
        "repetition": 1,
        **result._asdict(),
        "optimal_length": result.path_length if optimal and not instance.weighted else None,
        "optimal_cost": result.path_cost if optimal else None,
        "lower_bound": _lower_bound(instance, result),
    }


def _describe(task: Task, solver: Solver, result: Result) -> str:
    lines = [
        task.heading,
        f"Solver: {solver.label}" + ("" if result.compiled else " (plain Python)"),
        "",
    ]
    if result.status is Status.SOLVED and result.solution is not None:
        lines += [solver.problem.render(task.instance, result.solution), ""]
    counts = ((name, getattr(result, name)) for name in _COUNTS)
    costs = [f"{name.replace('_', ' ')} {count:,}" for name, count in counts if count is not None]
    seconds = (
        f"{result.wall_seconds:.3g} s wall"
        if solver.threads > 1
        else f"{result.cpu_seconds:.3g} s CPU"
    )
    costs += [seconds, format_bytes(result.peak_memory_bytes)]
    return "\n".join(
        [
            *lines,
            _verdict(task.instance, solver, result),
            f"Cost: {', '.join(costs)}",
        ]
    )


def _lower_bound(instance: Instance, result: Result) -> float | None:
    """On the cost of the best path, for a run that found some path."""
    if result.path_cost is None or result.claims_optimal is not False:
        return result.path_cost if result.claims_optimal else None
    estimate = lower_bound(instance)
    return estimate and min(
        result.path_cost, max(estimate, result.path_cost / (result.bound or math.inf))
    )


def _verdict(instance: Instance, solver: Solver, result: Result) -> str:
    weighted = instance.weighted
    checked = (
        "verified" if result.verified else "not verified: no independent check reaches this far"
    )
    if result.status is Status.UNSOLVABLE:
        return f"Unsolvable, no solution exists: {result.detail} ({checked})."
    if result.status is not Status.SOLVED:
        return f"No answer ({result.status}): {result.detail}."
    if result.solution_count is not None:
        distinct = (
            ""
            if result.distinct_count is None
            else f", {result.distinct_count:,} of them distinct under symmetry"
        )
        return f"Solutions: {result.solution_count:,}{distinct} ({checked})."
    moves = (
        ""
        if result.path_length is None
        else f" in {result.path_length:,} move{'s' * (result.path_length != 1)}"
    )
    moves += f" that cost {result.path_cost:.9g}" if weighted else ""
    best = "cheapest" if weighted else "shortest"
    quality = {True: f", the {best} possible", False: f", not guaranteed {best}", None: ""}[
        result.claims_optimal
    ]
    quality += f" but at most {result.bound:g} × that" if (result.bound or 1) > 1 else ""
    least = None if result.claims_optimal else _lower_bound(instance, result)
    least = least if weighted or least is None else math.ceil(least - 1e-9)
    limit = f" It {result.detail}." if result.detail else ""
    floor = "" if least is None else f" The lower bound is {least:,.9g}."
    if solver.has_plugin and result.bound:  # only a study holds a claim against other runs
        return f"Solved{moves} ({checked}){quality} if the plug-in's claims are true.{floor}"
    return f"Solved{moves}{quality} ({checked}).{floor}{limit}"
