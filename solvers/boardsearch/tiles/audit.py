"""Tests a heuristic against true distances."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from boardsearch.core.components import Heuristic, Params, PreparedHeuristic, as_prepared
from boardsearch.jit.compiling import Array, kernel, struct_modules
from boardsearch.runtime.driver import DEFAULT_SEED
from boardsearch.tiles.generators import exact_solver, random_walks
from boardsearch.tiles.geometry import (
    Geometry,
    TileHeuristic,
    distances_home,
    geometry_of,
    next_move,
)
from boardsearch.tiles.instance import Board, Puzzle
from boardsearch.tiles.layers import layers_around
from boardsearch.tiles.text import boards_along

_WALKS = 100
_BLOCK = 512  # boards between chances for Ctrl-C and a plug-in's fault to be noticed


@dataclass(frozen=True)
class Overestimate:
    """A board on which h is more than the true distance."""

    board: Board
    h: int
    distance: int


@dataclass(frozen=True)
class Jump:
    """A board with a neighbour whose h differs by more than 1."""

    board: Board
    h: int
    distance: int
    neighbour: Board
    neighbour_h: int


@dataclass(frozen=True)
class Audit:
    """What was found. Counterexamples are the shallowest among the boards tested."""

    states: int
    exhaustive: bool
    zero_at_goal: bool
    admissible: bool
    consistent: bool
    overestimates: int
    counterexample: Overestimate | None
    inconsistency: Jump | None
    mean_ratio: float  # of h to the true distance, the goal aside
    manhattan_mean_ratio: float
    above_manhattan: int  # boards on which h is greater than Manhattan distance
    below_manhattan: int
    compiled: bool


def audit(
    heuristic: Heuristic,
    params: Params,
    solved: Puzzle,
    seed: int = DEFAULT_SEED,
    heartbeat: Callable[[], None] = lambda: None,
) -> Audit:
    """Test every board of up to 10 cells; of a larger shape, those near the goal and a sample.

    `heartbeat` is called before each block of boards, so that a caller can tell a hang from work.
    """
    boards, distance, exhaustive = _known_distances(solved, seed)
    prepared = as_prepared(heuristic.prepare(solved, **heuristic.own(params)))
    h, farthest_cell, farthest_h = _evaluate(prepared, solved, boards, heartbeat)
    over, jumps = np.flatnonzero(h > distance), np.flatnonzero(abs(h - farthest_h) > 1)

    def facts(index: int) -> tuple[Board, int, int]:
        return tuple(boards[index].tolist()), int(h[index]), int(distance[index])

    jump = None
    if len(jumps):
        start = Puzzle(solved.rows, solved.cols, facts(jumps[0])[0], solved.goal)
        _, neighbour = boards_along(start, [start.board[farthest_cell[jumps[0]]]])
        jump = Jump(*facts(jumps[0]), neighbour, int(farthest_h[jumps[0]]))
    steps = distances_home(*solved.setting).astype(np.uint8)
    manhattan = steps[boards, np.arange(len(solved.goal))].sum(axis=1, dtype=np.int64)
    return Audit(
        states=len(boards),
        exhaustive=exhaustive,
        zero_at_goal=bool(h[0] == 0),
        admissible=not len(over),
        consistent=bool(h[0] == 0) and not len(jumps) and not len(over),
        overestimates=len(over),
        counterexample=Overestimate(*facts(over[0])) if len(over) else None,
        inconsistency=jump,
        mean_ratio=float(np.mean(h[1:] / distance[1:])),
        manhattan_mean_ratio=float(np.mean(manhattan[1:] / distance[1:])),
        above_manhattan=int(np.sum(h > manhattan)),
        below_manhattan=int(np.sum(h < manhattan)),
        compiled=prepared.compiled,
    )


def values_on(heuristic: Heuristic, params: Params, goal: Puzzle, boards: Sequence[Board]) -> Any:
    """A heuristic's value on each of some boards of one shape and goal."""
    prepared = as_prepared(heuristic.prepare(goal, **heuristic.own(params)))
    return _evaluate(prepared, goal, np.array(boards, np.uint8))[0].tolist()


def _known_distances(solved: Puzzle, seed: int) -> tuple[Array, Array, bool]:
    """Boards and their distances, nearest first, and whether they are all that there are."""
    layers = layers_around(*solved.setting)
    boards = layers.tree.boards(slice(layers.starts[-1]))
    distance = np.repeat(np.arange(layers.deepest + 1), layers.sizes())
    if layers.complete:
        return boards, distance, True
    # Every board along a shortest path has a known distance too.
    deeper, driver = dict[Board, int](), exact_solver()
    steps = 60 if len(solved.goal) <= 12 else 40 if len(solved.goal) <= 25 else 30
    for puzzle in islice(random_walks(solved, seed, steps, undo=False), _WALKS):
        path = driver.run(puzzle).solution or ()
        far = range(len(path), layers.deepest, -1)
        deeper.update(zip(boards_along(puzzle, path), far, strict=False))
    sample = sorted(deeper, key=deeper.__getitem__)
    boards = np.concatenate([boards, np.array(sample, np.uint8).reshape(-1, len(solved.goal))])
    return (
        boards,
        np.concatenate([distance, [deeper[board] for board in sample]]).astype(int),
        False,
    )


def _evaluate(
    prepared: PreparedHeuristic,
    solved: Puzzle,
    boards: Array,
    heartbeat: Callable[[], None] = lambda: None,
) -> Array:
    """Rows: each board's h, the move that changes it most, and the h after that move."""
    values, geometry = np.zeros((len(boards), 3), np.int64), geometry_of(*solved.setting)
    evaluate = _evaluate_block.compiled_with(struct_modules(prepared.struct))
    for first in range(0, len(boards), _BLOCK):
        heartbeat()
        evaluate(
            prepared.struct,
            geometry,
            boards[first : first + _BLOCK],
            values[first : first + _BLOCK],
        )
        for check in prepared.checks:
            check()
    return values.T


@kernel
def _evaluate_block(
    heuristic: TileHeuristic, geometry: Geometry, boards: Array, values: Array
) -> None:
    for index in range(len(boards)):
        board, blank = boards[index], 0
        while board[blank]:
            blank += 1
        h = values[index, 0] = values[index, 2] = heuristic.initial(board)
        onward = geometry.moves_from(blank, blank)
        while onward:
            cell, onward = next_move(onward)
            child_h = heuristic.update(board, 0, h, cell, blank)
            if abs(child_h - h) > abs(values[index, 2] - h):
                values[index, 1], values[index, 2] = cell, child_h
