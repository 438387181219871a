"""Exactly the affected runs are made again."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.known import ROOT
from tests.running import Study, comparable

pytestmark = pytest.mark.slow

PLUGIN = """
from pathlib import Path
from boardsearch import tiles

def read(home, cols):
    return int(Path("value.txt").read_text())

@tiles.heuristic(setup=read, files="value.txt")
def mine(board, home, cols, value):
    return value + {}
"""
# Stands for a user who edits the data after the job has begun.
MEDDLE = """
def meddle():
    if Path("once").exists():
        Path("once").unlink()
        Path("value.txt").write_text("100")
"""


def config(*solvers):
    return {
        "instance_sets": {
            "s": {
                "problem": "tiles",
                "generator": "random_walk",
                "sizes": [3],
                "steps": 12,
                "count": 5,
            }
        },
        "experiments": {"e": {"instances": "s", "solvers": list(solvers)}},
    }


def test_edits_to_the_config(tmp_path):
    study = Study(tmp_path, config({"algorithm": "bfs"}))
    assert study.jobs_run() == ["tiles-3x3-bfs"]
    first = study.runs()
    files = set(study.results.rglob("*"))
    study.run("--touch", "--forceall")
    assert set(study.results.rglob("*")) == files
    assert study.runs().cpu_seconds.equals(first.cpu_seconds)
    study.config["instance_sets"]["s"]["sizes"] = [3, 2]
    study.config["experiments"]["e"]["solvers"].append({"algorithm": "reduction"})
    assert study.jobs_run() == ["tiles-2x2-bfs", "tiles-2x2-reduction", "tiles-3x3-reduction"]
    shutil.rmtree(tmp_path / ".snakemake")
    assert "Nothing to be done" in study.run()
    study.config = config({"algorithm": "bfs"})
    assert study.jobs_run() == []
    assert study.runs().drop(columns="solution").equals(first.drop(columns="solution"))
    assert study.jobs_run("--forceall") == ["tiles-3x3-bfs"]
    assert not study.runs().cpu_seconds.equals(first.cpu_seconds)
    assert comparable(study.runs()).equals(comparable(first))


def test_edits_to_a_plugin_and_its_data(tmp_path):
    study = Study(
        tmp_path,
        config({"algorithm": "astar", "heuristic": ["mine", "misplaced_with_blank"]})
        | {"plugins": "mine.py"},
    )

    def rerun_with(code, data):
        (tmp_path / "mine.py").write_text(PLUGIN.format(code))
        (tmp_path / "value.txt").write_text(data)
        return study.jobs_run(), set(study.runs().query("heuristic == 'mine'").initial_h)

    assert rerun_with(0, "1")[1] == {1}
    assert rerun_with(2, "1") == (["tiles-3x3-astar-mine"], {3})
    assert rerun_with(2, "5") == (["tiles-3x3-astar-mine"], {7})

    meddler = PLUGIN.replace("    return int(", "    meddle()\n    return int(") + MEDDLE
    (tmp_path / "mine.py").write_text(meddler.format(2))
    (tmp_path / "once").touch()
    assert "value.txt changed while astar+mine ran" in study.run(status=1)
    (tmp_path / "value.txt").write_text("5")
    study.run()
    assert set(study.runs().query("heuristic == 'mine'").initial_h) == {7}


def test_an_edit_to_a_built_in_heuristic_is_compiled_afresh(tmp_path):
    library = shutil.copytree(ROOT / "solvers", tmp_path / "library")
    environment = os.environ | {"PYTHONPATH": str(library)}
    solvers = {"algorithm": "greedy", "heuristic": ["warnsdorff", "roth"]}
    study = Study(
        tmp_path / "study",
        {
            "instance_sets": {"s": {"problem": "knight", "sizes": 8}},
            "experiments": {"e": {"instances": "s", "solvers": solvers}},
        },
    )
    study.run(env=environment)
    assert study.runs().status.tolist() == ["solved", "solved"]
    errors = library / "boardsearch" / "base" / "errors.py"
    errors.write_text("# A comment.\n" + errors.read_text().replace('"""', '"""Now: ', 1))
    assert "Nothing to be done" in study.run(env=environment)
    file = library / "boardsearch" / "knight" / "heuristics" / "warnsdorff.py"
    file.write_text(file.read_text().replace("return by_degree", "return -by_degree"))
    assert study.jobs_run(env=environment) == ["knight-8x8-greedy-warnsdorff"]
    assert study.runs().status.tolist() == ["gave_up", "solved"]


def test_a_process_older_than_an_edit_files_nothing_under_the_new_code(tmp_path):
    library = shutil.copytree(ROOT / "solvers", tmp_path / "library")
    file = library / "boardsearch" / "knight" / "heuristics" / "warnsdorff.py"
    edited = file.read_text().replace("return by_degree", "return - by_degree")

    def status(meanwhile):
        script = (
            "from boardsearch import knight, solve\nfrom boardsearch.core import problem\n"
            f"problem.find_problem('knight').heuristics\n{meanwhile}\n"
            "print(solve(knight.parse(8), 'greedy', 'warnsdorff').status)"
        )
        settings = {"PYTHONPATH": str(library), "BOARDBENCH_CACHE": str(tmp_path / "cache")}
        return subprocess.check_output([sys.executable, "-c", script], env=os.environ | settings)

    assert status(f"open({str(file)!r}, 'w').write({edited!r})") == b"solved\n"
    assert status("") == b"gave_up\n"


def test_a_new_matplotlibrc_redraws_the_figures(tmp_path):
    experiment = {"instances": "s", "solvers": {"algorithm": "backtracking"}, "tables": []}
    experiment["figures"] = {"name": "f", "kind": "line"}
    config = {"instance_sets": {"s": {"problem": "queens", "sizes": [4, 5]}}}
    study = Study(tmp_path, config | {"experiments": {"e": experiment}})
    study.run(report=True)
    (tmp_path / "matplotlibrc").write_text("savefig.facecolor: 123456")
    assert study.jobs_run(report=True, cwd=tmp_path) == []  # Matplotlib reads it on import
    assert "#123456" in (study.results / "figures" / "e--f.svg").read_text()
