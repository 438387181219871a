"""Grids: their files, their generators and their searches."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boardsearch import InputError, search, solve
from boardsearch.core.problem import find_problem
from boardsearch.core.result import WrongAnswerError, solved
from boardsearch.domains.grid.terrain import grid_world
from boardsearch.jit.user_code import UserFunction
from boardsearch.plugins.generators import generated, generated_world
from tests import known
from tests.running import driver

ROWS = ["....", ".@..", "...."]
SCENARIO = "0\tmaps/dao/room.map\t4\t3\t0\t0\t3\t2\t4.41421"


@pytest.fixture(scope="module")
def grid():
    return search.declared("grid")


def instance_on(rows, start, goal, neighbours=8):
    terrain = np.array([[{".": 1, "W": 2}.get(cell, 0) for cell in row] for row in rows])
    grid = search.declared("grid")
    return grid.instance_of(
        search.Entry(start, goal), grid.solved_in(grid_world(terrain, neighbours))
    )


def write(folder, scenario=SCENARIO, map_text=None):
    (folder / "room.map").write_text(map_text or known.map_text(ROWS))
    (folder / "a.scen").write_text(f"version 1\n{scenario}\n")
    return folder / "a.scen"


@given(
    st.lists(st.text("...@", min_size=5, max_size=5), min_size=1, max_size=6),
    st.sampled_from([4, 8]),
    st.randoms(use_true_random=False),
)
def test_paths_on_any_map_are_the_cheapest(rows, neighbours, draws):
    rows = [*rows, "@.@@."]
    start, goal = draws.sample(known.open_cells(rows), 2)
    costs = known.costs_from(start, lambda cell: known.steps(rows, cell, neighbours))
    result = solve(instance_on(rows, start, goal, neighbours))
    assert result.verified
    assert result.path_cost == pytest.approx(costs.get(goal))


def test_water_joins_only_water():
    rows = ["WW.", "WW."]
    assert solve(instance_on(rows, (0, 0), (1, 1))).path_cost == pytest.approx(math.sqrt(2))
    assert solve(instance_on(rows, (0, 0), (2, 1))).status == "unsolvable"


def test_the_default_heuristic_follows_the_neighbours():
    assert solve(instance_on(ROWS, (0, 0), (3, 2), 4)).initial_estimate == 5
    assert solve(instance_on(ROWS, (0, 0), (3, 2), 8)).initial_estimate == pytest.approx(3.8284271)
    with pytest.raises(InputError, match="manhattan would overestimate"):
        solve(instance_on(ROWS, (0, 0), (3, 2)), "astar", "manhattan")


def test_a_new_goal_or_map_compiles_nothing(monkeypatch):
    running = driver("grid", "bae")
    running.run(instance_on(ROWS, (0, 0), (3, 2)))
    monkeypatch.setattr("numba.core.dispatcher.Dispatcher.compile", None)
    assert running.run(instance_on(["." * 90] * 40, (0, 0), (89, 0))).path_cost == 89
    monkeypatch.setattr(UserFunction, "__init__", None)
    assert running.run(instance_on(["." * 90] * 40, (5, 5), (5, 9))).path_cost == 4


@pytest.mark.parametrize("algorithm", ["idastar", "rbfs", "budgeted", "mine"])
def test_a_depth_first_path_may_be_very_long(plugin, algorithm):
    """A winding corridor of over 130,000 cells, with an exact heuristic."""
    source = (known.ROOT / "solvers/boardsearch/search/algorithms/idastar.py").read_text()
    plugin(
        "\n"
        + source.replace("def idastar", "def mine")
        + """
@search.declared("grid").heuristic(admissible=True)
def along(cell, goal):
    lane = cell[1] // 2
    x = cell[0] if lane % 2 == 0 else 511 - cell[0]
    return 513 * 255 + 511 - (513 * lane + x + cell[1] % 2)
"""
    )
    rows = ["." * 512, "@" * 511 + ".", "." * 512, "." + "@" * 511] * 128
    result = solve(instance_on(rows[:-1], (0, 0), (0, 510), 4), algorithm, "along")
    assert result.path_length == 513 * 255 + 511, result.detail
    assert result.verified


@pytest.mark.parametrize(
    ("moves", "complaint"),
    [
        ([5], "1 1, which cannot be entered"),
        ([0], "0 -1, which cannot be entered"),
        ([1, 5], "move 2 cuts a corner"),
        ([8], "not a direction"),
        ([1], "end on 1 0"),
    ],
)
def test_the_verifier_refuses_a_wrong_path(moves, complaint):
    with pytest.raises(WrongAnswerError, match=complaint):
        find_problem("grid").verify(instance_on(ROWS, (0, 0), (3, 2)), solved(moves))


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: (text.replace("\t", " ") + "\n\n").encode(),
        lambda text: text.replace("version 1", "version 1.0").rstrip().encode(),
        lambda text: text.replace("maps/dao/", "C:\\my maps\\").encode(),
    ],
)
def test_files_as_they_circulate(tmp_path, grid, save):
    scenarios = write(tmp_path)
    [clean] = grid.read(scenarios)
    for file in tmp_path.iterdir():
        file.write_bytes(save(file.read_text()))
    assert grid.read(scenarios) == [clean]
    assert clean.instance.identity == instance_on(ROWS, (0, 0), (3, 2)).identity
    assert clean.origin.endswith("a.scen, line 2")


def test_the_maps_may_be_elsewhere(tmp_path, grid):
    scenarios = write(tmp_path)
    (tmp_path / "maps").mkdir()
    moved = (tmp_path / "room.map").rename(tmp_path / "maps" / "room.map")
    with pytest.raises(InputError, match=r"a.scen, line 2: its map maps/dao/room.map is not in"):
        grid.read(scenarios)
    assert grid.read(scenarios, map=moved.parent) == grid.read(scenarios, map=moved)


@pytest.mark.parametrize(
    ("scenario", "complaint"),
    [
        ("0 room.map 3 4 0 0 2 2 1", "for a map 3 wide and 4 high, but room is 4 wide and 3 high"),
        ("0 room.map 4 3 1 1 2 2 1", "x 1, y 1 is on a wall"),
        ("0 room.map 4 3 0 0 1 1 1", "the goal: x 1, y 1 is on a wall"),
        ("0 room.map 4 3 0 3 2 2 1", "x 0, y 3 is off the map"),
        ("0 room.map 4 3 0 0 2 2", "is no scenario of version 1"),
        ("0 room.map 4 3 0 0 2 2 3,41", "'3,41' is not a number"),
        ("0 room.map 4 3 0 0.5 2 2 3", "'0.5' is not a whole number"),
    ],
)
def test_a_bad_scenario_is_refused_with_its_line(tmp_path, grid, scenario, complaint):
    with pytest.raises(InputError, match=f"a.scen, line 2: .*{complaint}"):
        grid.read(write(tmp_path, scenario))


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (".@..", ".@.", "line 6: this row has 3 cells, but the width is 4"),
        (".@..", ".#..", "line 6: '#' is no terrain"),
        ("height 3", "height 4", "line 7: the map has 3 rows, but its height is 4"),
        ("height 3", "height 2", "line 7: the map has 3 rows, but its height is 2"),
        ("width 4\n", "", "line 3: a map starts with"),
    ],
)
def test_a_bad_map_is_refused_with_its_line(tmp_path, grid, old, new, complaint):
    with pytest.raises(InputError, match=f"a.scen, line 2: .*room.map, {complaint}"):
        grid.read(write(tmp_path, map_text=known.map_text(ROWS).replace(old, new)))


@pytest.mark.parametrize(
    ("name", "params"), [("maze", {"corridor": 1}), ("random_obstacles", {"density": 0.35})]
)
def test_generated_maps_are_seeded_and_their_instances_solvable(grid, name, params):
    generator = find_problem("grid").generators[name]
    worlds = [generated_world(generator, grid.solved(21), 1, params, at) for at in (0, 0, 1)]
    assert worlds[0] == worlds[1] != worlds[2]
    terrain = worlds[0].world.argument.terrain
    if name == "maze":  # 11 × 11 rooms, and the passages of a tree
        assert terrain.sum() == 121 + 120
    else:
        assert (terrain == 0).sum() == round(0.35 * 21 * 21)
    instances = list(itertools.islice(generated(generator, worlds[0], 1, params), 30))
    assert len({one.goal for one in instances}) > 20
    running = driver("grid", "astar")
    assert all(running.run(one).path_length for one in instances)
