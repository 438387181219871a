"""N-queens: `parse` or `read` instances, and declare a `heuristic` or an `algorithm`."""

from boardsearch.queens.files import read
from boardsearch.queens.instance import Queens, parse
from boardsearch.queens.plugins import algorithm, heuristic

__all__ = ["Queens", "algorithm", "heuristic", "parse", "read"]
