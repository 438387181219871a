"""The contract between the searches that look ahead and their heuristics."""

from typing import Protocol

from boardsearch.jit.compiling import Array, inlined


class Ordering(Protocol):
    """A queens heuristic, as the kernel sees it: a `struct`."""

    @property
    def rows(self) -> Array:
        """The order in which a column's rows are tried."""

    def rank(self, column: int, legal_squares: int) -> int:
        """Rank an empty column. The lowest rank is filled next, and ties go to the leftmost."""


@inlined
def choose_column(columns: Array, ordering: Ordering, legal: Array, level: int) -> bool:
    """Swap the heuristic's best empty column into this level. Return False at a dead end.

    `legal[column]` is its number of legal squares.
    """
    best, best_key = -1, (0, 0)
    for place in range(level, len(columns)):
        if legal[columns[place]] == 0:
            return False
        key = (ordering.rank(columns[place], legal[columns[place]]), columns[place])
        if best < 0 or key < best_key:
            best, best_key = place, key
    if best >= 0:
        columns[level], columns[best] = columns[best], columns[level]
    return best >= 0
