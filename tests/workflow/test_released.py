"""A study made with each release still opens, and still runs to the same results."""

import shutil
import subprocess

import pyarrow.parquet as pq
import pytest

from boardbench.store import format
from tests.known import ROOT
from tests.running import BIN, MEASURED, command

pytestmark = pytest.mark.xdist_group("released")

RELEASES = sorted((ROOT / "tests" / "data" / "released").iterdir())
FILES = ["runs.parquet", "instances.parquet"]
# These name the machine or the code, or hold a hash of the code.
CIRCUMSTANCES = [*MEASURED, "host", "cpu", "code_version", "solutions_file"]


@pytest.fixture(scope="module", params=RELEASES, ids=lambda path: path.name)
def stored(request):
    return request.param


@pytest.fixture(scope="module")
def rerun(stored, tmp_path_factory):
    """The study's folder, results included, after `snakemake` of today has run in it."""
    folder = shutil.copytree(stored, tmp_path_factory.mktemp("released") / "study")
    done = subprocess.run(
        [BIN / "snakemake", "--cores", "8"], cwd=folder, capture_output=True, text=True, timeout=400
    )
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
    for column in set(old.column_names) - set(CIRCUMSTANCES):
        assert new[column].equals(old[column]), column


def test_it_saves_the_same_solutions(stored, rerun):
    def saved(folder):
        names = pq.read_table(folder / "results" / "runs.parquet")["solutions_file"].drop_null()
        return [(folder / "results" / name).read_text() for name in names.to_pylist()]

    assert saved(rerun) == saved(stored) != []


def test_it_writes_every_file_that_a_paper_may_include(stored, rerun):
    names = (stored / "published-files.txt").read_text().split()
    assert len(names) > 200
    assert [name for name in names if not (rerun / "results" / name).is_file()] == []


def test_compare_finds_no_change(stored, rerun):
    assert "Changes: 0" in command("compare", stored / "results", rerun / "results").stdout
