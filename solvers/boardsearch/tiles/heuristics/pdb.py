"""Additive disjoint pattern databases. The implementation is in `tiles/heuristics/patterns/`.

An entry is the least over the blank's regions, which keeps it admissible but not consistent. Only
`strongest` keeps the regions apart.
"""

import numpy as np

from boardsearch.base.notation import parse_flag
from boardsearch.cache.tables import LookupTable
from boardsearch.core.components import Parameter
from boardsearch.core.registry import heuristic
from boardsearch.tiles.heuristics.patterns.building import pattern_table
from boardsearch.tiles.heuristics.patterns.catalogue import Catalogue, new_catalogue
from boardsearch.tiles.heuristics.patterns.lookup import Patterns, new_patterns
from boardsearch.tiles.heuristics.patterns.partitions import (
    DEFAULTS,
    NAMED,
    STRONGEST,
    fit_partition,
    parse_partition,
    why_unsupported,
)
from boardsearch.tiles.heuristics.patterns.strongest import strongest
from boardsearch.tiles.instance import Puzzle

_PARAMETERS = (
    Parameter(
        "partition",
        None,
        parse_partition,
        f'{", ".join(NAMED)}, {STRONGEST}, or tiles written out like "1 2 3 4 / 5 6 7 8"; '
        "default: by shape",
        by_shape=lambda rows, cols: DEFAULTS.get((rows, cols)),
    ),
    Parameter(
        "reflect",
        None,
        parse_flag,
        "take the maximum with the diagonal mirror; default: wherever the goal and cost allow it",
    ),
)


def _tables(puzzle: Puzzle, partition: str | None, reflect: bool | None) -> list[LookupTable]:
    if partition == STRONGEST:
        return [strongest(puzzle, reflect).table]
    fitted = fit_partition(puzzle, partition, reflect)
    costs: tuple[int, ...] = ()
    if puzzle.weighted:
        # A heavy tile costs its number. The table knows a tile by its goal cell in the first view.
        by_goal_cell = sorted(zip(fitted.views[0], puzzle.goal, strict=True))
        costs = tuple(tile for _, tile in by_goal_cell)
    return [pattern_table(puzzle.rows, puzzle.cols, fitted.blank, fitted.groups, costs)]


@heuristic(
    title="pattern database {partition}",
    admissible=True,
    consistent_if=lambda partition, reflect: partition == STRONGEST,
    any_goal_under_costs=False,  # each start would need tables of its own, which take too long
    parameters=_PARAMETERS,
    tables=_tables,
    unsupported=why_unsupported,
)
def pdb(puzzle: Puzzle, partition: str | None, reflect: bool | None) -> Patterns | Catalogue:
    """The sum, over groups of tiles, of the moves that each group needs; read from tables."""
    [table] = _tables(puzzle, partition, reflect)
    entries = table.load().view(np.uint16 if puzzle.weighted else np.uint8)
    if partition == STRONGEST:
        return new_catalogue(strongest(puzzle, reflect), entries)
    return new_patterns(puzzle, fit_partition(puzzle, partition, reflect), entries)
