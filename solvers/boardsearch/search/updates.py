"""Tests a user's `update` against the heuristic itself, before any search relies on it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from boardsearch.base.errors import PluginError, place_of
from boardsearch.core.components import Prepared
from boardsearch.core.problem import find_problem
from boardsearch.jit.compiling import Array, inlined, kernel, modules_of
from boardsearch.plugins.callbacks import LARGEST_VALUE
from boardsearch.runtime.randomness import Rng, derive_seed, new_rng
from boardsearch.search.domain import PositionRules, Use

_MOVES = 20_000
_FEW_MOVES = 500  # in plain Python, and for each goal after the first
_ROUNDING = 1e-9  # how far a sum of real updates may stray from the heuristic's own value


@inlined
def is_estimate(value: Any) -> bool:
    """Whether an `update` may return this. Rounding may take its value just below 0."""
    return bool(value >= -_ROUNDING and value <= LARGEST_VALUE)


def check_update(
    heuristic: Prepared, update: Callable[..., Any], instance: Any, first: bool
) -> None:
    """Refuse an `update` that differs from its heuristic on a random walk.

    `first` says that no other goal has been tested.
    """
    problem = find_problem(instance.problem)
    assert problem.domain is not None
    domain = problem.domain(instance, Use.POSITION)
    moves = _MOVES if first and heuristic.compiled and domain.compiled else _FEW_MOVES
    # A walk from the goal may not get far if moves cannot be undone.
    roots = [instance.goal] if problem.reversible else [instance.goal, instance.start]
    agrees = _agrees.compiled_with(modules_of(domain.rules, heuristic.value))
    for root in roots:
        state = np.array(root, domain.goal.dtype)
        values = np.zeros(3)
        rng = new_rng(derive_seed("update"))
        if not agrees(domain.rules, heuristic.value, state, rng, moves, values):
            situation = f"on the move {values[2]:.0f} from {' '.join(map(str, state))}"
            raise PluginError(
                f"{place_of(update)}: {update.__name__}, {situation}, returned "
                f"{values[0]:.12g}, but the heuristic gives {values[1]:.12g} after that move"
            )


@kernel
def _agrees(
    rules: PositionRules, heuristic: Any, state: Array, rng: Rng, moves: int, values: Array
) -> bool:
    """Whether `update` and `initial` give the same value after each move of a random walk.

    If they differ, `state` is left as it was before that move, and `values` has the two values and
    the move.
    """
    h = heuristic.initial(state)
    for _ in range(moves):
        rules.forget_path()
        cursor = rules.successors(heuristic, state, 0, rules.dummy_move(state), h)
        seen = 0
        chosen = 0
        while cursor[0]:
            move, _, cursor = rules.next_successor(state, 0, cursor)
            seen += 1
            if rng.below(seen) == 0:  # which leaves each move equally likely in the end
                chosen = move
                values[0] = rules.estimate_after(heuristic, state, 0, h, move, cursor)
        if seen == 0:
            return True
        rules.apply(state, 0, chosen)
        h = heuristic.initial(state)
        values[1] = h
        if abs(values[0] - h) > _ROUNDING * max(h, 1):
            rules.undo(state, 0, chosen)
            values[2] = rules.solution_move(state, chosen)
            return False
    return True
