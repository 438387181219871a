"""Search on any domain: declare an `algorithm`, a `priority` for A*, a `solver` or a `problem`.

`Graph`, `Position` and the other types of an algorithm's arguments are exported for annotations.
"""

from boardsearch.core.components import Parameter
from boardsearch.files.lines import LineError
from boardsearch.files.reading import read_lines
from boardsearch.plugins.algorithms import solver
from boardsearch.search.declaring import algorithm
from boardsearch.search.defining.abstraction import Elements, Values
from boardsearch.search.defining.drawing import Shape, colour_key
from boardsearch.search.defining.masks import moves_in
from boardsearch.search.defining.problem import declared, problem
from boardsearch.search.defining.world import Entry, World
from boardsearch.search.graph import Graph
from boardsearch.search.ordering import (
    PRIORITY,
    REOPEN,
    TIE_BREAK,
    WEIGHT,
    Formula,
    TieBreak,
    priority,
)
from boardsearch.search.position import Position
from boardsearch.search.queues.queue import Queue

__all__ = [
    "PRIORITY",
    "REOPEN",
    "TIE_BREAK",
    "WEIGHT",
    "Elements",
    "Entry",
    "Formula",
    "Graph",
    "LineError",
    "Parameter",
    "Position",
    "Queue",
    "Shape",
    "TieBreak",
    "Values",
    "World",
    "algorithm",
    "colour_key",
    "declared",
    "moves_in",
    "priority",
    "problem",
    "read_lines",
    "solver",
]
