"""A watched search reports each expansion, and is otherwise the same search."""

import math

import numpy as np
import pytest

from boardbench.animation.search.scene import Recording, scenes_of
from boardbench.animation.search.tables import open_lists
from boardbench.contract import folder_of, module_of
from boardsearch import Limits, tiles
from boardsearch.core.components import Algorithm
from boardsearch.core.problem import find_problem
from boardsearch.core.registry import ANY_DOMAIN, components
from boardsearch.core.solver import make_solver
from boardsearch.domains.grid.terrain import grid_world
from boardsearch.runtime.driver import Driver
from boardsearch.runtime.expansions import BACKWARD, NodeStatus, SearchTracer
from boardsearch.runtime.run import Observer
from boardsearch.search import Entry
from boardsearch.search.counts import NodeCounts
from boardsearch.search.queues.queue import Queue
from tests import known
from tests.running import MEASURED

GENERIC = [name for name, one in components(Algorithm, ANY_DOMAIN).items() if not one.plugin_digest]
SMALL = tiles.parse("3 5 4 0 2 1", "2x3")
BOARD = tiles.parse("5 3 6 1 8 4 7 2 0")
ROOM = ["...@.", ".@.@.", ".@...", "...@."]


def in_room(neighbours):
    grid = find_problem("grid").definition
    world = grid_world(np.array([[cell == "." for cell in row] for row in ROOM], int), neighbours)
    return grid.instance_of(Entry((0, 1), (4, 0)), grid.solved_in(world))


def watch(instance, algorithm, heuristic=None, most=math.inf, drawn=0, nodes=None, **params):
    """The expansions, tracer and result of a search, which must be as it is unwatched."""
    problem = find_problem(instance.problem).fitted_to(instance)
    solver = make_solver(problem, algorithm, heuristic, params | {"tuned": False})
    driver = Driver(solver, Limits(nodes=nodes))
    expansions = []
    tracer = SearchTracer(solver, expansions.append, most, drawn)
    result = driver.run(instance, observer=Observer(search_tracer=tracer))
    unmeasured = dict.fromkeys([*MEASURED, "improvements"])
    assert result._replace(**unmeasured) == driver.run(instance)._replace(**unmeasured)
    return expansions, tracer, result


def tables_of(expansions, tracer):
    snapshots = [*(one.snapshot for one in expansions), tracer.last_snapshot]
    return list(open_lists(expansions, snapshots, tracer.weight))


@pytest.mark.parametrize("algorithm", GENERIC)
@pytest.mark.parametrize("domain", ["tiles", "grid"])
def test_every_generic_algorithm_reports_each_expansion(domain, algorithm):
    instance = SMALL if domain == "tiles" else in_room(4)
    expansions, tracer, result = watch(instance, algorithm, drawn=2000)
    assert result.status == "solved"
    assert len(expansions) == result.expanded > 5
    states = {}
    for node in (one.node for one in expansions):
        root, target = instance.start, instance.goal
        if node.side == BACKWARD:
            root, target = target, root
        if domain == "tiles":
            h = known.manhattan(node.state, target, 3)
            neighbours = known.children(node.state, 3)
        else:
            h = sum(abs(a - b) for a, b in zip(node.state, target, strict=True))
            neighbours = [cell for cell, _ in known.steps(ROOM, node.state, 4)]
        assert node.h == (0 if result.initial_h is None else h)
        if node.parent is None:
            assert node.state == root
            assert node.g == 0
        else:
            parent = states[node.side, node.parent]
            assert parent.state in neighbours
            assert node.g >= parent.g + 1  # more only if the parent has been reopened since
        states[node.side, node.number] = node
    drawing = module_of(folder_of(domain), "frames")
    path = drawing.states_along(instance, result.solution)
    recording = Recording(expansions, tracer.last_snapshot, tracer.weight, path, False)
    [scene] = scenes_of([recording], drawing.scenery(instance), instance.goal)
    assert len(scene.views) == result.expanded + 1
    assert (scene.map is not None) == (domain == "grid")
    if expansions[0].snapshot.queues:
        for expansion, view in zip(expansions, scene.views, strict=False):
            table = view.tables[expansion.node.side]
            assert "own order" not in table.note
            assert table.rows[table.marked][-1] == " ".join(map(str, expansion.node.state))


OWN = """
@search.algorithm()
def own_graph(graph):
    EXTRA
    stack = [graph.start]
    while stack:
        node = stack.pop()
        if graph.is_goal(node):
            return node
        for child, cost in graph.expand(node):
            if not graph.reached(child):
                graph.link(child, node, cost)
                stack.append(child)

def dive(position, left):
    if position.is_goal():
        return True
    if position.h() > left:
        return False
    moves = [move for move, _ in position.expand()]
    for move in moves[::-1]:
        position.make(move)
        if dive(position, left - 1):
            return True
        position.undo()
    return False

@search.algorithm()
def own_position(position):
    EXTRA
    return dive(position, 25)
"""


@pytest.mark.filterwarnings("ignore::boardsearch.plugins.callbacks.PlainPythonWarning")
@pytest.mark.parametrize("compiled", [True, False])
def test_a_users_algorithms_report_each_expansion(plugin, compiled):
    plugin(OWN.replace("EXTRA", "pass" if compiled else "object()"))
    for algorithm in ("own_position", "own_graph"):
        expansions, tracer, result = watch(SMALL, algorithm, drawn=2000)
        assert result.status == "solved"
        assert result.compiled is compiled
        assert len(expansions) == result.expanded > 5
    assert expansions[-1].node.h is None  # it never asked
    assert "keeps its own order" in tables_of(expansions, tracer)[3][0].note


@pytest.mark.parametrize(
    ("weight", "note"), [(1, "Lowest f = g + h first."), (2, "key = g + 2 × h first")]
)
def test_the_open_list_is_that_of_a_textbook_astar(weight, note):
    expansions, tracer, _ = watch(BOARD, "astar", drawn=2000, weight=weight, tie_break="fifo")
    costs = {BOARD.start: 0}
    frontier = {BOARD.start}

    def key(board):
        return costs[board] + weight * known.manhattan(board, BOARD.goal, 3)

    for expansion, [table] in zip(expansions, tables_of(expansions, tracer), strict=False):
        listed = [tuple(map(int, row[-1].split())) for row in table.rows]
        assert note in table.note
        assert table.title.startswith(f"Open list: {len(frontier)} node")
        assert set(listed) <= frontier
        assert list(map(key, listed)) == sorted(map(key, frontier))[:10]
        board = expansion.node.state
        assert expansion.key == key(board)
        frontier.remove(board)
        for child in known.children(board, 3):
            if costs[board] + 1 < costs.get(child, math.inf):
                costs[child] = costs[board] + 1
                frontier.add(child)


@pytest.mark.parametrize(
    ("instance", "algorithm", "note"),
    [
        (BOARD, "astar", "Lowest f"),
        (BOARD, "greedy", "Lowest h"),
        (SMALL, "bfs", "First in"),
        (SMALL, "dfs", "Last in"),
        (SMALL, "beam", "First in"),
        (BOARD, "mm", "own formula"),
        (in_room(8), "astar", "Lowest f"),  # real costs, and so another kind of queue
    ],
)
def test_the_nodes_of_an_open_list_are_expanded_in_its_order(instance, algorithm, note):
    expansions, tracer, _ = watch(instance, algorithm, drawn=2000)
    nodes = [one.node for one in expansions]
    turns = {
        (node.side, f"{round(node.g, 2):g}", " ".join(map(str, node.state))): turn
        for turn, node in enumerate(nodes)
    }
    for tables in tables_of(expansions, tracer)[:-1]:
        for side, table in enumerate(tables):
            assert note in table.note
            expanded = [turns[k] for row in table.rows if (k := (side, row[0], row[-1])) in turns]
            assert expanded == sorted(expanded)


@pytest.mark.parametrize(("cost", "weight"), [("unit", 1), ("unit", 1.5), ("heavy", 1)])
def test_the_thresholds_are_those_of_a_textbook_idastar(cost, weight):
    puzzle = tiles.parse("4 1 3 7 2 6 5 8 0", cost=cost) if cost == "heavy" else BOARD
    expansions, _, result = watch(puzzle, "idastar", drawn=2000, weight=weight)

    def price(tile):
        return tile if cost == "heavy" else 1

    def probe(board, before, g, threshold):
        """The lowest key beyond the threshold, and how many nodes are within it."""
        places = [(tile, board.index(tile), tile - 1) for tile in board if tile]
        h = sum(price(t) * (abs(a // 3 - b // 3) + abs(a % 3 - b % 3)) for t, a, b in places)
        if g + weight * h > threshold:
            return g + weight * h, 0
        below = [
            probe(child, board, g + price(child[board.index(0)]), threshold)
            for child in known.children(board, 3)
            if child != before
        ]
        return min(key for key, _ in below), 1 + sum(count for _, count in below)

    passes = result.counters["thresholds"]
    assert passes == expansions[-1].pass_number > 1
    threshold, _ = probe(puzzle.start, None, 0, -1)
    for number in range(1, passes + 1):
        own = [one for one in expansions if one.pass_number == number]
        assert {one.threshold for one in own} == {threshold}
        if number < passes:
            threshold, count = probe(puzzle.start, None, 0, threshold)
            assert len(own) == count
            children = [child for one in own for child in one.snapshot.children]
            assert sum(child.status is NodeStatus.OPEN for child in children) == count - 1


def test_a_pruned_search_and_one_that_a_limit_stops_report_each_expansion():
    for algorithm, params in (("idastar", {"prune": True}), ("astar", {"nodes": 50})):
        expansions, _, result = watch(BOARD, algorithm, **params)
        assert len(expansions) == result.expanded >= 50


def test_watching_uses_none_of_a_heuristics_random_numbers(plugin):
    plugin("""
        @tiles.heuristic()
        def lucky(board, home, cols):
            return np.random.randint(0, 4)
    """)
    expansions, _, result = watch(SMALL, "idastar", "lucky", nodes=200)
    assert result.random
    assert len(expansions) == result.expanded > 20


def test_a_heuristic_may_fail_on_a_child_that_the_search_never_generates(plugin):
    plugin("""
        @tiles.heuristic()
        def fragile(board, home, cols):
            if board[2] == 0:
                raise ValueError
            return 0 if board[0] == 0 else 1
    """)
    start = tiles.parse("1 0 2 3 4 5", "2x3", "blank_first")
    expansions, _, result = watch(start, "idastar", "fragile", drawn=10)
    assert result.status == "solved"
    assert [child.h for child in expansions[0].snapshot.children] == [0, None, None]


def test_a_twin_steps_aside_only_while_it_is_watched():
    solver = make_solver(find_problem("tiles"), "idastar")
    driver = Driver(solver, Limits())
    tracer = SearchTracer(solver, lambda expansion: None, math.inf)
    watched = driver.run(BOARD, observer=Observer(search_tracer=tracer))
    unwatched = driver.run(BOARD)
    assert not watched.tuned
    assert unwatched.tuned
    assert tracer.events == unwatched.expanded


@pytest.mark.parametrize("algorithm", ["astar", "idastar"])
def test_after_the_limit_the_search_stops_calling_python(monkeypatch, algorithm):
    calls = []

    def counted(method):
        def call(*arguments):
            calls.append(method)
            method(*arguments)

        return call

    monkeypatch.setattr(NodeCounts, "check", counted(NodeCounts.check))
    monkeypatch.setattr(Queue, "prepare_push", counted(Queue.prepare_push))
    expansions, tracer, result = watch(
        tiles.parse("8 6 7 2 5 4 3 0 1"), algorithm, most=10, drawn=5
    )
    assert tracer.cut_short
    assert [one.snapshot is not None for one in expansions] == [True] * 5 + [False] * 5
    assert 10 < len(calls) < result.expanded / 10


@pytest.mark.parametrize("board", ["1 2 3 4 0 6 7 5 8", "0 1 3 4 2 5 7 8 6", "1 2 3 8 5 6 4 0 7"])
def test_a_short_mm_shows_its_queue_of_priorities(board):
    expansions, tracer, _ = watch(tiles.parse(board), "mm", drawn=2000)
    tables = [table for frame in tables_of(expansions, tracer) for table in frame]
    [note] = {table.note for table in tables}
    assert note.startswith("One of 3 queues.")
    for table in tables:
        priorities = [max(int(f), 2 * int(g) + 1) for g, _, f, *_ in table.rows]
        assert priorities == sorted(priorities)


def test_thresholds_that_a_search_refutes_are_not_drawn(plugin):
    plugin("""
    def probe(position, left):
        if position.h() > left:
            return False
        if position.is_goal():
            return True
        for move, _ in position.expand():
            position.make(move)
            if probe(position, left - 1):
                return True
            position.undo()
        return False

    @search.algorithm(counters=("thresholds",))
    def doubling(position):
        open.__name__  # so that it is not compiled
        limit = position.h()
        while not probe(position, limit):
            limit *= 2
        return True
    """)
    puzzle = tiles.parse("1 2 3 8 5 6 4 0 7")
    with pytest.warns(UserWarning, match="cannot compile"):
        expansions, tracer, _ = watch(puzzle, "doubling", drawn=2000)
    recording = Recording(expansions, tracer.last_snapshot, 1.0, [], False)
    [scene] = scenes_of([recording], module_of("tiles", "frames").scenery(puzzle), puzzle.goal)
    assert {view.tables[0].title for view in scene.views} == {"Passes"}
    assert "cut off" not in repr(scene)
