"""Compiled search for sliding tiles, N-queens, the knight's tour and other classic domains.

>>> from boardsearch import solve, tiles
>>> solve(tiles.parse("5 3 6 1 8 4 7 2 0"), "astar", "manhattan").path_length
20
"""

from boardsearch.base.errors import InputError, PluginError
from boardsearch.core.result import Result, Status
from boardsearch.files.notes import InputWarning
from boardsearch.plugins.algorithms import Found
from boardsearch.plugins.loading import load_plugin
from boardsearch.runtime.run import Limits, Observer
from boardsearch.solving import solve

__all__ = [
    "Found",
    "InputError",
    "InputWarning",
    "Limits",
    "Observer",
    "PluginError",
    "Result",
    "Status",
    "load_plugin",
    "solve",
]
