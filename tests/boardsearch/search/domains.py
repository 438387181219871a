"""Two more problems for the contract test, with what the built-in domains lack."""

import math

from boardsearch import search


# Real costs, two moves between the same states, and more than four moves a state.
def ring(size):
    return range(size)


def turns(state):
    return range(2 * len(state) - 1)


def turn(state, move):
    at = move // 2
    other = (at + 1) % len(state)
    state[at], state[other] = state[other], state[at]


def effort(state, move):
    return math.sqrt(1 + state[move // 2] + state[(move // 2 + 1) % len(state)]) + move % 2 / 3


weighted = search.problem(
    "weighted",
    goal=ring,
    moves=turns,
    apply=turn,
    cost=effort,
    reversible=True,
    default_heuristic="patchy",
)


@weighted.heuristic(admissible=True, any_goal=True)
def patchy(state, goal):
    """A move mends at most two places and costs at least √2. Some states rate 0: inconsistent."""
    return (state != goal).sum() * 0.7 * (state[0] % 2)


# Moves that cannot be undone, dead ends, many goals, and starts that reach none.
def empty(size):
    return [0, 0]


def steps(state):
    return [move for move in range(3) if state[0] + state[1] + move < 14 and state[1] != 7]


def step(state, move):
    state[0], state[1] = state[1], (state[0] + state[1] + move + 1) % 14


def is_done(state, goal):
    return state[0] == goal[0] and state[1] % 5 == 0


one_way = search.problem(
    "one_way",
    goal=empty,
    moves=steps,
    apply=step,
    is_goal=is_done,
    largest=lambda size: 13,
    default_heuristic="unfinished",
)


@one_way.heuristic(consistent=True)
def unfinished(state, goal):
    return 0.5 * (state[0] != goal[0])
