"""The counts of a search, which are also what makes it keep to its limits."""

from collections.abc import Callable
from typing import Any

from boardsearch.core.result import EXPANDED, GENERATED, ITERATIONS
from boardsearch.jit.objects import Object, in_python
from boardsearch.runtime.run import Run


class Counts(Object):
    """An iteration takes up one node: each node that is expanded, and at the end the goal."""

    generated: int
    until_check: int  # expansions

    def __init__(self, **others: object) -> None:
        self.run: Run  # set by `start`
        self.on_report: Callable[[Any], None]  # given what the algorithm would return for a path
        self.next_check = 0  # the number of expansions at which it is due
        super().__init__(generated=0, until_check=0, **others)

    def count_expansion(self) -> None:
        """About every 10 ms this calls Python, which raises if the run has reached a limit."""
        self.until_check -= 1
        if self.until_check == 0:
            self.check()

    @in_python
    def start(self, run: Run, roots: int) -> None:
        """Begin a run. The nodes that it starts from count as generated."""
        self.run, self.generated = run, roots
        self.until_check = self.next_check = run.next_stop()

    @in_python
    def check(self) -> None:
        self.publish()
        self.run.end_slice()
        stop = self.run.next_stop()
        self.until_check, self.next_check = stop - self.next_check, stop

    @in_python
    def publish(self, found: bool = False) -> None:
        """Copy the counts to the run's counters."""
        counters, expanded = self.run.counters, self.next_check - self.until_check
        counters[EXPANDED], counters[GENERATED] = expanded, self.generated
        counters[ITERATIONS] = expanded + found
