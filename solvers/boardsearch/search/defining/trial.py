"""A short random walk on which a user's rules are tested, before any search uses them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from boardsearch.base.errors import PluginError, place_of
from boardsearch.runtime.randomness import Stream
from boardsearch.search.defining.definition import Definition, call_in
from boardsearch.search.defining.world import PathInstance, State, World, words

_STEPS = 50


class TrialStep(NamedTuple):
    """One move of a walk."""

    state: State
    move: int
    child: State
    cost: float


def walk_from(definition: Definition, state: State, world: World) -> Iterator[TrialStep]:
    """The steps of the walk. It ends early at a dead end, or at a state that is out of range."""
    draws = Stream("trial")
    largest = definition.largest_in(world)
    for _ in range(_STEPS):
        moves = definition.legal_moves(state, world)
        if not moves:
            return
        move = moves[draws.below(len(moves))]
        child, cost = definition.after(state, move, world)
        yield TrialStep(state, move, child, cost)
        # The search refuses such a state, and says which move made it.
        if not all(0 <= value <= largest for value in child):
            return
        state = child


def try_rules(definition: Definition, instance: PathInstance) -> None:
    """Refuse common mistakes, and a false claim of `reversible` or `inverse`."""
    world = instance.world
    steps = list(walk_from(definition, instance.start, world))
    for step in steps:
        back = TrialStep(step.child, step.move, step.state, step.cost)
        if definition.reversible and not has_move(definition, back, world):
            raise PluginError(
                f"{place_of(definition.apply)}: {definition.name} is declared reversible, but no "
                f"move of the same cost undoes the move {step.move} from {words(step.state)}"
            )
        _check_inverse(definition, step, world)
    is_stuck = len(steps) == _STEPS and all(step.child == step.state for step in steps)
    if is_stuck and instance.start != instance.goal:
        name = definition.apply.__name__
        raise PluginError(
            f"{place_of(definition.apply)}: no move changed {words(instance.start)}. {name} "
            "must change it in place, as `state[:] = ...` does and `state = ...` does not"
        )


def has_move(definition: Definition, like: TrialStep, world: World) -> bool:
    """Whether some move leads from a step's state to its child, at its cost."""
    for move in definition.legal_moves(like.state, world):
        child, cost = definition.after(like.state, move, world)
        if child == like.child and math.isclose(cost, like.cost):
            return True
    return False


def _check_inverse(definition: Definition, step: TrialStep, world: World) -> None:
    """A search leaves out the inverse move, so that move must lead back if it is legal."""
    if definition.inverse is None:
        return
    inverse = call_in(world, definition.inverse, step.move)
    if inverse not in definition.legal_moves(step.child, world):
        return
    reached, _ = definition.after(step.child, inverse, world)
    if reached != step.state:
        raise PluginError(
            f"{place_of(definition.inverse)}: the inverse of the move {step.move} from "
            f"{words(step.state)} is said to be {inverse}, but that leads to {words(reached)}"
        )
