"""Sliding tiles: `parse` or `read` boards, and declare a `heuristic` or an `algorithm`."""

from boardsearch.tiles.files.reading import read
from boardsearch.tiles.instance import Puzzle, parse
from boardsearch.tiles.plugins import algorithm, heuristic

__all__ = ["Puzzle", "algorithm", "heuristic", "parse", "read"]
