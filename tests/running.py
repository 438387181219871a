"""Ways to run the product."""

import json
import subprocess
import sys
import time
from contextlib import chdir
from pathlib import Path

import pandas as pd
import yaml

from boardbench.config.source import read_source
from boardbench.running.aggregation import aggregate
from boardbench.running.auditing import run_audit
from boardbench.running.choosing import plan_of_workflow
from boardbench.running.inventory import Inventory
from boardbench.running.job import run_job
from boardbench.running.shards import write_shard
from boardbench.running.timing.job import run_timing
from boardbench.store.layout import Layout
from boardsearch import Limits
from boardsearch.core.problem import find_problem
from boardsearch.core.solver import make_solver
from boardsearch.plugins.loading import unload_plugin
from boardsearch.runtime.driver import Driver
from tests.forking import run_forked
from tests.known import ROOT

BIN = Path(sys.executable).parent
# What may differ between two runs of one config.
MEASURED = [
    "cpu_seconds",
    "wall_seconds",
    "setup_seconds",
    "peak_memory_bytes",
]


def driver(problem, algorithm, heuristic=None, limits=None, **params):
    return Driver(
        make_solver(find_problem(problem), algorithm, heuristic, params), limits or Limits()
    )


def command(*arguments, status=0, cwd=ROOT):
    done = run_forked([BIN / "boardbench", *arguments], timeout=200, cwd=cwd)
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done


def json_lines(*arguments, status=0):
    return [
        json.loads(line)
        for line in command(*arguments, "--json", status=status).stdout.splitlines()
    ]


def comparable(runs):
    """The columns that two runs of one config must share, with their lists as text."""
    kept = runs.drop(columns=MEASURED).reset_index(drop=True)
    steps = runs.improvements.map(
        lambda all: [(one["iterations"], one["cost"]) for one in all], "ignore"
    )
    return kept.assign(
        solution=runs.solution.map(list, "ignore").map(str).values,
        improvements=steps.map(str).values,
    )


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Study:
    """A config in a folder of its own, run through Snakemake.

    To save time, nothing is timed in turns unless the config has the key `timing`.
    """

    def __init__(self, folder, config):
        self.folder = folder
        self.config = config
        self.results = folder / config.get("results", "results")
        folder.mkdir(exist_ok=True)

    def arguments(self, *extra, report=False):
        target = [] if report else [str((self.results / "runs.parquet").relative_to(self.folder))]
        place = ["--snakefile", ROOT / "Snakefile", "--directory", self.folder]
        return [
            BIN / "snakemake",
            *target,
            "--cores",
            "8",
            *place,
            "--configfile",
            self.write_config(),
            *extra,
        ]

    def run(self, *extra, report=False, status=0, **options):
        """With options for `subprocess.run`, Snakemake starts in a fresh interpreter."""
        arguments = self.arguments(*extra, report=report)
        if options:
            done = subprocess.run(arguments, capture_output=True, text=True, timeout=400, **options)
        else:
            done = run_forked(arguments, timeout=400)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def jobs_run(self, *extra, **options):
        """Run, and return the names of the jobs that made any runs, without their hashes."""
        before = self.batches()
        self.run(*extra, **options)
        return sorted(path.parent.name.rpartition("-")[0] for path in self.batches() - before)

    def batches(self):
        return set(self.results.glob("work/runs/*/*.parquet"))

    def write_config(self):
        path = self.folder / "config.yaml"
        path.write_text(yaml.safe_dump({"timing": 0} | self.config, sort_keys=False))
        return path

    def runs(self):
        return pd.read_parquet(self.results / "runs.parquet")

    def timings(self):
        return pd.read_parquet(self.results / "timings.parquet")

    def instances(self):
        return pd.read_parquet(self.results / "instances.parquet")


class QuickStudy(Study):
    """The workflow's steps up to runs.parquet, in this process, which saves seconds on each."""

    def run(self, forced=False):
        with chdir(self.folder):
            try:
                plan = plan_of_workflow(read_source([self.write_config()]))
                layout = Layout(Path(plan.results))
                found = Inventory(plan, layout)
                for name in plan.shards.keys() - found.shards:
                    write_shard(plan.shards[name], layout)
                for name in plan.audits.keys() - found.audits:
                    run_audit(plan.audits[name], layout)
                for name in plan.jobs if forced else found.waiting:
                    run_job(plan.jobs[name], layout, since=found.now * forced)
                for job in plan.timings.values():
                    run_timing(job, layout)
                aggregate(plan, layout)
            finally:
                for file in self.folder.rglob("*.py"):
                    unload_plugin(file)
