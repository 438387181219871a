"""`search.problem`, beyond what the contract test covers."""

import re
from itertools import islice
from pathlib import Path

import pytest

from boardsearch import InputError, Limits, PluginError, solve, tiles
from boardsearch.core.problem import find_problem
from boardsearch.core.result import WrongAnswerError, solved
from boardsearch.plugins.callbacks import PlainPythonWarning
from boardsearch.plugins.generators import generated
from boardsearch.search.audit import audit_by_exploring
from boardsearch.tiles.parity import is_solvable
from tests.known import ROOT

PANCAKE = ROOT / "examples" / "pancake.py"
COUNTER = """
    def goal(size): return [0]
    def moves(state): return {moves}
    def apply(state, move): {apply}
    counter = search.problem(
        "counter", goal=goal, moves=moves, apply=apply, largest=lambda size: 999, {more}
    )

    @counter.heuristic(admissible=True)
    def away(state, goal, per=100): return state[0] / per
"""


@pytest.fixture(scope="module", autouse=True)
def _problems(plugins_of_module):
    others = Path(__file__).with_name("domains.py"), PANCAKE.with_name("swapped_tiles.py")
    plugins_of_module(PANCAKE, *others)


def counter(plugin, moves="range(1, state[0] + 1)", apply="state[0] -= move", more=""):
    plugin(COUNTER.format(moves=moves, apply=apply, more=more))
    return find_problem("counter").definition.parse("700")


def test_the_pancake_example_has_the_gap_heuristic_as_its_default():
    result = solve(find_problem("pancake").definition.parse("2 0 3 1"))
    assert result.initial_h == 4
    assert result.path_length == 4
    assert result.claims_optimal


def test_the_audit_reaches_every_stack():
    problem = find_problem("pancake")
    found = audit_by_exploring(
        problem.heuristics["gap"], {"ignored": 0}, problem.definition.solved(6)
    )
    assert found.states == 720
    assert found.exhaustive
    assert found.admissible
    assert found.consistent


def test_the_audit_under_costs_and_with_one_way_moves(plugin):
    weighted = find_problem("weighted")
    found = audit_by_exploring(weighted.heuristics["patchy"], {}, weighted.definition.solved(5))
    assert found.states == 120
    assert found.admissible
    assert found.consistent is False
    instance = counter(plugin)
    over = audit_by_exploring(find_problem("counter").heuristics["away"], {"per": 100}, instance)
    assert over.overestimates == 600
    assert over.counterexample.distance == 1


@pytest.mark.parametrize("algorithm", ["astar", "idastar"])
def test_hundreds_of_moves_from_one_state(plugin, algorithm):
    result = solve(counter(plugin), algorithm, "away", per=1000)
    assert result.solution == [700]
    assert result.generated > 700


def test_rules_that_cannot_be_compiled_run_as_python(plugin):
    instance = counter(plugin, moves="[int(word) for word in str(state[0]).split() if open]")
    with pytest.warns(PlainPythonWarning, match="line 4"):
        result = solve(instance, "astar", "away")
    assert result.solution == [700]
    assert result.verified
    assert result.compiled is False


@pytest.mark.filterwarnings("ignore::boardsearch.plugins.callbacks.PlainPythonWarning")
@pytest.mark.parametrize(
    ("rules", "complaint"),
    [
        ({"apply": "state[0] += move"}, "on the state 700.*more than the problem's `largest`"),
        ({"apply": "state[move] = 0"}, r"line 5 .*IndexError"),
        ({"moves": "[1]", "apply": "return state - move"}, "must change the state in place"),
        ({"more": "cost=lambda state, move: 0"}, "a move must cost from"),
        ({"moves": "range(10 * state[0])", "apply": "state[0] = move % 2"}, "may have 4,096 moves"),
        ({"moves": "[1]", "apply": "state = state + move"}, "no move changed 700"),
        ({"moves": "[(0, 1)]"}, r"line 4: a move must be a whole number, not \(0, 1\)"),
        (
            {"moves": "[1]", "apply": "state[0] += 1", "more": "reversible=True"},
            "no move of the same cost undoes",
        ),
    ],
)
def test_faulty_rules_are_explained(plugin, rules, complaint):
    result = solve(counter(plugin, **rules), "astar", "away")
    assert result.status == "error", result
    assert bool(re.search(complaint, result.detail)), result


@pytest.mark.parametrize("algorithm", ["idastar", "budgeted", "rbfs"])
def test_thresholds_rise_under_the_largest_real_costs(plugin, algorithm):
    more = "cost=lambda state, move: 1e6 - state[0] * 1000 / 7"
    instance = counter(plugin, "range(10, 11 if state[0] else 10)", more=more)
    result = solve(instance, algorithm, "away", limits=Limits(nodes=10**5))
    assert result.status == "solved"
    assert result.path_length == 70


def test_rounded_costs_do_not_refute_an_exact_heuristic(plugin):
    more = "cost=lambda state, move: 1e-5, reversible=True"
    instance = counter(
        plugin, "[m for m in (-1, 1) if 0 <= state[0] + m < 999]", "state[0] += move", more
    )
    found = audit_by_exploring(find_problem("counter").heuristics["away"], {"per": 10**5}, instance)
    assert found.states == 999
    assert found.admissible
    assert found.consistent


@pytest.mark.parametrize(("moves", "complaint"), [([1], "not legal"), ([2], "end on 0 2 1")])
def test_a_solution_is_replayed(moves, complaint):
    problem = find_problem("pancake")
    with pytest.raises(WrongAnswerError, match=complaint):
        problem.verify(problem.definition.parse("2 0 1"), solved(moves))


@pytest.mark.parametrize(
    ("state", "size", "complaint"),
    [
        ("0 1 7", None, "7 is too large"),
        ("0 x", None, "not a whole number"),
        ("1 0", 3, "has 3 numbers, not 2"),
    ],
)
def test_a_bad_state(state, size, complaint):
    with pytest.raises(InputError, match=complaint):
        find_problem("pancake").definition.parse(state, size)


@pytest.mark.parametrize(
    ("name", "complaint"), [("Tiles 2", "cannot be called"), ("pancake", "another file")]
)
def test_a_problems_name_must_be_free(plugin, name, complaint):
    with pytest.raises(PluginError, match=complaint):
        plugin(f"\nf = lambda: 0\nsearch.problem({name!r}, goal=f, moves=f, apply=f)")
    assert find_problem("pancake").default_heuristic == "gap"


def test_another_file_adds_a_heuristic_to_a_problem(plugin):
    plugin("""
        @search.declared("pancake").heuristic(admissible=True)
        def top(stack, goal): return stack[0] != goal[0]
    """)
    result = solve(find_problem("pancake").definition.parse("2 0 3 1"), "astar", "top")
    assert result.path_length == 4
    assert result.compiled


def test_a_generators_boards_depend_on_their_index_alone():
    generator = find_problem("tiles").generators["swapped_tiles"]
    goal = tiles.parse("1 2 3 4 5 6 7 8 0")

    def boards(seed=1, first=0, swaps=4):
        return list(islice(generated(generator, goal, seed, {"swaps": swaps}, first), 20 - first))

    assert all(map(is_solvable, boards()))
    assert boards(first=5) == boards()[5:] != boards(seed=2)[5:]
    assert all(sum(map(int.__ne__, one.board, one.goal)) <= 4 for one in boards(swaps=2))


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("return goal[:-1]", "wrong length"),
        ("return goal * 0", "is repeated"),
        ("goal[99]", "line 5 .*IndexError"),
        ("pass", "returned None"),
    ],
)
def test_a_faulty_generator(plugin, line, complaint):
    plugin(f"\n@tiles.generator()\ndef bad(goal, rows, cols, rng):\n    {line}")
    with pytest.raises(PluginError, match=complaint):
        next(generated(find_problem("tiles").generators["bad"], tiles.parse("1 2 3 0"), 1, {}))
