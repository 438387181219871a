"""Checks answers on grids. Of a world it reads only `terrain` and `neighbours`."""

import math
from collections.abc import Sequence
from typing import Any

from boardsearch.base.errors import InputError

Cell = tuple[int, ...]
_COMPASS = ("N", "E", "S", "W", "NE", "SE", "SW", "NW")  # by move


def path_cost(start: Cell, goal: Cell, moves: Sequence[int], world: Any) -> float:
    """The length of the path, if the moves lead from the start to the goal."""
    ground = _terrain_at(world, *start)
    x, y = start
    diagonals = 0
    for number, move in enumerate(moves, 1):
        if not 0 <= move < len(_COMPASS):
            raise InputError(f"move {number} is {move}, which is not a direction")
        heading = _COMPASS[move]
        if move >= world.neighbours:
            raise InputError(f"move {number} goes {heading}, but a cell has only 4 neighbours")
        next_x = x + heading.count("E") - heading.count("W")
        next_y = y + heading.count("S") - heading.count("N")
        if _terrain_at(world, next_x, next_y) != ground:
            raise InputError(f"move {number} goes to {next_x} {next_y}, which cannot be entered")
        if len(heading) == 2:
            diagonals += 1
            if not _terrain_at(world, x, next_y) == ground == _terrain_at(world, next_x, y):
                raise InputError(f"move {number} cuts a corner, from {x} {y}")
        x = next_x
        y = next_y
    if (x, y) != goal:
        raise InputError(f"its moves end on {x} {y}, not on the goal")
    return len(moves) - diagonals + diagonals * math.sqrt(2)


def is_solvable(start: Cell, goal: Cell, world: Any) -> bool:
    """Fill outwards from the start. Two straight moves can replace any diagonal one."""
    ground = _terrain_at(world, *start)
    reached = {start}
    waiting = [start]
    while waiting and goal not in reached:
        x, y = waiting.pop()
        for cell in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if cell not in reached and _terrain_at(world, *cell) == ground:
                reached.add(cell)
                waiting.append(cell)
    return goal in reached


def _terrain_at(world: Any, x: int, y: int) -> int | None:
    height, width = world.terrain.shape
    return world.terrain.item(y, x) if 0 <= x < width and 0 <= y < height else None
