"""`--trace` and `--animate`, which are two views of the same events."""

import math
import sys
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path

from boardbench.cli.instance_view import InstanceView
from boardbench.cli.options import SolveOptions
from boardbench.cli.output import warn
from boardbench.contract import PATHS, Event, folder_of, module_of
from boardsearch.base.errors import InputError
from boardsearch.base.notation import Square, format_count
from boardsearch.core.result import Result, Status
from boardsearch.core.solver import Solver
from boardsearch.runtime.tracing import Facts, Tracer

_LONGEST_SIDE = 64
_MOST_ANIMATED = 2000  # events, whatever --trace-limit allows


def check_animation(path: Path, views: Sequence[InstanceView]) -> None:
    """Refuse, before any search, what could not be drawn or written."""
    if path.suffix.lower() not in (".gif", ".html"):
        raise InputError(f"{path} must end in .gif or .html")
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path} is not a file in a folder that exists")
    if len(views) > 1:
        raise InputError(f"it shows one instance, and there are {len(views):,}")
    instance = views[0].instance
    is_scaled_to_fit = folder_of(instance.problem) == PATHS
    if not is_scaled_to_fit and max(instance.rows or 0, instance.cols or 0) > _LONGEST_SIDE:
        raise InputError(f"it shows boards of up to {_LONGEST_SIDE} squares a side")


class Watcher:
    """Collects the events of one run. With `--trace`, it passes each and its text to `show`."""

    def __init__(
        self, view: InstanceView, options: SolveOptions, show: Callable[[Event, str], None]
    ) -> None:
        self._view = view
        self._options = options
        self._show = show
        self._watching = options.trace or options.animate is not None
        self._most = options.trace_limit or math.inf
        if not options.trace:
            self._most = min(self._most, _MOST_ANIMATED)
        self._events: list[Event] = []  # for the animation
        self._cut_short = False
        live = self._watching and not view.trace_path
        self.tracer = Tracer(self._move, self._most, self._progress) if live else None

    def finish(self, solver: Solver, result: Result) -> None:
        """Trace the path found, if the problem traces paths. Say if the trace is cut or empty."""
        if not self._watching:
            return
        seen = self.tracer.events if self.tracer else 0
        self._cut_short = bool(self.tracer and self.tracer.cut_short)
        if self._view.trace_path and result.status is Status.SOLVED:
            for event, text in self._view.trace_path(solver, result):
                if seen >= self._most:
                    self._cut_short = True
                    break
                seen += 1
                self._add(event, text)
        if self._cut_short and self._options.trace:
            text = f"The trace stops after {seen:,} events; --trace-limit sets that."
            self._show({"event": "trace_limit", "events": seen}, text)
        elif not seen:
            why = self._why_silent(solver, result)
            warn(f"the search has no events to show: {solver.label} {why}")

    def animate(self, path: Path, solver: Solver, result: Result) -> None:
        """Draw the events, if there is anything to see."""
        from boardbench.animation.saving import save  # Matplotlib is slow to import

        instance = self._view.instance
        events = self._events[:_MOST_ANIMATED]
        frames = module_of(folder_of(instance.problem), "frames").frames(instance, events, result)
        if (first := next(frames, None)) is None:
            warn(f"there is nothing to animate, so {path} was not written")
            return
        ending = f"Result: {result.status.replace('_', ' ')}"
        if result.solution_count is not None and instance.task != "first":
            ending = f"Solutions: {result.solution_count:,}"
        if result.iterations is not None:
            ending += f", after {format_count(result.iterations, 'iteration')}"
        if self._cut_short or len(events) < len(self._events):
            ending = f"Cut after {len(events):,} events. {ending}"
            limit = "an animation's limit" if len(events) == _MOST_ANIMATED else "the --trace-limit"
            warn(f"{path} is cut after {len(events):,} events, which is {limit}")
        heading = self._view.heading, f"Solver: {solver.label}"
        print(f"Drawing {path}", file=sys.stderr, flush=True)
        save(path, heading, chain([first], frames), f"{ending}.")

    def _why_silent(self, solver: Solver, result: Result) -> str:
        if self._view.trace_path:
            return "found no path"
        if solver.algorithm.opaque:
            return "is a plug-in that reports only its answer"
        return "does not report its steps" if result.iterations else "ended before its first step"

    def _add(self, event: Event, text: str) -> None:
        if self._options.trace:
            self._show(event, text)
        if self._options.animate and len(self._events) <= _MOST_ANIMATED:
            self._events.append(event)

    def _move(self, action: str, square: Square, pieces: int) -> None:
        event = {"event": action, "row": square[0], "col": square[1], "pieces": pieces}
        self._add(event, f"{action:5} {square[0]},{square[1]}  ({pieces} on the board)")

    def _progress(self, facts: Facts) -> None:
        text = ", ".join(f"{name} {value:,}" for name, value in facts.items())
        self._add({"event": "progress", **facts}, text)
