"""The domains on published instances, against published answers."""

from functools import cache

import pytest

from boardsearch import search
from boardsearch.search.defining.reading import read_instances
from tests import known
from tests.running import driver

BELOW = """
    @search.algorithm()
    def below(graph, optimum=0):
        # A*, until the lowest f is the optimum.
        frontier = graph.queue(newest_first=True)
        frontier.push(graph.start, graph.h(graph.start))
        while frontier.min_key() < optimum:
            node = frontier.pop()
            for child, cost in graph.expand(node):
                g = graph.g(node) + cost
                if g < graph.g(child):
                    graph.link(child, node, cost)
                    frontier.push(child, g + graph.h(child), -g)
"""


@pytest.fixture(scope="module")
def folder():
    return known.published("reference/domains")


def stacks(folder, name):
    return [row for row in known.table("pancake/instances.csv", folder) if row["set"] == name]


@pytest.mark.parametrize(
    ("name", "count"),
    [("den520d", 888), ("Berlin_0_256", 930), ("maze-128-128-2", 2500), ("16room_000", 1860)],
)
def test_every_scenario_has_its_stated_length(folder, name, count):
    pattern = folder / "grids" / f"{name}*.scen"
    records = read_instances(search.declared("grid"), pattern, None, None, None, {}).items
    assert len(records) == count
    running = driver("grid", "astar")
    expanded = 0
    for record in records:
        instance, optimum = record.instance
        result = running.run(instance)
        assert result.verified
        stated = optimum.value if optimum else 0
        assert result.path_cost == pytest.approx(stated, rel=1e-5), record.origin
        expanded += result.expanded
    assert name != "den520d" or expanded == 3_930_799  # as in warthog


def test_the_expansions_of_dibbs_on_ten_pancakes(folder, plugin):
    plugin(BELOW)
    running = cache(driver)
    by_id = {row["id"]: row for row in stacks(folder, "dibbs10")}
    rows = known.table("pancake/dibbs_expansions.csv", folder)
    rows = [row for row in rows if row["n"] == "10" and row["gap_k"] != "0"]
    assert len(rows) == 300
    for row in rows:
        stack = by_id[row["id"]]
        instance = search.declared("pancake").parse(stack["stack"])
        optimum = int(stack["our_optimal_length"])
        below = running("pancake", "below", ignored=row["gap_k"], optimum=optimum).run(instance)
        assert below.expanded == int(row["astar"]), row
        astar = running("pancake", "astar", ignored=row["gap_k"]).run(instance)
        assert astar.path_length == optimum
        assert astar.expanded >= below.expanded


def test_idastar_on_forty_pancakes(folder):
    rows = stacks(folder, "dibbs40")[:40]
    running = driver("pancake", "idastar")
    results = [running.run(search.declared("pancake").parse(row["stack"])) for row in rows]
    assert [one.path_length for one in results] == [int(r["our_optimal_length"]) for r in rows]
    assert sum(one.expanded for one in results) == 1_252_292
    assert sum(one.generated - 1 for one in results) == 47_557_688


def test_the_expansions_on_twelve_discs(folder, plugin):
    plugin(BELOW)
    running = cache(driver)
    total = 0
    for row in known.table("hanoi/instances12.csv", folder):
        instance = search.declared("hanoi").parse(row["pegs"])
        optimum = int(row["our_optimal_length"])
        below = running("hanoi", "below", partition="10+2", optimum=optimum).run(instance)
        assert below.initial_h == int(row["our_h_10_2"])
        assert below.expanded == int(row["our_expanded_below_optimum_10_2"])
        astar = running("hanoi", "astar").run(instance)
        assert astar.path_length == optimum
        total += astar.expanded
    assert round(total / 100) == 278_862


@pytest.mark.parametrize("ignored", range(4))
def test_nbs_expands_no_more_than_dibbs(folder, ignored):
    rows = known.table("pancake/dibbs_expansions.csv", folder)
    theirs = sum(
        int(row["nbs"]) for row in rows if (row["n"], row["gap_k"]) == ("10", str(ignored))
    )
    running = driver("pancake", "nbs", ignored=ignored)
    instances = [
        search.declared("pancake").parse(row["stack"]) for row in stacks(folder, "dibbs10")
    ]
    assert sum(running.run(instance).expanded for instance in instances) <= theirs
