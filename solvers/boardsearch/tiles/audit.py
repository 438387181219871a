"""The audit of a tile heuristic, whose true distances come from breadth-first layers and IDA*."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from boardsearch.core.components import Heuristic, Params
from boardsearch.core.result import exceeds
from boardsearch.jit.compiling import Array
from boardsearch.search.audit import (
    USUAL,
    Audit,
    AuditSettings,
    around,
    estimates_on,
    explore,
    judge,
    plain,
    values_of,
)
from boardsearch.tiles.domain import domain_of
from boardsearch.tiles.generators import exact_solver, random_walks
from boardsearch.tiles.geometry import distances_home
from boardsearch.tiles.heuristics.cell_costs import moves_at_cost
from boardsearch.tiles.instance import Board, Puzzle
from boardsearch.tiles.layers import layers_around
from boardsearch.tiles.text import boards_along

_WALKS = 100


@dataclass(frozen=True)
class TileAudit(Audit):
    """An audit that also compares the heuristic with Manhattan distance."""

    manhattan_mean_ratio: float
    above_manhattan: int  # boards on which h is greater than Manhattan distance
    below_manhattan: int


def audit(
    heuristic: Heuristic,
    params: Params,
    puzzle: Puzzle,
    settings: AuditSettings = USUAL,
) -> TileAudit:
    """Test every board if there are up to 10 cells, or else the nearest boards and a sample."""
    solved = replace(puzzle, board=puzzle.goal)
    if puzzle.weighted:  # the layers count moves, which says little about the least cost
        sample = explore(domain_of(solved), np.array([solved.goal]), exact=False)
    else:
        sample = around(domain_of(solved), *_known_distances(solved, settings.seed))
    prepared = heuristic.prepared(solved, params)
    settings.start_clock()
    h = estimates_on(sample, prepared, settings)
    distance = sample.distance
    boards = sample.states[: len(distance)]
    manhattan_heuristic = moves_at_cost(distances_home(*solved.shape_and_goal), solved)
    manhattan = values_of(manhattan_heuristic, boards)
    return TileAudit(
        **vars(judge(sample, h, prepared.compiled, reversible=True)),
        manhattan_mean_ratio=float(np.mean(manhattan[1:] / distance[1:])),
        above_manhattan=int(np.sum(exceeds(h[: len(boards)], manhattan))),
        below_manhattan=int(np.sum(exceeds(manhattan, h[: len(boards)]))),
    )


def values_on(
    heuristic: Heuristic, params: Params, goal: Puzzle, boards: Sequence[Board]
) -> list[float]:
    """A heuristic's value on each of some boards of one shape and goal."""
    prepared = heuristic.prepared(goal, params)
    return list(map(plain, values_of(prepared, np.array(boards, np.uint8))))


def _known_distances(solved: Puzzle, seed: int) -> tuple[Array, Array, bool]:
    """Boards and their distances, nearest first, and whether every solvable board is listed."""
    layers = layers_around(*solved.shape_and_goal)
    boards = layers.tree.boards(slice(layers.starts[-1]))
    distance = np.repeat(np.arange(layers.deepest + 1), layers.sizes())
    if layers.complete:
        return boards, distance, True
    deeper = _sample_beyond(solved, seed, layers.deepest)
    sample = sorted(deeper, key=deeper.__getitem__)
    sample_boards = np.array(sample, np.uint8).reshape(-1, len(solved.goal))
    sample_distance = [deeper[board] for board in sample]
    boards = np.concatenate([boards, sample_boards])
    return boards, np.concatenate([distance, sample_distance]).astype(int), False


def _sample_beyond(solved: Puzzle, seed: int, depth: int) -> dict[Board, int]:
    """Some boards that are more than `depth` moves from the goal, with their distances.

    The ends of random walks are solved optimally. Every board along a shortest path then has a
    known distance.
    """
    if len(solved.goal) <= 12:
        steps = 60
    elif len(solved.goal) <= 25:
        steps = 40
    else:
        steps = 30
    deeper = dict[Board, int]()
    driver = exact_solver()
    for puzzle in islice(random_walks(solved, seed, steps, undo=False), _WALKS):
        path = driver.run(puzzle).solution or ()
        distances = range(len(path), depth, -1)
        deeper.update(zip(boards_along(puzzle, path), distances, strict=False))
    return deeper
