"""The knight's tour: `parse` an instance, and declare a `heuristic` or an `algorithm`."""

from boardsearch.knight.instance import Tour, parse
from boardsearch.knight.plugins import algorithm, heuristic

__all__ = ["Tour", "algorithm", "heuristic", "parse"]
