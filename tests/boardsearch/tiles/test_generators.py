from collections import Counter
from itertools import islice

import pytest
from scipy.stats import chisquare

from boardsearch import InputError, solve, tiles
from boardsearch.tiles.generators import boards_at_depth, random_walks, uniform_boards
from boardsearch.tiles.instance import Puzzle, make_goal
from boardsearch.tiles.layers import layers_around
from tests import known


def goal_puzzle(rows, cols, name="blank_last"):
    return Puzzle(rows, cols, make_goal(name, rows, cols), make_goal(name, rows, cols))


@pytest.mark.parametrize("row", known.table("java_walks.csv"))
def test_java_walks(row):
    side, seed, steps = (int(row[key]) for key in ("size", "seed", "steps"))
    assert next(random_walks(goal_puzzle(side, side), seed, steps, rng="java")) == tiles.parse(
        row["tiles"]
    )
    assert next(
        random_walks(goal_puzzle(side, side), seed - 2, steps, rng="java", first=2)
    ) == tiles.parse(row["tiles"])


def test_only_a_walk_that_may_undo_returns_in_two_steps():
    goal = goal_puzzle(3, 3)
    assert goal in islice(random_walks(goal, 1, 2), 50)
    assert goal not in islice(random_walks(goal, 1, 2, undo=False), 50)


def test_uniform_boards_are_solvable_and_even():
    goal = goal_puzzle(2, 3, "snail")
    counts = Counter(puzzle.board for puzzle in islice(uniform_boards(goal, 1), 18_000))
    assert counts.keys() == known.distances(goal.goal, 3).keys()
    assert chisquare(list(counts.values())).pvalue > 0.01


@pytest.mark.parametrize(
    ("name", "puzzle"),
    [
        *((f"{r}x{c}", goal_puzzle(r, c)) for r, c in [(2, 2), (2, 3), (2, 4), (3, 3), (2, 5)]),
        ("3x3-centre-blank", goal_puzzle(3, 3, "snail")),
    ],
)
def test_breadth_first_layers(name, puzzle):
    assert layers_around(*puzzle.shape_and_goal).sizes() == known.depth_counts(name)


def test_a_small_layer_is_given_whole():
    goal = goal_puzzle(3, 3)
    expected = {
        board for board, distance in known.distances(goal.goal, 3).items() if distance == 30
    }
    assert sorted(puzzle.board for puzzle in boards_at_depth(goal, 1, 30)) == sorted(expected)


@pytest.mark.parametrize(("side", "depth"), [(4, 9), (4, 31), (6, 20)])
def test_exact_depth_on_large_boards(side, depth):
    puzzles = list(islice(boards_at_depth(goal_puzzle(side, side), 1, depth), 8))
    assert len(set(puzzles)) == 8
    assert {solve(puzzle, "astar").path_length for puzzle in puzzles} == {depth}


@pytest.mark.parametrize(
    ("side", "depth", "complaint"), [(3, 32, "the most is 31"), (4, 70, "too costly")]
)
def test_a_depth_out_of_reach(side, depth, complaint):
    with pytest.raises(InputError, match=complaint):
        next(boards_at_depth(goal_puzzle(side, side), 1, depth))
