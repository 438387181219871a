"""The counts of a search for a path."""

from collections.abc import Callable
from typing import Any

from boardsearch.core.result import EXPANDED, GENERATED, ITERATIONS
from boardsearch.jit.objects import in_python
from boardsearch.runtime.counts import Counts


class NodeCounts(Counts):
    """An iteration takes up one node: each node that is expanded, and at the end the goal."""

    def __init__(self, **others: object) -> None:
        self.on_report: Callable[[Any], None]  # given what the algorithm would return for a path
        super().__init__(**others)

    def count_expansion(self) -> None:
        """Count an iteration, and check the limits."""
        self.until_check -= 1
        if self.until_check == 0:
            self.check()

    @in_python
    def publish(self, found: bool = False) -> None:
        """Copy the counts to the run's counters. Taking up a goal that was `found` counts too."""
        expanded = self.next_check - self.until_check
        counters = self.run.counters
        counters[EXPANDED] = expanded
        counters[GENERATED] = self.generated
        counters[ITERATIONS] = expanded + found
