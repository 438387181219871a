import random
from collections import Counter
from itertools import permutations, product

import pytest

from boardsearch import InputError, Limits, knight, solve
from boardsearch.core.result import Answer, Status, WrongAnswerError, counted, solved
from boardsearch.jit.compiling import modules_of
from boardsearch.knight.algorithms import greedy
from boardsearch.knight.heuristics.warnsdorff import Warnsdorff
from boardsearch.knight.instance import Tour
from boardsearch.knight.rules import why_impossible
from boardsearch.knight.verifier import verify
from boardsearch.knight.walk import new_walk
from boardsearch.runtime.counts import Counts
from boardsearch.runtime.run import unlimited_run
from tests import known
from tests.running import driver

COUNTS = {
    (r["quantity"], int(r["rows"]), int(r["cols"]), r["start_row"], r["start_col"]): int(r["value"])
    for r in known.table("knights.csv")
}
HEURISTICS = ["fixed", "warnsdorff", "pohl", "roth", "squirrel_cull", "random"]


def starts(rows, cols):
    return product(range(rows), range(cols))


@pytest.mark.parametrize("prune", [False, True])
@pytest.mark.parametrize("heuristic", HEURISTICS)
def test_counts(heuristic, prune):
    solver = driver("knight", "backtracking", heuristic, prune=prune, precheck=not prune)
    shapes = [(1, 1), (4, 4), (5, 5)] + [(3, 10), (4, 7), (8, 3)] * (heuristic != "squirrel_cull")
    for rows, cols in shapes:
        # The board's mirror symmetries save three quarters of the work.
        quarter = Counter(
            (min(r, rows - 1 - r), min(c, cols - 1 - c)) for r, c in starts(rows, cols)
        )
        counts = {
            start: solver.run(Tour(rows, cols, start, task="count")).solution_count
            for start in quarter
        }
        assert (
            sum(quarter[start] * counts[start] for start in quarter)
            == COUNTS["directed_tours", *sorted((rows, cols)), "", ""]
        )


@pytest.mark.parametrize(
    ("heuristic", "prune", "rows", "cols"),
    [
        *((h, True, 6, 6) for h in HEURISTICS),
        ("fixed", False, 3, 10),
        ("roth", False, 3, 10),
        ("fixed", True, 5, 6),
        ("fixed", True, 3, 14),
    ],
)
def test_closed_counts(heuristic, prune, rows, cols):
    result = solve(
        Tour(rows, cols, (1, 2), closed=True, task="count"), "backtracking", heuristic, prune=prune
    )
    assert result.solution_count == COUNTS["undirected_closed", rows, cols, "", ""]
    assert result.verified


def test_the_verifier_knows_the_counts_from_each_start():
    for (quantity, rows, cols, row, col), count in COUNTS.items():
        if quantity == "directed_tours_from_start":
            assert verify(Tour(rows, cols, (int(row), int(col)), task="count"), counted(count))
            assert verify(Tour(cols, rows, (int(col), int(row)), task="count"), counted(count))


@pytest.mark.parametrize(
    ("order", "entered"),
    [
        ("12345678", 3_242_065),
        ("43218765", 8_250_733),
        ("56781234", 27_241_113),
        ("87654321", 251_825_408),
    ],
)
def test_plain_backtracking_on_the_chessboard(order, entered):
    result = solve(knight.parse(8, order=order), "backtracking", "fixed")
    assert result.iterations == entered
    assert result.backtracks == entered - 64
    assert result.verified


def test_searching_to_the_end_and_the_precheck():
    tour = knight.parse(5, "0,1")
    searched, checked = (
        solve(tour, "backtracking", "fixed", precheck=precheck) for precheck in (False, True)
    )
    assert searched.status == "unsolvable"
    assert searched.iterations == 1_829_421
    assert searched.verified
    assert checked.status == "unsolvable"
    assert checked.iterations == 0
    assert checked.verified


def test_the_bitboard_kernel_equals_the_general_one():
    tours = [
        Tour(5, 5),
        Tour(3, 10, closed=True),
        Tour(4, 5, task="count"),
        Tour(1, 1),
        Tour(1, 1, closed=True),
    ]

    def outcomes(tuned):
        results = [
            solve(tour, "backtracking", "fixed", precheck=False, tuned=tuned) for tour in tours
        ]
        assert {result.tuned for result in results} == {tuned}
        return [
            (r.status, r.solution, r.solution_count, r.iterations, r.backtracks) for r in results
        ]

    assert outcomes(True) == outcomes(False)


def test_the_rules_agree_with_search():
    solver = driver("knight", "backtracking", precheck=False, prune=True)
    for rows, cols, closed in product(range(1, 6), range(1, 9), (False, True)):
        for start in starts(rows, cols) if rows * cols <= 28 else ():
            tour = Tour(rows, cols, start, closed=closed)
            result = solver.run(tour)
            assert result.status == ("unsolvable" if why_impossible(tour) else "solved")
            assert result.verified


def test_the_default_solver_is_right_up_to_12x12():
    for rows, cols, closed in product(range(1, 13), range(1, 13), (False, True)):
        for start in starts(rows, cols):
            result = solve(Tour(rows, cols, start, closed=closed))
            assert result.status in ("solved", "unsolvable")
            assert result.verified


def test_the_default_solver_on_large_boards():
    draws = random.Random(1)
    shapes = [
        (1000, 1000),
        (999, 999),
        *(
            (draws.randint(5, most), draws.randint(5, 1000))
            for most in [6, 12, 40] * 60 + [1000] * 15
        ),
    ]
    for (rows, cols), closed in product(shapes, (False, True)):
        rows, cols = draws.sample([rows, cols], 2)
        tour = Tour(rows, cols, (draws.randrange(rows), draws.randrange(cols)), closed=closed)
        assert solve(tour).verified, tour


@pytest.mark.parametrize(
    ("heuristic", "largest", "failures"),
    [
        ("warnsdorff", 74, [41, 52, 59, 60, 66, 74]),
        ("roth", 318, [248, 318]),
        ("squirrel_cull", 400, [74]),
    ],
)
def test_the_known_failures_from_the_corner(heuristic, largest, failures):
    solver = driver("knight", "greedy", heuristic)
    statuses = {side: solver.run(Tour(side, side)).status for side in range(5, largest + 1)}
    assert {
        side: status for side, status in statuses.items() if status != "solved"
    } == dict.fromkeys(failures, "gave_up")


def failures_over_all_orders(start):
    """This calls the kernel of `greedy` itself, since whole runs would take ten times as long."""
    run = unlimited_run()
    walk = new_walk(Tour(8, 8, start, "12345678"), run)
    free = walk.free.copy()
    degree = walk.degree.copy()
    heuristic = Warnsdorff()
    follow = greedy._follow.compiled_with(modules_of(heuristic))
    counts = Counts()
    counts.start(run)
    failures = 0
    for steps in permutations(walk.step.tolist()):
        walk.free[:] = free
        walk.degree[:] = degree
        walk.length[0] = 0
        walk.step[:] = steps
        failures += not follow(walk, heuristic, counts)
    return failures


def test_warnsdorffs_failures_over_all_orders_and_starts():
    # A symmetry of the board permutes the orders, so one start stands for all its images.
    weights = Counter(tuple(sorted((min(r, 7 - r), min(c, 7 - c)))) for r, c in starts(8, 8))
    failures = {start: failures_over_all_orders(start) for start in weights}
    assert sum(weights[start] * failures[start] for start in weights) == 78_832
    solver = driver("knight", "greedy")
    orders = map("".join, permutations("12345678"))
    statuses = Counter(solver.run(Tour(8, 8, (0, 0), order)).status for order in orders)
    assert statuses["gave_up"] == failures[0, 0] > 0


def test_pohls_rule_against_a_plain_version():
    for start in starts(7, 8):
        free = set(starts(7, 8)) - {start}
        path = [start]

        def onward(square, free=free):
            return [
                s
                for dr, dc in known.KNIGHT_MOVES
                if (s := (square[0] + dr, square[1] + dc)) in free
            ]

        while options := onward(path[-1]):
            path.append(
                min(options, key=lambda s: (len(onward(s)), sum(len(onward(t)) for t in onward(s))))
            )
            free.remove(path[-1])
        result = solve(Tour(7, 8, start), "greedy", "pohl")
        assert result.iterations == len(path)
        assert result.solution == (None if free else [8 * r + c for r, c in path])


def test_random_ties_follow_the_seed():
    one, again, other = (
        solve(
            Tour(10, 10), "backtracking", "random", seed=seed, limits=Limits(nodes=10**6)
        ).solution
        for seed in (1, 1, 2)
    )
    assert one == again != other


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ((5, "5,0"), "off the 5x5 board"),
        ((5, "0,0", "12345677"), "not a permutation"),
        ((2001,), "limit is 2,000"),
        (("5x",), "not a size"),
        ((5, "a1"), "not a square"),
    ],
)
def test_bad_instances(arguments, complaint):
    with pytest.raises(InputError, match=complaint):
        knight.parse(*arguments)


def test_the_verifier_refuses_wrong_answers():
    good = list(solve(Tour(5, 5)).solution)
    wrong = [
        (Tour(5, 5), solved(path))
        for path in (
            good[:-1],
            good[::-1],
            [*good[:-1], good[-3]],
            [0, *good[2:], good[1]],
            [*good[:-1], -1],
        )
    ]
    wrong += [
        (Tour(5, 5, closed=True), solved(good)),
        (Tour(50, 50), Answer(Status.UNSOLVABLE)),
        (Tour(5, 5, task="count"), counted(303)),
    ]
    for tour, answer in wrong:
        with pytest.raises(WrongAnswerError):
            verify(tour, answer)
