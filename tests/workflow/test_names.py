"""A plug-in may take a built-in's name, and is then never mistaken for it."""

import json

import pytest

import boardbench
from boardsearch import InputError, solve, tiles
from tests.known import ROOT
from tests.running import QuickStudy, command

pytestmark = pytest.mark.slow

BOARD = tiles.parse("4 1 3 7 2 6 0 5 8")
NAMESAKES = """
from boardsearch import Found, queens, search, tiles

@queens.algorithm()
def dancing_links(instance): return Found([1, 3, 0, 2], iterations=777)

@tiles.algorithm()
def astar(instance): return Found(iterations=777)

@tiles.heuristic()
def manhattan(board, home, cols): return 0

@search.priority()
def linear(g, h, weight): return g
"""


def test_a_config_runs_both_under_their_own_labels(tmp_path):
    (tmp_path / "alice.py").write_text(NAMESAKES)
    sets = {
        "queens": {"problem": "queens", "sizes": 4},
        "tiles": {"problem": "tiles", "boards": "4 1 3 7 2 6 0 5 8"},
    }
    solvers = [
        {"algorithm": ["dancing_links", "astar"]},
        {"algorithm": ["greedy", "idastar_batched"], "heuristic": "manhattan"},
        {"algorithm": "builtin.astar", "priority": "alice.linear"},
    ]
    experiments = {"e": {"instances": list(sets), "solvers": solvers}}
    config = {"plugins": "alice.py", "instance_sets": sets, "experiments": experiments}
    study = QuickStudy(tmp_path, config)
    study.run()
    runs = study.runs().set_index("solver")
    assert runs.index.tolist() == [
        "dancing_links",
        "alice.dancing_links",
        "astar+manhattan",
        "alice.astar",
        "greedy+manhattan",
        "greedy+alice.manhattan",
        "idastar_batched+manhattan",
        "astar+manhattan(priority=alice.linear)",
    ]
    assert runs.index[runs.iterations == 777].tolist() == ["alice.dancing_links", "alice.astar"]
    assert runs.index[runs.initial_h == 0].tolist() == ["greedy+alice.manhattan"]
    assert runs.tuned["astar+manhattan"]
    assert not runs.tuned["astar+manhattan(priority=alice.linear)"]


@pytest.mark.parametrize(
    ("names", "params", "shared"),
    [
        (("astar",), {}, "astar"),
        (("greedy", "manhattan"), {}, "manhattan"),
        (("greedy", "max(manhattan, misplaced)"), {}, "manhattan"),
        (("builtin.astar",), {"priority": "linear"}, "linear"),
    ],
)
def test_one_solver_needs_to_say_which(plugin, names, params, shared):
    plugin(NAMESAKES)
    with pytest.raises(InputError, match=f"write builtin.{shared} or mine.{shared}"):
        solve(BOARD, *names, **params)


def test_a_default_is_the_built_in(plugin):
    plugin(NAMESAKES)
    assert solve(BOARD, "mine.astar").iterations == 777
    assert solve(BOARD, "builtin.astar").initial_h == solve(BOARD).initial_h == 6


def test_a_problem_that_a_plugin_declares_is_the_one_that_its_study_means(tmp_path):
    source = (ROOT / "examples" / "pancake.py").read_text()
    (tmp_path / "mine.py").write_text(source.replace('"pancake"', '"tiles"'))
    done = command("solve", "tiles", "2 1 0", "--json", "--plugin", "mine.py", cwd=tmp_path)
    assert json.loads(done.stdout)["solution"] == [3]
    config = {
        "plugins": "mine.py",
        "instance_sets": {"s": {"problem": "tiles", "states": ["2 1 0", "0 2 1"]}},
        "experiments": {"e": {"instances": "s", "solvers": {"algorithm": ["astar", "bfs"]}}},
        "figures": {"formats": "svg"},
    }
    study = QuickStudy(tmp_path, config)
    study.run()
    assert sorted(study.runs().path_length) == [1, 1, 3, 3]
    assert study.runs().heuristic[0] == "gap"
    # The results open without the plug-in, and are still not taken for sliding tiles.
    assert boardbench.load(study.results).table("e", metrics=["path_length"])["size"][0] == "3"
