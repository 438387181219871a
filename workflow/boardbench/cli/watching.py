"""`--trace` and `--animate`, which are two views of the same events."""

import math
from collections.abc import Callable, Sequence

from boardbench.cli.instance_view import InstanceView
from boardbench.cli.options import SolveOptions, naming
from boardbench.cli.output import warn
from boardbench.contract import PATHS, Event, folder_of
from boardsearch.base.errors import InputError
from boardsearch.base.notation import Square
from boardsearch.core.result import Result, Status
from boardsearch.core.solver import Solver
from boardsearch.runtime.expansions import Expansion, SearchTracer
from boardsearch.runtime.tracing import Facts, Tracer
from boardsearch.search.audit import plain
from boardsearch.search.defining.world import words
from boardsearch.search.watching.follower import can_be_watched

MOST_ANIMATED = 2000  # events, whatever --trace-limit allows
_LONGEST_SIDE = 64
_SIDES = ("forward", "backward")


def check_watching(views: Sequence[InstanceView], options: SolveOptions) -> None:
    """Refuse, before any search, what could not be shown, drawn or written."""
    if options.watch not in (None, "search"):
        raise InputError(
            f"--watch {options.watch}: write --watch search, or leave it out to see the solution"
        )
    if options.watch and not (options.trace or options.animate):
        raise InputError("--watch search needs --trace, or --animate FILE, to show the search")
    if not (path := options.animate):
        return
    with naming("--animate"):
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


def watches_expansions(view: InstanceView, options: SolveOptions) -> bool:
    """Whether `--watch search` changes what is shown. Queens and tours always show their search."""
    return options.watch is not None and view.trace_path is not None


def check_watchable(solver: Solver) -> None:
    """Refuse a solver that cannot report its expansions."""
    if can_be_watched(solver.algorithm):
        return
    if solver.algorithm.opaque:
        why = "is a whole solver, which reports only its answer"
    else:
        why = f"is a kernel for {solver.problem.name} alone, which does not report its expansions"
    names = [name for name, one in solver.problem.algorithms.items() if can_be_watched(one)]
    raise InputError(
        f"--watch search: {solver.algorithm.name} {why}. Leave out --watch to see its path, "
        f"or choose from {', '.join(names)}"
    )


class Watcher:
    """Collects the events of one run. With `--trace`, it passes each and its text to `show`."""

    def __init__(
        self,
        view: InstanceView,
        solver: Solver,
        options: SolveOptions,
        show: Callable[[Event, str], None],
    ) -> None:
        self.view = view
        self.solver = solver
        self._options = options
        self._show = show
        self._watching = options.trace or options.animate is not None
        self._most = options.trace_limit or math.inf
        if not options.trace:
            self._most = min(self._most, MOST_ANIMATED)
        self._seen = 0
        self._cut_short = False
        # For the animation: the expansions of a watched search for a path, or else the events.
        self.expansions: list[Expansion] = []
        self.events: list[Event] = []
        self.tracer = None
        self.search_tracer = None
        if watches_expansions(view, options):
            drawn = MOST_ANIMATED if options.animate else 0
            self.search_tracer = SearchTracer(solver, self._expand, self._most, drawn)
        elif self._watching and not view.trace_path:
            self.tracer = Tracer(self._move, self._most, self._progress)

    @property
    def animation_is_cut(self) -> bool:
        """Whether the run had more events than the animation has."""
        return self._cut_short or self._seen > MOST_ANIMATED

    def finish(self, result: Result) -> None:
        """Trace the path found, if that is what is watched. Say if the trace is cut or empty."""
        if not self._watching:
            return
        if live := self.tracer or self.search_tracer:
            self._cut_short = live.cut_short
        elif self.view.trace_path and result.status is Status.SOLVED:
            for event, text in self.view.trace_path(self.solver, result):
                if self._seen >= self._most:
                    self._cut_short = True
                    break
                self._add(event, text)
        if self._cut_short and self._options.trace:
            text = f"The trace stops after {self._seen:,} events; --trace-limit sets that."
            self._show({"event": "trace_limit", "events": self._seen}, text)
        elif not self._seen:
            warn(
                f"the search has no events to show: {self.solver.label} {self._why_silent(result)}"
            )

    def _why_silent(self, result: Result) -> str:
        if self.search_tracer:
            return "expanded no node"
        if self.view.trace_path:
            return "found no path"
        if self.solver.algorithm.opaque:
            return "is a plug-in that reports only its answer"
        return "does not report its steps" if result.iterations else "ended before its first step"

    def _add(self, event: Event, text: str) -> None:
        self._seen += 1
        if self._options.trace:
            self._show(event, text)
        if self._options.animate and self._seen <= MOST_ANIMATED:
            self.events.append(event)

    def _move(self, action: str, square: Square, pieces: int) -> None:
        event = {"event": action, "row": square[0], "col": square[1], "pieces": pieces}
        self._add(event, f"{action:5} {square[0]},{square[1]}  ({pieces} on the board)")

    def _progress(self, facts: Facts) -> None:
        text = ", ".join(f"{name} {value:,}" for name, value in facts.items())
        self._add({"event": "progress", **facts}, text)

    def _expand(self, expansion: Expansion) -> None:
        if expansion.snapshot:
            self.expansions.append(expansion)
        node = expansion.node
        values = {"g": node.g, "h": node.h, "f": node.f}
        values |= {"key": expansion.key, "threshold": expansion.threshold}
        event = {
            "event": "expand",
            "state": node.state,
            **{name: _for_json(value) for name, value in values.items()},
            "pass": expansion.pass_number,
            "side": _SIDES[node.side],
            "node": node.number,
            "parent": node.parent,
        }
        if not expansion.key or math.isclose(expansion.key, node.f or 0, abs_tol=1e-6):
            del values["key"]  # it would add nothing to the line
        known = [f"{name} = {value:.9g}" for name, value in values.items() if value is not None]
        side = f" {_SIDES[node.side]}" if self.solver.algorithm.backward else ""
        self._add(
            event, f"{self._seen + 1:>4} expand{side}  {', '.join(known)}: {words(node.state)}"
        )


def _for_json(value: float | None) -> float | None:
    """JSON has no infinity."""
    return plain(value) if value is not None and math.isfinite(value) else None
