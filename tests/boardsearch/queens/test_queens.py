import random
from contextlib import suppress
from dataclasses import replace
from itertools import islice, permutations
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from boardsearch import InputError, Limits, Observer, queens, solve
from boardsearch.core.result import Answer, Status, WrongAnswerError, counted, solved
from boardsearch.jit.compaction import PATHS
from boardsearch.queens.counting import halves
from boardsearch.queens.generators import completions
from boardsearch.queens.verifier import verify
from tests import known
from tests.running import driver

ROWS = known.table("queens.csv")
SYSTEMATIC = [
    ("backtracking", None),
    ("bitmask", None),
    *(("forward_checking", name) for name in ("in_order", "mrv", "mrv_centre")),
    *(("arc_consistency", name) for name in ("in_order", "mrv")),
    ("dancing_links", None),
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
        assert result.solution_count == int(row["solutions"])
        assert result.distinct_count == int(row["fundamental"])
        assert result.status == ("solved" if result.solution_count else "unsolvable")
        assert result.verified
        if algorithm in ("backtracking", "bitmask"):
            assert result.iterations == result.backtracks == int(row["placements_all"])
        if algorithm == "backtracking":
            assert result.generated == int(row["tested_all"])


@pytest.mark.parametrize(("n", "iterations"), [(8, 259), (14, 3_890_312), (18, 7_589_578_511)])
def test_the_iterations_of_fast_count_when_it_backtracks(n, iterations):
    assert solve(queens.parse(n, "count"), "fast_count", join=False).iterations == iterations


@pytest.mark.parametrize(("n", "joins"), [(17, False), (18, True), (22, True), (23, False)])
def test_fast_count_joins_where_that_is_faster(n, joins):
    # Joining starts by listing half boards, for which this is too little memory.
    result = solve(queens.parse(n, "count"), limits=Limits(nodes=10**8, memory=10**7))
    assert result.status == ("memory_limit" if joins else "node_limit")


def test_joining_halves_gives_the_known_counts_on_any_number_of_threads():
    one, three = (driver("queens", "fast_count", join=True, threads=count) for count in (1, 3))
    for row in ROWS[3:16]:
        instance = queens.parse(int(row["n"]), "count")
        alone = one.run(instance)
        shared = three.run(instance)
        assert alone.solution_count == shared.solution_count == int(row["solutions"])
        assert alone.iterations == shared.iterations
    with pytest.raises(InputError, match="can join halves for n from 4 to 22"):
        one.run(queens.parse(3, "count"))


def test_bands_are_sorted_in_pieces_between_looks_at_the_clock(monkeypatch):
    looks = []
    whole = halves.list_bands(12, mock.Mock())
    for piece in (halves._PIECE, 10):
        monkeypatch.setattr(halves, "_PIECE", piece)
        bands = halves.list_bands(12, run := mock.Mock())
        assert bands.outer.tolist() == whole.outer.tolist()
        looks.append(run.check.call_count)
    assert looks[1] - looks[0] >= len(whole.outer) // 10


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
        assert plain.solution == masked.solution
        assert plain.iterations == masked.iterations
        assert plain.backtracks == masked.backtracks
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
        assert sorted(found) == expected
        assert result.solution_count == len(expected)
        assert result.verified
    repaired = solve(queens.parse(7, "first", placed), "min_conflicts")
    assert repaired.solution in expected if expected else repaired.status == "gave_up"


@pytest.mark.parametrize(("algorithm", "heuristic"), SYSTEMATIC)
def test_seeded_completions_on_ten_queens(algorithm, heuristic):
    solver = driver("queens", algorithm, heuristic)
    rng = random.Random(1)
    outcomes = set()
    for _ in range(60):
        placed = zip(rng.sample(range(10), 3), rng.sample(range(10), 3), strict=True)
        with suppress(InputError):
            board = queens.parse(10, "count", placed)
            count = solver.run(board)
            first = solver.run(replace(board, task="first"))
            # The verifier has counted them again by brute force.
            assert count.verified
            assert first.verified
            assert first.status == count.status
            outcomes.add(count.status)
    assert outcomes == {"solved", "unsolvable"}


def test_arc_consistency_searches_the_tree_of_the_definition():
    def placements(domains, column):
        while unsupported := [
            (c, r)
            for c, rows in enumerate(domains)
            for r in rows
            for d, others in enumerate(domains)
            if c != d and all(abs(r - s) in (0, abs(c - d)) for s in others)
        ]:
            domains = [
                {r for r in rows if (c, r) not in unsupported} for c, rows in enumerate(domains)
            ]
        return sum(
            1 + placements([*domains[:column], {row}, *domains[column + 1 :]], column + 1)
            for row in (domains[column] if column < len(domains) else ())
        )

    solver = driver("queens", "arc_consistency", "in_order")
    for n in range(1, 10):
        assert solver.run(queens.parse(n, "count")).iterations == placements([set(range(n))] * n, 0)


def test_a_listener_that_has_had_enough_still_gets_the_count():
    found = []
    result = solve(
        queens.parse(8, "all"),
        observer=Observer(solution=lambda s: not found.append(s) and len(found) < 5),
    )
    assert len(found) == 5
    assert result.solution_count == 92


@pytest.mark.parametrize("algorithm", ["backtracking", "bitmask", "forward_checking"])
def test_a_long_listing_comes_whole_and_in_order(algorithm):
    found = []
    listener = Observer(solution=lambda solution: not found.append(solution))
    heuristic = "in_order" if algorithm == "forward_checking" else None
    result = solve(queens.parse(11, "all"), algorithm, heuristic, observer=listener)
    assert result.verified
    assert len(found) == 2680
    assert found == sorted(found)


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


def test_a_distinct_count_is_verified_only_if_it_is_given(plugin):
    plugin("""
        @queens.algorithm(tasks=["count"])
        def recited(instance, distinct=0):
            return Found(count=92, distinct=distinct or None)
    """)
    asked = queens.parse(8, "count", distinct=True)
    results = [solve(asked, "recited", distinct=number) for number in (0, 12, 11)]
    assert [(result.status, result.verified) for result in results] == [
        ("solved", None),
        ("solved", True),
        ("invalid", False),
    ]
    assert solve(queens.parse(8, "count"), "recited").verified
