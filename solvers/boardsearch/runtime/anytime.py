"""The paths that a run reports as it goes. Each is verified off the clock, and the best is kept."""

from collections.abc import Callable, Sequence
from typing import Any

from numpy.typing import NDArray

from boardsearch.core.result import Improvement, exceeds


class Incumbent:
    """The cheapest path so far, and when each improvement came."""

    def __init__(self, checked_cost: Callable[[list[int]], float]) -> None:
        self._checked_cost = checked_cost  # raises WrongAnswerError if a path is not a solution
        self.solution: list[int] | None = None
        self.improvements: list[Improvement] = []

    def offer(self, path: Sequence[int] | NDArray[Any], seconds: float, iterations: int) -> None:
        """Verify a path, and keep it if it is cheaper than the best so far."""
        solution = [int(move) for move in path]
        cost = self._checked_cost(solution)
        if not self.improvements or exceeds(self.improvements[-1]["cost"], cost):
            self.solution = solution
            self.improvements.append({"seconds": seconds, "iterations": iterations, "cost": cost})
