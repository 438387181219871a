"""What a stored run depends on, and what is retried. The workflow's steps are called directly."""

import importlib
import shutil
import sqlite3
import subprocess
import sys
import sysconfig
import textwrap
from contextlib import closing
from dataclasses import replace
from importlib import metadata
from unittest import mock

import numpy as np
import pytest

from boardbench.config.source import read_source
from boardbench.planning.planner import make_plan
from boardbench.running.choosing import plan_of_workflow
from boardbench.running.reservations import reserving
from boardbench.running.shards import read_keys
from boardbench.store.format import facts_of, open_file
from boardbench.store.layout import Layout
from boardbench.store.limits import JobLimits, unaffected
from boardbench.store.runs import run_keys
from boardsearch import InputError, Limits
from boardsearch.cache.hashing import checksum
from boardsearch.cache.storage import is_locked
from boardsearch.plugins.loading import unload_plugin
from tests.running import QuickStudy, Study

pytestmark = pytest.mark.slow

HEADER = """
import importlib, importlib.util, os, signal, sys, time
from boardsearch import Found, queens

def calls():
    with open("calls", "a") as file:
        file.write(".")
    return os.path.getsize("calls")
"""


@pytest.fixture
def study_of(tmp_path, monkeypatch):
    """A study of one run of the plug-in `mine`. Its job imports afresh, as a process would."""
    monkeypatch.setattr(sys, "path", list(sys.path))

    usual_path = list(sys.path)

    def forget():
        sys.path[:] = usual_path
        for file in tmp_path.rglob("*.py"):
            unload_plugin(file)
        for name in [name for name in sys.modules if name.startswith("aide")]:
            del sys.modules[name]

    def forgetful_plan(source):
        forget()
        plan = plan_of_workflow(source)
        forget()
        return plan

    monkeypatch.setattr("tests.running.plan_of_workflow", forgetful_plan)

    def make(source, **solver):
        (tmp_path / "mine.py").write_text(HEADER + textwrap.dedent(source))
        experiment = {"instances": "s", "solvers": {"algorithm": "mine", **solver}}
        sets = {"s": {"problem": "queens", "sizes": 4}}
        config = {"plugins": "*.py", "instance_sets": sets, "experiments": {"e": experiment}}
        return QuickStudy(tmp_path, config)

    return make


BY_FILE = """
    spec = importlib.util.spec_from_file_location("other_name", "lib/aide.py")
    spec.loader.exec_module(aide := importlib.util.module_from_spec(spec))"""


@pytest.mark.parametrize(
    ("at_the_top", "in_the_run"),
    [
        ("import aide", ""),
        ("aide = importlib.import_module('ai' + 'de')", ""),
        ("", "import aide"),
        ("", BY_FILE),
    ],
)
def test_a_helper_is_hashed_however_it_is_found(study_of, tmp_path, at_the_top, in_the_run):
    study = study_of(
        f"sys.path.insert(0, os.path.abspath('lib'))\n{at_the_top}\n"
        f"@queens.algorithm()\ndef mine(instance):\n    {in_the_run}\n"
        "    return Found(iterations=aide.VALUE)"
    )
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "aide.py").write_text("from aide_of_aide import VALUE")
    for text, runs, value in [
        ("VALUE = 1", 1, 1),
        ("VALUE = 2", 1, 2),
        ("VALUE = 2  # no change", 0, 2),
        ("VALUE = 1", 0, 1),
    ]:
        (tmp_path / "lib" / "aide_of_aide.py").write_text(text)
        assert len(study.jobs_run()) == runs
        assert study.runs().iterations[0] == value


def test_a_helper_that_kills_its_worker_is_hashed_too(study_of, tmp_path):
    study = study_of("""
        @queens.algorithm()
        def mine(instance):
            return importlib.import_module("aide").SOLUTION
    """)
    study.config["plugins"] = "mine.py"
    for text, status in (("import os; os._exit(3)", "error"), ("SOLUTION = 1, 3, 0, 2", "solved")):
        (tmp_path / "aide.py").write_text(text)
        study.run()
        assert study.runs().status[0] == status


def test_a_helper_that_was_missing_is_tried_once_it_is_there(study_of, tmp_path):
    study = study_of("""
        sys.path.insert(0, os.path.abspath("lib"))

        @queens.algorithm()
        def mine(instance):
            import aide
            return aide.SOLUTION
    """)
    assert len(study.jobs_run()) == 1
    assert len(study.jobs_run()) == 0
    assert study.runs().status[0] == "error"
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "aide.py").write_text("SOLUTION = 1, 3, 0, 2")
    importlib.invalidate_caches()
    assert len(study.jobs_run()) == 1
    assert study.runs().status[0] == "solved"


@pytest.mark.parametrize(
    ("at_the_top", "in_the_run"),
    [
        ("VALUE = int(open('value.txt').read())", "VALUE"),
        ("from pathlib import Path", "int(Path(__file__).with_name('value.txt').read_text())"),
        ("import numpy", "int(numpy.loadtxt('value.txt'))"),
        ("import pandas", "int(pandas.read_csv('value.txt', header=None).iloc[0, 0])"),
        ("import aide", "aide.VALUE"),
        ("", "int(open('value.txt', 'r+').read())"),
        (
            "import numpy\nfrom concurrent.futures import ThreadPoolExecutor",
            "int(ThreadPoolExecutor().submit(numpy.loadtxt, 'value.txt').result())",
        ),
    ],
)
def test_a_file_that_a_plugin_opens_is_hashed(study_of, tmp_path, at_the_top, in_the_run):
    study = study_of(
        f"{at_the_top}\n@queens.algorithm()\n"
        f"def mine(instance):\n    return Found(iterations={in_the_run})"
    )
    study.config["plugins"] = "mine.py"
    (tmp_path / "aide.py").write_text("VALUE = int(open('value.txt').read())")
    for value, runs in [(1, 1), (1, 0), (2, 1), (1, 0)]:
        (tmp_path / "value.txt").write_text(str(value))
        assert len(study.jobs_run()) == runs
        assert study.runs().iterations[0] == value


@pytest.mark.parametrize(
    "count",
    [
        "int(Path('parts/a.txt').exists())",
        "int(os.path.isfile('parts/a.txt'))",
        "len(glob.glob('parts/*.txt'))",
        "len(list(Path().rglob('*.txt')))",
        "len(list(Path('parts').iterdir()))",
        "len(os.listdir('parts'))",
    ],
)
def test_a_file_that_a_plugin_only_looks_for_counts_too(study_of, tmp_path, count):
    study = study_of(
        "import glob\nfrom pathlib import Path\n@queens.algorithm()\n"
        f"def mine(instance): return Found(iterations={count})"
    )
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "a.txt").touch()
    assert len(study.jobs_run()) == 1
    assert len(study.jobs_run()) == 0
    assert study.runs().iterations[0] == 1
    (tmp_path / "parts" / "a.txt").unlink()
    assert len(study.jobs_run()) == 1
    assert len(study.jobs_run()) == 0
    assert study.runs().iterations[0] == 0
    (tmp_path / "parts" / "a.txt").touch()
    assert len(study.jobs_run()) == 0
    assert study.runs().iterations[0] == 1


def test_a_database_is_hashed(study_of, tmp_path):
    study = study_of("""
        import sqlite3

        @queens.algorithm()
        def mine(instance):
            database = sqlite3.connect("file:my.db?mode=ro", uri=True)
            return Found(iterations=database.execute("PRAGMA user_version").fetchone()[0])
    """)
    for value in (1, 2):
        with closing(sqlite3.connect(tmp_path / "my.db")) as database:
            database.execute(f"PRAGMA user_version = {value}")
        study.run()
        assert study.runs().iterations[0] == value


def test_a_table_that_is_built_once_counts_for_the_job_that_built_it(study_of, tmp_path):
    study = study_of("""
        def load(n):
            if not os.path.exists("table.txt"):
                with open("table.txt", "w") as file:
                    file.write("1")
            return int(open("table.txt").read())

        @queens.algorithm(setup=load)
        def mine(instance, value):
            return Found(iterations=value)
    """)
    study.config["experiments"]["e"]["repetitions"] = 2  # which are two jobs
    assert len(study.jobs_run()) == 2
    assert len(study.jobs_run()) == 0
    (tmp_path / "table.txt").write_text("2")
    study.run()
    assert study.runs().iterations.tolist() == [2, 2]


def test_a_file_that_changes_while_the_workflow_runs_is_named(study_of, tmp_path):
    study = study_of("""
        @queens.algorithm()
        def mine(instance):
            if instance.n == 5:
                open("value.txt", "w").close()
            return Found(iterations=len(open("value.txt").read()))
    """)
    study.config["instance_sets"]["s"]["sizes"] = [4, 5]
    (tmp_path / "value.txt").write_text("1")
    with pytest.raises(InputError, match=r"value\.txt changed after mine on queens 4x4 ran"):
        study.run()
    assert study.jobs_run() == ["queens-4x4-mine"]


def test_a_file_that_was_missing_is_tried_once_it_is_there(study_of, tmp_path):
    study = study_of("""
        @queens.algorithm()
        def mine(instance):
            return map(int, open("solution.txt").read().split())
    """)
    assert len(study.jobs_run()) == 1
    assert len(study.jobs_run()) == 0
    assert study.runs().status[0] == "error"
    (tmp_path / "solution.txt").write_text("1 3 0 2")
    assert len(study.jobs_run()) == 1
    assert study.runs().status[0] == "solved"


def test_what_a_plugin_writes_or_another_one_reads_repeats_nothing(study_of, tmp_path):
    study = study_of("""
        import subprocess, tempfile

        @queens.algorithm()
        def mine(instance):
            with open("log.txt", "a") as log:
                print("called", file=log)
            with tempfile.TemporaryDirectory() as folder:
                subprocess.run(f"echo 1 3 > {folder}/out; echo $$ > out", shell=True)
                open("out").close()
                return [*map(int, open(f"{folder}/out").read().split()), 0, 2]
    """)
    (tmp_path / "other.py").write_text("VALUE = open('value.txt').read()")
    (tmp_path / "value.txt").write_text("1")
    study.config["experiments"]["e"]["repetitions"] = 2  # two jobs, which both write `out`
    assert len(study.jobs_run()) == 2
    assert study.runs().status[0] == "solved"
    for name in ("log.txt", "value.txt"):
        (tmp_path / name).write_text("changed")
    assert study.jobs_run() == []


EXTENSION = """
#include <Python.h>
static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, "compiled", NULL, -1, NULL};
PyMODINIT_FUNC PyInit_compiled(void) {
    PyObject *module = PyModule_Create(&definition);
    PyModule_AddIntConstant(module, "VALUE", NUMBER);
    return module;
}
"""


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_a_compiled_extension_is_hashed(tmp_path):
    (tmp_path / "compiled.c").write_text(EXTENSION)
    (tmp_path / "mine.py").write_text(
        f"{HEADER}import compiled\n@queens.algorithm()\n"
        "def mine(instance): return Found(iterations=compiled.VALUE)"
    )
    experiments = {"e": {"instances": "s", "solvers": {"algorithm": "mine"}}}
    sets = {"s": {"problem": "queens", "sizes": 4}}
    config = {"plugins": "mine.py", "instance_sets": sets, "experiments": experiments}
    study = Study(tmp_path, config)  # as a process cannot load an extension twice
    for value in (1, 2):
        flags = ["-shared", "-fPIC", f"-DNUMBER={value}", f"-I{sysconfig.get_path('include')}"]
        subprocess.run(["cc", *flags, "compiled.c", "-o", "compiled.so"], cwd=tmp_path, check=True)
        study.run()
        assert study.runs().iterations[0] == value


def test_an_import_in_a_function_finds_the_helper_of_its_own_folder(study_of, tmp_path):
    study = study_of("")
    study.config["plugins"] = "*/answer.py"
    for value, folder in enumerate((tmp_path / "alice", tmp_path / "bob")):
        folder.mkdir()
        (folder / "aide.py").write_text(f"VALUE = {value}")
        (folder / "answer.py").write_text(
            f"{HEADER}@queens.algorithm()\n"
            "def mine(instance):\n    import aide\n    return Found(iterations=aide.VALUE)"
        )
    study.run()
    assert study.runs().iterations.tolist() == [0, 1]


def test_provenance_names_the_versions_that_made_the_runs(study_of, monkeypatch):
    study = study_of("")
    study.config["experiments"]["e"]["solvers"] = [{"algorithm": "backtracking"}]
    with monkeypatch.context() as patch:
        patch.setattr("boardbench.provenance.metadata.version", lambda package: "0.0.1")
        study.run()
    study.config["title"] = "Aggregated again"
    assert study.jobs_run() == []
    assert facts_of(open_file(study.results / "runs.parquet")).versions["numba"] == "0.0.1"
    study.config["experiments"]["e"]["solvers"].append({"algorithm": "bitmask"})
    study.run()
    versions = facts_of(open_file(study.results / "runs.parquet")).versions
    assert versions["numba"] == f"0.0.1 and {metadata.version('numba')}"


def test_helpers_are_told_apart_by_name_and_by_folder(study_of, tmp_path):
    study = study_of("")
    study.config["plugins"] = "*/answer.py"
    study.config["experiments"]["e"]["solvers"]["algorithm"] = ["ann", "bob"]
    for name in ("ann", "bob"):
        (folder := tmp_path / name).mkdir()
        (folder / "aide1.py").write_text("VALUE = 1")
        (folder / "aide2.py").write_text("VALUE = 2")
        (folder / "answer.py").write_text(
            "import aide1, aide2\nfrom boardsearch import Found, queens\n@queens.algorithm()\n"
            f"def {name}(instance): return Found(iterations=aide1.VALUE)"
        )
    study.run()
    (folder / "aide1.py").write_text("VALUE = 2")
    (folder / "aide2.py").write_text("VALUE = 1")
    assert study.jobs_run() == ["queens-4x4-bob"]
    assert study.runs().iterations.tolist() == [1, 2]


def test_a_forced_job_replaces_the_runs_of_a_fast_clock(study_of, tmp_path, monkeypatch):
    study = study_of("@queens.algorithm()\ndef mine(instance): return Found(iterations=calls())")
    with monkeypatch.context() as patch:
        patch.setattr("time.time_ns", lambda: 2**62)
        study.run()
    study.run(forced=True)
    assert study.runs().iterations.tolist() == [2]


@pytest.mark.parametrize(
    ("name", "times", "status", "calls"),
    [("SIGKILL", 2, "solved", 3), ("SIGTERM", 9, "error", 3), ("SIGSEGV", 1, "error", 1)],
)
def test_only_a_kill_from_outside_is_retried(study_of, name, times, status, calls):
    study = study_of(f"""
        @queens.algorithm()
        def mine(instance):
            if calls() <= {times}:
                signal.signal(signal.SIGSEGV, signal.SIG_DFL)
                os.kill(os.getpid(), signal.{name})
            return 1, 3, 0, 2
    """)
    study.run()
    assert study.runs().status[0] == status
    assert (study.folder / "calls").stat().st_size == calls


@pytest.mark.parametrize(
    ("threads", "pause"),
    [
        (2, "kill -STOP $PPID; sleep 0.3; kill -CONT $PPID"),  # the worker sees its limit pass
        (2, "kill -STOP $PPID"),  # the supervisor does
        (1, "kill -STOP $PPID"),
    ],
)
def test_a_pause_is_no_time_limit(study_of, threads, pause):
    study = study_of(f"""
        @queens.algorithm()
        def mine(instance, threads={threads}):
            if calls() == 1:
                os.system({pause!r})
            return 1, 3, 0, 2
    """)
    study.config["limits"] = {"time": 0.25}
    study.run()
    assert study.runs().status[0] == "solved"


def test_jobs_side_by_side_share_out_their_common_runs(tmp_path):
    sets = {"s": {"problem": "queens", "sizes": 4}}
    experiment = {"instances": "s", "solvers": {"algorithm": "bitmask"}}
    study = QuickStudy(tmp_path, {"instance_sets": sets, "experiments": {"e": experiment}})
    [job] = make_plan(read_source([study.write_config()])).jobs.values()
    rival = replace(job, id="rival")
    layout = Layout(study.results)
    with reserving(job, np.array([8, 16, 8, 24]), layout, 0) as first:
        with reserving(rival, np.array([32, 24, 8]), layout, 0) as second:
            assert first == [0, 1, 3]
            assert second == [0]
        # SMB refuses writes to a file that is locked through another descriptor.
        files = [path for path in study.results.rglob("*") if path.is_file()]
        assert [path for path in files if is_locked(path)] == [layout.lock(job.id)]


RUNS = {  # status, limit, seconds, iterations; made with 10 s, 1 GB and 100 iterations
    "quick": ("solved", None, 1, 5),
    "slow": ("solved", None, 9, 90),
    "timed out": ("time_limit", "time", 10, 50),
    "counted out": ("node_limit", "nodes", 2, 100),
    "too large": ("memory_limit", "memory", 2, 50),
    "anytime, timed out": ("solved", "time", 10.01, 50),
    "anytime, counted out": ("solved", "nodes", 2, 100),
    "anytime, too large": ("solved", "memory", 2, 50),
    "anytime, too large and late": ("solved", "memory", 11, 50),
    "error": ("error", None, 0, np.nan),
}


@pytest.mark.parametrize(
    ("limits", "others", "repeated"),
    [
        ({"time": 20}, {}, {"timed out", "anytime, timed out"}),
        ({"time": None}, {}, {"timed out", "anytime, timed out"}),
        (
            {"time": 5},
            {},
            {"slow", "timed out", "anytime, timed out", "anytime, too large and late"},
        ),
        ({"nodes": 200}, {}, {"counted out", "anytime, counted out"}),
        ({"nodes": 80}, {}, {"slow", "counted out", "anytime, counted out"}),
        ({"memory": None}, {}, {"too large", "anytime, too large", "anytime, too large and late"}),
        ({"memory": 10**8}, {}, set(RUNS)),
        ({"time": 20}, {"reads_limits": True}, set(RUNS)),
        ({}, {"setup_time": 5}, {"error"}),
    ],
)
def test_which_runs_a_new_limit_repeats(limits, others, repeated):
    status, limit, seconds, iterations = zip(*RUNS.values(), strict=True)
    columns = {"status": np.array(status, object), "limit": np.array(limit, object)}
    columns |= dict.fromkeys(("cpu_seconds", "wall_seconds"), np.array(seconds))
    columns["iterations"] = np.array(iterations)
    old = Limits(10, 10**9, 100)
    keeps = unaffected(columns.get, JobLimits(old), JobLimits(replace(old, **limits), **others))
    assert set(np.array(list(RUNS))[~np.full(len(RUNS), keeps)]) == repeated


def test_max_solutions_repeats_only_the_runs_that_it_cuts(tmp_path):
    sets = {"s": {"problem": "queens", "sizes": [5, 6], "task": "all"}}
    experiments = {"e": {"instances": "s", "solvers": {"algorithm": "bitmask"}}}
    study = QuickStudy(tmp_path, {"instance_sets": sets, "experiments": experiments})
    for most, sizes, saved in ((5, "56", [5, 4]), (None, "5", [10, 4]), (10, "", [10, 4])):
        study.config["max_solutions"] = most
        assert study.jobs_run() == [f"queens-{n}x{n}-bitmask" for n in sizes]
        files = (study.results / name for name in study.runs().solutions_file)
        assert [len(file.read_text().splitlines()) for file in files] == saved


def test_a_job_opens_only_the_batches_that_hold_its_runs(tmp_path, monkeypatch):
    sets = {"s": {"problem": "knight", "sizes": 5, "starts": "all"}}
    experiments = {"e": {"instances": "s", "solvers": {"algorithm": "greedy"}}}
    config = {"instance_sets": sets, "experiments": experiments, "shard_size": 1}
    study = QuickStudy(tmp_path, config)
    assert len(study.jobs_run()) == 25
    monkeypatch.chdir(tmp_path)
    plan = make_plan(read_source([study.write_config()]))
    layout = Layout(study.results)
    job = next(iter(plan.jobs.values()))
    keys = run_keys(read_keys(layout.shard(job.shard)), job.repetitions)
    index = layout.stored_runs(job.runs_folder) / "index.npz"
    for contents, checksummed in ((b"damaged", 25 + 1), (None, 1)):
        if contents:
            index.write_bytes(contents)
        with mock.patch("boardbench.store.runs.checksum", wraps=checksum) as counted:
            with reserving(job, keys, layout, since=0) as runs:
                assert runs == []
            assert counted.call_count == checksummed
