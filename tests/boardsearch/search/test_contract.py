"""Every generic algorithm on every domain, against Dijkstra's algorithm."""

import ast
import heapq
import itertools
import math
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import boardsearch
from boardsearch import Limits, tiles
from boardsearch.core.components import Algorithm
from boardsearch.core.problem import find_problem
from boardsearch.core.registry import ANY_DOMAIN, components
from boardsearch.core.solver import make_solver
from boardsearch.domains.grid.terrain import grid_world
from boardsearch.runtime.driver import Driver
from boardsearch.search import Entry
from boardsearch.tiles.generators import random_walks
from tests import known
from tests.running import MEASURED, driver

GENERIC = [name for name, one in components(Algorithm, ANY_DOMAIN).items() if not one.plugin_digest]
SETTINGS = [
    *((name, {}) for name in GENERIC),
    ("astar", {"weight": 1.5, "tie_break": "fifo"}),
    ("batch_astar", {"weight": 2, "batch": 3}),
    ("beam", {"width": 2}),
    ("idastar", {"prune": True}),
    ("optimistic", {"weight": 1.3}),
]


@pytest.fixture(scope="module", autouse=True)
def _problems(plugins_of_module):
    plugins_of_module(Path(__file__).with_name("domains.py"))


def swaps(state):
    for at, dearer in itertools.product(range(4), (0, 1)):
        child = list(state)
        other = (at + 1) % 4
        child[at], child[other] = state[other], state[at]
        if (at, dearer) != (3, 1):
            yield tuple(child), math.sqrt(1 + state[at] + state[other]) + dearer / 3


def sums(state):
    totals = range(sum(state) + 1, min(sum(state) + 4, 15)) if state[1] != 7 else ()
    return [((state[1], total % 14), 1) for total in totals]


SNAIL = (1, 2, 3, 0, 5, 4)
ROOM = ["...@..", ".@.@.T", ".@....", "....@@", ".@@.@."]  # no path leads from the last cell
# The pattern databases are weak enough that every algorithm has to search.
PATTERNS = {"hanoi": {"partition": "2+1"}, "topspin": {"pattern": "0 1 2 3 / 3 4 5"}}
# For each domain, written again without boardsearch: its states, their children, and its goals.
DOMAINS = {
    "tiles": (known.distances(SNAIL, 3), lambda s: [(c, 1) for c in known.children(s, 3)], [SNAIL]),
    "pancake": (list(itertools.permutations(range(6))), known.flips, [tuple(range(6))]),
    "hanoi": (list(itertools.product(range(4), repeat=3)), known.disc_moves, [(3, 3, 3)]),
    "topspin": (
        [(0, *rest) for rest in itertools.permutations(range(1, 7))],
        known.spins,
        [tuple(range(7))],
    ),
    "grid": (known.open_cells(ROOM), lambda s: known.steps(ROOM, s, 8), [(4, 1)]),
    "grid 4": (known.open_cells(ROOM), lambda s: known.steps(ROOM, s, 4), [(4, 1)]),
    "weighted": (list(itertools.permutations(range(4))), swaps, [tuple(range(4))]),
    "one_way": (list(itertools.product(range(14), repeat=2)), sums, [(0, 0), (0, 5), (0, 10)]),
}


@cache
def cases(domain):
    """Instances with their optimal costs, which are infinite where there is no path."""
    states, children, goals = DOMAINS[domain]
    parents = defaultdict(list)
    cost = {}
    frontier = [(0, goal) for goal in goals]
    for state in states:
        for child, price in children(state):
            parents[child].append((state, price))
    while frontier:
        g, state = heapq.heappop(frontier)
        if state not in cost:
            cost[state] = g
            for parent, price in parents[state]:
                heapq.heappush(frontier, (g + price, parent))
    ordered = sorted(states, key=lambda state: cost.get(state, math.inf))
    chosen = ordered[:: max(1, len(ordered) // 24)] + ordered[-1:]
    if domain == "tiles":
        return [(tiles.parse(state, "2x3", SNAIL), cost[state]) for state in chosen]
    parse = find_problem(domain.split()[0]).definition.parse
    if domain.startswith("grid"):
        terrain = np.array([[cell == "." for cell in row] for row in ROOM], int)
        world = grid_world(terrain, 4 if domain == "grid 4" else 8)
        grid = find_problem("grid").definition
        return [
            (
                grid.instance_of(Entry(cell, goals[0]), grid.solved_in(world)),
                cost.get(cell, math.inf),
            )
            for cell in ordered
        ]
    return [(parse(state), cost.get(state, math.inf)) for state in chosen]


@pytest.mark.parametrize(("algorithm", "params"), SETTINGS, ids=str)
@pytest.mark.parametrize("domain", DOMAINS)
def test_every_algorithm_keeps_its_promises_on_every_domain(domain, algorithm, params):
    first = cases(domain)[0][0]
    problem = find_problem(first.problem).fitted_to(first)
    if problem.algorithms[algorithm].default_heuristic:
        params = params | PATTERNS.get(domain, {})
    solver = make_solver(problem, algorithm, None, params | {"tuned": False})
    if reason := solver.unsupported(first):
        unit_cost = "needs every move to cost 1"
        expected = {"weighted": [unit_cost], "grid": [unit_cost], "one_way": ["searches backwards"]}
        no_pruning = ["no moves to skip"] if params.get("prune") else []
        assert any(part in reason for part in expected.get(domain, []) + no_pruning), reason
        return
    # A search without a store of states may go round a cycle for ever where there is no path.
    running = Driver(solver, Limits(nodes=10**6))
    for instance, optimum in cases(domain):
        result = running.run(instance)
        assert result.compiled
        assert result.tuned is False
        assert result.bound == solver.bound
        if optimum == math.inf:
            is_depth_first = "prune" in solver.params
            can_prove = solver.algorithm.complete and not is_depth_first
            if can_prove or problem.why_unsolvable(instance):
                assert result.status == "unsolvable"
            elif solver.algorithm.complete:
                assert result.status in ("unsolvable", "gave_up")
            else:
                assert result.status == "gave_up"
        elif result.status != "solved":
            assert result.status == "gave_up"
            assert solver.algorithm.complete is False
        else:
            assert result.verified
            assert result.iterations == result.expanded + 1
            most = solver.bound * optimum if solver.bound else math.inf
            assert optimum - 1e-9 <= result.path_cost <= most + 1e-7


def test_the_cases_include_dead_ends_and_long_paths():
    costs = [cost for _, cost in cases("one_way")]
    assert costs.count(math.inf) > 3
    assert max(filter(math.isfinite, costs)) > 3


@pytest.mark.parametrize(
    ("algorithm", "heuristic", "params"),
    [
        *((name, None, {}) for name in find_problem("tiles").twins),
        *(("astar", None, {"tie_break": tie}) for tie in ("low_g", "fifo", "lifo")),
        *(("astar", None, {"weight": weight}) for weight in (1.1, 1.2349, 3)),
        ("astar", "max(pdb, linear_conflict)", {}),
        ("idastar", "max(pdb, linear_conflict)", {}),
    ],
    ids=str,
)
def test_a_tuned_twin_gives_what_the_plain_algorithm_gives(algorithm, heuristic, params):
    shapes = [(3, 3, 40), (4, 4, 20), *[(5, 6, 13)] * (heuristic is None)]
    starts = [tiles.parse([*range(1, r * c), 0], (r, c)) for r, c, _ in shapes]
    puzzles = [
        puzzle
        for solved, (*_, steps) in zip(starts, shapes, strict=True)
        for puzzle in (solved, *itertools.islice(random_walks(solved, 1, steps, undo=False), 3))
    ]
    for limits in (Limits(nodes=200_000), Limits(nodes=7)):
        tuned, plain = (
            driver("tiles", algorithm, heuristic, limits, tuned=on, **params)
            for on in (True, False)
        )
        for puzzle in puzzles:
            ours, theirs = (solver.run(puzzle)._asdict() for solver in (tuned, plain))
            assert ours.pop("tuned")
            assert theirs.pop("tuned") is False
            assert [key for key in ours if ours[key] != theirs[key] and key not in MEASURED] == []


@pytest.mark.parametrize("name", GENERIC)
def test_a_generic_algorithm_knows_nothing_of_tiles(name):
    source = (
        Path(boardsearch.__file__).parent / "search" / "algorithms" / f"{name}.py"
    ).read_text()
    imported = [
        ast.unparse(line) for line in ast.parse(source).body if "Import" in type(line).__name__
    ]
    assert [line for line in imported if "tiles" in line] == []
