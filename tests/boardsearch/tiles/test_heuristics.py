import math
from collections import deque
from itertools import islice, permutations

import numba
import numpy as np
import pytest

from boardsearch import InputError, tiles
from boardsearch.core.parameters import resolve_params
from boardsearch.core.problem import find_problem
from boardsearch.core.solver import find_heuristic
from boardsearch.tiles.audit import audit, values_on
from boardsearch.tiles.generators import uniform_boards
from boardsearch.tiles.heuristics.patterns.building import pattern_table
from boardsearch.tiles.heuristics.patterns.partitions import fit_partition
from boardsearch.tiles.instance import GOALS, Puzzle, make_goal
from tests import known
from tests.running import driver

TILES = find_problem("tiles")
ADMISSIBLE = [name for name, part in TILES.heuristics.items() if part.admissible]


def goal_puzzle(rows, cols, name="blank_last"):
    return Puzzle(rows, cols, make_goal(name, rows, cols), make_goal(name, rows, cols))


def values(name, puzzle, boards, **params):
    part = find_heuristic(TILES, name)
    return np.array(values_on(part, resolve_params([part], params), puzzle, boards))


@pytest.mark.parametrize("goal", GOALS)
@pytest.mark.parametrize(("rows", "cols"), [(3, 3), (2, 4)])
def test_admissible_heuristics_never_overestimate(rows, cols, goal):
    puzzle = goal_puzzle(rows, cols, goal)
    truth = known.distances(puzzle.goal, cols)
    assert len(truth) == math.factorial(rows * cols) // 2
    found = {name: values(name, puzzle, list(truth)) for name in ADMISSIBLE}
    for name, h in found.items():
        assert (h <= np.array(list(truth.values()))).all(), name
    for name in ("linear_conflict", "walking_distance", "pdb"):
        assert (found[name] >= found["manhattan"]).all()
        assert found[name].mean() > found["manhattan"].mean()
    assert found["manhattan"][::97].tolist() == [
        known.manhattan(b, puzzle.goal, cols) for b in list(truth)[::97]
    ]


@pytest.mark.parametrize("name", [*TILES.heuristics, "max(pdb, walking_distance, misplaced)"])
@pytest.mark.parametrize(
    ("rows", "cols", "goal"),
    [(3, 3, "snail"), (3, 3, "blank_last"), (2, 4, "snail"), (4, 3, "blank_first")],
)
def test_an_update_equals_a_fresh_evaluation(name, rows, cols, goal):
    part = find_heuristic(TILES, name)
    puzzle = goal_puzzle(rows, cols, goal)
    heuristic = part.prepared(puzzle, resolve_params([part], {})).value
    boards = [next(uniform_boards(puzzle, 1)).board]
    draws = np.random.default_rng(1)
    for _ in range(150):
        options = list(known.children(boards[-1], cols))
        boards.append(options[draws.integers(len(options))])
    assert _walk(heuristic, np.array(boards, np.uint8)) == values(name, puzzle, boards).tolist()


def _walk(heuristic, boards):
    found = np.zeros(len(boards), np.int64)
    blanks = boards.argmin(axis=1)
    _follow(heuristic, boards, blanks, found)
    return found.tolist()


@numba.njit
def _follow(heuristic, boards, blanks, found):
    found[0] = heuristic.initial(boards[0])
    for depth in range(len(boards) - 1):
        found[depth + 1] = heuristic.update(
            boards[depth], depth, found[depth], (blanks[depth + 1], blanks[depth])
        )


@pytest.mark.parametrize(
    ("name", "board", "expected"),
    [
        ("misplaced", "1 2 3 4 5 6 7 0 8", 1),
        ("manhattan", "1 2 3 4 5 6 7 0 8", 1),
        ("misplaced_with_blank", "1 2 3 4 5 6 7 0 8", 2),
        ("linear_conflict", "3 1 2 4 5 6 7 8 0", 4 + 2),
        ("linear_conflict", "2 1 4 3 5 6 7 8 9 10 11 12 13 14 15 0", 4 + 4),
    ],
)
def test_values_that_other_solvers_got_wrong(name, board, expected):
    puzzle = tiles.parse(board)
    assert values(name, puzzle, [puzzle.board]) == [expected]


@pytest.mark.parametrize(
    ("rows", "cols", "blank", "homes"),
    [(3, 3, 0, (1, 3, 4, 6)), (3, 4, 5, (0, 1, 4)), (2, 4, 0, (1, 2, 4, 5, 7))],
)
def test_a_pattern_table_equals_a_plain_search(rows, cols, blank, homes):
    goal = tuple(
        0 if cell == blank else homes.index(cell) + 1 if cell in homes else -1
        for cell in range(rows * cols)
    )
    cost = {goal: 0}
    queue = deque([goal])
    best = {}
    while queue:
        board = queue.popleft()
        best.setdefault(tuple(board.index(tile + 1) for tile in range(len(homes))), cost[board])
        for child in known.children(board, cols):
            step = child[board.index(0)] > 0
            if cost[board] + step < cost.get(child, math.inf):
                cost[child] = cost[board] + step
                (queue.append if step else queue.appendleft)(child)
    expected = [best[cells] for cells in permutations(range(rows * cols), len(homes))]
    assert pattern_table(rows, cols, blank, (homes,)).load().tolist() == expected


@pytest.mark.parametrize("goal", GOALS)
def test_every_shape_has_a_default_partition(goal):
    for rows, cols in np.ndindex(4, 4):
        puzzle = goal_puzzle(rows + 2, cols + 2, goal)
        layout = fit_partition(puzzle, None, None)
        assert sorted([layout.blank, *sum(layout.groups, ())]) == list(range(len(puzzle.goal)))


def test_reflection_is_the_default_and_only_raises_values():
    puzzle = goal_puzzle(3, 3)
    boards = [one.board for one in islice(uniform_boards(puzzle, 3), 500)]
    plain, mirrored = (values("pdb", puzzle, boards, reflect=reflect) for reflect in (False, True))
    assert (mirrored >= plain).all()
    assert (mirrored > plain).any()
    assert (values("pdb", puzzle, boards) == mirrored).all()


@pytest.mark.parametrize(
    ("params", "complaint"),
    [
        ({"partition": "6-6-4"}, "did you mean '6-6-3'"),
        ({"partition": "1 2 3 / 3 4"}, "tile 3 is given twice"),
        ({"partition": "0 1 2"}, "blank"),
        ({"partition": "1 2 3 / 4"}, "leaves out tile 5"),
        ({"partition": "7-8"}, "is for 4x4"),
        ({"reflect": True}, "square"),
    ],
)
def test_a_partition_that_does_not_fit(params, complaint):
    with pytest.raises(InputError, match=complaint):
        driver("tiles", "idastar", "pdb", **params).run(goal_puzzle(2, 3))


def test_a_huge_table_is_refused_with_its_size():
    everything = " ".join(map(str, range(1, 16)))
    with pytest.raises(InputError, match=r"takes 20\.9 TB"):
        driver("tiles", "idastar", "pdb", partition=everything).run(goal_puzzle(4, 4))


@pytest.mark.parametrize("name", TILES.heuristics)
def test_the_audit_confirms_what_each_heuristic_declares(name):
    part = TILES.heuristics[name]
    found = audit(part, resolve_params([part], {}), goal_puzzle(3, 3))
    assert found.states == 181_440
    assert found.exhaustive
    assert found.zero_at_goal
    assert found.admissible == part.admissible
    assert found.consistent == part.consistent
    assert found.overestimates == (78 if name == "misplaced_with_blank" else 0)


def test_a_large_audit_is_a_sample():
    found = audit(TILES.heuristics["misplaced_with_blank"], {}, goal_puzzle(4, 4))
    assert not found.exhaustive
    assert found.counterexample.h == 2
    assert found.counterexample.distance == 1
