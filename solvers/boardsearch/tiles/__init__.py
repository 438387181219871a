"""Sliding tiles: `parse` or `read` boards; declare a `heuristic`, `generator` or `algorithm`."""

from boardsearch.tiles.files.reading import read
from boardsearch.tiles.instance import Puzzle, parse
from boardsearch.tiles.plugins import algorithm, generator, heuristic

__all__ = ["Puzzle", "algorithm", "generator", "heuristic", "parse", "read"]
