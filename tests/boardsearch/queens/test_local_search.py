import math
from itertools import combinations, islice, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boardsearch import Limits, Observer, queens, solve
from boardsearch.queens.generators import completions
from boardsearch.queens.local import Board
from boardsearch.runtime.run import unlimited_run
from boardsearch.runtime.tracing import Tracer
from tests.running import driver

EIGHT = queens.parse(8)
LOCAL = [
    ("hill_climbing", {"restarts": 10_000}),
    ("hill_climbing", {"restarts": 10_000, "first_choice": True, "sideways": 5}),
    ("annealing", {"temperature": 0.3, "cooling": 1, "steps": 10**7}),
    ("genetic", {"generations": 10**5, "tournament": 2, "mutation": 1}),
]


def conflicts(squares):
    pairs = combinations(squares, 2)
    return sum(abs(r - s) in (0, abs(c - d)) for (r, c), (s, d) in pairs)


def conflicts_of(rows):
    return conflicts([(row, col) for col, row in enumerate(rows)])


def traced(algorithm, instance=EIGHT, seed=1, **params):
    """The result, and the movable queens and the conflicts after each step."""
    board = set()
    steps = []
    tracer = Tracer(
        lambda action, square, count: board.symmetric_difference_update({square}),
        10**6,
        lambda facts: steps.append((sorted(board), facts["conflicts"])),
    )
    return solve(instance, algorithm, seed=seed, observer=Observer(tracer=tracer), **params), steps


@given(st.lists(st.integers(0, 5), min_size=6, max_size=6), st.integers(0, 24))
def test_the_neighbours_and_their_conflicts_agree_with_brute_force(rows, move):
    board = Board(queens.parse(6, placed=[(rows[2], 2)]), unlimited_run())
    board.load(np.array(rows))
    assert board.conflicts == conflicts_of(rows)
    assert sorted(map(board.target, range(board.moves))) == [
        (row, col) for row in range(6) for col in (0, 1, 3, 4, 5) if row != rows[col]
    ]
    expected = board.conflicts + board.change(move)
    board.make(move)
    assert board.conflicts == expected == conflicts_of(board.row)


# Russell and Norvig give 14%, 4 and 3; and 94%, 21 and 64. The first row here is exact, by dynamic
# programming over all 8⁸ boards. The second is from 100,000 starts of an independent program.
@pytest.mark.parametrize(
    ("sideways", "rate", "solved", "stuck"), [(0, 0.14033, 4.075, 3.060), (100, 0.943, 19.0, 62.9)]
)
def test_hill_climbing_has_the_textbooks_rates_and_steps(sideways, rate, solved, stuck):
    solver = driver("queens", "hill_climbing", sideways=sideways)
    runs = [solver.run(EIGHT, repetition) for repetition in range(10_000)]
    won, steps = np.array([(run.status == "solved", run.iterations) for run in runs]).T
    for sample, expected in ((won, rate), (steps[won == 1], solved), (steps[won == 0], stuck)):
        assert abs(sample.mean() - expected) < 3 * sample.std() / math.sqrt(len(sample))


@pytest.mark.parametrize("first_choice", [False, True])
def test_a_climb_descends_and_ends_where_no_move_is_better(first_choice):
    def best_beside(squares):
        rows = [row for row, _ in sorted(squares, key=lambda square: square[1])]
        return min(conflicts_of([*rows[:c], r, *rows[c + 1 :]]) for r in range(8) for c in range(8))

    steepest = []
    for seed in range(10):
        result, steps = traced("hill_climbing", seed=seed, first_choice=first_choice)
        counts = [count for _, count in steps]
        assert counts == sorted(set(counts), reverse=True)
        assert len(steps) - 1 == result.iterations
        assert counts[-1] == best_beside(steps[-1][0])
        steepest.append(counts[1:] == [best_beside(squares) for squares, _ in steps[:-1]])
    assert all(steepest) != first_choice


@pytest.mark.parametrize(("algorithm", "params"), [*LOCAL, ("min_conflicts", {})])
def test_a_trace_has_the_true_conflicts_and_changes_nothing(algorithm, params):
    instance = queens.parse(8, placed="1,0 5,2")
    result, steps = traced(algorithm, instance, **params)
    assert [count for _, count in steps] == [conflicts([*s, *instance.placed]) for s, _ in steps]
    assert steps[-1][1] == 0
    plain = solve(instance, algorithm, seed=1, **params)
    assert result[:6] == plain[:6]
    assert result.solution == plain.solution


@pytest.mark.parametrize(("algorithm", "params"), LOCAL)
def test_completions_and_seeds(algorithm, params):
    solver = driver("queens", algorithm, **params)
    for n, placed in ((1, 0), (1, 1), (4, 0), (8, 3), (8, 7), (8, 8), (12, 6)):
        for instance in islice(completions(n, "first", 1, placed), 2):
            assert solver.run(instance).verified
    one, again, other = (solver.run(queens.parse(10), number).solution for number in (1, 1, 2))
    assert one == again != other


def test_annealing_goes_uphill_only_while_it_is_warm():
    for temperature, rises in ((0, False), ("-0.0", False), (5, True)):
        counts = [count for _, count in traced("annealing", temperature=temperature, steps=200)[1]]
        assert (counts != sorted(counts, reverse=True)) == rises


def test_a_trace_numbers_the_steps_and_the_restarts():
    seen = []
    observer = Observer(tracer=Tracer(lambda *event: None, 10**6, seen.append))
    result = solve(queens.parse(12), "hill_climbing", restarts=1000, observer=observer)
    changes = {(b["step"] - a["step"], b["restarts"] - a["restarts"]) for a, b in pairwise(seen)}
    assert changes == {(1, 0), (0, 1)}
    assert seen[-1]["step"] == result.iterations


def test_the_best_of_a_generation_is_never_lost():
    result, steps = traced("genetic", queens.parse(30), generations=40, population=20)
    counts = [count for _, count in steps[1:]]
    assert counts == sorted(counts, reverse=True)
    assert result.iterations == 40
    assert result.generated == 20 + 40 * 19


@pytest.mark.parametrize("algorithm", ["hill_climbing", "annealing", "genetic"])
def test_they_give_up_and_keep_to_limits(algorithm):
    assert [solve(queens.parse(n), algorithm).status for n in (2, 3)] == ["gave_up"] * 2
    stopped = solve(queens.parse(100), algorithm, limits=Limits(nodes=7))
    assert stopped.status == "node_limit"
    assert stopped.iterations == 7


def test_restarts_without_a_move_still_meet_the_time_limit():
    result = solve(queens.parse(2), "hill_climbing", restarts=10**15, limits=Limits(time=0.05))
    assert result.status == "time_limit"
    assert result.iterations == 0
