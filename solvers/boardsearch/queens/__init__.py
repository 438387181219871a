"""N-queens: `parse` an instance, and declare a `heuristic` or an `algorithm`."""

from boardsearch.queens.instance import Queens, parse
from boardsearch.queens.plugins import algorithm, heuristic

__all__ = ["Queens", "algorithm", "heuristic", "parse"]
