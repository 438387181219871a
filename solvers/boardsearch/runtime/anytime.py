"""The paths that a run reports as it goes. Each is verified off the clock, and the best is kept."""

from collections.abc import Callable, Sequence
from typing import Any

from boardsearch.core.result import Improvement, exceeds


class Incumbent:
    """The cheapest path so far, and when each improvement came."""

    def __init__(self, checked_cost: Callable[[list[int]], float]) -> None:
        self._checked_cost = checked_cost  # raises WrongAnswerError for a path that is none
        self.solution: list[int] | None = None
        self.improvements: list[Improvement] = []

    def offer(self, path: Sequence[int] | Any, seconds: float, iterations: int) -> None:
        """Keep a path if it is cheaper than the last."""
        solution = list(map(int, path))
        cost = self._checked_cost(solution)
        if not self.improvements or exceeds(self.improvements[-1]["cost"], cost):
            self.solution = solution
            self.improvements.append({"seconds": seconds, "iterations": iterations, "cost": cost})
