"""What an audit covers, and what is said about that."""

import json

import pytest

from tests.running import QuickStudy, command

pytestmark = pytest.mark.slow

HEURISTICS = """
from boardsearch import tiles

@tiles.heuristic(admissible=True, any_goal=True)
def sound(board, home, cols):
    return sum([tile != 0 and home[tile] != cell for cell, tile in enumerate(board)])

@tiles.heuristic(admissible=True, any_goal=True)
def one_goal(board, home, cols):
    return sum([tile != 0 and tile != cell + 1 for cell, tile in enumerate(board)])
"""
# Turning a dial never changes the lock's first number, and any lock with its dial at 0 is open.
LOCKS = """
from boardsearch import search

def turn(lock, move):
    lock[1] = (lock[1] + move) % 4

locks = search.problem(
    "locks", goal=lambda size: [0, 0], moves=lambda lock: [1, 3], apply=turn, reversible=True,
    largest=lambda size: 3, is_goal=lambda lock, goal: lock[1] == 0,
)

@locks.heuristic(admissible=True)
def first_number(lock, goal): return lock[0]
"""


@pytest.mark.parametrize(("name", "holds"), [("sound", True), ("one_goal", False)])
def test_check_aims_a_heuristic_at_other_goals(tmp_path, name, holds):
    (tmp_path / "mine.py").write_text(HEURISTICS)
    flags = "--heuristic", name, "--size", "2x3", "--plugin", "mine.py", "--json"
    found = json.loads(command("check", "tiles", *flags, status=not holds, cwd=tmp_path).stdout)
    assert found["admissible"]
    assert found["any_goal"] == holds


def test_several_goals_make_an_audit_a_sample(tmp_path):
    (tmp_path / "mine.py").write_text(LOCKS)
    flags = "--heuristic", "first_number", "--size", "1", "--plugin", "mine.py"
    text = command("check", "locks", *flags, cwd=tmp_path).stdout
    assert "Tested: a sample: 4 states" in text
    assert "Admissible: no violation in the sample" in text


def test_a_study_distrusts_only_what_rests_on_any_goal_and_names_its_samples(tmp_path):
    (tmp_path / "mine.py").write_text(HEURISTICS)
    sets = {
        "small": {"problem": "tiles", "boards": "1 2 3 / 0 4 5"},
        "large": {"problem": "tiles", "boards": "1 2 3 4 / 5 6 7 8 / 9 0 10 11"},
    }
    experiments = {
        "aim": {
            "instances": "small",
            "solvers": {"algorithm": ["astar", "mm"], "heuristic": "one_goal"},
        },
        "sizes": {"instances": list(sets), "solvers": {"algorithm": "astar"}},
    }
    for experiment in experiments.values():
        experiment |= {"figures": [], "tables": []}
    config = {"plugins": "mine.py", "instance_sets": sets, "experiments": experiments}
    study = QuickStudy(tmp_path, config)
    study.run()
    assert study.runs().query("experiment == 'aim'").claims_optimal.tolist() == [True, False]
    command("report", cwd=tmp_path)
    pages = {path.stem: path.read_text() for path in study.results.glob("report/*.html")}
    assert "one_goal is declared right for any goal, but is not: aimed at" in pages["index"]
    assert (
        "Size 2x3, on all 360 states: manhattan. Size 3x4, on a sample" in pages["experiment-sizes"]
    )
    assert "sample" not in pages["experiment-aim"]
