"""What a heuristic is to the generic algorithms, and those that fit every domain.

A heuristic is a `struct` or an `Object` with two methods, which give an integer or a real number.
`initial(state)` evaluates a state from scratch. `update(state, depth, h, move)` gives the value
after a move, from the state before the move and its value `h`. A heuristic that needs more than `h`
keeps a memo for each depth: `initial` writes that of depth 0, and `update` that of `depth + 1`.

On the problems that `search.problem` defines, a position evaluates all of a state's moves at once.
`evaluate_moves(state, h, edges)` raises each edge's `h` to the value after its move.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from boardsearch.cache.hashing import digest
from boardsearch.cache.tables import LookupTable
from boardsearch.core.components import Heuristic, Instance, Params, Prepared
from boardsearch.jit.compiling import Array, kernel, modules_of
from boardsearch.jit.structs import struct
from boardsearch.search.domain import USUAL_DEPTH


@struct
class Zero(NamedTuple):
    """The heuristic that is always 0. An uninformed algorithm gets it."""

    unused: int = 0  # Numba cannot pass an empty struct

    def initial(self, state: Array) -> int:
        return 0

    def update(self, state: Array, depth: int, h: int, move: Any) -> int:
        return 0

    def evaluate_moves(self, state: Array, h: float, edges: Array) -> None:
        pass


@struct
class Maximum(NamedTuple):
    """The greater of two heuristics.

    Each is updated from its own value for the parent, so `memo` keeps both values for each depth.
    """

    first: Any
    second: Any
    memo: Array

    def remember(self, depth: int, first: Any, second: Any) -> Any:
        self.memo[depth, 0] = first
        self.memo[depth, 1] = second
        return max(first, second)

    def initial(self, state: Array) -> Any:
        return self.remember(0, self.first.initial(state), self.second.initial(state))

    def update(self, state: Array, depth: int, h: Any, move: Any) -> Any:
        first = self.first.update(state, depth, self.memo[depth, 0], move)
        second = self.second.update(state, depth, self.memo[depth, 1], move)
        return self.remember(depth + 1, first, second)

    def evaluate_moves(self, state: Array, h: float, edges: Array) -> None:
        self.first.evaluate_moves(state, self.first.initial(state), edges)
        self.second.evaluate_moves(state, self.second.initial(state), edges)


def evaluate_states(heuristic: Prepared, states: Array) -> Array:
    """A heuristic's value for each row of `states`."""
    if heuristic.evaluate_batch:
        return heuristic.evaluate_batch(states.astype(np.int64))
    values = np.zeros(len(states))
    evaluate_each = _evaluate_each.compiled_with(modules_of(heuristic.value))
    evaluate_each(heuristic.value, states, values)
    return values


@kernel
def _evaluate_each(heuristic: Any, states: Array, values: Array) -> None:
    for row in range(len(states)):
        values[row] = heuristic.initial(states[row])


def maximum(members: Sequence[Heuristic]) -> Heuristic:
    """`max(A, B)`, with all of their parameters and tables. It is admissible if they all are."""

    def prepare(instance: Instance, **params: Any) -> Prepared:
        return combined([member.prepared(instance, params) for member in members], params)

    def combined(parts: Sequence[Prepared], params: Params) -> Prepared:
        def aimed(instance: Instance) -> Prepared:
            aimed_parts = [
                part.aimed(instance) if part.aimed else member.prepared(instance, params)
                for member, part in zip(members, parts, strict=True)
            ]
            return combined(aimed_parts, params)

        return replace(reduce(_greater_of, parts), aimed=aimed)

    def tables(instance: Instance, **params: Any) -> list[LookupTable]:
        found: list[LookupTable] = []
        for member in members:
            found += member.tables(instance, **member.own(params))
        return found

    def unsupported(instance: Instance, **params: Any) -> str | None:
        for member in members:
            if reason := member.unsupported(instance, **member.own(params)):
                return f"holds {member.name}, which {reason}"
        return None

    plugins = [member.plugin_digest for member in members if member.plugin_digest]
    return Heuristic(
        name=f"max({', '.join(member.name for member in members)})",
        title=f"max({', '.join(member.title for member in members)})",
        description="The greatest of several heuristics.",
        modules=(__name__, *(module for member in members for module in member.modules)),
        members=tuple(members),
        functions=tuple(function for member in members for function in member.functions),
        plugin_digest=digest(plugins) if plugins else None,
        admissible=all(member.admissible for member in members),
        consistent=all(member.consistent for member in members),
        consistent_if=lambda **params: all(member.is_consistent(params) for member in members),
        any_goal=all(member.any_goal for member in members),
        any_goal_under_costs=all(member.any_goal_under_costs for member in members),
        prepare=prepare,
        tables=tables,
        unsupported=unsupported,
    )


def _greater_of(first: Prepared, second: Prepared) -> Prepared:
    def evaluate_batch(states: Array) -> Array:
        greater: Array = np.maximum(evaluate_states(first, states), evaluate_states(second, states))
        return greater

    integer = first.integer and second.integer
    memo = np.zeros((USUAL_DEPTH + 2, 2), np.int64 if integer else np.float64)
    return Prepared(
        Maximum(first.value, second.value, memo),
        compiled=first.compiled and second.compiled,
        integer=integer,
        incremental=first.incremental and second.incremental,
        evaluate_batch=evaluate_batch if first.evaluate_batch or second.evaluate_batch else None,
    )
