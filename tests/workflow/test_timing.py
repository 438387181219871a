"""Timing in turns, from the config to the stored rows and the report."""

import shutil

import pandas as pd
import pytest

from boardbench.config.source import Source
from boardbench.planning.planner import make_plan
from boardbench.presentation.reading import StoredStudy
from boardbench.report.findings import finding_of
from boardbench.store.layout import Layout
from boardsearch import InputError, solve, tiles
from tests.running import QuickStudy, Study, command

pytestmark = pytest.mark.slow

WALKS = {"problem": "tiles", "generator": "exact_depth", "sizes": 3, "depths": 18, "count": 8}
PLUGIN = """
import os, time
import numpy as np
from boardsearch import Found, solve, tiles

@tiles.algorithm()
def busy(instance, seconds=0.002, fault=""):
    is_timing = "RUNS_ARE_DONE" in os.environ and instance.board[0] % 2
    if is_timing and fault == "crash":
        os._exit(3)
    while is_timing and fault == "hang":
        pass
    solution = solve(instance, "astar").solution
    until = time.process_time() + seconds
    while time.process_time() < until:
        pass
    expanded = 5 + bool(is_timing and fault == "counts")
    if fault == "random":
        expanded = np.random.randint(10**6)
    with open("turns", "a") as file:
        print(os.getpid(), len(os.sched_getaffinity(0)), file=file)
    return Found(solution, expanded=expanded)
"""


def config(solvers, timing=2, **settings):
    experiment = {"instances": "s", "solvers": solvers, "figures": [], "tables": []} | settings
    return {"timing": timing, "instance_sets": {"s": WALKS}, "experiments": {"e": experiment}}


def with_plugin(folder, solvers, **settings):
    study = QuickStudy(folder, config(solvers, rank_by="time", **settings) | {"plugins": "busy.py"})
    (folder / "busy.py").write_text(PLUGIN)
    return study


@pytest.mark.parametrize(
    ("top", "settings", "budget"),
    [
        (None, {"solvers": {"algorithm": ["astar", "idastar"]}}, 10),
        (None, {"solvers": {"algorithm": "astar", "weight": [1, 2]}}, None),
        (None, {"solvers": {"algorithm": "astar", "weight": [1, 2]}, "rank_by": "time"}, 10),
        (None, {"solvers": {"algorithm": "astar", "weight": [1, 2]}, "timing": "2min"}, 120),
        (None, {"solvers": {"algorithm": ["astar", "idastar"]}, "rank_by": "expanded"}, None),
        ("5s", {"solvers": {"algorithm": "astar", "weight": [1, 2]}}, 5),
        (None, {"solvers": {"algorithm": ["astar", "anytime_astar"]}}, 10),
        ("5s", {"solvers": {"algorithm": "astar"}}, None),
        ("5s", {"solvers": {"algorithm": ["astar", "idastar"]}, "timing": 0}, None),
        ("0s", {"solvers": {"algorithm": ["astar", "idastar"]}}, None),
    ],
)
def test_which_experiments_are_timed(top, settings, budget):
    values = config(None, top)
    values["experiments"]["e"] |= settings
    jobs = make_plan(Source(values, {(): "c"})).timings.values()
    assert [job.budget for job in jobs] == ([budget] if budget else [])


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        *((value, ".* is not a CPU time") for value in (-1, "long", True)),
        ([1], "this takes one value, not the list"),
    ],
)
def test_a_bad_budget_is_refused(value, reason):
    with pytest.raises(InputError, match=f"timing: {reason}"):
        make_plan(Source(config({"algorithm": "astar"}, value), {(): "c"}))


def test_the_turns_are_stored_and_made_again_only_for_a_cause(tmp_path):
    solvers = [{"algorithm": "astar"}, {"algorithm": "bfs"}, {"algorithm": "astar", "name": "copy"}]
    study = Study(tmp_path, config(solvers))
    assert "rounds of timing in turns" in study.run(report=True)
    first = study.timings()
    assert set(first.solver) == {"astar+manhattan", "bfs", "copy"}
    assert first.repeated.all()
    assert not first.duplicated(["round", "instance", "solver"]).any()
    joined = first.merge(study.runs(), on=["experiment", "instance_set", "instance", "solver"])
    assert joined.expanded_x.equals(joined.expanded_y)
    assert len(joined) == len(first)
    assert (study.results / "report" / "timings.parquet").exists()

    def is_unchanged(*options):
        before = sorted(study.timings().cpu_seconds)
        study.run(*options)
        return sorted(study.timings().cpu_seconds) == before

    solvers[1]["name"] = "blind"
    study.config = config(solvers[::-1], group_by="depth") | {"shard_size": 3}
    assert is_unchanged()
    command("clean", study.write_config(), "--delete", cwd=tmp_path)
    assert is_unchanged()
    assert study.timings().query("solver == 'blind'").expanded.min() > 1000
    assert not (study.results / "earlier").exists()
    assert not is_unchanged("--forcerun", "time_solvers")
    [backup] = study.results.glob("earlier/*/timings.parquet")
    assert sorted(pd.read_parquet(backup).cpu_seconds) == sorted(first.cpu_seconds)
    command("redo", study.write_config(), "--solver", "blind", "--instance", "1", cwd=tmp_path)
    assert not is_unchanged()
    [newest] = sorted(study.results.glob("work/timings/*"), key=lambda path: path.stat().st_mtime)[
        -1:
    ]
    newest.write_bytes(b"damaged")
    assert not is_unchanged()

    shutil.rmtree(study.results / "work")
    assert "rounds of timing in turns" in command("report", "config.yaml", cwd=tmp_path).stdout
    (study.results / "timings.parquet").unlink()
    assert "set `timing` for a finer" in command("report", "config.yaml", cwd=tmp_path).stdout


def test_solvers_take_turns_in_fresh_workers_on_one_cpu(tmp_path):
    study = with_plugin(tmp_path, {"algorithm": "busy", "seconds": [0.002, 0.003]}, timing=20)
    study.run()
    turns = study.timings()
    calls = pd.read_csv(tmp_path / "turns", sep=" ", names=["pid", "cpus"])[len(study.runs()) :]
    assert calls.pid.nunique() == 2 * turns["round"].max()
    assert (calls.groupby("pid").cpus.last() == 1).all()
    by_instance = turns.groupby(["round", "instance"])
    assert set(by_instance.solver.first()) == set(turns.solver)
    assert (by_instance.turn.max() - by_instance.turn.min()).max() < len(turns) / turns[
        "round"
    ].max() / 2
    assert turns.groupby("round").instance.first().nunique() > 1
    assert calls.groupby("pid").size().max() == 8  # so not even a warm-up is run twice


def test_a_run_that_does_not_repeat_is_a_row_and_a_warning(tmp_path, monkeypatch):
    faults = ["", "crash", "hang", "counts", "random"]
    study = with_plugin(tmp_path, {"algorithm": "busy", "fault": faults}, timing=0, repetitions=3)
    study.config["limits"] = {"time": 0.3}
    study.config["instance_sets"] = {
        "s": {"problem": "tiles", "boards": ["1 2 3 4 5 6 0 7 8", "4 1 3 0 2 6 7 5 8"]}
    }
    solve(tiles.parse("1 2 3 4 5 6 0 7 8"), "astar")  # loaded once, for all the forked workers
    study.run()
    monkeypatch.setenv("RUNS_ARE_DONE", "yes")
    study.config["timing"] = 8
    study.run()
    turns = study.timings()
    failed = turns[~turns.repeated].set_index("solver")
    assert set(failed.instance) == {"1"}
    assert failed.status.to_dict() == {
        "busy(fault=crash)": "error",
        "busy(fault=hang)": "time_limit",
        "busy(fault=counts)": "solved",
    }
    assert failed.detail["busy(fault=counts)"] == "it gave expanded 6, and before that 5"
    assert (
        turns[turns.instance == "2"].groupby("solver")["round"].nunique().ge(2).tolist()
        == [True] * 5
    )
    assert turns[turns.solver == "busy(fault=random)"].expanded.nunique() > 2
    alerts = StoredStudy(Layout(study.results)).alerts
    assert sorted(alert.split()[2] for alert in alerts) == [
        "busy(fault=counts)",
        "busy(fault=crash)",
    ]


def test_long_runs_are_sampled_and_paused_for_each_other(tmp_path):
    solvers = [{"algorithm": "backtracking", "name": name} for name in "ab"]
    study = QuickStudy(tmp_path, config(solvers, timing=3, rank_by="time"))
    orders = {"problem": "knight", "sizes": "4x7", "task": "count", "orders": {"sample": 20}}
    study.config["instance_sets"] = {"s": orders}
    study.run()
    turns = study.timings()
    assert turns.repeated.all()
    assert 0 < turns.instance.nunique() < 20
    [section] = StoredStudy(Layout(study.results)).sections()
    assert "seeded sample of" in " ".join(finding_of(section).notes)
