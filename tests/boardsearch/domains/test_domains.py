"""The pancake puzzle, Hanoi and TopSpin, against counts and brute force."""

import itertools
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from boardsearch import InputError, search, solve
from boardsearch.core.parameters import resolve_params
from boardsearch.core.problem import find_problem
from boardsearch.core.result import Answer, Status, WrongAnswerError, solved
from boardsearch.core.solver import make_solver
from boardsearch.plugins.generators import generated
from boardsearch.search.audit import audit_by_exploring, audit_other_goals
from boardsearch.search.defining.trial import try_rules
from tests import known
from tests.running import driver

CHILDREN = {"pancake": known.flips, "hanoi": known.disc_moves, "topspin": known.spins}


def uniform(domain, size, count, seed=1):
    problem = find_problem(domain)
    instances = generated(problem.generators["uniform"], problem.definition.solved(size), seed, {})
    return list(itertools.islice(instances, count))


@pytest.mark.parametrize("domain", CHILDREN)
def test_the_depth_counts(plugin, domain):
    plugin("""
        @search.algorithm(informed=False)
        def within(graph, depth=0):
            frontier = graph.queue()
            frontier.push(graph.start)
            while not frontier.empty() and graph.g(frontier.peek()) <= depth:
                node = frontier.pop()
                for child, cost in graph.expand(node):
                    if not graph.reached(child):
                        graph.link(child, node, cost)
                        frontier.push(child)
    """)
    for row in known.table("domain_depths.csv"):
        if row["domain"] != domain:
            continue
        counts = list(map(int, row["counts"].split()))
        goal = search.declared(domain).solved(row["size"])
        # On the largest sizes, a few depths and the total are compared.
        depths = range(len(counts) + 1) if sum(counts) < 70_000 else (3, 6, len(counts))
        for depth in depths:
            expanded = driver(domain, "within", depth=depth).run(goal).expanded
            assert expanded == sum(counts[: depth + 1]), (row["size"], depth)


def test_a_tower_takes_the_moves_of_frame_and_stewart():
    hanoi = search.declared("hanoi")
    lengths = [solve(hanoi.parse([0] * discs)).path_length for discs in range(1, 10)]
    assert lengths == [1, 3, 5, 9, 13, 17, 25, 33, 41]


@pytest.mark.parametrize(("domain", "size"), [("pancake", 6), ("hanoi", 5), ("topspin", 8)])
def test_the_rules_and_their_claims(domain, size):
    problem = search.declared(domain)
    for instance in uniform(domain, size, 20):
        try_rules(problem, instance)
        moves = problem.legal_moves(instance.start, instance.world)
        children = [problem.after(instance.start, move, instance.world) for move in moves]
        assert sorted(children) == sorted(CHILDREN[domain](instance.start))


@pytest.mark.parametrize(
    ("domain", "size", "heuristic", "params"),
    [
        ("pancake", 7, "gap", {}),
        ("pancake", 7, "gap", {"ignored": 2}),
        ("pancake", 7, "pdb", {"pattern": "0 1 2 / 4 5 6"}),
        ("hanoi", 7, "pdb", {"partition": "4+3"}),
        ("hanoi", 7, "pdb", {"pattern": "0 2 4 6 / 4 5 6"}),
        ("topspin", 8, "pdb", {"pattern": "2 3 4 5"}),
    ],
)
def test_a_heuristic_passes_its_audit_for_any_goal(domain, size, heuristic, params):
    component = find_problem(domain).heuristics[heuristic]
    params = resolve_params([component], params)
    goal = search.declared(domain).solved(size)
    found = audit_by_exploring(component, params, goal)
    assert found.exhaustive
    assert found.consistent
    assert found.mean_ratio > 0.3
    as_plugin = replace(component, plugin_digest="so that its claim is tested")
    others = audit_other_goals(as_plugin, params, goal)
    assert len(others) == 4
    assert all(other.consistent and other.mean_ratio > 0.3 for other in others.values())


@pytest.mark.parametrize(("domain", "size"), [("pancake", 6), ("hanoi", 4), ("topspin", 8)])
@pytest.mark.parametrize("algorithm", ["astar", "idastar", "bae", "nbs"])
def test_each_instance_may_have_its_own_goal(domain, size, algorithm):
    weak = {"pattern": "1 2 3"}
    running = driver(domain, algorithm, "pdb", **weak)
    for one, other in itertools.pairwise(uniform(domain, size, 8)):
        instance = search.declared(domain).parse(one.start, goal=other.start)
        result = running.run(instance)
        assert result.verified
        assert result.path_length == known.costs_from(one.start, CHILDREN[domain])[other.start]


@pytest.mark.parametrize(("domain", "size"), [("hanoi", 4), ("topspin", 9)])
def test_skipped_moves_lose_no_path(domain, size):
    pruned = driver(domain, "idastar", pattern="1 2 3", prune=True)
    plain = driver(domain, "idastar", pattern="1 2 3")
    results = [(pruned.run(one), plain.run(one)) for one in uniform(domain, size, 40)]
    assert all(ours.path_length == theirs.path_length for ours, theirs in results)
    assert sum(ours.generated for ours, _ in results) < sum(one.generated for _, one in results)


def test_the_default_patterns():
    def groups(domain, size):
        instance = search.declared(domain).solved(size)
        [table] = make_solver(find_problem(domain), "astar", "pdb").tables(instance)
        return table.arguments[2].groups

    assert groups("hanoi", 12) == (tuple(range(2, 12)), (0, 1))
    assert groups("topspin", 12) == (tuple(range(6)),)


def test_a_ring_is_the_same_however_it_is_turned():
    topspin = search.declared("topspin")
    assert topspin.parse("3 4 5 0 1 2") == topspin.solved(6)


def test_half_of_an_odd_ring_is_unsolvable_and_never_generated():
    topspin = search.declared("topspin")
    reachable = known.costs_from(tuple(range(7)), known.spins)
    for rest in itertools.permutations(range(1, 7)):
        instance = topspin.parse((0, *rest))
        assert (topspin.reason_if_unsolvable(instance) is None) == (instance.start in reachable)
        assert topspin.solvable(instance.start, instance.goal) == (instance.start in reachable)
    assert all(one.start in reachable for one in uniform("topspin", 7, 50))
    result = solve(topspin.parse("0 2 1 3 4 5 6"), "idastar")
    assert result.status == "unsolvable"
    assert result.verified


@pytest.mark.parametrize(
    ("domain", "size", "states"), [("pancake", 3, 6), ("hanoi", 2, 16), ("topspin", 6, 120)]
)
def test_the_generator_is_even_and_seeded(domain, size, states):
    counts = Counter(one.start for one in uniform(domain, size, 40 * states))
    assert len(counts) == states
    assert np.std(list(counts.values())) < 1.5 * np.sqrt(40)
    assert uniform(domain, size, 9) == uniform(domain, size, 9) != uniform(domain, size, 9, seed=2)


@pytest.mark.parametrize(
    ("domain", "state", "moves", "complaint"),
    [
        ("pancake", "1 0 2", [1], "move 1 flips 1 of 3"),
        ("pancake", "1 0 2", [3], "end on 2 0 1"),
        ("hanoi", "0 0", [1, 1], "move 2 puts a disc on a smaller one"),
        ("hanoi", "0 0", [13], "peg 1, which is empty"),
        ("hanoi", "0 0", [4], "does not name two different pegs"),
        ("hanoi", "0 0", [3], "do not end on the goal"),
        ("topspin", "0 4 3 2 1 5", [6], "not a place on the ring"),
        ("topspin", "0 4 3 2 1 5", [2], "not on the goal"),
    ],
)
def test_the_verifier_refuses_a_wrong_path(domain, state, moves, complaint):
    instance = search.declared(domain).parse(state)
    with pytest.raises(WrongAnswerError, match=complaint):
        find_problem(domain).verify(instance, solved(moves))
    with pytest.raises(WrongAnswerError, match="the goal can be reached"):
        find_problem(domain).verify(instance, Answer(Status.UNSOLVABLE))


@pytest.mark.parametrize(
    ("domain", "state", "complaint"),
    [
        ("pancake", "1 2 3", "each of 0 to 2 once"),
        ("pancake", "0 0 1", "each of 0 to 2 once"),
        ("hanoi", "1 4", "4 is not a peg"),
        ("hanoi", "0002", "put spaces between"),
        ("hanoi", "3012", "with spaces between"),
        ("topspin", "0 1 2 3", "at least 6 tokens"),
    ],
)
def test_a_bad_state(domain, state, complaint):
    with pytest.raises(InputError, match=complaint):
        search.declared(domain).parse(state)


@pytest.mark.parametrize(
    ("params", "complaint"),
    [
        ({"partition": "3+2"}, "partition of 5 elements, and there are 4"),
        ({"partition": "3-1"}, 'like "10\\+2"'),
        ({"pattern": "1 4"}, "has 4 in its pattern"),
        ({"pattern": "1 1"}, "groups of different numbers"),
        ({"pattern": "1", "partition": "2"}, "not both"),
    ],
)
def test_a_bad_pattern(params, complaint):
    with pytest.raises(InputError, match=complaint):
        solve(search.declared("hanoi").parse("0 1 2 3"), "astar", "pdb", **params)
