"""Damaged outputs are made again, chosen runs are measured again, and old ones are freed."""

import os
import shutil

import pytest

from tests.forking import run_forked
from tests.known import ROOT
from tests.running import BIN, QuickStudy, Study, command, comparable

pytestmark = pytest.mark.slow


def config():
    figure = {"name": "f", "kind": "line", "x": "size", "y": "iterations"}
    return {
        "figures": {"formats": "svg"},
        "instance_sets": {
            "q": {"problem": "queens", "sizes": [5, 6], "task": "all"},
            "t": {"problem": "tiles", "generator": "uniform", "sizes": "2x3", "count": 4},
        },
        "experiments": {
            "q": {"instances": "q", "solvers": {"algorithm": "bitmask"}, "figures": [figure]},
            "t": {"instances": "t", "solvers": {"algorithm": "astar"}, "figures": []},
        },
    }


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    dates = path.stat()
    path.write_bytes(data)
    os.utime(path, ns=(dates.st_atime_ns, dates.st_mtime_ns))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_damaged_and_deleted_outputs_are_made_again(tmp_path):
    study = Study(tmp_path, config())
    study.run(report=True)
    first = study.runs()
    whole = contents(study.results)

    def one(pattern):
        return min(study.results.glob(pattern))

    def is_due(rule):
        untouched = contents(study.results)
        said = study.run("--dry-run", report=True)
        return f"\n{rule} " in said and contents(study.results) == untouched

    flip_a_bit(figure := one("figures/*.svg"))
    assert is_due("write_report")
    flip_a_bit(audit := one("work/audits/*.json"))
    flip_a_bit(shard := one("work/instances/tiles*"))
    flip_a_bit(solutions := one("solutions/queens-5x5*"))
    flip_a_bit(one("work/runs/tiles*/*.parquet"))
    flip_a_bit(study.results / ".published.json")
    min(tmp_path.glob(".snakemake/boardbench/*.sqlite")).write_text("junk")
    assert study.jobs_run(report=True) == ["queens-5x5-bitmask", "tiles-2x3-astar-manhattan"]
    assert comparable(study.runs()).equals(comparable(first))
    assert all(path.read_bytes() == whole[path] for path in (figure, audit, shard, solutions))
    assert "Nothing to be done" in study.run(report=True)

    for pattern, rule in [
        ("tables/*.tex", "write_report"),
        (".published.json", "write_report"),
        ("work/audits/*.json", "audit_heuristic"),
        ("work/runs/queens-6x6*/*.parquet", "run_solver"),
    ]:
        moved = (path := one(pattern)).rename(tmp_path / "moved")
        assert is_due(rule), pattern
        moved.rename(path)
    flip_a_bit(study.results / "instances.parquet")
    assert is_due("aggregate_runs")

    study.config["experiments"]["q"]["figures"][0]["y"] = "backtracks"
    assert study.jobs_run(report=True) == []
    assert figure.read_bytes() != whole[figure]

    shutil.rmtree(study.results / "work")
    study.config["experiments"]["q"]["figures"][0]["name"] = "g"
    assert len(study.jobs_run(report=True)) == 3
    assert {path.stem for path in study.results.glob("**/figures/*")} == {"q--g"}
    shutil.rmtree(study.results / "work")
    assert is_due("run_solver")

    (study.results / "figures" / "mine.svg").touch()
    study.run("--delete-all-output", report=True)
    kept = {*study.results.glob("solutions/*"), *study.results.glob("earlier/*/*")}
    assert set(contents(study.results)) - kept == {study.results / "figures" / "mine.svg"}


@pytest.fixture
def study(tmp_path):
    (study := QuickStudy(tmp_path, config())).run()
    return study


def test_chosen_runs_are_measured_again(study):
    first = study.runs()
    chosen = "--set", "t", "--instance", "2", "--instance", "4", "--status", "solved"
    assert "measure 2 stored runs" in command("redo", *chosen, cwd=study.folder).stdout
    assert study.jobs_run() == ["tiles-2x3-astar-manhattan"]
    again = study.runs()
    assert again.instance[again.cpu_seconds != first.cpu_seconds].tolist() == ["2", "4"]
    assert study.jobs_run() == []
    said = command("redo", "--solver", "bitmsk", cwd=study.folder, status=2).stderr
    assert "did you mean 'bitmask'" in said


def test_redo_leaves_the_same_run_under_other_limits(study):
    experiments = study.config["experiments"]
    experiments["short"] = experiments["q"] | {"limits": {"nodes": 3}}
    study.run()
    first = study.runs()
    assert "measure 2 stored" in command("redo", "--experiment", "short", cwd=study.folder).stdout
    study.run()
    assert set(first.experiment[study.runs().cpu_seconds != first.cpu_seconds]) == {"short"}


def test_clean_frees_only_what_no_experiment_needs(study, monkeypatch):
    study.config["instance_sets"]["q"]["sizes"] = 6
    study.config["instance_sets"]["t"]["count"] = 3
    study.run()
    kept = study.runs()
    cache = study.folder / "cache"
    study.config["only"] = "q"
    study.write_config()
    (mine := study.results / "solutions" / "mine.txt").touch()
    notes = [study.results / "work" / name / "notes.txt" for name in ("runs", "logs", "audits")]
    for path in notes:
        path.parent.mkdir(exist_ok=True)
        path.touch()
    (cache / "tables").mkdir(parents=True)
    for name, date in (("0" * 16, (1, 1)), ("1" * 16, None)):
        (cache / "tables" / f"{name}.bin").write_bytes(bytes(2000))
        os.utime(cache / "tables" / f"{name}.bin", date)
    before = contents(study.results)
    with monkeypatch.context() as patch:
        patch.setenv("BOARDBENCH_CACHE", str(cache))
        assert "cached tables: 2 kB" in command("clean", cwd=study.folder).stdout
        assert contents(study.results) == before
        assert "Freed" in command("clean", "--delete", cwd=study.folder).stdout
    assert [path.name for path in cache.glob("tables/*")] == ["1" * 16 + ".bin"]
    assert all(path.exists() for path in notes)
    assert set(study.results.glob("solutions/*")) == {mine, study.results / kept.solutions_file[0]}
    del study.config["only"]
    assert study.jobs_run() == []
    assert study.runs().cpu_seconds.equals(kept.cpu_seconds)
    study.config = config()
    assert study.jobs_run() == ["queens-5x5-bitmask", "tiles-2x3-astar-manhattan"]


def test_the_catalogs_snakefile_has_only_the_lint_that_the_rules_explain(tmp_path):
    snakefile = ROOT / "workflow" / "Snakefile"
    done = run_forked([BIN / "snakemake", "--lint", "-s", snakefile], timeout=100, cwd=tmp_path)
    assert {line.strip() for line in done.stderr.splitlines() if line.startswith("    * ")} == {
        "* Specify a conda environment or container for each rule.:"
    }
