import os
import pty
import re
import subprocess
import tomllib
from importlib import metadata

import pytest

from boardbench.store import format
from tests.known import ROOT
from tests.running import BIN, command, json_lines

BOARD = "5 3 6 1 8 4 7 2 0"


def test_solve_names_its_solver_and_goal_and_traces_the_path():
    text = command("solve", "tiles", BOARD, "--algorithm", "astar", "--trace").stdout
    for expected in (
        "astar+manhattan",
        "blank_last",
        "20 moves, the shortest",
        "F = 10, G = 0, H = 10",
        "F = 20, G = 20, H = 0",
    ):
        assert expected in text


def test_json_has_the_fields_of_a_result_row():
    [row] = json_lines("solve", "tiles", BOARD, "--algorithm", "classic_astar")
    assert set(format.RUNS.names) - set(row) == {
        "solutions_file",
        "host",
        "cpu",
        "instance_key",
        "threads",
        "code_version",
        "reference_seconds",
    }
    assert row["iterations"] == 3721
    assert len(row["solution"]) == 20
    assert row["verified"]


@pytest.mark.parametrize(
    ("arguments", "status", "text"),
    [
        (["tiles", "2 1 3 0"], 0, "Unsolvable"),
        (["tiles", BOARD, "--node-limit", "5"], 1, "node_limit"),
        (["tiles", "1 1 3 0"], 2, "tile 1 is repeated"),
        (["tiles"], 2, "give a board"),
        (["tiles", BOARD, "--param", "weight"], 2, "KEY=VALUE"),
        (["tiles", BOARD, "--heuristic", "manhatan"], 2, "did you mean 'manhattan'"),
        (["tiles", BOARD, "--time-limit", "0"], 2, "--time-limit"),
        (["queens", "8", "--task", "count", "--distinct"], 0, "92, 12 of them"),
        (["queens", "3", "--algorithm", "min_conflicts"], 1, "gave_up"),
        (["queens", "8", "--placed", "0,0 1,1"], 2, "0,0 and 1,1 attack"),
        (["queens", "20", "--algorithm", "bitmask", "--trace"], 0, "stops after 1,000 events"),
        (["queens", "100000"], 0, "100,000 queens"),
        (["knight", "5"], 0, " 1 14  9 20  3"),
        (["knight", "7", "--closed"], 0, "even number of squares"),
        (["knight", "300"], 0, "A tour of 90,000 squares"),
    ],
)
def test_exit_statuses(arguments, status, text):
    done = command("solve", *arguments, status=status)
    assert text in (done.stderr if status == 2 else done.stdout)
    assert len(done.stdout) < 50_000


def test_all_prints_each_solution_before_the_row():
    *solutions, row = json_lines("solve", "queens", 6, "--task", "all")
    assert len({tuple(line["solution"]) for line in solutions}) == row["solution_count"] == 4


def test_a_file_goes_on_after_a_crash_and_keeps_stdout_clean(tmp_path):
    (tmp_path / "b.txt").write_text("1 2 0 3\n1 0 3 2\n")
    (tmp_path / "p.py").write_text(
        "import ctypes\nfrom boardsearch import tiles\nprint('hello')\n@tiles.algorithm()\n"
        "def fragile(instance):\n    print('noise')\n"
        "    return [2] if instance.board[2] else ctypes.string_at(0)\n"
    )
    rows = json_lines(
        "solve",
        "tiles",
        "--file",
        tmp_path / "b.txt",
        "--goal=blank_last",
        "--plugin",
        tmp_path / "p.py",
        "--algorithm",
        "fragile",
        status=1,
    )
    assert [(row["instance"], row["status"]) for row in rows] == [("1", "error"), ("2", "solved")]
    assert "SIGSEGV" in rows[0]["detail"]


def test_a_terminal_sees_progress():
    ours, theirs = pty.openpty()
    subprocess.run(
        [BIN / "boardbench", "solve", "queens", "24", "--task", "count", "--time-limit", "1"],
        stdout=subprocess.DEVNULL,
        stderr=theirs,
        check=False,
    )
    assert b"iterations" in os.read(ours, 10_000)


def test_check(tmp_path):
    [honest] = json_lines("check", "tiles", "--heuristic", "misplaced_with_blank")
    assert honest["admissible"] is False
    assert honest["states"] == 181_440
    assert honest["overestimates"] == 78
    (tmp_path / "p.py").write_text(
        "from boardsearch import tiles\n@tiles.heuristic(admissible=True)\ndef one(board, home, "
        "cols): return 1"
    )
    text = command(
        "check",
        "tiles",
        "--heuristic",
        "one",
        "--plugin",
        tmp_path / "p.py",
        "--size",
        "2x3",
        status=1,
    ).stdout
    assert 'h = 1 and true distance 0: "1 2 3 4 5 0"' in text


def test_list_includes_plugins():
    [listing] = json_lines("list", "--plugin", ROOT / "examples" / "edge_first.py")
    knight = next(problem for problem in listing["problems"] if problem["name"] == "knight")
    assert "edge_first" in [heuristic["name"] for heuristic in knight["heuristics"]]
    assert "exact_depth" in command("list").stdout


def test_the_solver_reference_is_up_to_date():
    written = (ROOT / "docs" / "solver-reference.md").read_text()
    assert written == command("list", "--markdown").stdout, "run `make reference`"
    assert "| `astar` |" in written


def test_a_problem_from_a_plugin():
    pancake = ("pancake", "--plugin", "examples/pancake.py")
    *steps, result = json_lines("solve", *pancake, "2 0 3 1", "--trace")
    assert [step["f"] for step in steps] == [4] * 5
    assert result["size"] == 4
    assert result["rows"] is None
    assert result["optimal_cost"] == 4
    checked = command("check", *pancake, "--heuristic", "gap", "--size", 5).stdout
    assert "all 120 states with exact distances\nZero at the goal: yes\nAdmissible: yes" in checked
    assert "did you mean 'tiles'" in command("solve", "tile", "1 2 3 0", status=2).stderr


def test_plan():
    text = command("plan", "config/smoke.yaml").stdout
    assert "Jobs: 11" in text
    assert "Rows: 83" in text
    assert "6.9 minutes" in text


def test_init_overwrites_nothing(tmp_path):
    (tmp_path / "Snakefile").write_text("mine")
    assert "Snakefile" in command("init", tmp_path, status=2).stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("Snakefile", "mine")]


def test_init_makes_a_study_that_can_be_published(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    assert "Kept your own" in command("init", tmp_path).stdout
    assert (tmp_path / "README.md").read_text() == "mine"
    assert ".snakemake/" in (tmp_path / ".gitignore").read_text().split()
    text = (tmp_path / "requirements.txt").read_text()
    pins = dict(line.split("==") for line in text.splitlines() if not line.startswith("#"))
    assert {"numba", "llvmlite", "snakemake"} <= pins.keys()
    assert all(metadata.version(name) == version for name, version in pins.items())
    assert "boardbench" not in pins
    assert "pytest" not in pins
    assert str(ROOT) not in text


def test_a_lower_bound_rests_on_no_claim_of_a_plugin(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from boardsearch import tiles\n"
        "@tiles.algorithm(optimal=True)\n"
        "def detour(instance): return [7, 7, 7, 8]\n"
    )
    mine = "--plugin", tmp_path / "mine.py", "--algorithm", "detour"
    [row] = json_lines("solve", "tiles", "1 2 3 4 5 6 0 7 8", *mine)
    assert row["path_length"] == 4
    assert row["lower_bound"] == 2


def test_a_path_that_meets_the_lower_bound_is_called_shortest():
    done = command("solve", "tiles", "1 2 3 4 5 6 0 7 8", "--algorithm", "greedy")
    assert "Solved in 2 moves, the shortest possible (verified)." in done.stdout


def test_the_version_is_that_of_the_project_and_of_its_changelog():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert command("--version").stdout == f"boardbench {version}\n"
    assert re.findall(r"^## (.+)", (ROOT / "CHANGELOG.md").read_text(), re.MULTILINE)[0] == version
