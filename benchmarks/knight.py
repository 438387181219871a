"""The knight's tour."""

from itertools import product

from benchmarks.harness import (
    LEAST_TWIN_GAIN,
    c_program,
    checked,
    driver,
    idastar_c,
    median_of,
    rates,
    row,
)
from boardsearch import solve
from boardsearch.knight import Tour


def _backtracking(tuned):
    """A contender whose work is the squares entered."""
    solver = driver("knight", "backtracking", "fixed", tuned=tuned)

    def run(tour):
        result = checked(solver, tour)
        return result.iterations, result.cpu_seconds

    return run


def knight():
    rate = rates(
        [Tour(8, 8, order="87654321")],
        c=lambda _: idastar_c(),
        tuned=_backtracking(True),
        plain=_backtracking(False),
    )
    work = "knight `backtracking` + `fixed`, squares/s on 8×8"
    yield row(work, rate["tuned"] / rate["c"], "× idastar.c", at_least=0.7)
    yield row("its twin", rate["tuned"] / rate["plain"], "× plain", at_least=LEAST_TWIN_GAIN)
    greedy = driver("knight", "greedy", "squirrel_cull")
    yield row(
        "`squirrel_cull`, 1000×1000",
        median_of(lambda: checked(greedy, Tour(1000, 1000)).cpu_seconds),
        "s",
        at_most=0.05,
    )
    large = [
        Tour(1000, 1000, start, closed=closed)
        for start in ((0, 0), (123, 456), (500, 999))
        for closed in (False, True)
    ]
    yield row("default solver, 1000×1000, the slowest of six", _slowest(large), "s", at_most=2)
    small = [
        Tour(rows, cols, start, closed=closed)
        for rows, cols, closed in product(range(1, 13), range(1, 13), (False, True))
        for start in product(range(rows), range(cols))
    ]
    yield row("default solver, the slowest start up to 12×12", _slowest(small), "s", at_most=1)


def tour_counts():
    solver = driver("knight", "frontier_count")
    for rows, cols in ((6, 8), (6, 12), (7, 8)):
        before = c_program("queens", 16)[1]
        result = checked(solver, Tour(rows, cols, closed=True, task="count"))
        yardstick = (before + c_program("queens", 16)[1]) / 2
        seconds, memory = (18, 4) if rows == 7 else (None, None)
        work = f"`frontier_count`, closed tours on {rows}×{cols}"
        yield row(work, result.cpu_seconds / yardstick, "× queens.c's time", at_most=seconds)
        yield row("its peak memory", result.peak_memory_bytes / 1e9, "GB", at_most=memory)


def _slowest(tours):
    results = list(map(solve, tours))
    assert all(result.verified for result in results)
    return max(result.cpu_seconds for result in results)
