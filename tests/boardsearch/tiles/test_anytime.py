"""Searches that keep their best path at a limit."""

from itertools import islice, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boardsearch import Limits, solve, tiles
from boardsearch.solving import lower_bound
from boardsearch.tiles.generators import uniform_boards
from boardsearch.tiles.instance import Puzzle, make_goal


def boards(side, count=1):
    goal = make_goal("blank_last", side, side)
    return list(islice(uniform_boards(Puzzle(side, side, goal, goal), 5), count))


@pytest.mark.parametrize(
    ("algorithm", "params", "nodes"),
    [
        ("anytime_astar", {"weight": 5}, 300_000),
        ("anytime_beam", {}, 300_000),
        ("wide_beam", {}, 10**6),
    ],
)
def test_a_limit_leaves_the_best_path_and_no_claim(algorithm, params, nodes):
    [puzzle] = boards(5 if algorithm == "wide_beam" else 4)
    result = solve(puzzle, algorithm, limits=Limits(nodes=nodes), **params)
    assert result.status == "solved"
    assert result.verified
    assert result.iterations == nodes
    assert result.claims_optimal is False
    assert result.bound is None
    assert result.detail == f"reached the limit of {nodes:,} iterations"
    steps = result.improvements
    assert len(steps) > 1
    assert steps[-1]["cost"] == result.path_cost
    for before, after in pairwise(steps):
        assert before["cost"] > after["cost"]
        assert before["iterations"] <= after["iterations"] <= nodes
        assert before["seconds"] <= after["seconds"] <= result.cpu_seconds


@pytest.mark.parametrize("algorithm", ["anytime_astar", "anytime_beam"])
def test_an_anytime_search_that_ends_is_optimal_and_one_without_a_path_has_none(algorithm):
    puzzle = tiles.parse("8 6 7 2 5 4 3 0 1")
    result = solve(puzzle, algorithm)
    assert result.path_length == 31
    assert result.claims_optimal
    assert result.detail is None
    cut = solve(puzzle, algorithm, limits=Limits(nodes=5))
    assert cut.status == "node_limit"
    assert cut.improvements == []


@pytest.mark.parametrize(
    ("anytime", "reported", "status"),
    [(True, "node", "solved"), (False, "node", "node_limit"), (True, "graph.start", "invalid")],
)
def test_a_plugin_reports_paths_too(plugin, anytime, reported, status):
    plugin(f"""
        @search.algorithm(anytime={anytime}, informed=False)
        def mine(graph):
            frontier = graph.queue()
            frontier.push(graph.start)
            while frontier:
                node = frontier.pop()
                if graph.is_goal(node):
                    graph.report({reported})
                for child, cost in graph.expand(node):
                    if not graph.reached(child):
                        graph.link(child, node, cost)
                        frontier.push(child)
    """)
    result = solve(tiles.parse("1 2 3 4 5 6 0 7 8"), "mine", limits=Limits(nodes=1000))
    assert result.status == status
    assert result.solution == ([7, 8] if status == "solved" else None)


@settings(max_examples=25)
@given(st.integers(2, 10), st.integers(2, 10), st.randoms(use_true_random=False))
def test_the_wide_beam_solves_any_shape_and_goal(rows, cols, random):
    goal = tuple(random.sample(range(rows * cols), rows * cols))
    puzzle = next(uniform_boards(Puzzle(rows, cols, goal, goal), 0))
    result = solve(puzzle, "wide_beam", limits=Limits(nodes=3 * 10**6))
    assert result.verified
    assert lower_bound(puzzle) <= result.path_length <= solve(puzzle, "reduction").path_length


def test_the_wide_beam_halves_the_paths_of_reduction():
    limits = Limits(nodes=3 * 10**6)
    lengths = [
        [solve(p, name, limits=limits).path_length for p in boards(6, 4)]
        for name in ("wide_beam", "reduction")
    ]
    assert 2 * sum(lengths[0]) < sum(lengths[1])


@pytest.mark.parametrize(
    ("side", "cost"), [(5, "unit"), (10, "unit"), (5, "inverse"), (7, "heavy")]
)
def test_the_default_solver_always_has_an_answer_that_beats_reduction(side, cost):
    puzzle = tiles.parse(boards(side)[0].board, cost=cost)
    result = solve(puzzle, limits=Limits(time=0.5))
    assert result.verified
    assert result.claims_optimal is False
    assert result.path_cost < solve(puzzle, "reduction").path_cost


@pytest.mark.parametrize(
    ("limits", "name"),
    [
        (Limits(nodes=5000), "nodes"),
        (Limits(memory=2 * 10**7), "memory"),
        (Limits(time=0.2), "time"),
    ],
)
def test_a_run_records_the_limit_that_ended_it(limits, name):
    board = tiles.parse("14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3", goal="blank_first")
    anytime = solve(board, "anytime_astar", weight=5, limits=limits)
    plain = solve(board, "astar", limits=limits)
    assert anytime.status == "solved"
    assert anytime.limit == name
    assert plain.limit == name
