from pathlib import Path

import pandas as pd
import pytest

from boardbench.config.source import read_source
from boardbench.planning.planner import make_plan
from boardbench.running.estimating.estimate import estimate_lines, estimate_runs
from boardbench.running.estimating.evidence import evidence_of, waiting_groups
from boardbench.running.estimating.sample import Sampler
from boardbench.running.estimating.stored import stored_evidence
from boardbench.running.inventory import Inventory
from boardbench.store.layout import Layout
from tests.running import QuickStudy, command

SIZES = [8, 9, 10, 12]


def queens(sizes=SIZES, solver="backtracking", **experiment):
    return {
        "instance_sets": {"s": {"problem": "queens", "sizes": sizes}},
        "experiments": {"e": {"instances": "s", "solvers": {"algorithm": solver}, **experiment}},
    }


def knight(**limits):
    config = queens(limits=limits)
    config["instance_sets"]["s"] = {"problem": "knight", "sizes": 6, "starts": "all"}
    config["experiments"]["e"]["solvers"]["heuristic"] = "fixed"
    return config


class Planned:
    def __init__(self, folder, config):
        path = QuickStudy(folder, config | {"results": str(folder / "results")}).write_config()
        self.folder = folder
        self.plan = make_plan(read_source([path]))
        self.layout = Layout(Path(self.plan.results))
        self.inventory = Inventory(self.plan, self.layout)
        self.groups = waiting_groups(self.plan, self.inventory)

    def stored(self):
        return stored_evidence(self.groups, self.layout, self.inventory)

    def sampled(self, seconds=1):
        sampler = Sampler(self.plan, self.inventory, self.folder / "scratch", seconds)
        return [sampler.evidence(group) for group in self.groups]

    def text(self, findings, is_sample=False):
        runs = estimate_runs(self.groups, findings)
        return "\n".join(estimate_lines(self.plan, self.inventory, runs, is_sample))


def test_the_sum_of_known_times(tmp_path):
    planned = Planned(tmp_path, queens(8, repetitions=100, limits={"time": 10, "nodes": 1000}))
    runs = pd.DataFrame(
        {
            "cpu_seconds": [1.0, 8.0, 30.0, 2.0],
            "setup_seconds": [7.5, 0.5, 0.5, 0.5],
            "iterations": [10, 4000, None, 10],
            "cut_short": [False, False, False, True],
        }
    )
    total = estimate_runs(planned.groups, [evidence_of(runs)])
    # The second run now stops after a quarter of its nodes, and the third at the time limit.
    assert total.seconds == pytest.approx(100 * ((1 + 2 + 10 + 2) / 4 + 0.5))
    assert total.most_seconds == pytest.approx(100 * ((1 + 2 + 10 + 10) / 4 + 0.5))
    assert total.setup_seconds == 7


def test_stored_runs_stand_for_more_of_their_kind_only(tmp_path):
    study = QuickStudy(tmp_path, queens(repetitions=2))
    study.run()
    planned = Planned(tmp_path, queens([*SIZES, 6], repetitions=5))
    total = estimate_runs(planned.groups, planned.stored())
    assert total.measured == 8
    assert [(group.job.size, group.waiting) for group, _ in total.uncovered] == [("6x6", 5)]
    assert total.covered == 3 * 4
    by_size = study.runs().groupby("rows")
    per_run = by_size.cpu_seconds.mean() + by_size.setup_seconds.min()
    assert total.seconds == pytest.approx(3 * per_run.sum())
    text = planned.text(planned.stored())
    assert ", or more\n" in text
    assert "Not covered: 5 runs" in text
    (tmp_path / "results" / "runs.parquet").write_text("damaged")
    assert estimate_runs(planned.groups, planned.stored()).seconds == pytest.approx(total.seconds)


def test_a_raised_limit_gives_a_lower_bound_from_the_runs_that_it_stopped(tmp_path):
    study = QuickStudy(tmp_path, knight(nodes=20_000))
    study.run()
    stopped = (study.runs().status == "node_limit").sum()
    assert 0 < stopped < 36
    planned = Planned(tmp_path, knight(nodes=40_000))
    total = estimate_runs(planned.groups, planned.stored())
    assert total.covered == stopped
    assert total.measured == stopped
    assert total.cut_short == stopped
    assert ", or more\n" in planned.text(planned.stored())


def test_a_sample_is_seeded_and_makes_the_runs_of_the_study(tmp_path):
    planned = Planned(tmp_path, knight(nodes=20_000))
    [first] = planned.sampled(seconds=10)
    [again] = planned.sampled(seconds=10)
    assert first.runs.iterations.tolist() == again.runs.iterations.tolist()
    assert not first.runs.cut_short.any()  # the study's own limit would stop those runs too
    assert "or more" not in planned.text([first], is_sample=True)
    assert not planned.layout.root.exists()
    study = QuickStudy(tmp_path, knight(nodes=20_000))
    study.run()
    assert sorted(first.runs.iterations) == sorted(study.runs().iterations)


def test_a_sample_cuts_long_runs_short(tmp_path):
    planned = Planned(tmp_path, queens(40, repetitions=50))
    findings = planned.sampled(seconds=0.02)
    total = estimate_runs(planned.groups, findings)
    assert total.measured == 3
    assert total.cut_short == 3
    assert total.most_seconds == pytest.approx(500, rel=0.05)
    assert ", or more\n" in planned.text(findings, is_sample=True)


def test_a_sample_builds_no_large_table(tmp_path):
    config = queens()
    config["instance_sets"]["s"] = {"problem": "tiles", "generator": "uniform", "sizes": 5}
    solver = {"algorithm": "idastar", "heuristic": "pdb", "partition": "6-6-6-6"}
    config["experiments"]["e"]["solvers"] = solver
    planned = Planned(tmp_path, config)
    if all(table.path.exists() for table in planned.plan.tables.values()):
        pytest.skip("the table is built already")
    text = planned.text(planned.sampled(), is_sample=True)
    assert "still to run: unknown" in text
    assert "too large to build for a sample" in text


def test_the_command_outlives_plugins_that_print_loop_and_exit(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import os\nfrom boardsearch import queens\n"
        "@queens.algorithm()\ndef loops(instance):\n    print('noise', flush=True)\n"
        "    while True: pass\n"
        "@queens.algorithm()\ndef exits(instance): os._exit(3)\n"
    )
    QuickStudy(tmp_path, queens(8, ["loops", "exits"]) | {"plugins": "mine.py"}).write_config()
    said = command("plan", cwd=tmp_path).stdout
    assert "Worst case, if every run used all its time: 20 seconds" in said
    assert "still to run: unknown" in said
    done = command("plan", "--sample-time", "50ms", cwd=tmp_path)
    assert "noise" not in done.stdout + done.stderr
    assert "Cut short by --sample-time: 1 of the measured runs" in done.stdout
    assert "exits on queens 8x8 of s: the solver's process exited with status 3" in done.stdout
    assert not (tmp_path / "results").exists()
