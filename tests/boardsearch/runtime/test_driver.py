"""What holds for every solver of every problem."""

import collections
import importlib
import inspect
import pkgutil
import subprocess
import sys
from dataclasses import replace

import numba
import pytest

import boardsearch
from boardsearch import Limits, Observer, Result, knight, queens, search, solve, tiles
from boardsearch.core.problem import find_problem
from boardsearch.core.result import counted
from boardsearch.core.solver import make_solver
from boardsearch.jit.compiling import kernel
from boardsearch.runtime import run
from boardsearch.runtime.counts import Counts
from boardsearch.runtime.driver import Driver
from boardsearch.runtime.meter import Meter
from boardsearch.runtime.run import LimitError, Run
from boardsearch.runtime.tracing import Tracer
from boardsearch.solving import choose
from tests.running import MEASURED, driver

HARD_BOARD = tiles.parse([0, *range(24, 0, -1)])
EASY = {
    "tiles": [tiles.parse("5 3 6 1 8 4 7 2 0")],
    # All the problems that `search.problem` defines run the same compiled searches.
    "pancake": [search.declared("pancake").parse("3 0 5 1 4 2")],
    "queens": [queens.parse(15), queens.parse(9, "count")],
    "knight": [
        knight.parse(6, "1,2", closed=True),
        knight.parse("3x10", closed=True, task="count"),
    ],
}
ALGORITHMS = [(name, algorithm) for name in EASY for algorithm in find_problem(name).algorithms]


def easy(problem, algorithm):
    return next(
        one
        for one in EASY[problem]
        if one.task in find_problem(problem).algorithms[algorithm].tasks
    )


def unmeasured(result):
    untimed = result.improvements and [one | {"seconds": 0} for one in result.improvements]
    zeros = dict.fromkeys(set(MEASURED).intersection(Result._fields), 0)
    return result._replace(**zeros, improvements=untimed)


@pytest.mark.parametrize(("problem", "algorithm"), ALGORITHMS)
def test_pausing_changes_nothing(monkeypatch, problem, algorithm):
    whole = driver(problem, algorithm).run(easy(problem, algorithm))
    monkeypatch.setattr(run, "_LARGEST_SLICE", 3)
    monkeypatch.setattr("boardsearch.runtime.driver.FIRST_SLICE", 1)
    assert unmeasured(driver(problem, algorithm).run(easy(problem, algorithm))) == unmeasured(whole)


@pytest.mark.parametrize(("problem", "algorithm"), ALGORITHMS)
def test_the_node_limit_is_exact(problem, algorithm):
    needed = driver(problem, algorithm).run(easy(problem, algorithm))
    assert needed.iterations > 2
    # A batch is counted whole, so its goal may be found a little under the usual count.
    just_short = needed.iterations - (512 if algorithm == "idastar_batched" else 1)
    for limit in (1, needed.iterations // 2, just_short):
        result = driver(problem, algorithm, limits=Limits(nodes=limit)).run(
            easy(problem, algorithm)
        )
        # A path is listed with the iterations before its goal, and the goal takes one more.
        found = any(one["iterations"] < limit for one in needed.improvements or ())
        expected = ("solved", limit, True) if found else ("node_limit", limit, None)
        assert (result.status, result.iterations, result.verified) == expected
    if needed.solution:
        assert (
            driver(problem, algorithm, limits=Limits(nodes=needed.iterations))
            .run(easy(problem, algorithm))
            .verified
        )


@pytest.mark.parametrize(
    ("instance", "algorithm", "params"),
    [
        *(
            (HARD_BOARD, name, {})
            for name in ("astar", "idastar", "idastar_batched", "bfs", "bidirectional_bfs")
        ),
        (HARD_BOARD, "idastar_batched", {"threads": 2}),
        *(
            (queens.parse(24, "count"), name, {})
            for name in ("backtracking", "bitmask", "forward_checking", "fast_count")
        ),
        (queens.parse(24, "count"), "fast_count", {"threads": 2}),
        (queens.parse(1000), "backtracking", {}),
        (knight.parse(9, task="count"), "backtracking", {}),
    ],
)
def test_the_time_limit_ends_a_run_with_its_counters(instance, algorithm, params):
    result = solve(instance, algorithm, limits=Limits(time=0.2), **params)
    assert result.status == "time_limit"
    assert result.iterations > 0
    if not params:
        assert 0.2 <= result.cpu_seconds <= 0.2 * 1.1 + 0.1


@pytest.mark.parametrize("algorithm", ["astar", "bfs", "bidirectional_bfs"])
def test_the_memory_limit(algorithm):
    result = solve(HARD_BOARD, algorithm, limits=Limits(memory=80 * 10**6))
    assert result.status == "memory_limit"
    assert 30 * 10**6 < result.peak_memory_bytes <= 80 * 10**6


@pytest.mark.parametrize("problem", [queens, knight])
def test_every_built_in_solver_has_a_trace(problem):
    for name, algorithm in find_problem(problem.parse(6).problem).algorithms.items():
        tracer = Tracer(lambda *event: None, 5, lambda facts: None)
        instance = problem.parse(6, task=algorithm.tasks[0])
        solve(instance, name, limits=Limits(nodes=50), observer=Observer(tracer=tracer))
        assert tracer.events, name


@pytest.mark.parametrize(
    ("instance", "algorithm", "heuristic"),
    [
        (queens.parse(6), "backtracking", None),
        (queens.parse(6, "count"), "bitmask", None),
        (queens.parse(8), "forward_checking", "mrv"),
        (queens.parse(7, "count", "1,3"), "arc_consistency", "mrv"),
        (queens.parse(7, "count", "1,3"), "dancing_links", None),
        (knight.parse("3x7"), "backtracking", "fixed"),
        (knight.parse("4x4"), "backtracking", "pohl"),
    ],
)
def test_a_trace_has_every_placement_and_undo(instance, algorithm, heuristic):
    events = []
    params = {"precheck": False} if instance.problem == "knight" else {}
    tracer = Tracer(lambda *event: events.append(event), 10**9)
    result = solve(instance, algorithm, heuristic, observer=Observer(tracer=tracer), **params)
    pieces = []
    for action, square, count in events:
        assert pieces.append(square) is None if action == "place" else pieces.pop() == square
        assert len(pieces) == count
    assert [sum(action == kind for action, *_ in events) for kind in ("place", "undo")] == [
        result.iterations,
        result.backtracks,
    ]


@pytest.mark.parametrize(
    ("listed", "complaint"),
    [
        ([[1, 3, 0, 2], [2, 0, 3, 1]], None),
        ([[1, 3, 0, 2], [1, 3, 0, 2]], "1 of the solutions that it lists are repeats"),
        ([[1, 3, 0, 2]], "it counts 2 solutions, but lists 1"),
    ],
)
def test_a_listing_must_match_its_total(listed, complaint):
    def search(instance, heuristic, run):
        for solution in listed:
            run.observer.solution(solution)
        return counted(2)

    solver = make_solver(find_problem("queens"), "bitmask")
    solver = replace(solver, algorithm=replace(solver.algorithm, search=search, counters=()))
    result = Driver(solver, Limits()).run(
        queens.parse(4, "all"), observer=Observer(solution=lambda solution: True)
    )
    assert result.detail == complaint
    assert result.verified == (complaint is None)


def test_struct_names_cannot_confuse_numba():
    modules = [
        importlib.import_module(found.name)
        for found in pkgutil.walk_packages(boardsearch.__path__, "boardsearch.")
    ]
    structs = {
        cls
        for module in modules
        for cls in vars(module).values()
        if inspect.isclass(cls) and issubclass(cls, tuple) and hasattr(cls, "_fields")
    }
    assert len({cls.__name__ for cls in structs}) == len(structs)


def test_a_field_may_have_the_name_of_another_structs_method():
    edge = collections.namedtuple("Edge", ["cost", "child"])(2.5, 7)
    assert numba.njit(lambda edge: edge.cost + edge.child)(edge) == 9.5


def test_the_library_needs_nothing_of_the_pipeline():
    code = "import sys; from boardsearch import tiles, queens, knight; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"boardbench", "pandas", "pyarrow", "snakemake", "pydantic"} & set(loaded)


@pytest.mark.parametrize(
    ("instance", "heuristic", "params", "label"),
    [
        (HARD_BOARD, "linear_conflict", {}, "astar+linear_conflict"),
        (HARD_BOARD, None, {"weight": 2}, "astar+manhattan(weight=2)"),
        (tiles.parse(range(36)), None, {"weight": 2}, "idastar+manhattan(weight=2)"),
        (tiles.parse(range(36)), "misplaced", {}, "idastar+misplaced"),
        (HARD_BOARD, None, {"batch": 5}, "batch_astar+manhattan(batch=5)"),
        (HARD_BOARD, None, {"width": 5}, "beam+manhattan(width=5)"),
        (queens.parse(20), "mrv", {}, "forward_checking+mrv"),
    ],
)
def test_which_algorithm_goes_with_a_heuristic_or_a_parameter(instance, heuristic, params, label):
    assert [solver.label for solver, _ in choose(instance, None, heuristic, params, Limits())] == [
        label
    ]


@kernel
def _three_steps_between_checks(counts):
    for _ in range(10**7):
        counts.check_limits()
        for _ in range(3):
            counts.count_iteration()


def test_a_kernel_that_passes_its_next_check_still_stops_at_the_limit():
    meter = Meter()
    meter.counters[:] = 0
    counts = Counts()
    with pytest.raises(LimitError):
        counts.search(
            Run(meter, Limits(nodes=1000), Observer()), _three_steps_between_checks, counts
        )
    assert counts.iterations() == 1002
