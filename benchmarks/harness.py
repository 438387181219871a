"""Alternating runs, the C baselines, and rows of the table."""

import csv
import os
import statistics
import subprocess
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from unittest import mock

from boardsearch import Limits, tiles
from boardsearch.core.problem import find_problem
from boardsearch.core.solver import make_solver
from boardsearch.runtime.driver import Driver

ROOT = Path(__file__).parent.parent
ROUNDS = 3
# Targets in seconds or nodes a second hold where idastar.c makes this many nodes a second.
REFERENCE_RATE = 170e6
# A tuned twin is kept only if it is this many times as fast as its plain algorithm.
LEAST_TWIN_GAIN = 1.5
# A board of our own on which idastar.c runs for under a second, to gauge the machine.
GAUGE = tiles.parse("13 11 4 15 9 2 0 14 3 1 5 12 10 8 7 6", goal="blank_first")

_scratch = tempfile.TemporaryDirectory()


def row(work, value, unit="", at_least=None, at_most=None):
    """A line of the table."""
    target = f"≥ {at_least:g}" if at_least else f"≤ {at_most:g}" if at_most else ""
    met = value >= at_least if at_least else value <= at_most if at_most else None
    verdict = {True: "met", False: "MISSED", None: ""}[met]
    return f"| {work} | {value:.3g} {unit} | {target} | {verdict} |".replace("  ", " ")


def driver(problem, algorithm, heuristic=None, **params):
    return Driver(make_solver(find_problem(problem), algorithm, heuristic, params), Limits())


def checked(solver, instance):
    result = solver.run(instance)
    assert result.verified, result
    return result


@contextmanager
def on_path(name):
    with mock.patch.dict(os.environ, BOARDBENCH_VECTORS=name):
        yield


def alternate(cases, rounds=ROUNDS, **contenders):
    """Each contender's (work, seconds) over all cases, from the median round of each case.

    They take turns on every case, so that a busy spell of the machine hits them alike.
    """
    totals = dict.fromkeys(contenders, (0, 0))
    for case in cases:
        turns = [{name: run(case) for name, run in contenders.items()} for _ in range(rounds)]
        for name, (work, seconds) in totals.items():
            done, taken = sorted((turn[name] for turn in turns), key=lambda r: r[1] / r[0])[
                rounds // 2
            ]
            totals[name] = work + done, seconds + taken
    return totals


def rates(cases, rounds=ROUNDS, **contenders):
    return {
        name: work / seconds
        for name, (work, seconds) in alternate(cases, rounds, **contenders).items()
    }


def median_of(measure):
    return statistics.median(measure() for _ in range(ROUNDS))


def generating(solver):
    """A contender whose work is the nodes generated."""

    def run(puzzle):
        result = checked(solver, puzzle)
        return result.generated, result.cpu_seconds

    return run


@cache
def _built(name):
    program = Path(_scratch.name, name)
    source = Path(__file__).parent / "baselines" / f"{name}.c"
    subprocess.run(["gcc", "-O3", "-march=native", source, "-o", program], check=True)
    return program


def c_program(name, *arguments):
    """The count and the CPU seconds that a baseline prints."""
    *_, count, seconds = subprocess.check_output([_built(name), *map(str, arguments)]).split()
    return int(count), float(seconds)


def idastar_c(puzzle=GAUGE):
    return c_program("idastar", *puzzle.board)


def published(name, ids=None):
    """Puzzles with their optimal lengths, or None if BOARDBENCH_DATA is not set."""
    if "BOARDBENCH_DATA" not in os.environ:
        return None
    with Path(os.environ["BOARDBENCH_DATA"], "reference", f"{name}.csv").open() as file:
        rows = {int(line["id"]): line for line in csv.DictReader(file)}
    return {
        tiles.parse(rows[i]["tiles"], goal="blank_first"): int(rows[i]["optimal_length"])
        for i in ids or rows
    }


def skipped(work):
    return f"| {work} | skipped: BOARDBENCH_DATA is not set | | |"
