"""Ways to run the product."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import yaml

from boardsearch import Limits
from boardsearch.core.problem import find_problem
from boardsearch.core.solver import make_solver
from boardsearch.runtime.driver import Driver
from tests.known import ROOT

BIN = Path(sys.executable).parent
# What may differ between two runs of one config.
MEASURED = [
    "cpu_seconds",
    "wall_seconds",
    "setup_seconds",
    "peak_memory_bytes",
    "reference_seconds",
]


def driver(problem, algorithm, heuristic=None, limits=None, **params):
    return Driver(
        make_solver(find_problem(problem), algorithm, heuristic, params), limits or Limits()
    )


def command(*arguments, status=0, cwd=ROOT):
    done = subprocess.run(
        [BIN / "boardbench", *map(str, arguments)],
        capture_output=True,
        text=True,
        cwd=cwd,
        timeout=200,
    )
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done


def json_lines(*arguments, status=0):
    return [
        json.loads(line)
        for line in command(*arguments, "--json", status=status).stdout.splitlines()
    ]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Study:
    """A config in a folder of its own, run through Snakemake."""

    def __init__(self, folder, config):
        self.folder, self.config = folder, config
        self.results = folder / config.get("results", "results")
        folder.mkdir(exist_ok=True)

    def arguments(self, *extra, report=False):
        (self.folder / "config.yaml").write_text(yaml.safe_dump(self.config, sort_keys=False))
        target = [] if report else [str((self.results / "runs.parquet").relative_to(self.folder))]
        place = ["--snakefile", ROOT / "Snakefile", "--directory", self.folder]
        return [
            BIN / "snakemake",
            *target,
            "--cores",
            "8",
            *place,
            "--configfile",
            self.folder / "config.yaml",
            *extra,
        ]

    def run(self, *extra, report=False, status=0, **options):
        done = subprocess.run(
            self.arguments(*extra, report=report),
            capture_output=True,
            text=True,
            timeout=400,
            **options,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def jobs_run(self, *extra, **options):
        """Run, and return the names of the solver jobs that were done, without their hashes."""
        before = self._jobs()
        self.run(*extra, **options)
        return sorted(name.rpartition("-")[0] for name, _ in self._jobs() - before)

    def _jobs(self):
        return {
            (path.stem, path.stat().st_mtime_ns)
            for path in self.results.glob("work/runs/*.parquet")
        }

    def runs(self):
        return pd.read_parquet(self.results / "runs.parquet")

    def instances(self):
        return pd.read_parquet(self.results / "instances.parquet")
