"""Users' own code, in the pipeline and in a study of its own."""

import os
import re
import shutil
import subprocess

import pandas as pd
import pytest
import yaml

import boardbench
from tests.known import ROOT
from tests.running import BIN, Study, command

pytestmark = pytest.mark.slow

CLAIMS = """
from boardsearch import tiles

@tiles.heuristic(admissible=True)
def boastful(board, home, cols):
    return 3 * sum([home[tile] != cell for cell, tile in enumerate(board) if tile])

@tiles.heuristic(admissible=True)
def uncompiled(board, home, cols):
    return len(open.__name__) - 4
"""


def test_the_examples_and_a_false_claim_of_optimality(tmp_path):
    pytest.importorskip("slidingpuzzle")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    study = Study(tmp_path, yaml.safe_load((ROOT / "examples" / "config.yaml").read_text()))
    assert "it claims that 17 moves are the fewest, but a verified path has 15" in study.run()
    runs = study.runs()
    assert runs[runs.status == "invalid"].solver.tolist() == ["slidingpuzzle_ida"]
    assert runs.groupby("solver").compiled.all().to_dict() == {
        solver: not re.search("slidingpuzzle_ida|learned", solver) for solver in runs.solver
    }
    stacks = runs[runs.problem == "pancake"]
    assert stacks.groupby("size").verified.sum().to_dict() == {6: 16, 8: 16}
    assert stacks.rows.isna().all()
    assert stacks.path_length.eq(stacks.optimal_length).all()
    assert study.instances().swaps.value_counts().to_dict() == {2: 20, 4: 20}
    results = boardbench.load(study.results)
    assert results.table("shortcuts").swaps.tolist() == [2] * 4 + [4] * 4
    assert "IDA*, gap, ignored 0 needs the fewest" in results.finding("pancakes")
    assert runs[runs.solver == "greedy+edge_first"].verified.sum() > 100


def test_doubts_are_at_the_top_of_the_report(tmp_path):
    (tmp_path / "claims.py").write_text(CLAIMS)
    (tmp_path / "b.csv").write_text(
        "tiles,optimal_length\n5 3 6 1 8 4 7 2 0,20\n4 1 3 7 2 6 0 5 8,8\n"
    )
    solvers = {"algorithm": "astar", "heuristic": ["boastful", "uncompiled"]}
    config = {
        "plugins": "claims.py",
        "figures": {"formats": "svg"},
        "instance_sets": {"s": {"problem": "tiles", "file": "b.csv", "goal": "blank_last"}},
        "experiments": {"e": {"instances": "s", "solvers": solvers}},
    }
    study = Study(tmp_path, config)
    assert study.run(report=True).count("Numba cannot compile uncompiled") == 1
    runs = study.runs()
    assert set(runs.status) == {"solved"}
    assert runs.claims_optimal.tolist() == [False, False, True, True]
    assert runs.compiled.tolist() == [True, True, False, False]
    top, _, rest = (study.results / "report" / "index.html").read_text().partition(">Findings<")
    assert "boastful is declared admissible, but is not" in top
    assert "b.csv, line 3: the file gives optimal_length 8" in top
    assert "A*, uncompiled [Python]" in rest
    assert "A*, boastful [failed audit]" in rest
    for path in [*study.results.glob("tables/*.md"), *study.results.glob("figures/*.txt")]:
        assert "boastful" not in re.sub(r"boastful \\?\[failed audit", "", path.read_text()), (
            path.name
        )
    table = pd.read_csv(study.results / "tables" / "e--main.csv")
    assert table[["solver", "failed_audit"]].to_numpy().tolist() == [
        ["astar+boastful", True],
        ["astar+uncompiled [Python]", False],
    ]


OWN_PROBLEM = """
from boardsearch import search

@search.priority(bounded=True)
def liar(g, h, weight): return -g

@search.declared("weighted").generator()
def shuffled(goal, rng, depth=1, gentle=False, n="a"):
    return rng.permutation(goal)

@search.declared("weighted").heuristic(admissible=True)
def boastful(state, goal): return 9.5 * (state[0] != goal[0])
"""


def test_a_problem_with_costs_a_false_bound_and_a_parameter_called_depth(tmp_path):
    shutil.copy(ROOT / "examples" / "pancake.py", tmp_path)
    shutil.copy(ROOT / "tests" / "boardsearch" / "search" / "domains.py", tmp_path)
    (tmp_path / "more.py").write_text(OWN_PROBLEM)
    stacks = {
        "problem": "weighted",
        "sizes": 5,
        "count": 4,
        "depth": [1, 2],
        "gentle": [False, True],
    }
    solvers = [
        {"algorithm": "astar", "heuristic": ["patchy", "boastful"]},
        {"algorithm": "astar", "priority": "liar", "weight": 1.2},
    ]
    config = {
        "plugins": ["pancake.py", "domains.py", "more.py"],
        "figures": {"formats": "svg"},
        "instance_sets": {"s": stacks},
        "experiments": {
            "e": {
                "instances": "s",
                "solvers": solvers,
                "group_by": ["shuffled.depth", "gentle", "n"],
            }
        },
    }
    study = Study(tmp_path, config)
    output = study.run(report=True)
    assert (
        "has a column called depth, so its generator's parameter is shown as shuffled.depth"
        in output
    )
    assert "boastful is declared admissible, but is not: on the state" in output
    runs = study.runs().set_index("solver")
    honest = runs.loc["astar+patchy"]
    liar = runs.loc["astar+patchy(weight=1.2, priority=liar)"]
    assert honest.path_cost.tolist() == honest.optimal_cost.tolist()
    assert set(honest.bound) == {1}
    assert honest.optimal_length[honest.optimal_cost > 0].isna().all()
    broken = liar.path_cost > 1.2 * liar.optimal_cost
    assert broken.sum() > 5
    assert (liar.status == "invalid").tolist() == broken.tolist()
    assert f"failed a check count as none: {broken.sum()} of A*" in " ".join(output.split())
    assert runs.loc["astar+boastful"].bound.isna().all()
    for plugin in config["plugins"]:
        (tmp_path / plugin).unlink()
    table = boardbench.load(study.results).table("e")
    assert {"shuffled.depth", "gentle", "shuffled.n", "path_cost"} <= set(table.columns)
    assert (study.results / "figures" / "e--path-cost-by-gentle.svg").exists()


def test_the_tutorial(tmp_path):
    """Runs its shell blocks, and writes each block that starts with a file's name to that file."""
    script = "set -e\n"
    text = (ROOT / "docs" / "tutorial.md").read_text()
    for language, body in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if name := re.match(r"# (\S+\.(?:py|yaml))\n", body):
            script += f"cat > {name[1]} <<'END'\n{body}END\n"
        elif language == "sh":
            script += body
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        ["bash", "-c", script],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    for shown in re.findall(r"```text\n(.*?)```", text, re.DOTALL):
        assert shown in done.stdout
    results = tmp_path / "my-study" / "results"
    assert (results / "figures" / "idea--generated-by-depth-3x3.pdf").exists()
    assert pd.read_parquet(results / "runs.parquet").verified.all()


def test_many_files_with_one_name_and_helpers_of_one_name(tmp_path):
    source = "import helper\nfrom boardsearch import tiles\n@tiles.heuristic()\n"
    source += "def mine(board, home, cols): return value()\nvalue = helper.value"
    for value, student in enumerate(["alice", "bob"], 1):
        (folder := tmp_path / "class" / student).mkdir(parents=True)
        (folder / "answer.py").write_text(source)
        (folder / "helper.py").write_text(f"def value(): return {value}")
    config = {
        "plugins": "class/*/answer.py",
        "instance_sets": {"s": {"problem": "tiles", "boards": "1 2 3 4 5 6 7 0 8"}},
        "experiments": {
            "e": {"instances": "s", "solvers": {"algorithm": "astar", "heuristic": "mine"}}
        },
    }
    study = Study(tmp_path, config)
    study.run()
    assert study.runs()[["solver", "initial_h"]].to_numpy().tolist() == [
        ["astar+alice/answer.mine", 1],
        ["astar+bob/answer.mine", 2],
    ]
    names = "A*, mine (alice/answer) [inadmissible] and mine (bob/answer) [inadmissible]"
    assert names in boardbench.load(study.results).finding("e")  # neither is 0 at the goal
    arguments = [
        "solve",
        "tiles",
        "1 2 0 3",
        "--plugin",
        "class/*/answer.py",
        "--heuristic",
        "mine",
    ]
    refusal = command(*arguments, cwd=tmp_path, status=2).stderr
    assert "write alice/answer.mine or bob/answer.mine" in refusal
