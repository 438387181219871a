"""Checks answers on stacks of pancakes."""

from collections.abc import Sequence

from boardsearch.base.errors import InputError


def path_cost(start: tuple[int, ...], goal: tuple[int, ...], moves: Sequence[int]) -> int:
    """The number of flips, if they lead from the start to the goal."""
    stack = start
    for number, count in enumerate(moves, 1):
        if not 2 <= count <= len(stack):
            raise InputError(f"move {number} flips {count} of {len(stack)} pancakes")
        stack = stack[:count][::-1] + stack[count:]
    if stack != goal:
        raise InputError(f"its moves end on {' '.join(map(str, stack))}, not on the goal")
    return len(moves)


def is_solvable(start: tuple[int, ...], goal: tuple[int, ...]) -> bool:
    """Two flips put any pancake at the bottom, so every order can be reached."""
    return sorted(start) == sorted(goal)
