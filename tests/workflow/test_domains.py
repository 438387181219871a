"""Studies on pancakes, Hanoi, TopSpin and grids, and on instances with their own goals."""

import itertools
import math
import uuid
from collections import Counter
from contextlib import chdir

import pytest

import boardbench
from boardbench.config.source import read_source
from boardbench.planning.planner import make_plan
from boardbench.store import format
from boardsearch import InputError, search
from tests import known
from tests.running import QuickStudy, Study, command, json_lines

ROWS = ["......", ".@@@@.", "......"]


def plan_of(folder, sets, solvers):
    config = {
        "instance_sets": sets,
        "experiments": {"e": {"instances": list(sets), "solvers": solvers}},
    }
    with chdir(folder):
        return make_plan(read_source([Study(folder, config).write_config()]))


def write_scenarios(folder, name, rows, pairs, error=0):
    lines = ["version 1"]
    for start, goal in pairs:
        length = known.costs_from(start, lambda cell: known.steps(rows, cell, 8))[goal] + error
        fields = (0, f"{name}.map", len(rows[0]), len(rows), *start, *goal, f"{length:.6g}")
        lines.append("\t".join(map(str, fields)))
    (folder / f"{name}.map").write_text(known.map_text(rows))
    (folder / f"{name}.scen").write_text("\n".join(lines))


def test_scenarios_are_planned_by_the_map(tmp_path):
    for number in range(10):
        rows = [row + "." * number for row in ROWS]
        pairs = itertools.islice(itertools.permutations(known.open_cells(rows), 2), 100)
        write_scenarios(tmp_path, f"map{number}", rows, pairs)
    sets = {"game": {"problem": "grid", "file": "*.scen"}}
    plan = plan_of(tmp_path, sets, {"algorithm": ["astar", "bae"]})
    # At the default time limit a shard has 60 instances.
    assert Counter(job.count for job in plan.jobs.values()) == {60: 20, 40: 20}
    [audit] = plan.audits.values()
    assert len(audit.examples) == 40


def boards_with_goals(folder):
    states = list(known.distances((1, 2, 3, 4, 5, 6, 7, 8, 0), 3))[:: 181_440 // 201]
    lines = [
        ",".join(" ".join(map(str, one)) for one in pair) for pair in itertools.pairwise(states)
    ]
    (folder / "boards.csv").write_text("\n".join(["tiles,goal", *lines[:200]]))
    return {"own": {"problem": "tiles", "file": "boards.csv"}}, states[1:201]


def test_tile_boards_with_their_own_goals_share_their_jobs(tmp_path):
    sets, _ = boards_with_goals(tmp_path)
    plan = plan_of(tmp_path, sets, {"algorithm": "astar", "heuristic": ["manhattan", "pdb"]})
    assert len(plan.jobs) == 8


def test_a_solver_runs_on_just_the_goals_that_it_supports(tmp_path):
    sets, goals = boards_with_goals(tmp_path)
    solvers = [
        {"algorithm": "astar", "heuristic": "pdb", "reflect": True},
        {"algorithm": "idastar"},
    ]
    experiments = {"e": {"instances": "own", "solvers": solvers}}
    study = QuickStudy(tmp_path, {"instance_sets": sets, "experiments": experiments})
    study.run()
    runs = study.runs()
    assert runs.verified.all()
    on_a_diagonal = sum(goal.index(0) % 2 == 0 for goal in goals)
    assert runs.groupby("algorithm").size().to_dict() == {"astar": on_a_diagonal, "idastar": 200}
    assert (runs.path_cost == runs.optimal_cost).all()


def test_stated_lengths_are_cross_checked(tmp_path):
    write_scenarios(tmp_path, "right", ["....."] * 5, [((0, 0), (4, 3)), ((1, 1), (1, 1))])
    write_scenarios(tmp_path, "wrong", ROWS, [((0, 0), (5, 2))], error=0.5)
    sets = {
        "eight": {"problem": "grid", "file": "*.scen"},
        "four": {"problem": "grid", "file": "*.scen", "neighbours": 4},
    }
    experiments = {name: {"instances": name, "solvers": {"algorithm": "astar"}} for name in sets}
    study = QuickStudy(tmp_path, {"instance_sets": sets, "experiments": experiments})
    study.run()
    facts = format.facts_of(format.open_file(study.results / "runs.parquet"))
    assert facts.alerts == [
        "wrong.scen, line 2: the file gives an optimal cost of 7.5, "
        "but the cheapest verified path costs 7."
    ]
    runs = study.runs().set_index("experiment")
    assert set(runs.heuristic["eight"]) == {"octile"}
    assert set(runs.heuristic["four"]) == {"manhattan"}
    assert runs.optimal_cost["eight"].tolist() == pytest.approx([1 + 3 * math.sqrt(2), 0, 7])
    assert study.instances().world.tolist() == ["right", "right", "wrong"] * 2
    warned = command("solve", "grid", "--file", tmp_path / "wrong.scen").stderr
    assert "wrong.scen, line 2: the file gives an optimal cost of 7.5" in warned
    (tmp_path / "wrong.map").write_text(known.map_text(["......"] * 3))
    study.run()
    assert study.runs().path_cost[2] == pytest.approx(3 + 2 * math.sqrt(2))


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"problem": "grid", "sizes": 9, "neighbours": 6}, "4 or 8 neighbours"),
        ({"problem": "grid", "sizes": 9, "density": 0.2}, "unknown key 'density'"),
        ({"problem": "grid", "neighbours": 4}, "needs a size, a map or a file"),
        ({"problem": "grid", "sizes": 9, "worlds": 2}, "does not apply to uniform"),
        ({"problem": "grid", "sizes": 3, "generator": "maze"}, "needs a size of 5"),
        ({"problem": "grid", "map": "none.map"}, "none.map: No such file"),
        ({"problem": "hanoi", "states": "0 1", "count": 2}, "does not apply to states"),
        ({"problem": "hanoi", "sizes": [2, 3], "goal": "0 0"}, "has 3 numbers, not 2"),
        ({"problem": "topspin", "sizes": 4}, "at least 6 tokens"),
    ],
)
def test_a_bad_set(tmp_path, keys, complaint):
    with pytest.raises(InputError, match=complaint):
        plan_of(tmp_path, {"s": keys}, {"algorithm": "astar"})


def test_the_goals_that_a_generator_draws_are_audited(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from boardsearch import search\n"
        "@search.declared('grid').heuristic(admissible=True)\n"
        "def to_the_corner(cell, goal):\n"
        "    return max(cell[0], cell[1])\n"
    )
    sets = {"open": {"problem": "grid", "sizes": 12}}
    solvers = {"algorithm": "astar", "heuristic": ["to_the_corner", "octile"]}
    experiments = {"e": {"instances": "open", "solvers": solvers}}
    config = {"plugins": "mine.py", "instance_sets": sets, "experiments": experiments}
    study = QuickStudy(tmp_path, config)
    study.run()
    assert study.runs().claims_optimal.tolist() == [False, True]
    facts = format.facts_of(format.open_file(study.results / "runs.parquet"))
    assert "is declared admissible, but is not: on the state" in facts.alerts[0]
    assert [scope.exhaustive for scope in facts.experiments[0].audits] == [False]


def test_each_set_gets_its_own_default_heuristic_and_each_maze_its_own_name(tmp_path):
    maze = {"problem": "grid", "generator": "maze", "sizes": 8}
    sets = {"eight": maze, "again": maze | {"seed": 5}, "four": maze | {"neighbours": 4}}
    plan = plan_of(tmp_path, sets, {"algorithm": "astar"})
    runs = [(one.set_shard.instance_set, one.label) for one in plan.experiment_jobs]
    assert sorted(runs) == [
        ("again", "astar+octile"),
        ("eight", "astar+octile"),
        ("four", "astar+manhattan"),
    ]
    assert len({shard.example.world.name for shard in plan.shards.values()}) == 3


def test_the_cube(plugins_of_module):
    plugins_of_module(known.ROOT / "examples" / "cube.py")
    cube = search.declared("cube")
    solved = cube.solved(7)
    layers = [{solved.goal}]
    for _ in range(4):
        children = {
            cube.after(one, move, solved.world)[0] for one in layers[-1] for move in range(9)
        }
        layers.append(children.difference(*layers))
    assert list(map(len, layers)) == [1, 9, 54, 321, 1847]
    arguments = "--plugin", "examples/cube.py", "--file", "examples/cube-scrambles.txt"
    assert "Moves: F2 U R'\n" in command("solve", "cube", *arguments).stdout
    with chdir(known.ROOT):
        assert len(make_plan(read_source([known.ROOT / "examples" / "cube.yaml"])).tables) == 2


def test_solve_and_check_on_a_map(tmp_path):
    (room := tmp_path / "room.map").write_text(known.map_text(ROWS))
    arguments = "grid", "0 0", "--goal", "5 2", "--map", room, "--neighbours", "4"
    *steps, result = json_lines("solve", *arguments, "--trace", "--animate", tmp_path / "a.gif")
    assert len(steps) == 8
    assert result["solver"] == "astar+manhattan"
    assert result["world"] == "room"
    assert (tmp_path / "a.gif").stat().st_size > 1000
    [checked] = json_lines("check", "grid", "--heuristic", "octile", "--map", room)
    assert checked["states"] == 14
    assert checked["consistent"]


PLUGIN = """
import numpy as np
from boardsearch import search

UNIQUE = {unique!r}

def distances(world):
    return np.arange(world.size) // 100

@search.declared("grid").heuristic(admissible=True, table=distances)
def tabled(cell, goal, table):
    return table[abs(cell[0] - goal[0])]

@search.declared("grid").heuristic(table=lambda world: 1 / 0)
def broken(cell, goal, table):
    return 0
"""


@pytest.mark.slow
def test_a_study_on_every_domain_and_its_players(tmp_path, browser):
    (tmp_path / "mine.py").write_text(PLUGIN.format(unique=uuid.uuid4().hex))
    sets = {
        "stacks": {"problem": "pancake", "sizes": 6, "count": 3},
        "towers": {"problem": "hanoi", "states": "0 0 0", "goal": "1 1 1"},
        "rings": {"problem": "topspin", "sizes": 8, "generator": "random_walk"},
        "mazes": {"problem": "grid", "generator": "maze", "sizes": 8, "worlds": 2, "count": 2},
    }
    solvers = [{"algorithm": "astar"}, {"algorithm": "astar", "heuristic": ["tabled", "broken"]}]
    experiment = {"instances": list(sets), "solvers": solvers, "figures": [], "tables": []}
    config = {"plugins": "mine.py", "instance_sets": sets, "experiments": {"e": experiment}}
    study = Study(tmp_path, config)
    study.run(report=True)
    runs = study.runs()
    assert runs[runs.heuristic != "broken"].verified.all()
    assert runs[runs.heuristic == "broken"].detail.str.contains("ZeroDivisionError").all()
    assert study.instances().world.nunique() == 2
    (tmp_path / "mine.py").unlink()
    assert len(boardbench.load(study.results).runs) == len(runs)
    page = browser.new_page()
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    pages = sorted((study.results / "report").glob("experiment-*.html"))
    assert len(pages) == 4
    for path in pages:
        page.goto(path.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
        page.click("#list tbody button")
        first = page.inner_html(".player svg")
        page.click("#next")
        assert "Step 1 of" in page.inner_text("#step")
        assert "<rect" in first
        assert page.inner_html(".player svg") != first
    assert errors == []
