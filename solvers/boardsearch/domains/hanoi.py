"""Move a tower of discs between four pegs, never putting a disc on a smaller one.

A state gives the peg of each disc, from 0 to 3, the smallest disc first. A move has two digits: the
peg that a disc leaves, and the peg that it goes to.
"""

from collections.abc import Iterable

import numpy as np

from boardsearch import search
from boardsearch.base.errors import InputError
from boardsearch.domains.verifiers import hanoi as verifier
from boardsearch.jit.compiling import Array
from boardsearch.runtime.randomness import stream_from
from boardsearch.search.defining.drawing import BLUE, DARK, LIGHT

PEGS = 4


def tower(size: int) -> list[int]:
    return [PEGS - 1] * size


def top_disc(pegs: Array, peg: int) -> int:
    """The smallest disc on a peg, or the number of discs if the peg is empty."""
    top = len(pegs)
    for disc in range(len(pegs) - 1, -1, -1):
        if pegs[disc] == peg:
            top = disc
    return top


def legal_moves(pegs: Array) -> Iterable[int]:
    """Between any two pegs, the smaller of their top discs can move."""
    tops = top_disc(pegs, 0), top_disc(pegs, 1), top_disc(pegs, 2), top_disc(pegs, 3)
    legal = 0
    for source in range(PEGS):
        for target in range(PEGS):
            legal |= int(tops[source] < tops[target]) << (10 * source + target)
    return search.moves_in(legal)


def move_disc(pegs: Array, move: int) -> None:
    disc = 0
    while pegs[disc] != move // 10:
        disc += 1
    pegs[disc] = move % 10


def move_back(move: int) -> int:
    return 10 * (move % 10) + move // 10


def moves_same_disc(last: int, move: int) -> bool:
    """One move does what two moves of the same disc do."""
    return move // 10 == last % 10


def check_pegs(pegs: Array) -> None:
    if pegs.max() >= PEGS:
        raise InputError(
            f"{pegs.max()} is not a peg; give each disc's peg, from 0 to {PEGS - 1}, "
            "with spaces between them"
        )


@search.colour_key({DARK: "in place, with all larger discs", BLUE: "not yet"})
def draw_towers(pegs: Array, goal: Array) -> list[search.Shape]:
    """A disc is dark once it and all the larger ones are on their goal pegs."""
    discs = len(pegs)
    spacing = discs + 3
    shapes = [search.Shape(-spacing / 2, 0, PEGS * spacing, 0.4, LIGHT)]
    for peg in range(PEGS):
        shapes.append(search.Shape(peg * spacing - 0.2, -discs - 1, 0.4, discs + 1, LIGHT))
    for disc, peg in enumerate(pegs):
        level = (pegs[disc:] == peg).sum()
        width = disc + 2
        colour = DARK if (pegs[disc:] == goal[disc:]).all() else BLUE
        left = peg * spacing - width / 2
        shapes.append(search.Shape(left, -level, width, 0.9, colour, round=True))
    return shapes


hanoi = search.problem(
    "hanoi",
    goal=tower,
    moves=legal_moves,
    apply=move_disc,
    dense=True,
    reversible=True,
    inverse=move_back,
    skip=moves_same_disc,
    abstraction=search.Elements(additive=True),
    check=check_pegs,
    verify=verifier.path_cost,
    solvable=verifier.is_solvable,
    move_name=lambda move: f"{move // 10}→{move % 10}",
    draw=draw_towers,
    default_heuristic="pdb",
    default_generator="uniform",
)


@hanoi.generator()
def uniform(goal: Array, rng: np.random.Generator) -> list[int]:
    """Each disc on a peg that is drawn evenly."""
    draws = stream_from(rng)
    return [draws.below(PEGS) for _ in goal]
