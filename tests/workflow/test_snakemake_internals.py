"""What rests on Snakemake's inner state. The cluster's part is in test_cluster.py."""

import os
import re
import shutil
import time

import pytest
import yaml

from boardsearch.base.machine import usable_cpus
from tests.running import Study, command

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("internals")]

HOURS = 3600


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    experiment = {"instances": "s", "solvers": {"algorithm": "backtracking"}}
    config = {
        "instance_sets": {"s": {"problem": "queens", "sizes": [4]}},
        "experiments": {"e": experiment | {"figures": [], "tables": []}},
    }
    study = Study(tmp_path_factory.mktemp("finished"), config)
    assert f'Resource("cpu_slots", {usable_cpus()})' in study.run(report=True)
    return study


@pytest.fixture
def copy(finished, tmp_path):
    """The finished study, copied file by file, so that every date is new."""
    folder = shutil.copytree(finished.folder, tmp_path / "copy", copy_function=shutil.copy)
    return Study(folder, yaml.safe_load((folder / "config.yaml").read_text()))


def redate(folder, seconds):
    for path in folder.rglob("*"):
        os.utime(path, (time.time() + seconds,) * 2)


@pytest.mark.parametrize(
    ("seconds", "keeps_metadata"), [(2 * HOURS, True), (2 * HOURS, False), (-9000 * HOURS, False)]
)
def test_an_edit_is_carried_out_whatever_the_dates(copy, seconds, keeps_metadata):
    if not keeps_metadata:
        shutil.rmtree(copy.folder / ".snakemake")
    redate(copy.folder, seconds)
    copy.config["instance_sets"]["s"]["sizes"] = [4, 5]
    assert copy.jobs_run(report=True) == ["queens-5x5-backtracking"]
    assert "5x5" in (copy.results / "report" / "experiment-e.html").read_text()


def test_a_fresh_copy_has_nothing_to_do_and_says_its_findings(copy):
    said = copy.run(report=True)
    assert "Nothing to be done" in said
    assert "Report: results/report/index.html" in said


@pytest.mark.parametrize("options", [[], ["--no-hooks"]])
def test_a_damaged_page_is_drawn_again_from_results_of_the_future(copy, options):
    (page := copy.results / "report" / "index.html").write_text("damaged")
    redate(copy.results, 2 * HOURS)
    assert "aggregate_runs" not in copy.run(*options, report=True)
    assert "Overview" in page.read_text()


def test_other_targets_do_not_pass_old_findings_off_as_new(copy):
    copy.config["experiments"]["e"]["solvers"] = {"algorithm": "bitmask"}
    output = copy.run("--until", "generate_instances", report=True)
    assert "runs.parquet is out of date" in output
    assert "Report:" not in output
    assert "done already" not in output
    assert "out of date" in (copy.results / "report" / "index.html").read_text()


def test_a_report_that_was_drawn_with_another_config_is_drawn_again(copy):
    other = copy.folder / "other.yaml"
    other.write_text(yaml.safe_dump(copy.config | {"title": "Another title"}))
    page = copy.results / "report" / "index.html"
    command("report", other, cwd=copy.folder)
    assert "Another title" in page.read_text()
    copy.run(report=True)
    assert "Another title" not in page.read_text()


def test_a_dry_run_and_a_summary_tell_the_truth_and_change_nothing(copy):
    redate(copy.results, 2 * HOURS)
    copy.config["instance_sets"]["s"]["sizes"] = [4, 5]
    before = {path: path.stat().st_mtime for path in copy.results.rglob("*")}
    said = copy.run("--dry-run", report=True)
    assert re.search(r"Missing output files: \S+/queens-5x5-backtracking", said)
    assert re.search(r"^run_solver +1$", said, re.MULTILINE)
    rows = [line.split("\t") for line in copy.run("--summary", report=True).splitlines()]
    plans = {row[0]: row[-1] for row in rows if "backtracking" in row[0] or "parquet" in row[0]}
    assert [plan for name, plan in plans.items() if "4x4" in name] == ["no update"]
    assert [plan for name, plan in plans.items() if "4x4" not in name] == ["update pending"] * 4
    assert {path: path.stat().st_mtime for path in copy.results.rglob("*")} == before


def test_forcing_a_rule_redoes_what_follows_from_it(copy):
    assert copy.jobs_run("--forcerun", "aggregate_runs", report=True) == []
    assert (copy.results / "report" / "index.html").exists()
    before = copy.runs().wall_seconds[0]
    assert copy.jobs_run("--forcerun", "run_solver") == ["queens-4x4-backtracking"]
    assert copy.runs().wall_seconds[0] != before


def test_deleting_the_output_removes_the_whole_report(copy):
    assert "are kept" in copy.run("--delete-all-output", report=True)
    assert {path.name for path in copy.results.iterdir()} == {"work"}


def test_the_progress_display_hides_only_the_lines_of_our_own_jobs(copy):
    assert "rule run_solver" not in copy.run("--forcerun", "run_solver")
    assert "rule run_solver" in copy.run("--forcerun", "run_solver", "--printshellcmds")
