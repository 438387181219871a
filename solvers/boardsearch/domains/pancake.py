"""Sort a stack of pancakes by flipping the top few.

A state lists the pancakes from the top down, from 0 for the smallest. A move is how many are
flipped.
"""

import numpy as np

from boardsearch import search
from boardsearch.base.errors import InputError
from boardsearch.base.notation import parse_integer
from boardsearch.domains.verifiers import pancake as verifier
from boardsearch.jit.compiling import Array
from boardsearch.runtime.randomness import stream_from
from boardsearch.search.defining.drawing import DARK, LIGHT

IGNORED = search.Parameter(
    "ignored", 0, parse_integer, "leave out the gaps beside this many of the smallest pancakes"
)


def sorted_stack(size: int) -> range:
    return range(size)


def flips(stack: Array) -> range:
    return range(2, len(stack) + 1)


def flip(stack: Array, count: int) -> None:
    for top in range(count // 2):
        bottom = count - 1 - top
        stack[top], stack[bottom] = stack[bottom], stack[top]


def same_flip(count: int) -> int:
    return count


def check_stack(stack: Array) -> None:
    if sorted(stack) != list(range(len(stack))):
        raise InputError(f"a stack of {len(stack)} has each of 0 to {len(stack) - 1} once")


@search.colour_key({DARK: "in place, with all below it", LIGHT: "not yet"})
def draw_stack(stack: Array, goal: Array) -> list[search.Shape]:
    """A pancake is dark once it and all those below it are in place."""
    shapes = []
    for place, pancake in enumerate(stack):
        width = 1.5 * pancake + 3
        colour = DARK if (stack[place:] == goal[place:]).all() else LIGHT
        shapes.append(search.Shape(-width / 2, place, width, 0.9, colour, str(pancake), round=True))
    return shapes


pancake = search.problem(
    "pancake",
    goal=sorted_stack,
    moves=flips,
    apply=flip,
    reversible=True,
    inverse=same_flip,
    abstraction=search.Values(renamable=True),
    check=check_stack,
    verify=verifier.path_cost,
    solvable=verifier.is_solvable,
    draw=draw_stack,
    default_heuristic="gap",
    default_generator="uniform",
)


@pancake.generator()
def uniform(goal: Array, rng: np.random.Generator) -> list[int]:
    """Stacks drawn evenly from all that there are."""
    return list(stream_from(rng).shuffled(len(goal)))


def gap_table(goal: Array, ignored: int = 0) -> Array:
    """For each pair of pancakes, 1 if they make a gap. The plate is the pancake after the last."""
    place = np.argsort([*goal, len(goal)])
    is_gap = abs(place[:, None] - place) > 1
    is_gap[:ignored] = False
    is_gap[:, :ignored] = False
    gaps: Array = is_gap.astype(np.int8).ravel()
    return gaps


def row_below(stack: Array, count: int) -> int:
    """Where the table of gaps has the pairs with what lies under the top `count` pancakes."""
    under = int(stack[count]) if count < len(stack) else len(stack)
    return under * (len(stack) + 1)


def gap_after_flip(stack: Array, h: int, count: int, goal: Array, gaps: Array) -> int:
    """A flip changes only the pair at the spatula."""
    row = row_below(stack, count)
    return int(h - gaps[row + stack[count - 1]] + gaps[row + stack[0]])


@pancake.heuristic(
    title="GAP",
    consistent=True,
    any_goal=True,
    setup=gap_table,
    update=gap_after_flip,
    parameters=(IGNORED,),
)
def gap(stack: Array, goal: Array, gaps: Array) -> int:
    """The pairs that touch here and not in the goal, the plate included (Helmert, 2010)."""
    total = 0
    for place in range(len(stack)):
        total += gaps[row_below(stack, place + 1) + stack[place]]
    return total
