"""After any edit, a study has the results of a fresh one, and has made no run twice."""

import itertools
import random
import shutil
from collections import defaultdict

import pandas as pd
import pytest

from boardbench.store.runs import batch_info
from boardsearch import solve, tiles
from tests.running import QuickStudy, Study, comparable

pytestmark = pytest.mark.slow

PLUGIN = '''
from boardsearch import Found, solve, tiles

def count_call():
    with open("calls", "a") as file:
        file.write(".")

@tiles.algorithm()
def plain(instance):
    """{remark}"""
    count_call()  # {remark}
    result = solve(instance, "bfs")
    return Found(result.solution, result.iterations, unsolvable=result.solution is None)

@tiles.algorithm()
def thrifty(instance, limits):
    count_call()
    return Found(expanded=limits.nodes or 0)
'''
SOLVERS = [
    {"algorithm": "bfs"},
    {"algorithm": "astar", "heuristic": "misplaced_with_blank"},
    {"algorithm": "anytime_astar", "heuristic": "misplaced_with_blank", "weight": 5},
    {"algorithm": "plain"},
    {"algorithm": "thrifty"},
]
BOARDS = [" ".join(map(str, board)) for board in itertools.permutations(range(6))][::60]
CHOICES = {
    "count": [1, 2, 3, 5, 6],
    "sizes": [["2x3"], ["2x3", "2x2"], ["3x2", "2x3"]],
    "depths": [[2], [2, 5], [3, 5], [2, 3, 5]],
    "nodes": [None, 7, 30, 100],
    "time": [30, 60, 600, None],
    "memory": ["500MB", "1GB", None],
    "other_nodes": [None, 30],
    "shard_size": [None, 2, 5],
    "seed": [1, 2],
    "repetitions": [1, 2, 3],
    "remark": ["One.", "Two."],
    "sets": [["walks"], ["deep", "file"], ["file", "walks"], ["walks", "deep", "file"]],
}


def draw(rng, key):
    if key == "boards":  # in any order, and some of them twice
        return rng.choices(BOARDS, k=rng.randint(3, 8))
    return rng.sample(SOLVERS, rng.randint(2, 3)) if key == "solvers" else rng.choice(CHOICES[key])


def write_study(kind, folder, values):
    generated = {"problem": "tiles", "sizes": values["sizes"], "count": values["count"]}
    config = {
        "plugins": "mine.py",
        "seed": values["seed"],
        "shard_size": values["shard_size"],
        "limits": {key: values[key] for key in ("nodes", "time", "memory")},
        "instance_sets": {
            "walks": generated | {"generator": "random_walk", "steps": 9},
            "deep": generated | {"generator": "exact_depth", "depths": values["depths"]},
            "file": {"problem": "tiles", "file": "boards.txt", "goal": "blank_last", "size": "2x3"},
        },
        "experiments": {
            "e": {key: values[key] for key in ("solvers", "repetitions")}
            | {"instances": values["sets"]},
            "other": {
                "instances": "file",
                "solvers": SOLVERS[0],
                "limits": {"nodes": values["other_nodes"]},
            },
        },
    }
    study = kind(folder, config)
    (folder / "boards.txt").write_text("\n".join(values["boards"]))
    (folder / "mine.py").write_text(PLUGIN.format(remark=values["remark"]))
    (folder / "calls").write_text("")
    return study


def made_runs(batches):
    """Each run's identity, its limits and its outcome."""
    for path in batches:
        settings = batch_info(path).all_limits
        for run in pd.read_parquet(path).itertuples():
            outcome = run.status, str(run.detail), str(run.iterations), str(run.expanded)
            seed = settings.seed if run.random else None
            identity = path.parent.name, run.instance_key, run.repetition, seed
            yield identity, settings.limits, outcome, run


def is_needed(identity, limits, outcome, run, before):
    """Whether an earlier run leaves cause for this one. No search here is near its time limit."""
    earlier_limits, earlier_outcome = before
    if limits == earlier_limits:
        return False
    lower_memory = (limits.memory or 1e99) < (earlier_limits.memory or 1e99)
    at_the_edge = run.iterations in (limits.nodes, earlier_limits.nodes)
    edge_moved = at_the_edge and limits.nodes != earlier_limits.nodes
    return outcome != earlier_outcome or "thrifty" in identity[0] or lower_memory or edge_moved


@pytest.mark.parametrize(
    ("kind", "seed", "edits"), [*((QuickStudy, seed, 7) for seed in (1, 3)), (Study, 5, 3)]
)
def test_random_edits(tmp_path, kind, seed, edits):
    for solver in SOLVERS[:3]:  # loads the compiled code once, for all the forked workers
        solve(tiles.parse("1 2 3 / 4 0 5"), **solver)
    rng = random.Random(seed)
    keys = [*CHOICES, "boards", "solvers"]
    history = defaultdict(list)
    values = {key: draw(rng, key) for key in keys}
    if kind is Study:  # few jobs, since each takes a second to start
        values |= {
            "sizes": ["2x3"],
            "shard_size": None,
            "repetitions": 1,
            "sets": ["walks", "file"],
        }
        keys = ["count", "boards", "nodes", "solvers", "remark"]
    for _ in range(1 + edits):
        study = write_study(kind, tmp_path / "edited", values)
        before = study.batches()
        study.run()
        shutil.rmtree(tmp_path / "fresh", ignore_errors=True)
        (fresh := write_study(QuickStudy, tmp_path / "fresh", values)).run()
        pd.testing.assert_frame_equal(comparable(study.runs()), comparable(fresh.runs()))
        pd.testing.assert_frame_equal(study.instances(), fresh.instances())

        made = list(made_runs(study.batches() - before))
        assert len({(identity, limits) for identity, limits, *_ in made}) == len(made)
        assert [one for one in made for old in history[one[0]] if not is_needed(*one, old)] == []
        for identity, limits, outcome, _ in made:
            history[identity].append((limits, outcome))
        by_plugin = [
            run
            for (folder, *_), *_, run in made
            if ("plain" in folder or "thrifty" in folder) and run.status != "unsolvable"
        ]
        assert (study.folder / "calls").stat().st_size == len(by_plugin)

        rng.shuffle(values["boards"])
        values |= {key: draw(rng, key) for key in rng.sample(keys, 3)}
