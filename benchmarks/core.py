"""The plain algorithms: against C, their tuned twins, and a user's copy of them."""

import statistics
import tempfile
from functools import partial
from pathlib import Path

import boardsearch
from benchmarks.harness import (
    GAUGE,
    LEAST_TWIN_GAIN,
    REFERENCE_RATE,
    checked,
    driver,
    generating,
    idastar_c,
    published,
    rates,
    row,
    skipped,
)
from boardsearch import load_plugin, tiles
from boardsearch.core.problem import find_problem

_TWO_MOVE_SEARCHES = ("astar", "idastar", "greedy", "beam", "bfs", "bidirectional_bfs")


def _copy(name, folder, prefix="my", edit=lambda source: source):
    """A contender that is one of our algorithms, copied into a user's file."""
    source = Path(boardsearch.__file__).with_name("search") / "algorithms" / f"{name}.py"
    file = Path(folder, f"{prefix}_{name}.py")
    file.write_text(edit(source.read_text()).replace(f"def {name}(", f"def {prefix}_{name}("))
    load_plugin(file)
    return generating(driver("tiles", f"{prefix}_{name}"))


def _plain(name, **params):
    return generating(driver("tiles", name, tuned=False, **params))


def _two_moves(names, tuned):
    """Each algorithm's median microseconds, scaled by the speed of idastar.c just before."""
    puzzle = tiles.parse("1 2 3 4 5 6 0 7 8")
    times = {name: [] for name in names}
    solvers = {name: driver("tiles", name, tuned=tuned) for name in names}
    for solver in solvers.values():
        checked(solver, puzzle)
    for _ in range(9):
        nodes, taken = idastar_c()
        for name, solver in solvers.items():
            seconds = statistics.median(checked(solver, puzzle).cpu_seconds for _ in range(200))
            times[name].append(seconds * nodes / taken / REFERENCE_RATE * 1e6)
    return {name: statistics.median(rounds) for name, rounds in times.items()}


def _bae(boards):
    rate = rates(boards, 5, bae=generating(driver("tiles", "bae")), plain=_plain("astar"))
    yield row("`bae`, Korf's 2 and 6", rate["bae"] / rate["plain"], "× plain `astar`", at_least=0.5)


def core():
    twins = list(find_problem("tiles").twins)
    for tuned, kind in ((True, "tuned"), (False, "plain")):
        times = _two_moves(_TWO_MOVE_SEARCHES, tuned)
        slowest = max(times, key=times.get)
        yield row(f"a two-move search, {kind} `astar`, scaled", times["astar"], "µs", at_most=15)
        yield row(f"the slowest of six algorithms, `{slowest}`", times[slowest], "µs", at_most=15)
    if not (korf := published("korf100", range(1, 11))):
        yield skipped("the plain algorithms")
        return
    with tempfile.TemporaryDirectory() as folder:
        rate = rates(korf, c=idastar_c, plain=_plain("idastar"), copy=_copy("idastar", folder))
        where = "plain `idastar`, Korf's 1 to 10"
        yield row(where, rate["plain"] / rate["c"], "× idastar.c", at_least=0.6)
        yield row("a user's copy of it", rate["copy"] / rate["plain"], "× plain", at_least=0.8)
        boards = list(published("korf100", [2, 6]))
        rate = rates(boards, 7, plain=_plain("astar"), copy=_copy("astar", folder))
        where = "a user's copy of `astar`, Korf's 2 and 6"
        yield row(where, rate["copy"] / rate["plain"], "× plain", at_least=0.8)
    yield from _bae(boards)
    cases = {"astar": boards, "idastar": [GAUGE]}
    for name in twins:
        rate = rates(cases[name], 7, tuned=generating(driver("tiles", name)), plain=_plain(name))
        ratio = rate["tuned"] / rate["plain"]
        yield row(f"the twin of `{name}`", ratio, "× plain", at_least=LEAST_TWIN_GAIN)


def _counting(call, before, source):
    """An algorithm's source, with one more counter that is called before a line."""
    [line] = [line for line in source.splitlines() if line.strip().startswith(before)]
    indent = line[: -len(line.lstrip())]
    source = source.replace(line, f'{indent}{call}("extra")\n{line}')
    return source.replace("counters=(", 'counters=("extra", ')


def counters():
    """What a counter costs, in many short turns, since the difference is small."""
    if not (boards := published("korf100", [9, 12, 42, 55, 79, 97])):
        yield skipped("counters")
        return
    cases = {
        "each push of `astar`": ("astar", "graph.count", "graph.link("),
        "each expansion of `idastar`": ("idastar", "position.count", "lowest = inf"),
    }
    with tempfile.TemporaryDirectory() as folder:
        for work, (name, call, before) in cases.items():
            plain = _copy(name, folder, "bare")
            counting = _copy(name, folder, "counting", partial(_counting, call, before))
            rate = rates(list(boards), 61, plain=plain, counting=counting)
            ratio = rate["counting"] / rate["plain"]
            yield row(f"a counter at {work}", ratio, "× without", at_least=0.98)
