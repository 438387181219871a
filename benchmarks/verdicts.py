"""Whether the report's verdicts on time hold: copies of a solver tie, and twice the work loses."""

import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import yaml

from benchmarks.harness import ROUNDS, row
from benchmarks.pipeline import snakemake

# `once` and `twice` search as the copies do, for the same answer.
PLUGIN = """
from boardsearch import Limits, tiles
from boardsearch.runtime.driver import Driver
from boardsearch.core.problem import find_problem
from boardsearch.core.solver import make_solver

driver = Driver(make_solver(find_problem("tiles"), "classic_astar"), Limits())
driver.run(tiles.parse("5 3 6 1 8 4 7 2 0"))

@tiles.algorithm()
def repeated(instance, times=1):
    return [driver.run(instance) for _ in range(times)][0].solution
"""
CONFIG = {
    "plugins": "repeated.py",
    "figures": {"formats": "svg"},
    "instance_sets": {"s": {"problem": "tiles", "generator": "uniform", "sizes": 3, "count": 300}},
    "experiments": {
        "copies": {
            "instances": "s",
            "solvers": {"algorithm": "classic_astar", "max_iterations": "60000..60005"},
            "rank_by": "time",
        },
        "twice": {"instances": "s", "solvers": {"algorithm": "repeated", "times": [1, 2]}},
    },
}


@contextmanager
def _beside(program):
    with subprocess.Popen([sys.executable, "-c", program]) as process:
        try:
            yield
        finally:
            process.kill()


def _time_tables():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "c.yaml").write_text(yaml.safe_dump(CONFIG))
        Path(folder, "repeated.py").write_text(PLUGIN)
        snakemake(folder, "--configfile", "c.yaml")
        return [
            pd.read_csv(Path(folder, "results", "tables", f"{name}--baseline-time.csv"))
            for name in CONFIG["experiments"]
        ]


def verdicts():
    for machine, program in (("idle", ""), ("beside a busy process", "while True: pass")):
        with _beside(program):
            copies, twice = map(
                pd.concat, zip(*(_time_tables() for _ in range(ROUNDS)), strict=True)
            )
        assert len(copies) == 15
        assert len(twice) == 3
        # Either would count, and p is taken before Holm's correction.
        different = (copies.p < 0.05) | (copies.low > 1) | (copies.high < 1)
        yield row(f"copies of a solver that differ, {machine}", different.sum(), "of 15", at_most=1)
        widest = max(copies.ratio.max(), 1 / copies.ratio.min())
        yield row("the widest gap between their times, as measured", widest, "×")
        slower = (twice.p < 0.05) & (twice.low > 1)
        yield row(f"twice the work found slower, {machine}", slower.sum(), "of 3", at_least=3)
        yield row("the lowest end of its intervals", twice.low.min(), "×")
