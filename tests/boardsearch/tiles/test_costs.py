"""Move costs: every algorithm and heuristic against Dijkstra's algorithm."""

import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from boardsearch import InputError, Limits, solve, tiles
from boardsearch.core.components import Algorithm
from boardsearch.core.problem import find_problem
from boardsearch.core.registry import ANY_DOMAIN, components
from boardsearch.core.solver import make_solver
from boardsearch.runtime.driver import Driver
from boardsearch.tiles.audit import audit, values_on
from boardsearch.tiles.geometry import distances_home
from boardsearch.tiles.heuristics.cell_costs import moves_at_cost
from boardsearch.tiles.instance import Puzzle, make_goal
from tests import known
from tests.running import driver

TILES = find_problem("tiles")
PRICES = {"unit": lambda t: 1, "heavy": lambda t: t, "inverse": lambda t: 1 / t, "sqrt": math.sqrt}
SHAPES = [(2, 4, "blank_first"), (2, 4, "snail"), (3, 3, "blank_last")]
GENERIC = [name for name, one in components(Algorithm, ANY_DOMAIN).items() if not one.plugin_digest]
SETTINGS = [
    *((name, {}) for name in GENERIC),
    *((name, {"weight": 1.5}) for name in ("idastar", "optimistic", "dps", "ees", "batch_astar")),
    *(
        ("astar", {"weight": 2, "priority": priority, "reopen": reopen})
        for priority in ("linear", "xdp", "xup", "pwxd")
        for reopen in (True, False)
    ),
]


@cache
def moves(rows, cols, goal_name):
    """All boards, the goal first, and each move as its two boards' numbers and its tile."""
    boards = [make_goal(goal_name, rows, cols)]
    numbers = {boards[0]: 0}
    found = []
    for number, board in enumerate(boards):
        blank = board.index(0)
        for child in known.children(board, cols):
            if child not in numbers:
                numbers[child] = len(boards)
                boards.append(child)
            found.append((number, numbers[child], child[blank]))
    return boards, np.array(found).T


@cache
def optima(rows, cols, goal_name, cost):
    """Every board's least cost, cheapest first."""
    boards, (parents, children, moved) = moves(rows, cols, goal_name)
    prices = np.array([PRICES[cost](tile) for tile in range(1, rows * cols)], float)
    least = dijkstra(csr_array((prices[moved - 1], (parents, children))), indices=0).tolist()
    return {board: g for g, board in sorted(zip(least, boards, strict=True))}


@cache
def cases(cost, share):
    """Eight boards of each shape, from the goal to this share of all that there are."""
    found = []
    for rows, cols, goal in SHAPES:
        boards = list(optima(rows, cols, goal, cost).items())
        for index in [0, *np.geomspace(3, share * len(boards) - 1, 7).astype(int)]:
            board, optimum = boards[index]
            found.append((Puzzle(rows, cols, board, make_goal(goal, rows, cols), cost), optimum))
    return found


def patchy(puzzle):
    """Manhattan distance, but 0 for a tile in every third cell: admissible and inconsistent."""
    steps = distances_home(*puzzle.shape_and_goal)
    return moves_at_cost(steps * (np.add.outer(*[np.arange(len(steps))] * 2) % 3 > 0), puzzle)


PATCHY = replace(TILES.heuristics["manhattan"], name="patchy", prepare=patchy, consistent=False)


@pytest.mark.parametrize(("algorithm", "params"), SETTINGS, ids=str)
def test_every_algorithm_keeps_its_bound_under_every_cost(algorithm, params):
    solver = make_solver(TILES, algorithm, None, params | {"tuned": False})
    rivals = [solver]
    if solver.heuristic:
        rivals.append(replace(solver, heuristic=PATCHY))
    # These keep no states, or reorder them for each new f, and take too long on the deepest boards.
    share = 0.02 if algorithm in ("iddfs", "idastar", "rbfs", "budgeted", "dps") else 1
    for one in rivals:
        running = Driver(one, Limits())
        for cost in PRICES if one.algorithm.any_cost else ["unit"]:
            for puzzle, optimum in cases(cost, share):
                result = running.run(puzzle)
                assert result.verified, (puzzle, result)
                assert result.bound == one.bound, (puzzle, result)
                most = one.bound * optimum if one.bound else math.inf
                assert optimum - 1e-9 <= result.path_cost <= most + 1e-7, (puzzle, one.label)


@pytest.mark.parametrize(
    ("algorithm", "params", "consistent", "inconsistent"),
    [
        ("astar", {"weight": 2, "priority": "xdp"}, 2, 2),
        ("astar", {"weight": 2, "reopen": False}, 2, None),
        ("astar", {"reopen": False}, 1, None),
        ("bae", {}, 1, None),
        ("nbs", {}, 1, 1),
        ("ees", {"weight": 3}, 3, 3),
        ("greedy", {}, None, None),
    ],
)
def test_a_bound_is_declared_only_where_its_conditions_hold(
    algorithm, params, consistent, inconsistent
):
    bounds = [make_solver(TILES, algorithm, name, params).bound for name in ("manhattan", "pdb")]
    assert bounds == [consistent, inconsistent]


def test_the_patchy_heuristic_is_what_these_tests_need():
    found = audit(PATCHY, {}, tiles.parse("1 2 3 4 5 0", "2x3", cost="sqrt"))
    assert found.admissible
    assert found.consistent is False
    assert found.states == 360


@pytest.mark.parametrize("cost", PRICES)
def test_heuristics_are_admissible_and_in_order_of_strength(cost):
    for rows, cols, goal in SHAPES:
        truth = optima(rows, cols, goal, cost)
        solved = make_goal(goal, rows, cols)
        puzzle = Puzzle(rows, cols, solved, solved, cost)
        exact = np.array(list(truth.values()))
        names = [
            "misplaced",
            "manhattan",
            "linear_conflict",
            *["pdb"] * (cost in ("unit", "heavy")),
        ]
        params = {"partition": None, "reflect": None}
        h = {
            name: np.array(values_on(TILES.heuristics[name], params, puzzle, list(truth)))
            for name in names
        }
        assert all((values <= exact + 1e-7).all() for values in h.values())
        assert all(
            (h[a] <= h[b] + 1e-7).all() and h[a].sum() < h[b].sum()
            for a, b in [names[:2], *(("manhattan", b) for b in names[2:])]
        )


@pytest.mark.parametrize("cost", ["heavy", "inverse"])
def test_linear_conflict_stays_consistent_and_moves_the_cheaper_tiles(cost):
    found = audit(
        TILES.heuristics["linear_conflict"], {}, tiles.parse(range(8), "2x4", "snail", cost)
    )
    assert found.consistent
    assert found.exhaustive
    puzzle = tiles.parse("3 1 2 4 5 6 7 8 0", cost=cost)
    conflict, manhattan = (
        values_on(TILES.heuristics[name], {}, puzzle, [puzzle.board])[0]
        for name in ("linear_conflict", "manhattan")
    )
    assert conflict - manhattan == pytest.approx(2 * {"heavy": 3, "inverse": 1 / 3}[cost])


def test_a_pattern_database_of_all_tiles_is_exact_under_heavy_costs():
    truth = optima(2, 3, "snail", "heavy")
    goal = make_goal("snail", 2, 3)
    params = {"partition": "1 2 3 4 5", "reflect": None}
    values = values_on(
        TILES.heuristics["pdb"], params, Puzzle(2, 3, goal, goal, "heavy"), list(truth)
    )
    assert values == list(truth.values())


def test_updates_under_costs_give_optimal_paths():
    solver = driver("tiles", "idastar", "max(pdb, linear_conflict)")
    assert [solver.run(p).path_cost for p, _ in cases("heavy", 1)] == [
        c for _, c in cases("heavy", 1)
    ]


@pytest.mark.parametrize(
    ("algorithm", "heuristic", "cost", "reason"),
    [
        ("bfs", None, "heavy", "bfs needs every move to cost 1"),
        ("idastar_batched", None, "sqrt", "needs every move to cost 1"),
        ("astar", "max(manhattan, walking_distance)", "heavy", "walking_distance needs every"),
        ("astar", "pdb", "inverse", "needs integer move costs"),
        ("nbs", "pdb", "heavy", "cannot estimate the distance to the start"),
    ],
)
def test_what_is_not_right_for_a_cost_is_refused(algorithm, heuristic, cost, reason):
    with pytest.raises(InputError, match=reason):
        solve(tiles.parse("1 2 3 4 5 6 7 0 8", cost=cost), algorithm, heuristic)


def test_a_plugin_heuristic_must_ask_for_the_costs(plugin):
    plugin("""
        @tiles.heuristic(admissible=True)
        def counting(board, home, cols): return 0

        @tiles.heuristic(admissible=True)
        def costing(board, home, cols, costs): return costs[board[8]]
    """)
    puzzle = tiles.parse("1 2 3 4 5 6 7 0 8", cost="inverse")
    with pytest.raises(InputError, match="counting needs every move to cost 1"):
        solve(puzzle, "astar", "counting")
    assert values_on(TILES.heuristics["costing"], {}, puzzle, [puzzle.board]) == [
        pytest.approx(1 / 8)
    ]


def test_a_cost_is_part_of_an_instance_but_unit_changes_no_key():
    plain, heavy = (tiles.parse("1 2 3 0", cost=cost) for cost in ("unit", "heavy"))
    assert plain.identity == (2, 2, (1, 2, 3, 0), (1, 2, 3, 0))
    assert heavy.identity[-1] == "heavy"


def test_budgeted_search_does_not_stall_where_idastar_does():
    puzzle, optimum = cases("sqrt", 0.9)[-1]
    budgeted, deepening = (solve(puzzle, name) for name in ("budgeted", "idastar"))
    assert budgeted.path_cost == pytest.approx(optimum)
    assert budgeted.improvements is None
    assert 10 * budgeted.expanded < deepening.expanded


def test_gaschnig_is_the_distance_when_any_tile_may_jump():
    goal = make_goal("snail", 2, 3)
    jumps = {goal: 0}
    queue = [goal]
    for board in queue:
        for tile in range(1, 6):
            child = tuple(0 if one == tile else one or tile for one in board)
            if jumps.setdefault(child, jumps[board] + 1) > jumps[board] and child not in queue:
                queue.append(child)
    values = values_on(TILES.heuristics["gaschnig"], {}, Puzzle(2, 3, goal, goal), list(jumps))
    assert values == list(jumps.values())
