"""Real failures and interruptions, through Snakemake, held against undisturbed runs."""

import os
import shlex
import shutil
import signal
import subprocess

import pandas as pd
import psutil
import pytest

from boardbench.supervision.supervisor import supervise
from boardbench.supervision.watch import WorkerLimits
from boardsearch import Limits
from tests.running import Study, comparable, wait_for

pytestmark = pytest.mark.slow

FAULTS = """
import ctypes, os, subprocess, sys, time
import numpy as np
from boardsearch import tiles


HOG = "import time; x = b'x' * 10**9; time.sleep(9)"

@tiles.algorithm()
def wild(instance):
    # The blank's cell picks the fault.
    fault = instance.board.index(0)
    if fault == 0: ctypes.string_at(0)
    if fault == 1: raise KeyError("lost")
    if fault == 2: time.sleep(1000)
    if fault == 3: [np.ones(10**7) for _ in range(100)]
    if fault == 4: subprocess.run([sys.executable, "-c", "while True: pass"])
    if fault == 5: os._exit(0)
    if fault == 6: subprocess.run([sys.executable, "-c", HOG])
    return [8] if fault == 7 else [1]

@tiles.heuristic()
def spins(board, home, cols):
    total = 0
    while board[0] == 0 and board[1] == 1 and board[4] == 2 and total >= 0:
        total = (total * 3 + board[1]) % 1000
    return total
"""
BOARDS = [
    "0 1 3 4 2 5 7 8 6",
    "1 0 3 4 2 5 7 8 6",
    "1 2 0 4 5 3 7 8 6",
    "1 2 3 0 4 5 7 8 6",
    "1 2 3 4 0 5 7 8 6",
    "1 2 3 4 5 0 7 8 6",
    "1 2 3 4 5 6 0 7 8",
    "1 2 3 4 5 6 7 0 8",
    "1 2 3 4 5 6 7 8 0",
]
SLOW = """
import os, time
from boardsearch import solve, tiles

@tiles.algorithm()
def slow(instance):
    with open("calls", "a") as file:
        file.write("x")
    while os.path.getsize("calls") >= 4 and os.access("hold", os.F_OK):
        time.sleep(0.02)
    return solve(instance, "idastar").solution
"""


def workers(study):
    found = []
    for process in psutil.process_iter(["cwd", "status"]):
        if (
            process.info["cwd"] == str(study.folder)
            and process.info["status"] != psutil.STATUS_ZOMBIE
        ):
            found.append(process)
    return found


def test_each_failure_is_one_row(tmp_path):
    config = {
        "plugins": "faults.py",
        "limits": {"time": 1.5, "memory": "100MB"},
        "instance_sets": {"s": {"problem": "tiles", "boards": BOARDS}},
        "experiments": {
            "e": {
                "instances": "s",
                "solvers": [
                    {"algorithm": "wild"},
                    {"algorithm": "astar", "heuristic": ["spins", "zero"]},
                ],
            }
        },
    }
    (tmp_path / "faults.py").write_text(FAULTS)
    study = Study(tmp_path, config)
    assert "WARNING: 4 runs are invalid or ended in an error" in study.run()
    runs = study.runs().sort_values("instance")
    wild, spins, zero = (
        runs[runs.solver == name].reset_index() for name in ("wild", "astar+spins", "astar+zero")
    )
    assert wild.status.tolist() == [
        "error",
        "error",
        "time_limit",
        "memory_limit",
        "time_limit",
        "error",
        "memory_limit",
        "solved",
        "invalid",
    ]
    for index, reason in [
        (0, "SIGSEGV"),
        (1, "faults.py, line"),
        (2, "asleep"),
        (5, "exited with status 0"),
    ]:
        assert reason in wild.detail[index]
    assert 1.5 < wild.cpu_seconds[4] < 3.5
    assert 1.5 < spins.cpu_seconds[0] < 3.5
    answered = spins.status == "solved"
    assert set(spins.status[~answered]) == {"time_limit"}
    assert answered.sum() >= 4
    assert spins.iterations[answered].tolist() == zero.iterations[answered].tolist()
    assert not workers(study)


@pytest.fixture
def slow(tmp_path):
    config = {
        "plugins": "slow.py",
        "limits": {"time": 60},
        "shard_size": 100,
        "instance_sets": {
            "s": {"problem": "tiles", "generator": "uniform", "sizes": 3, "count": 8}
        },
        "experiments": {"e": {"instances": "s", "solvers": {"algorithm": "slow"}}},
    }
    (tmp_path / "slow.py").write_text(SLOW)
    return Study(tmp_path, config)


def rows(study):
    return comparable(study.runs())


def test_interruptions_lose_nothing_finished(slow):
    calls = slow.folder / "calls"
    hold = slow.folder / "hold"
    slow.run()
    undisturbed = rows(slow)
    for stop in ("ctrl-c", "kill snakemake", "kill everything"):
        calls.unlink()
        hold.touch()
        before = slow.runs().cpu_seconds
        forced = stop == "ctrl-c"
        if not forced:
            shutil.rmtree(slow.results / "work")
        process = subprocess.Popen(
            slow.arguments(*["--forceall"] * forced), stderr=subprocess.PIPE, start_new_session=True
        )
        wait_for(lambda: calls.exists() and calls.stat().st_size == 4)
        if stop == "kill snakemake":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGINT if stop == "ctrl-c" else signal.SIGKILL)
        said = process.communicate(timeout=60)[1].decode()
        assert stop != "ctrl-c" or (
            "Interrupted. Finished runs are kept" in said and "Error in" not in said
        )
        wait_for(lambda: not workers(slow), 10)
        assert (slow.results / "runs.parquet").exists() == forced
        [journal] = slow.results.glob("work/runs/*/*.jsonl")
        journal.write_bytes(journal.read_bytes() + b'{"status":"sol')
        hold.unlink()
        if stop != "ctrl-c":
            slow.run("--unlock")
        slow.run()
        assert calls.stat().st_size == (4 if forced else 8 + 1), stop
        replaced = 3 if forced else 8
        assert (slow.runs().cpu_seconds != before).tolist() == [n < replaced for n in range(8)]
        assert rows(slow).equals(undisturbed)


COMPLETE_BOARDS = {"problem": "queens", "generator": "completion", "sizes": 8, "placed": 8}


def test_a_full_disk_fails_the_job_and_blames_no_solver(tmp_path):
    """The job's own file-size limit stands in for the disk: writes fail part of the way through."""
    config = {
        "plugins": "squeeze.py",
        "figures": {"formats": "svg"},
        "shard_size": 1000,
        "instance_sets": {"s": {**COMPLETE_BOARDS, "count": 60}},
        "experiments": {"e": {"instances": "s", "solvers": {"algorithm": "echo"}}},
    }
    (tmp_path / "squeeze.py").write_text(
        "import os, resource\nfrom boardsearch import queens\n@queens.algorithm()\n"
        "def echo(instance):\n"
        "    if os.path.exists('full'): resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))\n"
        "    return [row for row, _ in instance.placed]\n"
    )
    study = Study(tmp_path, config)
    study.run(report=True)
    (tmp_path / "full").touch()
    study.config["seed"] = 1
    assert "File too large" in study.run(report=True, status=1)
    assert not any(
        (study.results / name).exists() for name in ("runs.parquet", "report", "figures", "tables")
    )
    (tmp_path / "full").unlink()
    study.run()
    assert study.runs().status.tolist() == ["solved"] * 60


FILLS = """
import contextlib, os
from boardsearch import queens

@queens.algorithm()
def echo(instance):
    with open("../calls", "a") as calls:
        calls.write(".")
    if os.path.getsize("../calls") == 60:
        with contextlib.suppress(OSError), open("ballast", "wb") as ballast:
            ballast.write(bytes(10**7))
    return [row for row, _ in instance.placed]
"""


def test_a_job_goes_on_after_a_real_disk_has_filled(tmp_path):
    """The whole working directory is a 4 MB file system, which only this test can see."""
    disk = tmp_path / "disk"
    private = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    config = {
        "plugins": str(tmp_path / "fills.py"),
        "shard_size": 1000,
        "instance_sets": {"s": {**COMPLETE_BOARDS, "count": 60}},
        "experiments": {"e": {"instances": "s", "solvers": {"algorithm": "echo"}}},
    }
    (tmp_path / "fills.py").write_text(FILLS)
    study = Study(disk, config)
    mount = "mount -t tmpfs -o size=4m tmpfs disk"
    if not shutil.which("unshare") or subprocess.run([*private, mount], cwd=tmp_path).returncode:
        pytest.skip("needs a mount namespace")
    study.run()
    snakemake = shlex.join(map(str, study.arguments()))
    script = f"""
        cp disk/config.yaml . && {mount} && cp config.yaml disk
        if {snakemake}; then exit 1; fi
        test ! -e disk/results/runs.parquet
        rm disk/ballast
        {snakemake}
        cp disk/results/runs.parquet resumed.parquet
    """
    done = subprocess.run([*private, script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "No space left on device" in done.stderr
    assert (tmp_path / "calls").stat().st_size == 2 * study.runs().instance_key.nunique() + 1
    assert comparable(pd.read_parquet(tmp_path / "resumed.parquet")).equals(rows(study))


@pytest.mark.parametrize("name", ["runs.parquet", "report/style.css", "figures/e--cactus.pdf"])
def test_a_users_own_file_is_not_replaced(slow, name):
    file = slow.results / name
    file.parent.mkdir(parents=True)
    file.write_text("<body>mine")
    assert f"{name} was not written by boardbench" in slow.run(report=True, status=2)
    assert file.read_text() == "<body>mine"


def test_jobs_run_where_no_socket_can_be_made(slow, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import socket\ndef refuse(*arguments): raise PermissionError\nsocket.socket.bind = refuse"
    )
    path = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    slow.run(env=os.environ | {"PYTHONPATH": path})
    assert slow.runs().verified.tolist() == [True] * 8


def test_a_signal_without_a_name_is_one_row():
    result = supervise(
        lambda meter: os.kill(os.getpid(), signal.SIGRTMIN + 1), WorkerLimits(Limits())
    )
    assert result.detail == f"the solver's process was killed by signal {signal.SIGRTMIN + 1}"


def test_a_bad_config_stops_before_any_job(tmp_path):
    study = Study(
        tmp_path,
        {
            "instance_sets": {"s": {"problem": "queens", "size": 8}},
            "experiments": {"e": {"instances": "s", "solvers": {"algorithm": "bitmask"}}},
        },
    )
    output = study.run(status=2)
    assert "line 5: instance_sets.s.size: unknown key 'size'; did you mean 'sizes'?" in output
    assert "Traceback" not in output
    assert not study.results.exists()
