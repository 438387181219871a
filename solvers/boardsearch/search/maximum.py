"""`max(A, B)`: the greatest of several heuristics, which is admissible if they all are."""

from collections.abc import Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from boardsearch.cache.fingerprint import digest
from boardsearch.cache.tables import LookupTable
from boardsearch.core.components import Heuristic, PreparedHeuristic, as_prepared
from boardsearch.jit.compiling import Array, struct
from boardsearch.tiles.geometry import DEEPEST, TileHeuristic
from boardsearch.tiles.instance import Puzzle


@struct
class Maximum(NamedTuple):
    """Each of the two is updated from its own value, so both are remembered."""

    first: TileHeuristic
    second: TileHeuristic
    memo: Array

    def remember(self, depth: int, first: int, second: int) -> int:
        self.memo[depth, 0], self.memo[depth, 1] = first, second
        return max(first, second)

    def initial(self, board: Array) -> int:
        return self.remember(0, self.first.initial(board), self.second.initial(board))

    def update(self, board: Array, depth: int, h: int, source: int, target: int) -> int:
        first = self.first.update(board, depth, self.memo[depth, 0], source, target)
        second = self.second.update(board, depth, self.memo[depth, 1], source, target)
        return self.remember(depth + 1, first, second)


def combine(members: Sequence[Heuristic]) -> Heuristic:
    """The maximum of these, with all of their parameters and tables."""

    def prepare(puzzle: Puzzle, **params: Any) -> PreparedHeuristic:
        all_prepared = [
            as_prepared(member.prepare(puzzle, **member.own(params))) for member in members
        ]
        return PreparedHeuristic(
            reduce(_pair, (prepared.struct for prepared in all_prepared)),
            all(prepared.compiled for prepared in all_prepared),
            tuple(check for prepared in all_prepared for check in prepared.checks),
        )

    def tables(puzzle: Puzzle, **params: Any) -> list[LookupTable]:
        return [
            table
            for component in members
            for table in component.tables(puzzle, **component.own(params))
        ]

    def unsupported(puzzle: Puzzle, **params: Any) -> str | None:
        reasons = (
            (component.name, component.unsupported(puzzle, **component.own(params)))
            for component in members
        )
        return next((f"holds {name}, which {reason}" for name, reason in reasons if reason), None)

    plugins = [member.plugin_digest for member in members if member.plugin_digest]
    return Heuristic(
        name=f"max({', '.join(member.name for member in members)})",
        title=f"max({', '.join(member.title for member in members)})",
        description="The greatest of several heuristics.",
        modules=(__name__, *(module for member in members for module in member.modules)),
        members=tuple(members),
        plugin_digest=digest(plugins) if plugins else None,
        admissible=all(member.admissible for member in members),
        consistent=all(member.consistent for member in members),
        prepare=prepare,
        tables=tables,
        unsupported=unsupported,
    )


def _pair(first: TileHeuristic, second: TileHeuristic) -> Maximum:
    return Maximum(first, second, np.zeros((DEEPEST + 2, 2), np.int64))
