"""The generic algorithms do no more work than their papers' versions, written again here."""

import heapq
import itertools
import math

import pytest

from boardsearch import search
from boardsearch.core.problem import find_problem
from boardsearch.plugins.generators import generated
from tests import known
from tests.running import driver

IGNORED = 2


def stacks(size, count):
    problem = find_problem("pancake")
    instances = generated(problem.generators["uniform"], problem.definition.solved(size), 3, {})
    return list(itertools.islice(instances, count))


def gap(stack, goal):
    place = {pancake: at for at, pancake in enumerate((*goal, len(goal)))}
    pairs = itertools.pairwise((*stack, len(stack)))
    return sum(abs(place[a] - place[b]) > 1 and min(a, b) >= IGNORED for a, b in pairs)


def bae_expansions(start, goal, round_up):
    """BAE* as Siag's program has it, with ties to high g and then to the newest node."""
    ends = (start, goal)
    g = ({start: 0}, {goal: 0})
    closed = (set(), set())
    serial = itertools.count(0, -1)
    heaps = [[(gap(ends[side], ends[1 - side]), 0, next(serial), ends[side])] for side in (0, 1)]
    upper = 0 if start == goal else math.inf
    side = 0
    expanded = 0
    while True:
        for heap, done in zip(heaps, closed, strict=True):
            while heap and heap[0][3] in done:
                heapq.heappop(heap)
        if not all(heaps) or upper <= round_up((heaps[0][0][0] + heaps[1][0][0]) / 2):
            return expanded
        state = heapq.heappop(heaps[side])[3]
        closed[side].add(state)
        if state in closed[1 - side]:
            continue
        expanded += 1
        for child, _ in known.flips(state):
            child_g = g[side][state] + 1
            f = child_g + gap(child, ends[1 - side])
            if child_g < g[side].get(child, math.inf) and f < upper:
                g[side][child] = child_g
                priority = f + child_g - gap(child, ends[side])
                heapq.heappush(heaps[side], (priority, -child_g, next(serial), child))
                upper = min(upper, child_g + g[1 - side].get(child, math.inf))
        side = 1 - side


def test_bae_rounds_its_lower_bound():
    running = driver("pancake", "bae", ignored=IGNORED)
    instances = stacks(8, 20)
    ours = [running.run(one).expanded for one in instances]
    assert ours == [bae_expansions(one.start, one.goal, math.ceil) for one in instances]
    assert sum(ours) < 0.9 * sum(bae_expansions(one.start, one.goal, float) for one in instances)


def optimistic_search(start, goal, weight):
    """Returns the expansions, and how many came from the eager queue after the first path."""
    g = {start: 0}
    serial = itertools.count(0, -1)
    opened = {start: next(serial)}
    upper = math.inf
    expanded = 0
    returns = 0

    def best(factor):
        keys = ((g[s] + factor * gap(s, goal), -g[s], age, s) for s, age in opened.items())
        return min(keys, default=(math.inf,))

    while weight * best(1)[0] < upper:
        is_eager = best(2 * weight - 1)[0] < upper
        returns += is_eager and upper < math.inf
        state = best(2 * weight - 1 if is_eager else 1)[3]
        del opened[state]
        if state == goal:
            upper = min(upper, g[state])
            continue
        expanded += 1
        for child, _ in known.flips(state):
            if g[state] + 1 < min(g.get(child, math.inf), upper - gap(child, goal)):
                g[child] = g[state] + 1
                opened[child] = next(serial)
    return expanded, returns


def test_optimistic_search_returns_to_its_eager_queue():
    running = driver("pancake", "optimistic", weight=1.25, ignored=IGNORED)
    instances = stacks(6, 40)
    expanded, returns = zip(
        *(optimistic_search(i.start, i.goal, 1.25) for i in instances), strict=True
    )
    assert [running.run(one).expanded for one in instances] == list(expanded)
    assert sum(returns) > 0


@pytest.mark.parametrize("algorithm", ["mm", "nbs", "bae", "budgeted"])
@pytest.mark.parametrize("costs", ["cost=lambda s, m: 1", "cost=lambda s, m: 1.0, least_cost=1"])
def test_writing_out_unit_costs_does_not_weaken_a_search(plugin, algorithm, costs):
    if algorithm == "bae" and "least_cost" in costs:
        costs = "cost=lambda s, m: 1, least_cost=1"  # only integers let it round its bound
    built_in = driver("pancake", algorithm, ignored=IGNORED)
    instances = stacks(7, 10)
    expected = [built_in.run(one).expanded for one in instances]
    source = (known.ROOT / "solvers/boardsearch/domains/pancake.py").read_text()
    plugin("\n" + source.replace("reversible=True,", f"reversible=True, {costs},"))
    copy = driver("pancake", algorithm, ignored=IGNORED)
    parse = search.declared("pancake").parse
    assert parse(instances[0].start).weighted
    assert [copy.run(parse(one.start)).expanded for one in instances] == expected


def test_bidirectional_bfs_stops_when_it_generates_the_meeting_node():
    result = driver("pancake", "bidirectional_bfs").run(search.declared("pancake").parse("1 0 2"))
    assert result.expanded == 1
