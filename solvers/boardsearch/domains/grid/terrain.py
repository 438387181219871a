"""A grid as a world: its terrain, and the moves that are legal in each cell."""

import numpy as np

from boardsearch.jit.compiling import Array
from boardsearch.search.defining.world import World

WALL, GROUND, WATER = range(3)  # a move stays on one kind of terrain
LONGEST_SIDE = 4096
# The steps of the moves 0 to 7: north, east, south and west, and then the four diagonals. y runs
# downwards.
STEP_X = np.array([0, 1, 0, -1, 1, 1, -1, -1])
STEP_Y = np.array([-1, 0, 1, 0, -1, 1, 1, -1])


def grid_world(terrain: Array, neighbours: int, name: str | None = None) -> World:
    """The world of `terrain[y, x]`, in which a cell has 4 or 8 neighbours.

    `exits[y, x]` has a bit for each move that is legal in a cell. `regions[y, x]` is the same for
    cells that a path joins: 1 for the largest region, and 0 for a wall.
    """
    height, width = terrain.shape
    return World(
        max(height, width),
        name=name,
        shape=(height, width),
        unit_cost=neighbours == 4,
        neighbours=neighbours,
        terrain=terrain.astype(np.int8),
        exits=_exits(terrain, neighbours),
        regions=_regions(terrain),
    )


def _exits(terrain: Array, neighbours: int) -> Array:
    height, width = terrain.shape
    walled = np.pad(terrain, 1, constant_values=WALL)

    def is_alike(step_x: int, step_y: int) -> Array:
        """For each cell, whether the cell one step away has the same terrain."""
        beside = walled[1 + step_y : 1 + step_y + height, 1 + step_x : 1 + step_x + width]
        alike: Array = (beside == terrain) & (terrain != WALL)
        return alike

    exits = np.zeros(terrain.shape, np.int16)
    for move in range(neighbours):
        step_x = STEP_X[move]
        step_y = STEP_Y[move]
        # A diagonal move needs the two cells beside it too.
        is_legal = is_alike(step_x, step_y) & is_alike(step_x, 0) & is_alike(0, step_y)
        exits[is_legal] |= 1 << move
    return exits


def _regions(terrain: Array) -> Array:
    from scipy import ndimage  # slow to import, and a job gets its world ready made

    on_ground, count = ndimage.label(terrain == GROUND)
    in_water, _ = ndimage.label(terrain == WATER)
    labels = np.where(terrain == WATER, in_water + count, on_ground)
    cells = np.bincount(labels.ravel())
    largest_first = 1 + np.argsort(-cells[1:], kind="stable")
    renumbered = np.zeros(len(cells), np.int32)
    renumbered[largest_first] = np.arange(1, len(cells))
    regions: Array = renumbered[labels]
    return regions
