"""Checks answers on TopSpin."""

from collections import deque
from collections.abc import Sequence

from boardsearch.base.errors import InputError


def path_cost(start: tuple[int, ...], goal: tuple[int, ...], moves: Sequence[int]) -> int:
    """The number of moves, if they lead from the start to the goal."""
    ring = deque(start)
    for number, place in enumerate(moves, 1):
        if not 0 <= place < len(ring):
            raise InputError(f"move {number} is {place}, which is not a place on the ring")
        ring.rotate(-ring.index(0) - place)
        four = [ring.popleft() for _ in range(4)]
        ring.extendleft(four)  # which puts them back in reverse order
    ring.rotate(-ring.index(goal[0]))
    if tuple(ring) != goal:
        raise InputError(f"its moves end on {' '.join(map(str, ring))}, not on the goal")
    return len(moves)


def is_solvable(start: tuple[int, ...], goal: tuple[int, ...]) -> bool:
    """A ring of even size can reach every order, and a ring of odd size the even permutations."""
    order = list(start)
    swaps = 0
    for place, token in enumerate(goal):
        found_at = order.index(token)
        if found_at != place:
            order[found_at] = order[place]
            order[place] = token
            swaps += 1
    return len(goal) % 2 == 0 or swaps % 2 == 0
