"""The pipeline's own cost, on very many tiny instances."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, contextmanager
from pathlib import Path
from unittest import mock

import pyarrow.compute as pc
import pyarrow.parquet as pq
import yaml

from benchmarks.harness import ROOT, median_of, row


def snakemake(folder, *arguments):
    """Wall seconds, CPU seconds and the gigabytes of the largest process."""
    command = [
        Path(sys.executable).with_name("snakemake"),
        "--cores",
        "8",
        "--snakefile",
        ROOT / "Snakefile",
    ]
    began = time.monotonic()
    process = subprocess.Popen(
        [*command, *arguments], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.monotonic() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e9


def _search_seconds(folder):
    """Those of each distinct run. A run that experiments or equal boards share has several rows."""
    columns = ["instance_key", "algorithm", "heuristic", "cpu_seconds"]
    runs = pq.read_table(Path(folder, "results/runs.parquet"), columns=columns)
    return runs.group_by(columns).aggregate([])["cpu_seconds"]


def _study(runs):
    """The CPU seconds beside search, the time and memory of publishing, and the distinct runs."""
    config = {
        "instance_sets": {
            "s": {
                "problem": "tiles",
                "generator": "random_walk",
                "sizes": 4,
                "steps": 22,  # so that few boards repeat
                "undo": False,
                "count": runs // 2,
            }
        },
        "experiments": {
            "e": {
                "instances": "s",
                "solvers": {"algorithm": "idastar", "heuristic": ["manhattan", "linear_conflict"]},
            }
        },
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "c.yaml").write_text(yaml.safe_dump(config))
        running = snakemake(
            folder, "--configfile", "c.yaml", "--until", "run_solver", "audit_heuristic"
        )
        publishing = snakemake(folder, "--configfile", "c.yaml")
        table = pq.read_table(Path(folder, "results/runs.parquet"), columns=["verified"])
        searching = _search_seconds(folder)
    assert pc.sum(table["verified"]).as_py() == runs
    return running[1] - pc.sum(searching).as_py(), publishing[0], publishing[2], len(searching)


def pipeline():
    _study(20)  # compiles
    small = _study(10**5)
    large = _study(10**6)
    yield row(
        "generating, running, verifying and storing a tiny instance, beside its search",
        large[0] / large[3] * 1e6,
        "µs of CPU",
        at_most=100,
    )
    yield row("aggregating and reporting 1,000,000 runs", large[1], "s", at_most=120)
    yield row("its peak memory", large[2], "GB", at_most=2)
    for index, name in enumerate(["CPU time of the jobs", "time to publish", "memory to publish"]):
        yield row(f"{name}, 1,000,000 runs ÷ 100,000", large[index] / small[index], "×", at_most=10)


@contextmanager
def _empty_folder():
    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
        mock.patch.dict(os.environ, BOARDBENCH_CACHE=f"{folder}/cache"),
    ):
        yield


def studies():
    with _empty_folder():
        config = Path(shutil.copy(ROOT / "config" / "config.yaml", "."))
        wall, *_ = snakemake(".", "--configfile", config)
        yield row("the default study, from an empty cache", wall, "s")
        idle = median_of(lambda: snakemake(".", "--configfile", config)[0])
        yield row("the same with nothing to do", idle, "s")

        def retitle():
            values = yaml.safe_load(config.read_text())
            values["experiments"]["weights"]["figures"][1]["title"] = f"At {time.monotonic()}"
            config.write_text(yaml.safe_dump(values, sort_keys=False))
            return snakemake(".", "--configfile", config)[0]

        yield row(
            "after changing one figure's title", median_of(retitle) / idle, "× that", at_most=3
        )
