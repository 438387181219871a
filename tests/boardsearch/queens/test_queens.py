from itertools import islice, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from boardsearch import InputError, Observer, queens, solve
from boardsearch.core.result import Answer, Status, WrongAnswerError, counted, solved
from boardsearch.jit.compaction import PATHS
from boardsearch.queens.generators import completions
from boardsearch.queens.verifier import verify
from tests import known
from tests.running import driver

ROWS = known.table("queens.csv")
SYSTEMATIC = [
    ("backtracking", None),
    ("bitmask", None),
    *(("forward_checking", name) for name in ("in_order", "mrv", "mrv_centre")),
]
SEVEN = [
    rows
    for rows in permutations(range(7))
    if len({r + c for c, r in enumerate(rows)}) == len({r - c for c, r in enumerate(rows)}) == 7
]


@pytest.mark.parametrize(("algorithm", "heuristic"), [*SYSTEMATIC, ("fast_count", None)])
def test_counts(algorithm, heuristic):
    solver = driver("queens", algorithm, heuristic)
    for row in ROWS[:13]:
        result = solver.run(queens.parse(row["n"], "count", distinct=True))
        assert (result.solution_count, result.distinct_count) == (
            int(row["solutions"]),
            int(row["fundamental"]),
        )
        assert (result.status, result.verified) == (
            "solved" if result.solution_count else "unsolvable",
            True,
        )
        if algorithm in ("backtracking", "bitmask"):
            assert result.iterations == result.backtracks == int(row["placements_all"])
        if algorithm == "backtracking":
            assert result.generated == int(row["tested_all"])


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("path", PATHS)
def test_fast_count_on_every_vector_path(monkeypatch, path, threads):
    usual = [solve(queens.parse(n, "count"), "fast_count").iterations for n in range(1, 15)]
    monkeypatch.setenv("BOARDBENCH_VECTORS", path)
    try:
        results = [
            solve(queens.parse(n, "count"), "fast_count", threads=threads) for n in range(1, 15)
        ]
    except InputError:
        pytest.skip(f"this CPU cannot run {path}")
    assert [result.solution_count for result in results] == [
        int(row["solutions"]) for row in ROWS[:14]
    ]
    assert [result.iterations for result in results] == usual


def test_first_solutions():
    for row in ROWS:
        plain, masked = (
            solve(queens.parse(row["n"]), name) for name in ("backtracking", "bitmask")
        )
        assert plain.generated == int(row["tested_first"])
        assert (plain.solution, plain.iterations, plain.backtracks) == (
            masked.solution,
            masked.iterations,
            masked.backtracks,
        )
        if row["placements_first"]:
            assert plain.iterations == int(row["placements_first"])
            assert (plain.solution or []) == list(map(int, row["first_solution"].split()))


@given(st.permutations(range(7)), st.sets(st.integers(0, 6)), st.sampled_from(SEVEN), st.booleans())
def test_completions_agree_with_brute_force(rows, columns, solution, solvable):
    placed = [((solution if solvable else rows)[col], col) for col in columns]
    try:
        instance = queens.parse(7, "all", placed)
    except InputError:
        return
    expected = [list(rows) for rows in SEVEN if all(rows[col] == row for row, col in placed)]
    for algorithm, heuristic in SYSTEMATIC:
        found = []
        result = solve(
            instance,
            algorithm,
            heuristic,
            observer=Observer(solution=lambda s, found=found: not found.append(s)),
        )
        assert (sorted(found), result.solution_count, result.verified) == (
            expected,
            len(expected),
            True,
        )
    repaired = solve(queens.parse(7, "first", placed), "min_conflicts")
    assert repaired.solution in expected if expected else repaired.status == "gave_up"


def test_a_listener_that_has_had_enough_still_gets_the_count():
    found = []
    result = solve(
        queens.parse(8, "all"),
        observer=Observer(solution=lambda s: not found.append(s) and len(found) < 5),
    )
    assert (len(found), result.solution_count) == (5, 92)


@pytest.mark.parametrize("algorithm", ["backtracking", "bitmask", "forward_checking"])
def test_a_long_listing_comes_whole_and_in_order(algorithm):
    found = []
    listener = Observer(solution=lambda solution: not found.append(solution))
    heuristic = "in_order" if algorithm == "forward_checking" else None
    result = solve(queens.parse(11, "all"), algorithm, heuristic, observer=listener)
    assert (result.verified, len(found), found) == (True, 2680, sorted(found))


def test_min_conflicts():
    solver = driver("queens", "min_conflicts")
    statuses = {n: solver.run(queens.parse(n)).status for n in [*range(1, 60), 100_000]}
    assert {n: status for n, status in statuses.items() if status != "solved"} == {
        2: "gave_up",
        3: "gave_up",
    }
    one, again, other = (
        solver.run(queens.parse(50), repetition).solution for repetition in (1, 1, 2)
    )
    assert one == again != other


def test_mrv_centre_places_a_hundred():
    assert solve(queens.parse(100), "forward_checking", "mrv_centre").verified


@pytest.mark.parametrize(
    ("n", "placed"), [(1, 1), (8, 3), (20, 10), (20, 20), (200, 150), (20_000, 50)]
)
def test_generated_completions_can_be_completed(n, placed):
    for instance in islice(completions(n, "first", 1, placed), 3):
        assert len(instance.placed) == placed
        assert solve(instance).status == "solved"


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ((8, "first", "0,0 3,3"), "0,0 and 3,3 attack each other along a diagonal"),
        ((8, "first", "0,0 0,5"), "along a row"),
        ((8, "first", "8,0"), "off the 8x8 board"),
        ((0,), "too small"),
        ((10**8,), "limit is 10,000,000"),
        ((8, "cuont"), "did you mean 'count'"),
    ],
)
def test_bad_instances(arguments, complaint):
    with pytest.raises(InputError, match=complaint):
        queens.parse(*arguments)


@pytest.mark.parametrize(
    ("instance", "answer"),
    [
        *(
            (queens.parse(4), solved(rows))
            for rows in (
                [0, 1, 2, 3],
                [3, 2, 1, 0],
                [1, 3, 1, 3],
                [1, 3, 0],
                [1, 3, 0, 6],
                [-1, 3, 0, 2],
            )
        ),
        (queens.parse(4, placed="2,0"), solved([1, 3, 0, 2])),
        (queens.parse(40), Answer(Status.UNSOLVABLE)),
        (queens.parse(8, "count"), counted(91)),
        (queens.parse(8, "count", distinct=True), counted(92, 11)),
        (queens.parse(8), counted(92)),
    ],
)
def test_the_verifier_refuses_wrong_answers(instance, answer):
    with pytest.raises(WrongAnswerError):
        verify(instance, answer)


def test_a_count_past_the_table_is_not_called_verified():
    assert verify(queens.parse(25, "count"), counted(1)) is None
