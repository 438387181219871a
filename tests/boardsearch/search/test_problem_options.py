"""What `search.problem` offers beyond rules: worlds, updates, tables, abstractions and files."""

import itertools
import math
import pickle
import re
import uuid
from functools import partial

import numpy as np
import pytest

from boardsearch import InputError, PluginError, load_plugin, search, solve, tiles
from boardsearch.core.problem import find_problem
from boardsearch.core.solver import make_solver
from boardsearch.plugins.loading import unload_plugin
from boardsearch.search.audit import audit_by_exploring
from boardsearch.search.defining.reading import read_instances
from boardsearch.search.domain import Use
from tests import known
from tests.running import driver

LINE = """
    def world(size, toll=1):
        return search.World(size, tolls=np.arange(size) % 3 + toll)
    def moves(state, world): return [m for m in (-1, 1, -2, 2) if 0 <= state[0] + m < world.size]
    def apply(state, move): state[0] += move
    def cost(state, move, world):
        return {factor} * (world.tolls[state[0]] + world.tolls[state[0] + move])
    line = search.problem(
        "line", world=world, goal=lambda size: [size - 1], moves=moves, apply=apply, cost=cost,
        reversible=True, {more}
    )
"""
SLIDING = """
    def moves(board):
        blank = np.argmin(board)
        return [c for c in range(6) if abs(c // 3 - blank // 3) + abs(c % 3 - blank % 3) == 1]
    def slide(board, cell):
        board[np.argmin(board)] = board[cell]
        board[cell] = 0
    sliding = search.problem(
        "sliding", goal=lambda size: {goal}, moves=moves, apply=slide, reversible=True,
        abstraction={abstraction},
    )
"""


def line(plugin, more="", factor=1, rest=""):
    plugin(LINE.format(more=more, factor=factor) + rest)
    return search.declared("line")


def tolls(place, toll=1):
    return [
        (other, place % 3 + other % 3 + 2 * toll)
        for other in range(max(place - 2, 0), min(place + 3, 20))
        if other != place
    ]


def test_a_world_has_data_and_options(plugin):
    problem = line(plugin)
    for toll, goal in itertools.product((1, 5), (3, 19)):
        result = solve(problem.parse("0", 20, [goal], toll=toll), "bae")
        assert result.path_cost == known.costs_from(0, partial(tolls, toll=toll))[goal]
        assert result.compiled
    with pytest.raises(InputError, match="unknown line option 'tol'; did you mean 'toll'"):
        problem.parse("0", 20, tol=2)


def test_a_world_is_known_by_its_contents():
    world = search.World(3, name="a", cells=np.eye(3, dtype=np.uint8), rate=0.5)
    copy = pickle.loads(pickle.dumps(world))
    assert copy == world
    assert copy.argument.rate == 0.5
    assert copy.argument.cells.tolist() == np.eye(3).tolist()
    assert world.named("b").key == world.key
    assert search.World(3, name="a", cells=np.ones((3, 3), np.uint8), rate=0.5) != world


@pytest.mark.parametrize(
    ("factor", "more", "least", "integer"),
    [
        (1, "", 1, True),
        (1, "least_cost=2", 2, True),
        (0.5, "", 1e-6, False),
        (0.5, "least_cost=lambda world: world.tolls.min()", 1, False),
    ],
)
def test_the_least_cost_is_declared_or_follows_from_integers(plugin, factor, more, least, integer):
    problem = line(plugin, more, factor)
    domain = problem.domain(problem.solved(20), Use.GRAPH)
    assert domain.least_cost == least
    assert domain.integer_costs == integer


@pytest.mark.parametrize(
    ("more", "complaint"),
    [
        ("least_cost=4", "or the problem's `least_cost`"),
        ("least_cost=0", "the least_cost of line is 0"),
        ("inverse=lambda move: move", "the inverse of the move .* but that leads to"),
        ("verify=lambda start, goal, moves: True", "returned True, and not the path's cost"),
    ],
)
def test_a_false_declaration_is_an_error(plugin, more, complaint):
    result = solve(line(plugin, more).parse("0", 20), "astar")
    assert result.status == "error"
    assert re.search(complaint, result.detail), result.detail


UPDATE = """
    def after(state, h, move, goal, world, half):
        return h + half[{index}] - half[state[0]]

    @line.heuristic(
        consistent=True, any_goal=True, update=after,
        setup=lambda goal, world: abs(np.arange(world.size) - goal[0]),
    )
    def away(state, goal, world, half):
        return half[state[0]]
"""


@pytest.mark.parametrize("algorithm", ["astar", "idastar", "mm"])
def test_an_update(plugin, algorithm):
    problem = line(plugin, rest=UPDATE.format(index="state[0] + move"))
    result = solve(problem.parse("2", 20, "17"), algorithm, "max(away, zero)")
    assert result.path_cost == known.costs_from(2, tolls)[17]
    assert result.compiled


def test_a_wrong_update_is_an_error_with_its_move(plugin):
    problem = line(plugin, rest=UPDATE.format(index="state[0]"))
    result = solve(problem.parse("2", 20), "idastar", "away")
    assert re.search(r"on the move -[12] from 19, returned 0, but the heuristic", result.detail)


TABLE = """
    # {unique}
    def build(world, step=1):
        with open({log!r}, "a") as log:
            log.write("x")
        return {table}

    @line.heuristic(admissible=True, table=build, files={files!r})
    def looked_up(state, goal, table):
        return table[state[0], goal[0]]
"""
DISTANCES = "(abs(np.arange(world.size)[:, None] - np.arange(world.size)) // step).astype('u1')"


def with_table(plugin, tmp_path, table=DISTANCES, files=()):
    unique = f"\n    NAME = {uuid.uuid4().hex!r}"
    source = TABLE.format(unique=unique, log=str(tmp_path / "log"), table=table, files=files)
    return line(plugin, rest=source)


def test_a_table_is_built_once_for_a_world_and_its_parameters(plugin, tmp_path):
    problem = with_table(plugin, tmp_path)
    for goal in (5, 9):
        assert solve(problem.parse("1", 20, [goal]), "astar", "looked_up").initial_h == goal - 1
    assert (tmp_path / "log").read_text() == "x"
    assert solve(problem.parse("1", 20), "astar", "looked_up", step=2).initial_h == 9
    assert solve(problem.parse("1", 12), "astar", "looked_up").initial_h == 10
    assert (tmp_path / "log").read_text() == "xxx"


def test_a_table_is_never_stale(plugin, tmp_path):
    data = tmp_path / "data.txt"
    data.write_text("3")
    reads = f"np.full((20, 20), int(open({str(data)!r}).read()))"
    result = solve(with_table(plugin, tmp_path, reads).parse("1", 20), "astar", "looked_up")
    assert "data.txt is read while a table is built. List it in `files`" in result.detail
    source = (
        LINE.format(more="", factor=1)
        + f"""
    VALUE = int(open({str(data)!r}).read())

    @line.heuristic(table=lambda world: np.full(1, VALUE))
    def fixed(state, goal, table):
        return table[0]
    """
    )
    for value in (3, 4):
        data.write_text(str(value))
        plugin("")
        plugin(source)
        assert solve(search.declared("line").parse("1", 20), "astar", "fixed").initial_h == value


def test_a_table_follows_its_problem_in_another_file(plugin, tmp_path):
    other = tmp_path / "other.py"
    other.write_text(
        "import numpy as np\n"
        "from boardsearch import search\n"
        "line = search.declared('line')\n"
        "@line.heuristic(table=lambda world: np.full(1, line.cost([0], 1, world)))\n"
        "def first_cost(state, goal, table):\n"
        "    return table[0]\n"
    )
    for factor in (5, 1):
        problem = line(plugin, factor=factor)
        load_plugin(other)
        try:
            assert solve(problem.parse("1", 20), "astar", "first_cost").initial_h == 3 * factor
        finally:
            unload_plugin(other)


def test_a_state_with_other_values_than_the_goal_is_refused(plugin):
    plugin(SLIDING.format(goal="[1, 2, 3, 4, 5, 0]", abstraction="search.Values(always=[0])"))
    with pytest.raises(InputError, match="has other values than the goal"):
        search.declared("sliding").parse("1 1 3 4 5 0")


def test_no_default_pattern_is_huge(plugin):
    plugin(SLIDING.format(goal="[0] * 16 + [1] * 16", abstraction="search.Values()"))
    with pytest.raises(InputError, match="no small table for even one value"):
        solve(search.declared("sliding").solved(1), "astar", "pdb")


def test_a_tile_heuristic_may_have_a_table_too(plugin):
    plugin("""
        @tiles.heuristic(admissible=True, table=lambda home, cols: home[:, None] != np.arange(9))
        def mine(board, home, cols, away):
            return sum([int(away[tile, cell]) for cell, tile in enumerate(board) if tile])
    """)
    board = tiles.parse("5 3 6 1 8 4 7 2 0")
    assert solve(board, "astar", "mine").expanded == solve(board, "astar", "misplaced").expanded


def test_a_tile_heuristic_is_compiled_once_for_all_goals(plugin, monkeypatch):
    plugin("""
        @tiles.heuristic(consistent=True, any_goal=True)
        def mine(board, home, cols):
            return sum([home[tile] != cell for cell, tile in enumerate(board) if tile])
    """)
    mine = driver("tiles", "bae", "mine")
    built_in = driver("tiles", "bae", "misplaced")
    boards = list(known.distances((1, 2, 3, 4, 5, 0), 3))[::30]
    puzzles = [tiles.parse(start, "2x3", goal) for start, goal in itertools.pairwise(boards)]
    mine.run(puzzles[0])
    monkeypatch.setattr("boardsearch.jit.user_code.UserFunction.__init__", None)
    for puzzle in puzzles:
        assert mine.run(puzzle).expanded == built_in.run(puzzle).expanded


@pytest.mark.parametrize(
    ("goal", "pattern", "states"),
    [("[1, 2, 3, 4, 5, 0]", "1 2 / 3 4 5", 360), ("[1, 1, 2, 2, 3, 0]", "1 / 2 3", 180)],
)
def test_additive_values_with_a_blank(plugin, goal, pattern, states):
    plugin(SLIDING.format(goal=goal, abstraction="search.Values(always=[0], additive=True)"))
    pdb = find_problem("sliding").heuristics["pdb"]
    solved = search.declared("sliding").solved(6)
    added = audit_by_exploring(pdb, {"pattern": pattern, "partition": None}, solved)
    assert added.states == states
    assert added.consistent
    first = audit_by_exploring(pdb, {"pattern": pattern.split("/")[1], "partition": None}, solved)
    assert added.mean_ratio > max(first.mean_ratio, 0.7)


@pytest.mark.parametrize("abstraction", ["Values()", "Elements()"])
def test_a_wrong_abstraction_is_an_error(plugin, abstraction):
    plugin(SLIDING.format(goal="[1, 2, 3, 4, 5, 0]", abstraction=f"search.{abstraction}"))
    result = solve(search.declared("sliding").parse("1 2 3 4 0 5"), "astar", "pdb", pattern="1 2")
    assert result.status == "error"
    assert re.search("abstraction of sliding is wrong|IndexError", result.detail), result.detail


def test_a_pattern_database_under_real_costs(plugin):
    plugin("""
        def flip(stack, count): stack[:count] = stack[:count][::-1].copy()
        search.problem(
            "heavy", goal=lambda size: range(size), moves=lambda s: range(2, len(s) + 1),
            apply=flip, cost=lambda stack, count: count**0.5, reversible=True,
            abstraction=search.Values(renamable=True),
        )
    """)
    start = (2, 4, 0, 3, 1)
    costs = known.costs_from(
        start, lambda s: [(s[:n][::-1] + s[n:], math.sqrt(n)) for n in range(2, 6)]
    )
    result = solve(search.declared("heavy").parse(start, goal="1 0 4 2 3"), "bae", "pdb")
    assert result.initial_estimate == pytest.approx(costs[1, 0, 4, 2, 3])
    assert result.path_cost == pytest.approx(costs[1, 0, 4, 2, 3])


def test_a_pattern_database_of_large_values_and_many_moves(plugin):
    """The values pass a byte, and a state has more children than are evaluated in one batch."""
    plugin("""
        def swaps(row): return [7 * a + b for a in range(7) for b in range(a)]
        def swap(row, move): row[move // 7], row[move % 7] = row[move % 7], row[move // 7]
        search.problem(
            "swaps", goal=lambda size: range(0, 700, 100), moves=swaps, apply=swap,
            reversible=True, abstraction=search.Values(),
        )
    """)
    instance = search.declared("swaps").parse("300 600 100 0 500 400 200")  # three cycles
    result = solve(instance, "idastar", "pdb", pattern="0 100 200 300 400 500 600")
    assert result.initial_h == 7 - 3
    assert result.path_length == 7 - 3
    assert result.expanded == 7 - 3


def test_a_value_that_is_always_told_apart_must_exist(plugin):
    plugin(SLIDING.format(goal=[1, 2, 3, 4, 5, 0], abstraction="search.Values(always=[6])"))
    with pytest.raises(InputError, match="always tells 6 apart, but no value here is above 5"):
        solve(search.declared("sliding").parse("1 2 3 4 0 5"), "astar", "pdb")


@pytest.mark.parametrize("algorithm", ["astar", "idastar"])
@pytest.mark.parametrize(
    ("fault", "complaint"), [("state[9] = 0", "step, "), ("state[0] = -9", "a move left a number")]
)
def test_a_faulty_move_is_not_blamed_on_another_function(plugin, algorithm, fault, complaint):
    plugin(f"""
        def step(state, move):
            state[0] += move
            if state[0] == 150: {fault}
        far = search.problem(
            "far", goal=lambda size: [300], moves=lambda s: range(1, 2 - s[0] // 300), apply=step
        )
        @far.heuristic(setup=lambda goal: np.zeros(2))
        def left(state, goal, table): return 300 - state[0] + table[min(state[0], 0)]
    """)
    result = solve(search.declared("far").parse("0"), algorithm, "left")
    assert result.status == "error"
    assert complaint in result.detail


def test_an_abstraction_needs_a_search_from_the_goal(plugin):
    with pytest.raises(PluginError, match="needs reversible=True and no `is_goal`"):
        line(plugin, "abstraction=search.Elements(), is_goal=lambda state, goal: True")


def test_the_pipeline_plans_one_table_for_all_goals_of_a_renamable_problem():
    solver = make_solver(find_problem("pancake"), "astar", "pdb")
    parse = search.declared("pancake").parse
    names = {solver.tables(parse("0 1 2", goal=goal))[0].name for goal in ("0 1 2", "2 0 1")}
    assert len(names) == 1


def read(tmp_path, text, name="a.csv", column=None):
    (tmp_path / name).write_text(text)
    reading = read_instances(search.declared("pancake"), tmp_path / name, None, None, column, {})
    return [(one.id, *one.instance) for one in reading.items]


def test_a_table_of_instances(tmp_path):
    first, second = read(tmp_path, 'id,state,goal,optimal_cost\na,2 0 1,,2\nb,"1,0","[1, 0]",\n')
    assert first[:2] == ("a", search.declared("pancake").parse("2 0 1"))
    assert first[2].value == 2
    assert second == ("b", search.declared("pancake").parse("1 0", goal="1 0"), None)
    assert read(tmp_path, '[{"state": [2, 0, 1]}]', "a.json")[0][1] == first[1]
    assert read(tmp_path, "# stacks\n2 0 1\n", "a.txt")[0][1] == first[1]
    assert read(tmp_path, "Stack\n2 0 1\n", column="stack")[0][1] == first[1]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("id,stack\n1,2 0 1\n", "line 1: there is no column called 'state'.*`column`"),
        ("state,goal\n2 0 1,0 1\n", "line 2: the goal: a state of size 3 has 3 numbers, not 2"),
        ("state,goal state\n2 0 1,0 2 1\n", "line 1: there is a column 'goal_state'"),
        ("state,optimal_cost\n2 0 1,x\n", "line 2: optimal_cost: 'x' is not a number"),
        ("0\n2 0 1\n", "line 2: this has 3 numbers, and line 1 has 1"),
        ("", "it contains no instances"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, text, complaint):
    with pytest.raises(InputError, match=complaint):
        read(tmp_path, text)


def test_a_reader_of_its_own(plugin, tmp_path):
    reader = """
    def read(lines, path, toll=1):
        for number, text in enumerate(lines, 1):
            if text:
                start, goal = text.split(">")
                yield search.Entry(start, goal, world(20, toll), id=start, line=number)
    """
    plugin(reader + LINE.format(more="read=read", factor=1))
    problem = search.declared("line")
    file = tmp_path / "trips.txt"
    file.write_text("1>7\n3>4\n")
    records = problem.read(file, toll=2)
    assert [one.id for one in records] == ["1", "3"]
    assert records[0].instance == problem.parse("1", 20, "7", toll=2)
    file.write_text("1>7\n3>40\n")
    with pytest.raises(InputError, match=r"trips\.txt, line 2: the goal: 40 is too large"):
        problem.read(file)
    file.write_text("1 to 7\n")
    with pytest.raises(InputError, match=r"trips\.txt: .*mine\.py, line 6 .*ValueError"):
        problem.read(file)
