"""N-queens."""

from benchmarks.harness import c_program, checked, driver, on_path, rates, row
from boardsearch.jit.compaction import vector_path
from boardsearch.queens import parse
from boardsearch.queens.counting.halves import JOINED_SIZES


def _timed(solver, instance):
    return lambda _: (1, checked(solver, instance).cpu_seconds)


def queens():
    backtracker, joiner = (driver("queens", "fast_count", join=join) for join in (False, True))
    for n in range(1, 20):
        checked(backtracker, parse(n, "count"))
        if n in JOINED_SIZES:
            checked(joiner, parse(n, "count"))
    fast = _timed(backtracker, parse(16, "count"))

    def portable(_):
        with on_path("portable"):
            return fast(_)

    repair = _timed(driver("queens", "min_conflicts"), parse(3_000_000))
    rate = rates(
        [16],
        c=lambda n: (1, c_program("queens", n)[1]),
        fast=fast,
        portable=portable,
        larger=_timed(backtracker, parse(18, "count")),
        joined=_timed(joiner, parse(18, "count")),
        repair=repair,
    )
    yield row("queens.c, n = 16", 1 / rate["c"], "s")
    target = 12 if vector_path() == "avx512" else 3
    yield row(
        f"`fast_count`, n = 16 (1 to 19 verified), {vector_path()}",
        rate["fast"] / rate["c"],
        "× queens.c",
        at_least=target,
    )
    yield row(
        "`fast_count`, n = 16, portable", rate["portable"] / rate["c"], "× queens.c", at_least=3
    )
    unit = "of queens.c's time on 16"
    yield row("`fast_count`, n = 18", rate["c"] / rate["larger"], unit)
    yield row("the same with `join`", rate["c"] / rate["joined"], unit, at_most=2)
    yield row(
        "`min_conflicts`, n = 3,000,000",
        rate["c"] / rate["repair"],
        "of queens.c's time",
        at_most=0.25,
    )
