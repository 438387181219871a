"""`partition: strongest`. Most tests shrink its groups, so that the tables build at once."""

import heapq
from functools import cache
from itertools import islice

import numpy as np
import pytest

from boardsearch import tiles
from boardsearch.core.problem import find_problem
from boardsearch.tiles.audit import audit
from boardsearch.tiles.generators import random_walks, uniform_boards
from boardsearch.tiles.heuristics.patterns import catalogue
from boardsearch.tiles.heuristics.patterns import strongest as choosing
from boardsearch.tiles.instance import GOALS, Puzzle, make_goal
from tests import known
from tests.boardsearch.tiles.test_algorithms import thresholds
from tests.boardsearch.tiles.test_heuristics import _walk, values
from tests.running import driver

PDB = find_problem("tiles").heuristics["pdb"]
STRONGEST = {"partition": "strongest"}
SHAPES = [
    (3, 3, "blank_last", "unit"),
    (3, 3, "snail", "heavy"),
    (3, 4, "snail", "unit"),
    (4, 4, "blank_first", "unit"),
    (4, 4, "snail", "unit"),
    (6, 2, "blank_last", "heavy"),
]


def solved(rows, cols, goal, cost="unit"):
    board = make_goal(goal, rows, cols)
    return Puzzle(rows, cols, board, board, cost)


@pytest.fixture
def small_groups(monkeypatch):
    """Groups of at most 3 tiles on a 4×4 board, and 4 on a 3×3."""
    monkeypatch.setattr(choosing, "_MOST_PLACEMENTS", 4000)


@cache
def group_costs(goal, cols, group, heavy):
    """Dijkstra's algorithm on boards whose other tiles are all -1, and move for free."""
    found = {}
    frontier = [(0, only(group, goal))]
    while frontier:
        g, board = heapq.heappop(frontier)
        if board not in found:
            found[board] = g
            for child in known.children(board, cols):
                tile = max(child[board.index(0)], 0)
                if child not in found:
                    heapq.heappush(frontier, (g + (tile if heavy else tile > 0), child))
    return found


def only(group, board):
    return tuple(tile if tile in group or tile == 0 else -1 for tile in board)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_values_equal_those_of_a_plain_search(small_groups, shape):
    puzzle = solved(*shape)
    partitions = [
        [group.tiles for group in groups] for groups in choosing.strongest(puzzle, None).partitions
    ]

    def cost(group, board):
        return group_costs(puzzle.goal, puzzle.cols, group, puzzle.weighted)[only(group, board)]

    boards = [puzzle.goal, *(one.board for one in islice(uniform_boards(puzzle, 1), 300))]
    assert values("pdb", puzzle, boards, **STRONGEST).tolist() == [
        max(sum(cost(group, board) for group in groups) for groups in partitions)
        for board in boards
    ]


@pytest.mark.parametrize("shape", [*SHAPES, (6, 6, "blank_last", "unit")], ids=str)
def test_an_update_equals_a_fresh_evaluation(small_groups, shape):
    puzzle = solved(*shape)
    draws = np.random.default_rng(1)
    boards = [next(uniform_boards(puzzle, 1)).board]
    for _ in range(300):
        options = list(known.children(boards[-1], puzzle.cols))
        boards.append(options[draws.integers(len(options))])
    heuristic = PDB.prepared(puzzle, STRONGEST | {"reflect": None}).value
    fresh = values("pdb", puzzle, boards, **STRONGEST).tolist()
    assert _walk(heuristic, np.array(boards, np.uint8)) == fresh


def test_it_is_consistent(small_groups):
    found = audit(PDB, STRONGEST | {"reflect": None}, solved(2, 4, "snail"))
    assert found.admissible
    assert found.consistent
    assert found.exhaustive


@pytest.mark.parametrize("heuristic", ["pdb", "max(pdb, manhattan)"])
def test_only_strongest_has_the_bound_that_needs_consistency(small_groups, heuristic):
    puzzle = tiles.parse("5 3 6 1 8 4 7 2 0")
    strong, usual = (
        driver("tiles", "astar", heuristic, reopen=False, **params).run(puzzle)
        for params in (STRONGEST, {})
    )
    assert strong.bound == 1
    assert usual.bound is None
    assert strong.path_length == known.distances(puzzle.goal, 3)[puzzle.board]


def test_it_is_exact_on_the_8_puzzle():
    puzzle = solved(3, 3, "blank_last")
    truth = known.distances(puzzle.goal, 3)
    assert values("pdb", puzzle, list(truth), **STRONGEST).tolist() == list(truth.values())


@pytest.mark.parametrize(("prune", "threads"), [(False, 1), (True, 1), (True, 3)])
def test_batches_count_what_idastar_counts(small_groups, monkeypatch, prune, threads):
    params = STRONGEST | {"prune": prune}
    plain = driver("tiles", "idastar", "pdb", **params)
    batched = driver("tiles", "idastar_batched", "pdb", threads=threads, **params)
    for puzzle in islice(random_walks(solved(4, 4, "blank_first"), 4, 60, undo=False), 4):
        (expected, _), (found, result) = (
            thresholds(monkeypatch, solver, puzzle) for solver in (plain, batched)
        )
        assert found == expected
        assert result.verified
        assert result.path_length == driver("tiles", "idastar").run(puzzle).path_length


@pytest.mark.parametrize("goal", GOALS)
@pytest.mark.parametrize(("rows", "cols"), [(2, 2), (3, 4), (4, 4), (2, 10), (5, 5)])
def test_partitions_hold_each_tile_once_and_fit_in_memory(rows, cols, goal):
    choice = choosing.strongest(solved(rows, cols, goal), None)
    for groups in choice.partitions:
        assert sorted(tile for group in groups for tile in group.tiles) == [*range(1, rows * cols)]
    assert choice.table.size < 7e9
    assert len(choice.partitions) <= catalogue._MOST_PARTITIONS


def test_the_24_puzzle_includes_korf_and_felners_partition():
    choice = choosing.strongest(tiles.parse(range(25), goal="blank_first"), None)
    assert {
        (1, 5, 6, 10, 11, 12),
        (2, 3, 4, 7, 8, 9),
        (13, 14, 18, 19, 23, 24),
        (15, 16, 17, 20, 21, 22),
    } in [{tuple(sorted(group.tiles)) for group in groups} for groups in choice.partitions]
