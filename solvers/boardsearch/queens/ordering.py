"""The contract between the searches that look ahead and their heuristics."""

from typing import Protocol

from boardsearch.jit.compiling import Array, inlined
from boardsearch.queens.systematic import Placement


class Ordering(Protocol):
    """A queens heuristic, as the kernel sees it: a `struct`."""

    @property
    def rows(self) -> Array:
        """The order in which a column's rows are tried."""

    def rank(self, column: int, legal_squares: int) -> int:
        """Rank an empty column. The lowest rank is filled next, and ties go to the leftmost."""


@inlined
def choose_column(board: Placement, ordering: Ordering, legal: Array) -> bool:
    """Make the heuristic's best empty column the board's next. Return False at a dead end.

    `legal[column]` is its number of legal squares.
    """
    columns = board.columns
    first = board.placed
    best = first
    best_key = (0, 0)
    for index in range(first, board.n):
        column = columns[index]
        if legal[column] == 0:
            return False
        key = (ordering.rank(column, legal[column]), column)
        if index == first or key < best_key:
            best = index
            best_key = key
    columns[first], columns[best] = columns[best], columns[first]
    return True
