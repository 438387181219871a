"""No submission stops a class, and each gets its row or its reason."""

import html
import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest
import yaml

from tests.known import ROOT
from tests.running import QuickStudy, Study, command

pytestmark = pytest.mark.slow

HEADER = "from boardsearch import tiles\n"
ZERO = HEADER + "@tiles.heuristic({})\ndef estimate(board, home, cols): return 0\n"
# Beside the example's eight.
MORE = {
    "ida": HEADER + "def estimate(board, home, cols)\n    return 0\n",
    "jon": HEADER + "print('<b>Jon</b> is loading')\n@tiles.heuristic(admissible=True)\n"
    "def estimate(board, home, cols):\n    return board[9]\n",
}
STUDENTS = ["ada", "ben", "cleo", "dev", "eve", "finn", "gus", "hana", *MORE]


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class") / "course"
    shutil.copytree(ROOT / "examples" / "class", folder, ignore=shutil.ignore_patterns("results"))
    for name, source in MORE.items():
        (folder / "students" / f"{name}.py").write_text(source)
    study = Study(folder, yaml.safe_load((folder / "config.yaml").read_text()))
    study.config["instance_sets"]["boards"]["count"] = 4
    study.output = study.run(report=True)
    return study


def page_of(study, student):
    [path] = study.results.glob(f"report/solvers/*-{student}-*.html")
    return path.read_text()


def text_of(page):
    return html.unescape(re.sub(r"<[^>]*>", " ", page.partition("<main>")[2]))


@pytest.mark.xdist_group("class")
def test_each_file_gets_its_row_or_its_reason(marked):
    files = pd.read_csv(marked.results / "tables" / "plugins.csv").set_index("file")
    files.index = files.index.str.extract(r"^students/(\w+)\.py$", expand=False)
    assert files.index.tolist() == STUDENTS
    left_out = files[files.status != "loaded"]
    statuses = {"finn": "failed", "gus": "failed", "hana": "empty", "ida": "failed"}
    assert left_out.status.to_dict() == statuses
    assert re.match(r"line 3 .*No module named 'my_helpers'", files.detail["finn"])
    assert re.match(r"line 7 .*SystemExit", files.detail["gus"])
    assert re.match(r"line 2 .*SyntaxError", files.detail["ida"])
    top = text_of((marked.results / "report" / "index.html").read_text().split(">Findings<")[0])
    for student, detail in left_out.detail.items():
        assert f"students/{student}.py is left out: {detail}" in top
    ranking = pd.read_csv(marked.results / "tables" / "assignment--ranking.csv")
    ranking = ranking.set_index(ranking.file.str.extract(r"/(\w+)", expand=False).fillna("ours"))
    assert ranking.audit.to_dict() == {
        "ours": "admissible",
        "ada": "admissible",
        "ben": "overestimates",
        "cleo": "cut short",
        "dev": "cut short",
        "eve": "admissible",
        "jon": "error",
    }
    assert ranking.failed_audit.tolist() == (ranking.audit != "admissible").tolist()
    assert ranking.index[ranking["rank"].isna()].tolist() == ["jon"]
    assert ranking.expanded["ada"] == ranking.expanded["ours"]
    assert ranking.solved["dev"] == 0
    compiled = marked.runs().groupby("heuristic").compiled.any()
    assert compiled.index[~compiled].tolist() == ["cleo.estimate"]
    claims = marked.runs().groupby("heuristic").claims_optimal.any()
    assert claims.index[claims].tolist() == ["ada.estimate", "eve.estimate", "manhattan"]


@pytest.mark.xdist_group("class")
def test_the_example_makes_a_table_of_marks(marked):
    subprocess.run([sys.executable, "marks.py"], cwd=marked.folder, check=True)
    marks = pd.read_csv(marked.folder / "marks.csv")
    expected = [10, 4, 2, 2, 7, 0, 0, 0, 0, 2]
    assert marks.mark.tolist() == expected


@pytest.mark.xdist_group("class")
def test_what_is_printed_goes_to_bounded_logs(marked):
    assert "misplaced:" not in marked.output
    assert "is loading" not in marked.output
    [audit_log] = marked.results.glob("work/logs/eve-estimate-*.log")
    printed = audit_log.read_text()
    assert printed.startswith("misplaced: 0\n")
    assert printed.endswith("The rest of the output was dropped.\n")
    assert len(printed) < 101_000


@pytest.mark.xdist_group("class")
def test_a_page_has_its_own_findings_and_no_others(marked):
    for student in STUDENTS:
        page = page_of(marked, student)
        assert not re.search(r"""(href|src)="(?!data:)""", page)
        assert str(marked.folder) not in page
        named = re.findall(rf"\b({'|'.join(STUDENTS)})\b", page, re.IGNORECASE)
        assert set(map(str.lower, named)) == {student}
        assert ("misplaced:" in page) == (student == "eve")
    ben = page_of(marked, "ben")
    # Moving tile 6 up solves this board, and the blank's distance makes the estimate 2.
    assert "on the board 1 2 3 4 5 0 7 8 6 it gives 2, but the true distance is 1" in ben
    counterexample, goal = (re.findall(r">(\d)</text>", svg) for svg in ben.split("<svg")[1:])
    assert "".join(counterexample) == "12345786"
    assert "".join(goal) == "12345678"
    assert "1 of 6" in page_of(marked, "ada")
    assert "cut short, so it confirms nothing" in page_of(marked, "cleo")
    assert "cleo.py, line 10: Numba cannot compile estimate" in page_of(marked, "cleo")
    assert "4 of 4 reached the time limit" in page_of(marked, "dev")
    assert "usage: gus.py" in page_of(marked, "gus")
    jon = page_of(marked, "jon")
    assert "students/jon.py, line 5 (`return board[9]`)" in text_of(jon)
    assert "&lt;b&gt;Jon&lt;/b&gt; is loading" in jon


def class_of(folder, files, solvers=None, **keys):
    (folder / "students").mkdir()
    for name, source in {"ada": ZERO.format(""), **files}.items():
        (folder / "students" / f"{name}.py").write_text(source)
    config = {
        "plugins": "students/*.py",
        "instance_sets": {"s": {"problem": "tiles", "boards": "1 2 3 / 0 4 5"}},
        "experiments": {
            "e": {
                "instances": "s",
                "solvers": solvers or {"algorithm": "astar", "heuristic": "estimate"},
            }
        },
    }
    return QuickStudy(folder, config | keys)


def warnings_of(study, status=0):
    study.write_config()
    return command("plan", cwd=study.folder, status=status).stderr


def test_every_way_to_fail_at_loading_has_its_reason(tmp_path):
    faults = {
        "loops": ("while True: pass", "still loading after 0.5 s (load_time)"),
        "sleeps": ("import time; time.sleep(60)", "still loading after 0.5 s (load_time)"),
        "asks": ("input('Board? ')", "line 1 (`input('Board? ')`)"),
        "quits": ("import os; os._exit(0)", "exited with status 0"),
        "crashes": ("import ctypes; ctypes.string_at(0)", "killed by SIGSEGV"),
        "interrupts": ("raise KeyboardInterrupt", "exited with status 1"),
        "once": ("import os; os.mkdir('out')", "FileExistsError"),
        "draws": (
            HEADER + "@tiles.generator()\ndef uniform(goal, rows, cols, rng): return goal",
            "replace the generator uniform",
        ),
        "blank": ("", "it declares nothing"),
        "bare (1)": (ZERO.format("").replace("()", "", 1), "with brackets, as @tiles.heuristic()"),
        "copies": ((ROOT / "examples" / "pancake.py").read_text(), "replace the problem pancake"),
    }
    study = class_of(tmp_path, {name: text for name, (text, _) in faults.items()}, load_time=0.5)
    lines = warnings_of(study).splitlines()
    for name, (_, reason) in faults.items():
        [line] = (line for line in lines if f"students/{name}.py is left out" in line)
        assert reason in line
    assert len(lines) == len(faults)


def test_a_file_that_is_named_stops_the_study(tmp_path):
    study = class_of(tmp_path, {"bob": "1 / 0"}, plugins=["students/*.py", "students/bob.py"])
    assert re.search(r"plugins\[1\]: .*bob.py, line 1 .*ZeroDivisionError", warnings_of(study, 2))


def test_a_file_that_loads_cannot_stop_the_plan_or_vanish(tmp_path):
    files = {
        "bob": ZERO.format("").replace("estimate", "my_estimate"),
        "cat": ZERO.format("unsupported=lambda home, cols: 1 / 0"),
        "dan": ZERO.format("unsupported=lambda home, cols: 'is for 4x4'"),
        "eva": ZERO.format("").replace("cols)", "cols, weight=1)"),
        "fay": "import os\nos.chdir('students')\n" + ZERO.format(""),
    }
    solvers = {"algorithm": "astar", "heuristic": "estimate", "weight": 1}
    study = class_of(tmp_path, files, solvers)
    said = warnings_of(study)
    assert "bob.py was loaded, but no experiment runs what it declares: my_estimate" in said
    assert re.search("cat.py was loaded, but .*line 2 .*ZeroDivisionError", said)
    assert re.search("dan.py was loaded, but .*is for 4x4", said)
    assert re.search("eva.py was loaded, but .*weight", said)
    study.run()
    assert study.runs().heuristic.tolist() == ["ada.estimate", "fay.estimate"]


def test_a_config_may_name_what_a_failed_file_would_declare(tmp_path):
    solvers = {"algorithm": "astar", "heuristic": ["ada.estimate", "bob.estimate"]}
    study = class_of(tmp_path, {"bob": "1 / 0"}, solvers)
    assert "unknown tiles heuristic 'bob.estimate'" in warnings_of(study)
    study.run()
    assert study.runs().heuristic.tolist() == ["estimate"]
    (tmp_path / "students" / "ada.py").write_text("1 / 0")
    refusal = warnings_of(study, 2)
    assert "students/ada.py is left out" in refusal
    assert "students/bob.py is left out" in refusal


def test_a_command_skips_what_a_glob_matched_and_bounds_an_audit(tmp_path):
    chatty = ZERO.format("").replace("return 0", "print('h'); return 0")
    looping = ZERO.format("").replace(" return 0", "\n    while board[0] >= 0: pass\n    return 0")
    class_of(tmp_path, {"bob": "1 / 0", "cat": chatty, "dan": looping})
    check = "check", "tiles", "--size", "2x3", "--plugin", "students/*.py", "--heuristic"
    done = command(*check, "cat.estimate", cwd=tmp_path)
    assert "Admissible: yes" in done.stdout
    assert "students/bob.py is left out" in done.stderr
    assert done.stderr.splitlines()[1:] == [*["h"] * 20, "…"]
    done = command(*check, "dan.estimate", "--time-limit", "0.2", cwd=tmp_path, status=1)
    assert "cut short after 0.2 s, and confirms nothing" in done.stderr


def test_no_file_reaches_a_classmate(tmp_path):
    uses_helper = "import utils\n" + ZERO.format("")
    files = {
        "amy/answer.py": uses_helper + "import math\nmath.amy = 1\n",
        "amy/utils.py": "print('from amy')",
        "bob/answer.py": uses_helper,
        "cat/answer.py": ZERO.format("").replace("return 0", "import utils; return 0"),
        "dan/answer.py": "import math, sys\nassert len(sys.argv) == 1\n"
        + ZERO.format("batch=True").replace(
            "return 0", "return [hasattr(math, 'amy')] * len(board)"
        )
        + "sys.setrecursionlimit(99)\n",
        "李明/answer.py": ZERO.format("") + "from boardsearch import solve\n"
        "assert solve(tiles.parse('1 2 0 3'), 'astar', 'estimate').path_length == 1\n",
    }
    for name, source in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(source)
    solvers = {"algorithm": "astar", "heuristic": "estimate"}
    config = {
        "plugins": "*/answer.py",
        "load_time": 100,
        "instance_sets": {"s": {"problem": "tiles", "boards": "1 2 3 / 0 4 5"}},
        "experiments": {"e": {"instances": "s", "solvers": solvers, "figures": [], "tables": []}},
    }
    study = Study(tmp_path, config)
    assert re.search("bob/answer.py is left out: .*No module named 'utils'", study.run(report=True))
    runs = study.runs().set_index("heuristic").rename(lambda name: name.partition("/")[0])
    assert runs.status.to_dict() == {
        "amy": "solved",
        "cat": "error",
        "dan": "solved",
        "李明": "solved",
    }
    assert "No module named 'utils'" in runs.detail["cat"]
    assert runs.initial_estimate["dan"] == 0
    for student in ("amy", "bob", "cat", "dan", "李明"):
        [page] = study.results.glob(f"report/solvers/*{student}-*.html")
        assert ("from amy" in page.read_text()) == (student == "amy")


def test_a_table_is_built_once_whatever_classmates_read_or_import(tmp_path):
    builder = f"""
import numpy as np
def zeros(home, cols):
    with open({str(tmp_path / "builds.log")!r}, "a") as log:
        print("built", file=log)
    return np.zeros(1, np.int8)
"""
    files = {
        "abe": "import cat\n" + ZERO.format(""),
        "bob": builder + ZERO.format("table=zeros").replace("cols)", "cols, table)"),
        "cat": "open('cat.txt').read()\n" + ZERO.format(""),
    }
    (tmp_path / "cat.txt").write_text("1")
    config = class_of(tmp_path, files).config
    study = Study(tmp_path, config)
    study.run()
    assert study.runs().status.tolist() == ["solved"] * 4
    assert (tmp_path / "builds.log").read_text() == "built\n"


def test_a_file_that_only_loads_after_a_classmate_is_left_out(tmp_path):
    files = {
        "abe": "import wsgiref.headers\n" + ZERO.format(""),
        "bob": "import wsgiref\nwsgiref.headers.Headers()\n" + ZERO.format(""),
    }
    study = Study(tmp_path, class_of(tmp_path, files).config)
    assert re.search("bob.py is left out: line 2 .*AttributeError", study.run())
    assert study.runs().heuristic.tolist() == ["abe.estimate", "ada.estimate"]


SCALED = ZERO.format("").replace("cols)", "cols, scale=1)")
PRIORITY = "from boardsearch import search\n@search.priority()\ndef mine(g, h, weight): return g\n"


@pytest.mark.parametrize(
    ("source", "entry", "solvers"),
    [
        (
            SCALED,
            {"heuristic": "estimate", "ada.estimate.scale": 2, "bob.estimate.scale": 3},
            ["astar+estimate(scale=2)"],
        ),
        (
            ZERO.format(""),
            {"heuristic": ["ada.estimate", "bob.mine"], "scale": [2, 3]},
            ["astar+estimate"],
        ),
        (
            PRIORITY,
            {"heuristic": "manhattan", "priority": ["ada.mine", "bob.mine"]},
            ["astar+manhattan(priority=mine)"],
        ),
        (PRIORITY, {"heuristic": "manhattan", "priority": "bob.mine"}, []),
    ],
    ids=["file's parameter", "bare parameter", "one priority", "every priority"],
)
def test_a_config_may_set_what_a_failed_file_would_declare(tmp_path, source, entry, solvers):
    entries = [{"algorithm": "bfs"}, {"algorithm": "astar", **entry}]
    study = class_of(tmp_path, {"ada": source, "bob": "1 / 0"}, entries)
    assert "A name is skipped" in warnings_of(study)
    study.run()
    assert study.runs().solver.tolist() == ["bfs", *solvers]


@pytest.mark.parametrize("key", ["scael", "ada.estimate.scael", "cat.estimate.scale"])
@pytest.mark.parametrize("heuristic", [{"heuristic": "estimate"}, {}])
def test_a_failed_file_does_not_excuse_a_mistyped_parameter(tmp_path, key, heuristic):
    entry = {"algorithm": "astar", **heuristic, key: 2}
    study = class_of(tmp_path, {"ada": SCALED, "bob": "1 / 0"}, entry)
    assert key in warnings_of(study, 2)
