"""A study made with each release still opens, and still runs to the same results."""

import json
import shutil

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import boardbench
from boardbench.store import format
from boardsearch import Limits
from boardsearch.core.result import LIMIT_OF
from tests.forking import run_forked
from tests.known import ROOT
from tests.running import BIN, MEASURED, command

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("released")]

RELEASES = sorted((ROOT / "tests" / "data" / "released").iterdir())
FILES = ["runs.parquet", "instances.parquet"]
ADDED_PARAMETERS = {"priority": "linear", "tuned": True, "reopen": True, "weight": 1}
ADDED_PARAMETERS |= {"prune": False, "join": None}
# Of each study: an experiment and words of its finding.
FINDINGS = {
    "0.1.0": ("depth", "A*, Manhattan needs the fewest"),
    "0.2.0": ("local", "The ranking by iterations is undecided: Hill climbing, sideways 0"),
}
PUBLISHED_FILES = {"0.1.0": 200, "0.2.0": 27}  # at least
# These name the machine or the code, or hold a hash of the code.
CIRCUMSTANCES = [*MEASURED, "reference_seconds", "host", "cpu", "code_version", "solutions_file"]
COUNTS = ["iterations", "expanded", "generated"]
# Of each study: the algorithms whose counts the changelog says have changed, and today's totals.
RECOUNTED = {"0.1.0": {}, "0.2.0": {"nbs": [6_344, 6_336, 10_800]}}


@pytest.fixture(scope="module", params=RELEASES, ids=lambda path: path.name)
def stored(request):
    return request.param


@pytest.fixture(scope="module")
def rerun(stored, tmp_path_factory):
    """The study's folder, results included, after `snakemake` of today has run in it."""
    folder = shutil.copytree(stored, tmp_path_factory.mktemp("released") / "study")
    done = run_forked([BIN / "snakemake", "--cores", "8"], timeout=400, cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder


@pytest.mark.parametrize("name", FILES)
def test_stored_results_open_whole(stored, name):
    written = pq.read_table(stored / "results" / name)
    assert format.read(stored / "results" / name).select(written.column_names).equals(written)


@pytest.mark.parametrize("name", FILES)
def test_the_study_gives_the_same_rows_in_the_same_columns(stored, rerun, name):
    old, new = (pq.read_table(folder / "results" / name) for folder in (stored, rerun))
    assert new.select(old.column_names).schema.equals(old.schema)
    assert new.schema.metadata != old.schema.metadata, "the study did not run"
    for column in set(old.column_names) - {*CIRCUMSTANCES, "params", "improvements", *COUNTS}:
        assert new[column].equals(old[column]), column
    if "improvements" in old.column_names:
        assert untimed(new["improvements"]) == untimed(old["improvements"])


def test_counts_change_only_where_the_changelog_says(stored, rerun):
    old, new = (pd.read_parquet(folder / "results" / FILES[0]) for folder in (stored, rerun))
    recounted = RECOUNTED[stored.name]
    kept = ~old.algorithm.isin(recounted)
    pd.testing.assert_frame_equal(new.loc[kept, COUNTS], old.loc[kept, COUNTS])
    for algorithm, totals in recounted.items():
        assert new.loc[new.algorithm == algorithm, COUNTS].sum().tolist() == totals


def untimed(improvements):
    runs = improvements.to_pylist()
    return [[(path["iterations"], path["cost"]) for path in run or []] for run in runs]


def test_its_solvers_keep_their_parameters_and_gain_only_defaults(stored, rerun):
    old, new = (pd.read_parquet(folder / "results" / FILES[0]).params for folder in (stored, rerun))
    for before, after in set(zip(old, new, strict=True)):
        before = json.loads(before)
        after = json.loads(after)
        assert after == before | {
            key: ADDED_PARAMETERS[key] for key in after.keys() - before.keys()
        }


def test_it_saves_the_same_solutions(stored, rerun):
    def saved(folder):
        names = pq.read_table(folder / "results" / "runs.parquet")["solutions_file"].drop_null()
        return [(folder / "results" / name).read_text() for name in names.to_pylist()]

    assert saved(rerun) == saved(stored)
    assert saved(stored) or stored.name != "0.1.0"


def test_the_rerun_backs_up_the_results_that_it_replaces(stored, rerun):
    [backup] = (rerun / "results" / "earlier").iterdir()
    for name in FILES:
        assert (backup / name).read_bytes() == (stored / "results" / name).read_bytes()


def test_it_writes_every_file_that_a_paper_may_include(stored, rerun):
    names = (stored / "published-files.txt").read_text().split()
    assert len(names) >= PUBLISHED_FILES[stored.name]
    assert [name for name in names if not (rerun / "results" / name).is_file()] == []


def test_compare_finds_no_other_change(stored, rerun):
    algorithms = pd.read_parquet(stored / "results" / FILES[0]).algorithm
    changes = len(COUNTS) * algorithms.isin(RECOUNTED[stored.name]).sum()
    printed = command("compare", stored / "results", rerun / "results").stdout
    assert f"Changes: {changes}" in printed


def test_stored_results_load(stored):
    results = boardbench.load(stored / "results")
    written = pd.read_parquet(stored / "results" / FILES[0])
    pd.testing.assert_frame_equal(results.runs[written.columns], written)
    assert len(results.instances) == pq.read_metadata(stored / "results" / FILES[1]).num_rows
    experiment, words = FINDINGS[stored.name]
    assert words in results.finding(experiment)


def test_version_1_is_read_with_what_follows_from_its_columns():
    results = boardbench.load(RELEASES[0] / "results")
    written = pd.read_parquet(RELEASES[0] / "results" / FILES[0])
    for new, old in (("path_cost", "path_length"), ("optimal_cost", "optimal_length")):
        pd.testing.assert_series_equal(results.runs[new], written[old].astype(float).rename(new))
    stopped = results.runs.dropna(subset="limit")
    assert set(zip(stopped.status, stopped["limit"], strict=True)) <= set(LIMIT_OF.items())
    assert len(stopped) == written.status.isin(LIMIT_OF).sum()
    table = results.table("depth", metrics=["expanded"], statistic="mean")
    means = written[written.experiment == "depth"].groupby("solver").expanded.mean()
    assert dict(zip(table.solver, table.expanded, strict=True)) == pytest.approx(means.to_dict())
    legend = results.figure("depth", x="depth", y="expanded").legends[0]
    assert [text.get_text() for text in legend.texts] == ["A*, wrong line", "A*, Manhattan"]


def test_the_report_command_draws_them_and_leaves_them_as_they_are(stored, tmp_path):
    folder = shutil.copytree(stored, tmp_path / "study", ignore=shutil.ignore_patterns("*.py"))
    said = command("report", cwd=folder).stdout
    assert FINDINGS[stored.name][1] in said
    names = (stored / "published-files.txt").read_text().split()
    assert [name for name in names if not (folder / "results" / name).is_file()] == []
    for name in FILES:
        assert (folder / "results" / name).read_bytes() == (stored / "results" / name).read_bytes()
    if stored.name == "0.1.0":
        assert "A*, Manhattan needs the fewest expansions at depth 16" in said
        caption = (folder / "results" / "figures" / "size--time-by-size.txt").read_text()
        assert "5 s of CPU time" in caption
        assert "not taken in turns" in (folder / "results" / "tables" / "size--main.md").read_text()


@pytest.mark.parametrize("status", LIMIT_OF)
def test_the_limit_of_an_older_anytime_run_is_read_from_its_detail(tmp_path, status):
    details = [Limits(time=1, memory=10**6, nodes=5).reason(status), None]
    pq.write_table(pa.table({"status": ["solved"] * 2, "detail": details}), tmp_path / "old")
    assert format.read(tmp_path / "old", ["limit"])[0].to_pylist() == [LIMIT_OF[status], None]
