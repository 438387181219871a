"""Whether verdicts on time hold: 5% more work is found, and copies of a solver do not differ."""

import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import pandas as pd
import yaml

import boardbench
from benchmarks.harness import driver, row
from benchmarks.pipeline import snakemake
from boardbench.presentation.wording import seconds
from boardsearch import tiles
from boardsearch.tiles.generators import random_walks

STUDIES = 20
LONG_STUDIES = 10
# The plug-in's IDA* takes about a second on each of these.
LONG = {
    "problem": "tiles",
    "boards": [
        "9 14 0 7 8 13 15 11 2 3 6 4 1 12 5 10",
        "4 14 15 7 13 6 11 0 12 1 8 3 2 10 5 9",
        "14 10 12 5 8 0 7 2 4 6 15 3 13 1 11 9",
        "6 7 14 5 1 9 0 13 15 12 4 8 3 10 11 2",
    ],
}


def _boards(algorithm, steps, least, most):
    """A set of the first 30 random walks on which an algorithm expands so many nodes."""
    solver = driver("tiles", algorithm)
    walks = random_walks(tiles.parse([*range(1, 16), 0]), 1, steps, undo=False)
    fitting = (puzzle for puzzle in walks if least <= solver.run(puzzle).expanded <= most)
    boards = [" ".join(map(str, puzzle.board)) for puzzle in islice(fitting, 30)]
    return {"problem": "tiles", "boards": boards}


def _short():
    """For each algorithm, boards that take it about 1 to 4 ms."""
    return {
        "idastar": _boards("idastar", 46, 50_000, 200_000),
        "astar": _boards("astar", 36, 3_000, 12_000),
    }


@contextmanager
def _beside(program):
    with subprocess.Popen([sys.executable, "-c", program]) as process:
        try:
            yield
        finally:
            process.kill()


def _ratios(sets, **settings):
    """Run a fresh study, and return each experiment's ratios to its first solver."""
    experiments = {}
    for name in sets:
        algorithm = f"longer_{name}"
        solvers = [
            {"name": "first", "algorithm": algorithm},
            {"name": "copy", "algorithm": algorithm, "copy": 1},
            {"name": "more", "algorithm": algorithm, "extra": 0.05},
        ]
        experiments[name] = {"instances": name, "solvers": solvers, "rank_by": "time"}
    plugin = str(Path(__file__).with_name("more_work_plugin.py"))
    config = {"plugins": plugin, "instance_sets": sets, "experiments": experiments} | settings
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "c.yaml").write_text(yaml.safe_dump(config))
        # One job at a time, so that an idle machine is idle.
        snakemake(
            folder, "results/runs.parquet", "--configfile", "c.yaml", "--resources", "cpu_slots=1"
        )
        results = boardbench.load(Path(folder, "results"))
        expanded = results.runs.groupby(["experiment", "solver"]).expanded.sum().unstack()
        assert (expanded["more"] / expanded["first"]).between(1.045, 1.055).all(), expanded
        assert results.runs.compiled.all()
        tables = {name: results.table(name, kind="baseline", metric="time") for name in sets}
        medians = results.runs.groupby("experiment").cpu_seconds.median()
    ratios = pd.concat(tables, names=["experiment", "row"]).reset_index()
    return ratios.assign(seconds=ratios.experiment.map(medians))


def _rows(ratios, condition):
    for name, own in ratios.groupby("experiment", sort=False):
        more = own[own.solver == "more"]
        copies = own[own.solver == "copy"]
        studies = len(more)
        out_of = f"of {studies}"
        found = ((more.p_holm < 0.05) & (more.ratio > 1)).sum()
        work = f"`{name}`, runs of {seconds(own.seconds.median())}, {condition}"
        yield row(f"{work}: 5% more work found", found, out_of, at_least=0.9 * studies)
        yield row("its median ratio", more.ratio.median(), "×")
        yield row("copies that differ", (copies.p_holm < 0.05).sum(), out_of, at_most=0.1 * studies)
        yield row(
            "the median margin of their interval",
            100 * (copies.high / copies.ratio - 1).median(),
            "%",
        )


def verdicts():
    sets = _short()
    for condition, program in (("idle", ""), ("beside a busy process", "while True: pass")):
        with _beside(program):
            ratios = pd.concat(_ratios(sets) for _ in range(STUDIES))
        yield from _rows(ratios, condition)


def long_verdicts():
    with ThreadPoolExecutor(2) as pool:
        studies = [
            pool.submit(_ratios, {"idastar": LONG}, timing="120s") for _ in range(LONG_STUDIES)
        ]
    ratios = pd.concat(study.result() for study in studies)
    yield from _rows(ratios, "`timing: 120s`, two studies at a time")
