"""Find a shortest path between two cells of a map.

A state is a cell's x and y, with 0 0 at the top left. The moves 0 to 3 go north, east, south and
west at a cost of 1. The moves 4 to 7 go north-east, south-east, south-west and north-west at a cost
of √2, and may not cut a corner.
"""

import math
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np

from boardsearch import search
from boardsearch.base.errors import InputError
from boardsearch.base.notation import parse_integer, parse_number, parse_path
from boardsearch.domains.grid.moving_ai import read_map, read_scenarios
from boardsearch.domains.grid.random_maps import maze_map, obstacle_map
from boardsearch.domains.grid.terrain import GROUND, LONGEST_SIDE, STEP_X, STEP_Y, WALL, grid_world
from boardsearch.domains.verifiers import grid as verifier
from boardsearch.jit.compiling import Array
from boardsearch.runtime.randomness import stream_from
from boardsearch.search.defining.adapters import rounded_cost
from boardsearch.search.defining.drawing import BLUE, DARK, ORANGE

# √2 as a search adds it. A heuristic that uses this value makes equal paths tie exactly.
DIAGONAL = rounded_cost(math.sqrt(2))
OPPOSITE = np.array([2, 3, 0, 1, 6, 7, 4, 5])
COMPASS = ("N", "E", "S", "W", "NE", "SE", "SW", "NW")
TERRAINS = {
    "#8c96a2": "wall",
    "#f4f1ea": "ground",
    "#aad2eb": "water",
}  # in the order of their codes
COLOURS = np.array([list(bytes.fromhex(colour[1:])) for colour in TERRAINS])


def parse_neighbours(value: object) -> int:
    if str(value) not in ("4", "8"):
        raise InputError(f"a cell has 4 or 8 neighbours, not {value}")
    return int(str(value))


OPTIONS = (
    search.Parameter("map", "", str, "a .map file; for scenarios, also a folder of their maps"),
    search.Parameter("neighbours", 8, parse_neighbours, "8, or 4 for no diagonal moves"),
)
DENSITY = search.Parameter(
    "density", 0.25, partial(parse_number, most=0.9), "the share of the cells that are walls"
)
CORRIDOR = search.Parameter(
    "corridor", 2, partial(parse_integer, least=1), "the width of a corridor, in cells"
)


def map_or_open_square(size: int | None, map: str = "", neighbours: int = 8) -> search.World:
    if map:
        return read_map(parse_path(map), neighbours)
    if size is None:
        raise InputError("a grid needs a size, a map or a file of scenarios")
    side = parse_integer(size, 2, LONGEST_SIDE)
    return grid_world(np.full((side, side), GROUND), neighbours)


def first_open_cell(size: int, world: Any) -> tuple[int, int]:
    """The goal of an instance that has none of its own."""
    if not world.regions.any():
        raise InputError("the map has no open cell")
    y, x = np.argwhere(world.regions == 1)[0]
    return x, y


def legal_moves(cell: Array, world: Any) -> Iterable[int]:
    return search.moves_in(world.exits[cell[1], cell[0]])


def step(cell: Array, move: int) -> None:
    cell[0] += STEP_X[move]
    cell[1] += STEP_Y[move]


def length(cell: Array, move: int) -> float:
    return 1.0 if move < 4 else DIAGONAL


def step_back(move: int) -> int:
    return int(OPPOSITE[move])


def check_cell(cell: Array, world: Any) -> None:
    x, y = cell
    height, width = world.terrain.shape
    if x >= width or y >= height:
        # With neither a map nor a size, the size is the number of elements in a state.
        hint = "; give a `map` or a `size`" if world.size == len(cell) else ""
        raise InputError(
            f"x {x}, y {y} is off the map, which is {width} wide and {height} high{hint}"
        )
    if world.terrain[y, x] == WALL:
        raise InputError(f"x {x}, y {y} is on a wall")


def other_region(cell: Array, goal: Array, world: Any) -> str | None:
    if world.regions[cell[1], cell[0]] != world.regions[goal[1], goal[0]]:
        return "the start and the goal are in separate regions of the map"
    return None


@search.colour_key(
    {BLUE: "the current cell", DARK: "the path so far", ORANGE: "the goal", **TERRAINS}
)
def draw_cell(cell: Array, goal: Array, world: Any) -> list[search.Shape]:
    """A trail of dots, a larger dot for the cell, and another for the goal."""

    def dot(at: Array, across: float, colour: str, stays: bool = False) -> search.Shape:
        x, y = at + (1 - across) / 2
        return search.Shape(x, y, across, across, colour, round=True, stays=stays)

    large = max(0.9, world.size / 40)
    return [
        dot(cell, max(0.4, world.size / 150), DARK, stays=True),
        dot(goal, large, ORANGE),
        dot(cell, large, BLUE),
    ]


grid = search.problem(
    "grid",
    world=map_or_open_square,
    read=read_scenarios,
    options=OPTIONS,
    goal=first_open_cell,
    largest=lambda size: size - 1,
    dense=True,
    moves=legal_moves,
    apply=step,
    cost=length,
    least_cost=1,
    reversible=True,
    inverse=step_back,
    check=check_cell,
    why_unsolvable=other_region,
    verify=verifier.path_cost,
    solvable=verifier.is_solvable,
    move_name=lambda move: COMPASS[move],
    draw=draw_cell,
    backdrop=lambda world: COLOURS[world.terrain],
    default_heuristic=("manhattan", "octile"),
    default_generator="uniform",
)


@grid.heuristic(consistent=True, any_goal=True)
def octile(cell: Array, goal: Array) -> float:
    """The length of a shortest path with eight neighbours and no walls; the default with 8."""
    across = abs(cell[0] - goal[0])
    down = abs(cell[1] - goal[1])
    return float(max(across, down) + (DIAGONAL - 1) * min(across, down))


def has_diagonals(world: Any) -> str | None:
    return "would overestimate where a cell has 8 neighbours" if world.neighbours == 8 else None


@grid.heuristic(title="Manhattan", consistent=True, any_goal=True, unsupported=has_diagonals)
def manhattan(cell: Array, goal: Array) -> int:
    """The length of a shortest path with four neighbours and no walls; the default with 4."""
    return int(abs(cell[0] - goal[0]) + abs(cell[1] - goal[1]))


@grid.generator()
def uniform(goal: Array, rng: np.random.Generator, world: Any) -> search.Entry:
    """A start and a goal, drawn evenly from the largest region of the map."""
    cells = np.flatnonzero(world.regions == 1)
    if len(cells) < 2:
        raise InputError("no two cells of the map are joined")
    order = stream_from(rng).shuffled(len(cells))
    width = world.regions.shape[1]
    start_y, start_x = divmod(cells[next(order)], width)
    goal_y, goal_x = divmod(cells[next(order)], width)
    return search.Entry((start_x, start_y), (goal_x, goal_y))


@grid.generator(world=obstacle_map, parameters=(DENSITY,))
def random_obstacles(goal: Array, rng: np.random.Generator, world: Any) -> search.Entry:
    """A random start and goal on a map with scattered walls."""
    return uniform(goal, rng, world)


@grid.generator(world=maze_map, parameters=(CORRIDOR,))
def maze(goal: Array, rng: np.random.Generator, world: Any) -> search.Entry:
    """A random start and goal in a maze without loops."""
    return uniform(goal, rng, world)
