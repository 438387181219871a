"""The counts of a search for a path."""

from collections.abc import Callable
from typing import Any

from boardsearch.core.result import EXPANDED, GENERATED, ITERATIONS
from boardsearch.jit.objects import in_python
from boardsearch.runtime.counts import Counts


class NodeCounts(Counts):
    """Counts one iteration for each node that is expanded, and one for the goal if it is found."""

    def __init__(self, **others: object) -> None:
        # Called for each path that is reported, with what the algorithm would return for that path.
        self.on_report: Callable[[Any], None]
        self.expanding: tuple[int, int]  # a graph's direction and node, at the latest check
        super().__init__(**others)

    def count_expansion(self) -> None:
        """Count an iteration, and check the limits."""
        self.until_check -= 1
        if self.until_check == 0:
            self.check()

    def count_expansion_of(self, direction: int, node: int) -> None:
        """`count_expansion` for a graph, which lets a watcher know the node."""
        self.until_check -= 1
        if self.until_check == 0:
            self.check_at(direction, node)

    @in_python
    def check_at(self, direction: int, node: int) -> None:
        self.expanding = direction, node
        self.check()

    @in_python
    def publish(self, found: bool = False) -> None:
        """Copy the counts to the run's counters. A goal that was `found` adds one iteration."""
        expanded = self.next_check - self.until_check
        counters = self.run.counters
        counters[EXPANDED] = expanded
        counters[GENERATED] = self.generated
        counters[ITERATIONS] = expanded + 1 if found else expanded
