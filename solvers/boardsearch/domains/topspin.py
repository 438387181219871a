"""Sort a ring of tokens by reversing four in a row.

Turning the ring is free, so a state lists the tokens clockwise from token 0. A move is the place,
in that list, of the first of the four tokens.
"""

import math
from typing import Any

import numpy as np

from boardsearch import search
from boardsearch.base.errors import InputError
from boardsearch.domains.verifiers import topspin as verifier
from boardsearch.jit.compiling import Array
from boardsearch.runtime.randomness import stream_from
from boardsearch.search.defining.drawing import DARK, LIGHT

WINDOW = 4  # the tokens that a move reverses
FEWEST_TOKENS = 6


def sorted_ring(size: int) -> range:
    if size < FEWEST_TOKENS:
        raise InputError(f"a ring needs at least {FEWEST_TOKENS} tokens, not {size}")
    return range(size)


def places(ring: Array) -> range:
    return range(len(ring))


def reverse(ring: Array, first: int, last: int) -> None:
    """Reverse the tokens from one place to another."""
    while first < last:
        ring[first], ring[last] = ring[last], ring[first]
        first += 1
        last -= 1


def spin(ring: Array, place: int) -> None:
    size = len(ring)
    if 0 < place <= size - WINDOW:
        reverse(ring, place, place + WINDOW - 1)
        return
    # Token 0 is among the four. Reversing them gives the same ring as reversing all the other
    # tokens and then the whole ring, and those two steps leave token 0 in its place.
    after_window = (place + WINDOW) % size
    reverse(ring, after_window, after_window + size - WINDOW - 1)
    reverse(ring, 1, size - 1)


def spin_back(place: int, world: Any) -> int:
    """The same four tokens. Their place changes if token 0 is among them."""
    size: int = world.size
    if 0 < place <= size - WINDOW:
        return place
    return (1 - WINDOW - place) % size


def is_out_of_order(last: int, place: int, world: Any) -> bool:
    """Two moves of different tokens give the same ring in either order, so one order will do.

    This leaves alone the moves of token 0, which change every token's place.
    """
    return bool(place > 0 and place + WINDOW <= last <= world.size - WINDOW)


def from_token_0(ring: Array) -> Array:
    if sorted(ring) != list(range(len(ring))):
        raise InputError(f"a ring of {len(ring)} has each of 0 to {len(ring) - 1} once")
    return np.roll(ring, -ring.argmin())


def is_odd(ring: Array) -> bool:
    """Whether an odd number of swaps sorts the list."""
    inversions = np.triu(ring[:, None] > ring).sum()
    return bool(inversions % 2)


def wrong_parity(ring: Array, goal: Array) -> str | None:
    """A move is two swaps. Turning a ring of odd size is an even number of swaps too."""
    if len(ring) % 2 and is_odd(ring) != is_odd(goal):
        return "on a ring of odd size, no move changes the parity of the order"
    return None


@search.colour_key({DARK: "in place", LIGHT: "out of place"})
def draw_ring(ring: Array, goal: Array) -> list[search.Shape]:
    """A token is dark if the goal has it in the same place."""
    radius = len(ring) / 5.5
    shapes = []
    for place, token in enumerate(ring):
        angle = 2 * math.pi * place / len(ring)
        x = round(radius * math.sin(angle), 3)
        y = round(-radius * math.cos(angle), 3)
        colour = DARK if token == goal[place] else LIGHT
        shapes.append(search.Shape(x, y, 1, 1, colour, str(token), round=True))
    return shapes


topspin = search.problem(
    "topspin",
    goal=sorted_ring,
    moves=places,
    apply=spin,
    reversible=True,
    inverse=spin_back,
    skip=is_out_of_order,
    abstraction=search.Values(renamable=True),
    check=from_token_0,
    why_unsolvable=wrong_parity,
    verify=verifier.path_cost,
    solvable=verifier.is_solvable,
    draw=draw_ring,
    default_heuristic="pdb",
    default_generator="uniform",
)


@topspin.generator()
def uniform(goal: Array, rng: np.random.Generator) -> Array:
    """Rings drawn evenly from all that are solvable."""
    ring = np.array([0, *(1 + token for token in stream_from(rng).shuffled(len(goal) - 1))])
    if wrong_parity(ring, goal):
        reverse(ring, 1, 2)
    return ring
