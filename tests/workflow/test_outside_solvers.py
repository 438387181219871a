"""`@search.solver`, costs without paths, and counters as columns."""

import pytest

import boardbench
from boardsearch import InputError, queens, search, solve
from boardsearch.core.result import is_rounded_from
from tests.running import QuickStudy, command

STACK = "2 0 3 1"  # its optimum is 4 flips


@pytest.mark.parametrize(
    ("returned", "status", "detail"),
    [
        ("Found(cost=4)", "solved", "not verified"),
        ("Found([3, 4, 2, 3], cost=5)", "invalid", "its path costs 4"),
        ("Found(cost=4.5)", "invalid", "every move costs 1"),
        ("Found(cost=0)", "invalid", "the start is not the goal"),
        ("Found(cost=-1)", "error", "0 or more"),
        ("Found(cost='4')", "error", "must be a number"),
        ("Found(cost=float('nan'))", "error", "must be a number"),
        ("Found(cost=4, counters=[1])", "error", "a dict of names"),
        ("Found(cost=4, counters={'A B': 1})", "error", "cannot be called"),
        ("Found(cost=4, counters={'a': 0.5})", "error", "a whole number"),
    ],
)
def test_what_a_solver_may_return(plugin, returned, status, detail):
    plugin(f"\n@search.solver('pancake')\ndef outside(instance): return {returned}")
    result = solve(search.declared("pancake").parse(STACK), "outside")
    assert result.status == status
    assert detail in result.detail
    assert not result.verified


def test_a_path_is_verified_and_held_to_its_cost(plugin):
    path = solve(search.declared("pancake").parse(STACK)).solution
    plugin(f"""
        @search.solver("pancake", setup=lambda goal: len(goal))
        def outside(instance, size, extra=0):
            return Found({path}, cost=size + extra, backtracks=3, counters={{"restarts": 2}})
    """)
    instance = search.declared("pancake").parse(STACK)
    result = solve(instance, "outside")
    assert result.verified
    assert result.counters == {"backtracks": 3, "restarts": 2}
    assert "gives the cost 5, but its path costs 4" in solve(instance, "outside", extra=1).detail


def test_only_a_path_problem_has_costs(plugin):
    plugin("\n@search.solver('queens')\ndef outside(instance): return Found(cost=4)")
    assert "have no cost" in solve(queens.Queens(4), "outside").detail


def test_the_problem_must_be_named(plugin):
    with pytest.raises(InputError, match="did you mean 'pancake'"):
        plugin("\n@search.solver('pancakes')\ndef outside(instance): return None")
    with pytest.raises(InputError, match="name the problem first"):
        plugin("\n@search.solver\ndef outside(instance): return None")


CLAIMS = """
import subprocess
from boardsearch import Found, search

@search.solver("pancake", optimal=True)
def claim(instance, cost=0):
    subprocess.run(["true"], check=True)
    return Found(cost=cost, expanded=7, counters={"restarts": cost, "depth": 9, "counters": 1})

@search.solver("pancake")
def loose(instance):
    return Found(cost=6)

@search.solver("pancake")
def hang(instance):
    subprocess.run(["sleep", "60"])

@search.solver("grid", optimal=True)
def rounded(instance):
    return Found(cost=float(f"{3 * 2**0.5:g}"))
"""


def study_of(folder, solvers, **experiment):
    (folder / "claims.py").write_text(CLAIMS)
    config = {
        "plugins": "claims.py",
        "instance_sets": {
            "s": {"problem": "pancake", "states": STACK},
            "g": {"problem": "grid", "size": 4, "states": "3 3", "goal": "0 0"},
        },
        "experiments": {"e": {"instances": "s", "solvers": solvers, **experiment}},
    }
    study = QuickStudy(folder, config)
    study.run()
    return study


def test_other_runs_refute_a_bare_cost_and_it_refutes_none(tmp_path):
    solvers = [{"algorithm": "astar"}, {"algorithm": "claim", "cost": [3, 4, 5]}]
    study = study_of(tmp_path, [*solvers, {"algorithm": "loose"}], rank_by="path_length")
    runs = study.runs().set_index("solver")
    assert runs.status.to_dict() == {
        "astar+gap": "solved",
        "claim(cost=3)": "invalid",
        "claim(cost=4)": "solved",
        "claim(cost=5)": "invalid",
        "loose": "solved",
    }
    assert runs.detail["claim(cost=3)"] == "it gives the cost 3, but the optimum is 4"
    assert runs.verified["claim(cost=4)"] is None
    assert runs.path_length["claim(cost=4)"] == 4
    assert set(runs.optimal_cost) == {4}
    assert runs.restarts.dropna().tolist() == [3, 4, 5]
    assert runs.counter_depth["claim(cost=4)"] == 9
    results = boardbench.load(study.results)
    table = results.table("e", metrics=["restarts", "depth"]).set_index("solver")
    assert table.restarts["claim(cost=4)"] == 4
    assert table.counter_depth["claim(cost=4)"] == 9
    assert "loose [Python]" in table.index
    with pytest.raises(InputError, match="no run has a counter called restart"):
        results.table("e", metrics="restart")
    command("report", "config.yaml", cwd=tmp_path)
    page = (study.results / "tables" / "e--ranking.md").read_text()
    assert r"claim, cost 4 \[unverified\]" in page
    assert r"loose \[Python\] \[unverified\]" in page


def test_bare_costs_alone_prove_no_optimum(tmp_path):
    study = study_of(tmp_path, {"algorithm": "claim", "cost": [3, 5]})
    runs = study.runs()
    assert set(runs.status) == {"solved"}
    assert runs.optimal_cost.isna().all()
    assert "contradicts another such cost" in boardbench.load(study.results)._study.alerts[0]


def test_a_printed_cost_may_be_rounded(tmp_path):
    runs = study_of(tmp_path, {"algorithm": ["astar", "rounded"]}, instances="g").runs()
    assert runs.status.tolist() == ["solved", "solved"]
    assert runs.path_cost[1] == runs.path_cost[0] == pytest.approx(3 * 2**0.5, rel=1e-12)


@pytest.mark.parametrize(
    ("printed", "cost", "expected"),
    [(1.23457e6, 1234567.8, True), (400_001, 400_000, False), (4.243, 18**0.5, False)],
)
def test_six_digits_are_enough(printed, cost, expected):
    assert is_rounded_from(printed, cost) == expected


def test_a_ranking_by_a_counter_that_no_run_has_says_so(tmp_path):
    study = study_of(tmp_path, {"algorithm": "claim", "cost": 4}, rank_by="restart", figures=[])
    command("report", "config.yaml", cwd=tmp_path)
    assert "has a counter called restart" in (study.results / "report" / "index.html").read_text()


def test_a_program_that_is_stopped_is_not_called_python(tmp_path):
    runs = study_of(tmp_path, {"algorithm": "hang"}, limits={"time": 0.1}).runs()
    assert runs.status.tolist() == ["time_limit"]
    assert runs.compiled.all()


def test_solve_says_that_a_cost_is_not_verified(tmp_path):
    (tmp_path / "claims.py").write_text(CLAIMS)
    options = "--plugin", "claims.py", "--algorithm", "claim", "--param", "cost=4"
    printed = command("solve", "pancake", STACK, *options, cwd=tmp_path).stdout
    assert "not verified: no path" in printed
    assert "restarts 4" in printed
    assert "plain Python" not in printed
