"""Search on any domain: declare an `algorithm`, a `priority` for A*, or a whole `problem`.

`Graph`, `Position` and the other types of an algorithm's arguments are exported for annotations.
"""

from boardsearch.core.components import Parameter
from boardsearch.search.declaring import algorithm
from boardsearch.search.defining.problem import declared, problem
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
from boardsearch.search.queue import Queue

__all__ = [
    "PRIORITY",
    "REOPEN",
    "TIE_BREAK",
    "WEIGHT",
    "Formula",
    "Graph",
    "Parameter",
    "Position",
    "Queue",
    "TieBreak",
    "algorithm",
    "declared",
    "priority",
    "problem",
]
