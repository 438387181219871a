"""An algorithm's own counters, and the built-in ones against independent counts."""

import heapq
import itertools
import math
import re

import pytest

from boardsearch import Limits, PluginError, search, solve, tiles
from boardsearch.plugins.callbacks import PlainPythonWarning
from tests import known

GOAL = (1, 2, 3, 4, 5, 6, 7, 8, 0)
BOARDS = [
    (5, 3, 6, 1, 8, 4, 7, 2, 0),
    (4, 1, 3, 7, 2, 6, 0, 5, 8),
    (8, 6, 7, 2, 5, 4, 3, 0, 1),
    GOAL,
]
STACK = search.declared("pancake").parse("3 5 0 4 1 2")
BREADTH_FIRST = """
    @search.algorithm(counters=("pushes", "largest_open", "twice"), informed=False)
    def mine(graph):
        {extra}
        frontier = graph.queue()
        frontier.push(graph.start)
        while True:
            node = frontier.pop()
            if graph.is_goal(node):
                return node
            graph.count("twice", 2)
            for child, cost in graph.expand(node):
                if not graph.reached(child):
                    graph.link(child, node, cost)
                    frontier.push(child)
                    graph.count("pushes")
            graph.peak("largest_open", frontier.size())
"""


def breadth_first_counts(start):
    frontier = [start]
    seen = {start}
    largest = 0
    expanded = 0
    while (stack := frontier.pop(0)) != tuple(sorted(start)):
        expanded += 1
        for child, _ in known.flips(stack):
            if child not in seen:
                seen.add(child)
                frontier.append(child)
        largest = max(largest, len(frontier))
    return {"pushes": len(seen) - 1, "largest_open": largest, "twice": 2 * expanded}


def test_own_counters(plugin):
    plugin(BREADTH_FIRST.format(extra=""))
    result = solve(STACK, "mine")
    assert result.compiled
    assert result.counters == breadth_first_counts(STACK.start)
    assert result.pushes == result.counters["pushes"]
    assert result.backtracks is None
    with pytest.raises(AttributeError, match="pops"):
        _ = result.pops
    stopped = solve(STACK, "mine", limits=Limits(nodes=10))
    assert stopped.status == "node_limit"
    assert stopped.twice == 2 * 10


def test_own_counters_in_plain_python(plugin):
    plugin(BREADTH_FIRST.format(extra="import fractions"))
    with pytest.warns(PlainPythonWarning):
        result = solve(STACK, "mine")
    assert result.counters == breadth_first_counts(STACK.start)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [('graph.count("pops")', "not declared"), ('graph.count("pushes", -1)', "only rises")],
)
def test_a_misused_counter_is_an_error_with_its_line(plugin, line, complaint):
    plugin(BREADTH_FIRST.format(extra=line))
    result = solve(STACK, "mine")
    assert result.status == "error"
    assert complaint in result.detail
    assert "line 5" in result.detail


@pytest.mark.parametrize(
    ("names", "complaint"),
    [
        ('["Open list"]', "cannot be called 'Open list'"),
        ('["expanded"]', "expanded is measured already"),
        ('["time"]', "time is measured already"),
        ("[f'c{n}' for n in range(33)]", "can have 32 counters"),
        ("3", "not iterable"),
    ],
)
def test_bad_names_are_refused(plugin, names, complaint):
    with pytest.raises(PluginError, match=re.escape(complaint)):
        plugin(f"\n@search.algorithm(counters={names})\ndef mine(graph): return None")


def textbook_astar(start, estimate):
    """The f of each expansion, the optimum and the reopenings, with ties broken as ours are."""
    ages = itertools.count(0, -1)
    g = {start: 0}
    is_open = {start}
    frontier = [(estimate(start), 0, next(ages), start)]
    expansions = []
    reopened = 0
    while True:
        f, negative_g, _, board = heapq.heappop(frontier)
        if -negative_g > g[board]:
            continue
        is_open.remove(board)
        if board == GOAL:
            return expansions, g[board], reopened
        expansions.append(f)
        for child in known.children(board, 3):
            if g[board] + 1 < g.get(child, math.inf):
                reopened += child in g and child not in is_open
                g[child] = g[board] + 1
                is_open.add(child)
                heapq.heappush(frontier, (g[child] + estimate(child), -g[child], next(ages), child))


def manhattan(board):
    return known.manhattan(board, GOAL, 3)


@pytest.mark.parametrize("tuned", [True, False])
@pytest.mark.parametrize("board", BOARDS)
def test_below_optimum_and_thresholds(board, tuned):
    expansions, optimum, _ = textbook_astar(board, manhattan)
    result = solve(tiles.parse(board), "astar", "manhattan", tuned=tuned)
    assert result.below_optimum == sum(f < optimum for f in expansions)
    assert result.reopened == 0
    # Each threshold of the 8-puzzle is 2 more than the last.
    deepening = solve(tiles.parse(board), "idastar", "manhattan", tuned=tuned)
    assert deepening.thresholds == (optimum - manhattan(board)) // 2 + 1


def test_below_optimum_needs_an_optimal_path():
    puzzle = tiles.parse(BOARDS[2])
    assert solve(puzzle, "astar", "manhattan", weight=2).below_optimum is None
    assert solve(puzzle, "astar", "manhattan", limits=Limits(nodes=50)).below_optimum is None


def test_an_inconsistent_heuristic_reopens_nodes(plugin):
    plugin("""
        @tiles.heuristic(admissible=True)
        def fickle(board, home, cols):
            total = 0
            for cell, tile in enumerate(board):
                if tile and board[0] % 2:
                    total += abs(cell // 3 - home[tile] // 3) + abs(cell % 3 - home[tile] % 3)
            return total
    """)
    expansions, optimum, reopened = textbook_astar(
        BOARDS[0], lambda board: manhattan(board) * (board[0] % 2)
    )
    assert reopened > 0
    for tuned in (True, False):
        result = solve(tiles.parse(BOARDS[0]), "astar", "fickle", tuned=tuned)
        assert result.expanded == len(expansions)
        assert result.reopened == reopened
        assert result.below_optimum == sum(f < optimum for f in expansions)
