from functools import cache
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from boardsearch import Limits, solve, tiles
from boardsearch.base.errors import InputError
from boardsearch.core.result import GENERATED, ITERATIONS
from boardsearch.jit.compaction import PATHS
from boardsearch.runtime.run import Run
from boardsearch.tiles.generators import random_walks, uniform_boards
from boardsearch.tiles.instance import GOALS, Puzzle, make_goal
from tests import known
from tests.running import driver

OPTIMAL = [
    ("bfs", None, {}),
    ("bidirectional_bfs", None, {}),
    *(("astar", "manhattan", {"tie_break": tie}) for tie in ("high_g", "low_g", "fifo", "lifo")),
    *(
        ("astar", name, {})
        for name in ("zero", "misplaced", "linear_conflict", "walking_distance", "pdb")
    ),
    *(
        ("idastar", name, {})
        for name in (
            "manhattan",
            "linear_conflict",
            "walking_distance",
            "pdb",
            "max(pdb, linear_conflict)",
        )
    ),
    ("idastar_batched", "manhattan", {}),
    ("idastar_batched", "pdb", {}),
    ("idastar_batched", "pdb", {"reflect": False}),
]


@cache
def small_puzzles():
    """Boards with their true distances: the goal, the deepest, and an even spread between."""
    found = []
    for rows, cols, name in [
        (2, 2, "snail"),
        (3, 2, "blank_last"),
        (2, 4, "snail"),
        (3, 3, "blank_last"),
        (3, 3, "snail"),
    ]:
        goal = make_goal(name, rows, cols)
        boards = list(known.distances(goal, cols).items())
        for board, distance in [*boards[:3], *boards[:: len(boards) // 12], boards[-1]]:
            found.append((Puzzle(rows, cols, board, goal), distance))
    return found


@pytest.mark.parametrize(("algorithm", "heuristic", "params"), OPTIMAL)
def test_optimal_solvers_agree_with_breadth_first_search(algorithm, heuristic, params):
    solver = driver("tiles", algorithm, heuristic, **params)
    for puzzle, distance in small_puzzles():
        result = solver.run(puzzle)
        assert result.path_length == distance
        assert result.verified
        assert result.claims_optimal


@pytest.mark.parametrize("weight", [1.1, 1.5, 3])
@pytest.mark.parametrize("heuristic", ["manhattan", "pdb"])
def test_weighted_paths_stay_within_the_weight(heuristic, weight):
    solver = driver("tiles", "astar", heuristic, weight=weight)
    for puzzle, distance in small_puzzles():
        result = solver.run(puzzle)
        assert distance <= result.path_length <= weight * distance
        assert result.claims_optimal is False


@pytest.mark.parametrize(
    ("algorithm", "heuristic"),
    [
        ("greedy", None),
        ("beam", None),
        ("reduction", None),
        ("astar", "misplaced_with_blank"),
        ("idastar", "misplaced_with_blank"),
    ],
)
def test_other_solvers_find_paths_and_claim_nothing(algorithm, heuristic):
    solver = driver("tiles", algorithm, heuristic)
    for puzzle, distance in small_puzzles():
        if distance < 25:
            result = solver.run(puzzle)
            assert result.verified
            assert result.claims_optimal is False


def test_astar_reopens_under_an_inconsistent_heuristic(plugin):
    plugin("""
        @tiles.heuristic(admissible=True)
        def patchy(board, home, cols):
            total = 0
            for cell, tile in enumerate(board):
                if tile:
                    total += abs(cell // cols - home[tile] // cols)
                    total += abs(cell % cols - home[tile] % cols)
            return total if (board[0] + 3 * board[2]) % 3 else 0
    """)
    solver = driver("tiles", "astar", "patchy")
    assert [solver.run(p).path_length for p, _ in small_puzzles()] == [
        d for _, d in small_puzzles()
    ]


def test_a_narrow_beam_gives_up_and_never_says_unsolvable():
    solver = driver("tiles", "beam", width=1)
    assert {solver.run(puzzle).status for puzzle, _ in small_puzzles()} == {"solved", "gave_up"}


@pytest.mark.parametrize("row", known.table("classic_astar.csv"), ids=lambda row: row["iterations"])
def test_classic_astar_is_the_published_program(row):
    puzzle = tiles.parse(row["tiles"])
    result = solve(puzzle, "classic_astar")
    assert result.path_length == int(row["path_length"])
    assert result.iterations == int(row["iterations"])
    assert solve(puzzle, "idastar").path_length == int(row["optimal_length"])


def test_classic_astar_stops_at_its_cap():
    result = solve(tiles.parse("8 6 7 2 5 4 3 0 1"), "classic_astar")
    assert result.status == "node_limit"
    assert result.iterations == 65_536


@pytest.mark.parametrize(
    ("board", "length"), [("5 1 4 2 3 0 7 8 6", 15), ("8 7 0 6 5 4 3 2 1", 26)]
)
def test_boards_that_other_solvers_got_wrong(board, length):
    assert solve(tiles.parse(board), "idastar", "linear_conflict").path_length == length


@given(st.integers(2, 10), st.integers(2, 10), st.randoms(use_true_random=False))
def test_reduction_solves_any_shape_and_goal(rows, cols, random):
    goal = tuple(random.sample(range(rows * cols), rows * cols))
    puzzle = next(uniform_boards(Puzzle(rows, cols, goal, goal), 0))
    assert solve(puzzle, "reduction").verified


def test_the_default_solver_is_optimal_on_a_small_board():
    result = solve(tiles.parse("8 6 7 2 5 4 3 0 1"))
    assert result.path_length == 31
    assert result.claims_optimal


def test_large_boards_pack_into_several_words():
    goal = make_goal("snail", 10, 9)
    for puzzle in islice(random_walks(Puzzle(10, 9, goal, goal), 2, 14, undo=False), 5):
        lengths = {
            solve(puzzle, name).path_length for name in ("astar", "idastar", "bidirectional_bfs")
        }
        assert len(lengths) == 1


@pytest.mark.parametrize("number", [9, 12, 19, 30, 42, 55, 79])
def test_korfs_counts(number):
    row = known.table("korf100.csv", known.published("reference"))[number - 1]
    result = solve(tiles.parse(row["tiles"], goal="blank_first"), "idastar", "manhattan")
    expected = [
        int(row[key]) for key in ("optimal_length", "idastar_expanded", "idastar_generated")
    ]
    assert [result.path_length, result.expanded, result.generated] == expected


def test_the_published_5_5_5_figures():
    rows = known.table("korf100.csv", known.published("reference"))
    solver = driver("tiles", "idastar", "pdb", partition="5-5-5")
    results = [solver.run(tiles.parse(row["tiles"], goal="blank_first")) for row in rows]
    assert [result.path_length for result in results] == [
        int(row["optimal_length"]) for row in rows
    ]
    assert sum(result.initial_h for result in results) == 4231
    assert sum(result.generated for result in results) // 100 == 925_473


def thresholds(monkeypatch, solver, puzzle):
    """The counters after each finished threshold, and the result."""
    seen = []
    repeat = Run.repeat

    def spy(run, *args):
        signal = repeat(run, *args)
        seen.append((signal, run.counters[ITERATIONS], run.counters[GENERATED]))
        return signal

    solver.run(puzzle)
    with monkeypatch.context() as patch:
        patch.setattr(Run, "repeat", spy)
        result = solver.run(puzzle)
    return seen[: [signal for signal, *_ in seen].index(1)], result


def batched_cases():
    for rows, cols, steps in [
        (3, 3, 60),
        (2, 6, 90),
        (4, 4, 50),
        (5, 5, 44),
        (8, 3, 44),
        (2, 10, 90),
    ]:
        for index, name in enumerate(GOALS):
            goal = make_goal(name, rows, cols)
            yield next(random_walks(Puzzle(rows, cols, goal, goal), index, steps, undo=False))


@pytest.mark.parametrize("path", PATHS)
def test_batches_count_what_idastar_counts_on_every_vector_path(monkeypatch, path):
    cases = [p for p in batched_cases() if solve(p, "idastar", limits=Limits(nodes=10**7)).verified]
    assert len(cases) > 12
    usual = [driver("tiles", "idastar_batched").run(puzzle) for puzzle in cases]
    monkeypatch.setenv("BOARDBENCH_VECTORS", path)
    for puzzle, other in zip(cases, usual, strict=True):
        try:
            batched, result = thresholds(monkeypatch, driver("tiles", "idastar_batched"), puzzle)
        except InputError:
            pytest.skip(f"this CPU cannot run {path}")
        plain, expected = thresholds(monkeypatch, driver("tiles", "idastar"), puzzle)
        assert batched == plain
        assert result.path_length == expected.path_length
        assert result.generated == other.generated
        assert result.solution == other.solution


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    ("heuristic", "params"),
    [
        ("manhattan", {}),
        ("pdb", {"partition": "5-5-5"}),
        ("pdb", {"partition": "5-5-5", "reflect": False}),
    ],
)
def test_threads_and_pattern_batches_count_the_same(monkeypatch, heuristic, params, threads):
    goal = make_goal("blank_last", 4, 4)
    for puzzle in islice(random_walks(Puzzle(4, 4, goal, goal), 4, 70, undo=False), 4):
        plain, expected = thresholds(
            monkeypatch, driver("tiles", "idastar", heuristic, **params), puzzle
        )
        batched, result = thresholds(
            monkeypatch,
            driver("tiles", "idastar_batched", heuristic, threads=threads, **params),
            puzzle,
        )
        assert batched == plain
        assert result.path_length == expected.path_length
        assert result.verified


@pytest.mark.parametrize(("rows", "cols"), [(2, 9), (2, 10), (10, 2), (3, 10), (4, 9), (6, 6)])
def test_patterns_on_the_widest_boards(rows, cols):
    goal = make_goal("blank_last", rows, cols)
    tiles = range(1, rows * cols)
    partition = " / ".join(" ".join(map(str, tiles[at : at + 2])) for at in range(0, len(tiles), 2))
    algorithms = ["idastar", "idastar_batched"][: 1 + (rows * cols <= 25)]
    for puzzle in islice(random_walks(Puzzle(rows, cols, goal, goal), 1, 20, undo=False), 5):
        length = driver("tiles", "idastar").run(puzzle).path_length
        for algorithm in algorithms:
            result = driver("tiles", algorithm, "pdb", partition=partition).run(puzzle)
            assert result.path_length == length
            assert result.verified
