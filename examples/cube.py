"""Solve the 2x2x2 Rubik's cube in the fewest turns, where a half turn counts as one."""

import numpy as np

from boardsearch import search

# A corner is named by its faces, clockwise. Only U, R and F turn, so the corner DBL never moves.
CORNERS = ["URF", "UFL", "ULB", "UBR", "DFR", "DLF", "DRB"]
# A spot is a sticker's place: its corner, read from its own face. A state gives the spot of each
# corner's first sticker. Then spot // 3 is the corner's place, and spot % 3 is its twist.
SPOTS = [corner[twist:] + corner[:twist] for corner in CORNERS for twist in range(3)]
SOLVED = range(0, len(SPOTS), 3)
MOVES = ["U", "U2", "U'", "R", "R2", "R'", "F", "F2", "F'"]
RINGS = {"U": "FLBR", "R": "UBDF", "F": "URDL"}  # the faces around a face, clockwise
# For the drawing: each face's x and y, and the faces to its right and below it.
NET = {"U": (2, 0, "R", "F"), "L": (0, 2, "F", "D"), "F": (2, 2, "R", "D")}
NET |= {"R": (4, 2, "B", "D"), "B": (6, 2, "L", "D"), "D": (2, 4, "R", "B")}
COLOURS = ["#eeeeee", "#ff8800", "#009b48", "#c41e3a", "#0051ba", "#ffd500"]  # of U L F R B D


def turned(spot, move):
    """The number of the spot to which a move takes a sticker."""
    face = MOVES[move][0]
    if face in spot:
        ring = RINGS[face]
        quarters = move % 3 + 1
        spot = spot.translate(str.maketrans(ring, ring[quarters:] + ring[:quarters]))
    return SPOTS.index(spot)


TURNED = np.array([[turned(spot, move) for spot in SPOTS] for move in range(len(MOVES))])


def turn(state, move):
    for corner in range(len(state)):  # a pattern database passes only some of the corners
        state[corner] = TURNED[move, state[corner]]


def read_scrambles(lines, path):
    """Each line is a scramble, such as R U' F2. A # starts a comment."""
    for number, line in enumerate(lines, 1):
        names = line.partition("#")[0].split()
        state = list(SOLVED)
        for name in names:
            if name not in MOVES:
                raise search.LineError(number, f"{name} is not one of {' '.join(MOVES)}")
            turn(state, MOVES.index(name))
        if names:
            yield search.Entry(state, line=number)


def draw(state, goal):
    """The cube unfolded into a cross."""
    spots = [SPOTS[spot] for spot in state]
    shapes = []
    for corner, spot in zip([*CORNERS, "DBL"], [*spots, "DBL"], strict=True):
        for sticker, face in zip(corner, spot, strict=True):
            x, y, right, below = NET[face]
            colour = COLOURS["ULFRBD".index(sticker)]
            shapes.append(search.Shape(x + (right in spot), y + (below in spot), 0.9, 0.9, colour))
    return shapes


cube = search.problem(
    "cube",
    goal=lambda size: SOLVED,
    moves=lambda state: range(9),
    apply=turn,
    largest=lambda size: len(SPOTS) - 1,
    reversible=True,
    skip=lambda last, move: last // 3 == move // 3,  # two turns of one face are one turn or none
    abstraction=search.Elements(),
    default_heuristic="pdb",
    read=read_scrambles,
    move_name=lambda move: MOVES[move],
    draw=draw,
)


@cube.generator()
def shuffled(goal, rng):
    """Any of the 3,674,160 states, all equally likely. The twists must add up to whole turns."""
    twists = rng.integers(3, size=len(goal))
    twists[-1] = -twists[:-1].sum() % 3
    return 3 * rng.permutation(len(goal)) + twists
