"""Results are backed up before they are lost, and nothing outside their folder is touched."""

import json
import os
import shutil
import stat
from contextlib import chdir

import pytest

import boardbench
from boardbench.store.backups import back_up, backups_in, can_be_made_again
from boardbench.store.layout import Layout
from boardsearch import load_plugin
from boardsearch.base.errors import InputError
from boardsearch.cache.folder import cache_part
from boardsearch.plugins.loading import unload_plugin
from tests.running import QuickStudy, Study, command

pytestmark = pytest.mark.slow

FILES = ["runs.parquet", "instances.parquet"]


def config(size=6):
    return {
        "figures": {"formats": "svg"},
        "instance_sets": {"s": {"problem": "queens", "sizes": size}},
        "experiments": {
            "a": {"instances": "s", "solvers": {"algorithm": "bitmask"}, "figures": []},
            "b": {"instances": "s", "solvers": {"algorithm": "backtracking"}, "figures": []},
        },
    }


@pytest.fixture
def study(tmp_path):
    (study := QuickStudy(tmp_path / "study", config())).run()
    return study


def result_files(folder):
    return [(folder / name).read_bytes() for name in FILES]


def backed_up(study):
    return [result_files(backup.root) for backup in backups_in(Layout(study.results))]


def copy_results(source, target):
    target.results.mkdir(exist_ok=True)
    for name in FILES:
        shutil.copy(source.results / name, target.results)


def test_a_colleagues_files_are_backed_up_each_time(study, tmp_path):
    ours = Study(study.folder, study.config)
    expected = []
    for name in ("ann", "bob"):
        (colleague := QuickStudy(tmp_path / name, config())).run()
        copy_results(colleague, ours)
        expected.append(result_files(colleague.results))
        ours.run("--dry-run")
        assert backed_up(ours) == expected[:-1]
        # A Snakefile with an `onstart` of its own runs none of ours, as with --no-hooks.
        assert "backed up in results/earlier/" in ours.run("--no-hooks")
        assert backed_up(ours) == expected
    assert boardbench.load(backups_in(Layout(ours.results))[0].root).experiments == ["a", "b"]


def test_deleting_all_output_in_a_fresh_clone_keeps_a_copy(study, tmp_path):
    copy_results(study, clone := Study(tmp_path / "clone", config()))
    said = clone.run("--delete-all-output")
    assert backed_up(clone) == [result_files(study.results)]
    assert "are kept" not in said


def test_the_same_files_are_backed_up_once(study):
    layout = Layout(study.results)
    assert back_up(layout) == back_up(layout)
    assert backed_up(study) == [result_files(study.results)]


def test_no_backup_is_needed_while_work_has_the_rows(study):
    first = result_files(study.results)
    study.config = config(size=7)
    study.run()
    assert can_be_made_again(Layout(study.results))
    for name, data in zip(FILES, first, strict=True):
        (study.results / name).write_bytes(data)
    assert can_be_made_again(Layout(study.results))


def lose_a_batch(study):
    min(study.batches()).unlink()


def lose_the_instances(study):
    shutil.rmtree(study.results / "work" / "instances")


def withdraw_a_run(study):
    command("redo", "--experiment", "a", cwd=study.folder)


def measure_again(study):
    first = (study.results / "runs.parquet").read_bytes()
    study.run(forced=True)
    (study.results / "runs.parquet").write_bytes(first)


def cut_the_file_short(study):
    os.truncate(study.results / "runs.parquet", 100)


@pytest.mark.parametrize(
    "change", [lose_a_batch, lose_the_instances, withdraw_a_run, measure_again, cut_the_file_short]
)
def test_a_backup_is_needed_after(study, change):
    change(study)
    assert not can_be_made_again(Layout(study.results))


def test_a_backup_is_needed_once_the_code_has_changed(study):
    plugin = study.folder / "mine.py"
    source = (
        "from boardsearch import tiles\n@tiles.heuristic()\ndef mine(board, home, cols): return {}"
    )
    plugin.write_text(source.format(0))
    study.config = {
        "plugins": "mine.py",
        "instance_sets": {"s": {"problem": "tiles", "boards": ["1 0 2 3"]}},
        "experiments": {
            "e": {"instances": "s", "solvers": {"algorithm": "astar", "heuristic": "mine"}}
        },
    }
    study.run()
    for estimate, needed in ((0, False), (1, True)):
        plugin.write_text(source.format(estimate))
        with chdir(study.folder):
            load_plugin(plugin)
            assert can_be_made_again(Layout(study.results)) != needed
        unload_plugin(plugin)


def test_clean_keeps_the_runs_behind_the_results_of_another_config(study):
    first = study.runs()
    Study(study.folder, config(size=7)).write_config()
    command("clean", "--delete", cwd=study.folder)
    assert study.jobs_run() == []
    assert study.runs().cpu_seconds.equals(first.cpu_seconds)


def test_clean_does_not_bring_back_a_withdrawn_run(study):
    withdraw_a_run(study)
    command("clean", "--delete", cwd=study.folder)
    assert study.jobs_run() == ["queens-6x6-bitmask"]


def test_only_limits_what_is_run_and_keeps_what_is_finished(tmp_path):
    study = Study(tmp_path, config())
    study.config["experiments"]["c"] = {"instances": "s", "solvers": {"algorithm": "dancing_links"}}
    (quick := QuickStudy(tmp_path, study.config | {"only": "a"})).run()
    first = quick.runs()
    before = result_files(quick.results)
    only_b = "--config", "only=b"
    assert study.jobs_run("--forceall", *only_b, report=True) == ["queens-6x6-backtracking"]
    assert study.runs().experiment.tolist() == ["a", "b"]
    assert study.runs().cpu_seconds[0] == first.cpu_seconds[0]
    assert {path.name[0] for path in study.results.glob("tables/*--*")} == {"a", "b"}
    assert (
        "`only` leaves out c, as it is not finished."
        in (study.results / "report" / "index.html").read_text()
    )
    assert backed_up(study) == [before], "--forceall backs up what it may measure again"
    quick.write_config()
    command("report", cwd=tmp_path)
    assert {path.name[0] for path in study.results.glob("tables/*--*")} == {"a", "b"}


@pytest.fixture
def outside(tmp_path):
    """A folder beside the study, whose files must stay as they are."""
    (folder := tmp_path / "outside").mkdir()
    files = [folder / name for name in ("summary.csv", "page.html")]
    for file in files:
        file.write_text("<body>mine")
    yield folder
    assert {file: file.read_text() for file in folder.iterdir()} == dict.fromkeys(
        files, "<body>mine"
    )


def test_a_manifest_cannot_name_a_file_that_is_not_the_reports(study, outside):
    (study.results / "tables").mkdir()
    (study.results / "tables" / "mine").symlink_to(outside)
    names = [
        "../../outside/summary.csv",
        "tables/../../../outside/summary.csv",
        "tables/mine/summary.csv",
        str(outside / "page.html"),
        "runs.parquet",
        "tables",
    ]
    (study.results / ".published.json").write_text(json.dumps(names))
    before = result_files(study.results)
    command("report", cwd=study.folder)
    assert result_files(study.results) == before


@pytest.mark.parametrize(
    ("link", "target", "arguments"),
    [
        ("tables/summary.csv", "summary.csv", ["report"]),
        ("tables", ".", ["report"]),
        ("report/tables", ".", ["report"]),
        ("work/findings.json", "summary.csv", ["report"]),
        ("work/logs", ".", ["clean", "--delete"]),
        ("solutions", ".", None),
    ],
)
def test_a_link_where_boardbench_writes_is_refused(study, outside, link, target, arguments):
    (study.results / link).parent.mkdir(exist_ok=True)
    (study.results / link).symlink_to(outside / target)
    if arguments:
        said = command(*arguments, cwd=study.folder, status=2).stderr
    else:
        said = Study(study.folder, study.config).run(status=2)
    assert f"results/{link} is a link to" in said


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("exists", [False, True])
def test_the_cache_is_private(tmp_path, monkeypatch, exists):
    monkeypatch.setenv("BOARDBENCH_CACHE", str(cache := tmp_path / "cache"))
    if exists:
        (cache / "report").mkdir(parents=True)
        for folder in (cache, cache / "report"):
            folder.chmod(0o777)
    assert [mode(cache_part("report")), mode(cache)] == [0o700, 0o700]


def test_a_folder_with_other_uses_keeps_its_permissions(tmp_path, monkeypatch):
    monkeypatch.setenv("BOARDBENCH_CACHE", str(tmp_path))
    (tmp_path / "thesis.tex").touch()
    tmp_path.chmod(0o755)
    assert [mode(cache_part("report")), mode(tmp_path)] == [0o700, 0o755]


def test_the_cache_of_another_user_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("BOARDBENCH_CACHE", str(tmp_path))
    monkeypatch.setattr(os, "getuid", lambda: tmp_path.stat().st_uid + 1)
    with pytest.raises(InputError, match="belongs to another user"):
        cache_part("report")
