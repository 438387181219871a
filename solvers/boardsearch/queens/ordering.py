"""The contract between forward checking and its heuristics."""

from typing import Protocol

from boardsearch.jit.compiling import Array


class Ordering(Protocol):
    """A queens heuristic, as the kernel sees it: a `struct`."""

    @property
    def rows(self) -> Array:
        """The order in which a column's rows are tried."""

    def rank(self, column: int, legal_squares: int) -> int:
        """Rank an empty column. The lowest rank is filled next, and ties go to the leftmost."""
