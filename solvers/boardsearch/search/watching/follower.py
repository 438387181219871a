"""What following a graph and following a position have in common."""

from abc import ABC, abstractmethod

from boardsearch.core.components import Algorithm
from boardsearch.core.registry import ANY_DOMAIN, components
from boardsearch.runtime.expansions import Expansion, SearchTracer, Snapshot
from boardsearch.runtime.run import Run


def can_be_watched(algorithm: Algorithm) -> bool:
    """Whether an algorithm is generic, and so searches a graph or a position."""
    generic = components(Algorithm, ANY_DOMAIN).get(algorithm.name)
    return generic is not None and generic.search == algorithm.search


class Follower(ABC):
    """Follows one run. It must be made before the run's first slice starts."""

    def __init__(self, tracer: SearchTracer, run: Run) -> None:
        self.tracer = tracer
        self.run = run
        tracer.following = True
        run.after_slice.append(self._step)

    @property
    def is_drawing(self) -> bool:
        """Whether another snapshot is wanted."""
        return self.tracer.drawn > 0 and self.tracer.last_snapshot is None

    def finish(self) -> None:
        """Call this when the search has ended, before its memory is released."""
        with self.run.meter.paused():
            if self.is_drawing:
                self.tracer.last_snapshot = self.last_snapshot(has_ended=True)
            self.detach()

    def _step(self) -> None:
        tracer = self.tracer
        if not tracer.following:
            return
        if self.is_drawing and tracer.events == tracer.drawn:
            with self.run.meter.paused():
                tracer.last_snapshot = self.last_snapshot(has_ended=False)
        if not tracer.has_room():
            self.detach()
            return
        self.evaluate()
        with self.run.meter.paused():
            tracer.report(self.expansion())

    @abstractmethod
    def evaluate(self) -> None:
        """Call the heuristic, if need be. A user's may never return, so the clock is running."""

    @abstractmethod
    def expansion(self) -> Expansion:
        """The expansion that the algorithm has just begun."""

    @abstractmethod
    def last_snapshot(self, has_ended: bool) -> Snapshot:
        """The search at its end, or at the first expansion that is not drawn."""

    @abstractmethod
    def detach(self) -> None:
        """Let the search go on at full speed."""
