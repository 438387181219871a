"""Seeded maps: scattered obstacles, and mazes."""

from typing import Any

import numpy as np

from boardsearch.base.errors import InputError
from boardsearch.domains.grid.terrain import GROUND, WALL, grid_world
from boardsearch.runtime.randomness import stream_from
from boardsearch.search.defining.world import World


def obstacle_map(world: Any, rng: np.random.Generator, density: float = 0.25) -> World:
    """The world with walls on this share of its cells, drawn evenly."""
    terrain = world.terrain.copy()
    # NumPy's raw bits are the same in all its versions.
    order = rng.bit_generator.random_raw(terrain.size).argsort(kind="stable")
    terrain.flat[order[: round(density * terrain.size)]] = WALL
    return grid_world(terrain, world.neighbours)


def maze_map(world: Any, rng: np.random.Generator, corridor: int = 2) -> World:
    """A maze as large as the world, dug by a random depth-first search, so with no loops.

    Its rooms are squares as wide as a corridor, with walls one cell thick between them.
    """
    height, width = world.terrain.shape
    pitch = corridor + 1
    rows = (height + 1) // pitch
    columns = (width + 1) // pitch
    if min(rows, columns) < 2:
        raise InputError(f"a maze with corridors of {corridor} needs a size of {pitch + corridor}")
    draws = stream_from(rng)
    terrain = np.full((height, width), WALL)
    path = [(0, 0)]
    unvisited = {(row, column) for row in range(rows) for column in range(columns)} - {(0, 0)}
    while path:
        row, column = path[-1]
        beside = (row - 1, column), (row, column + 1), (row + 1, column), (row, column - 1)
        choices = [room for room in beside if room in unvisited]
        if not choices:
            path.pop()
            continue
        next_row, next_column = choices[draws.below(len(choices))]
        top = min(row, next_row) * pitch
        bottom = max(row, next_row) * pitch + corridor
        left = min(column, next_column) * pitch
        right = max(column, next_column) * pitch + corridor
        terrain[top:bottom, left:right] = GROUND  # the two rooms, and the wall between them
        unvisited.remove((next_row, next_column))
        path.append((next_row, next_column))
    return grid_world(terrain, world.neighbours)
