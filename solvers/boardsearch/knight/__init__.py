"""The knight's tour: `parse` or `read` instances, and declare a `heuristic` or an `algorithm`."""

from boardsearch.knight.files import read
from boardsearch.knight.instance import Tour, parse
from boardsearch.knight.plugins import algorithm, heuristic

__all__ = ["Tour", "algorithm", "heuristic", "parse", "read"]
