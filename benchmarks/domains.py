"""The pancake puzzle, Hanoi, TopSpin and grids: their speed, and a user's copy of each."""

import csv
import os
import statistics
import tempfile
from itertools import islice
from pathlib import Path

import boardsearch
from benchmarks.harness import checked, driver, idastar_c, rates, row, skipped
from boardsearch import load_plugin, search
from boardsearch.core.problem import find_problem
from boardsearch.plugins.generators import generated
from boardsearch.plugins.loading import unload_plugin

DOMAINS = Path(boardsearch.__file__).with_name("domains")


def _reference(name):
    return Path(os.environ["BOARDBENCH_DATA"], "reference", "domains", name)


def _table(name):
    with _reference(name).open() as file:
        return list(csv.DictReader(file))


def _stacks(name):
    return [line["stack"] for line in _table("pancake/instances.csv") if line["set"] == name]


def _pancakes(problem):
    return [problem.parse(stack) for stack in _stacks("dibbs40")[:40]]


def _scenarios(problem):
    return [record.instance for record in problem.read(_reference("grids/den520d.map.scen"))]


def _towers(problem):
    return [problem.parse(line["pegs"]) for line in _table("hanoi/instances12.csv")[:20]]


def _rings(problem):
    generator = find_problem(problem.name).generators["uniform"]
    return list(islice(generated(generator, problem.solved(12), 1, {}), 200))


# The domain's file, the algorithm, its instances, the work in words, and the least speed.
WORK = {
    "pancake": ("pancake.py", "idastar", _pancakes, "`gap`, 40 stacks of 40 pancakes", 0.8),
    "grid": ("grid/__init__.py", "astar", _scenarios, "`octile`, den520d", 0.3),
    "hanoi": ("hanoi.py", "astar", _towers, "`10+2`, 20 towers of 12 discs", 0.08),
    "topspin": ("topspin.py", "idastar", _rings, "a table of 6 tokens, 200 rings of 12", 0.25),
}


def _contender(name, algorithm, instances_of):
    """A contender that solves a quarter of the instances, with the problem as it is now."""
    solver = driver(name, algorithm)
    instances = instances_of(search.declared(name))

    def run(quarter):
        results = [checked(solver, instance) for instance in instances[quarter::4]]
        return sum(one.generated for one in results), sum(one.cpu_seconds for one in results)

    return run


def speeds():
    if "BOARDBENCH_DATA" not in os.environ:
        yield skipped("the domains")
        return
    for name, (file, algorithm, instances_of, work, least) in WORK.items():
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, f"my_{name}.py")
            source = (DOMAINS / file).read_text()
            copy.write_text(source.replace(f'    "{name}",\n', f'    "my_{name}",\n', 1))
            load_plugin(copy)
            rate = rates(
                range(4),
                7,
                c=lambda quarter: idastar_c(),
                ours=_contender(name, algorithm, instances_of),
                copy=_contender(f"my_{name}", algorithm, instances_of),
            )
            unload_plugin(copy)
        yield row(
            f"`{algorithm}` + {work}", rate["ours"] / rate["c"], "× idastar.c", at_least=least
        )
        yield row("its file as a plug-in", rate["copy"] / rate["ours"], "× built-in", at_least=0.9)


def against_dibbs():
    """The mean expansions of the searches from both ends, beside those of dibbs's result sheet."""
    if "BOARDBENCH_DATA" not in os.environ:
        yield skipped("nbs and bae against dibbs")
        return
    sheet = _table("pancake/dibbs_expansions.csv")
    for size, ignored in ((10, 0), (10, 1), (10, 2), (10, 3), (20, 0), (20, 1)):
        lines = [one for one in sheet if one["n"] == str(size) and one["gap_k"] == str(ignored)]
        instances = list(map(search.declared("pancake").parse, _stacks(f"dibbs{size}")))
        for algorithm, column in (("nbs", "nbs"), ("bae", "dibbs")):
            solver = driver("pancake", algorithm, ignored=ignored)
            ours = statistics.mean(checked(solver, instance).expanded for instance in instances)
            theirs = statistics.mean(int(line[column]) for line in lines)
            work = f"`{algorithm}`, {size} pancakes, GAP-{ignored}: {ours:,.1f} ÷ {theirs:,.1f}"
            yield row(work, ours / theirs, "× dibbs's")
