"""Studies that several files look at. Their tests share the xdist group "report"."""

import pytest
import yaml

from tests.known import ROOT
from tests.running import Study

ODD = "=<script>x</script> $a_b$ | 100% {c} \\ #&é漢"
FEW = {"formats": ["svg"]}
FAULTS = """
from boardsearch import tiles

@tiles.algorithm()
def careless(instance):
    if instance.board[0] == 8:
        return [3, 8]
    raise ValueError("<img src=x onerror=alert(1)></script>")

@tiles.heuristic(admissible=True)
def boastful(board, home, cols):
    return 3 * sum([home[tile] != cell for cell, tile in enumerate(board) if tile])
"""


def finished(folder, config):
    study = Study(folder, config)
    study.output = study.run(report=True)
    return study


@pytest.fixture(scope="session")
def smoke(tmp_path_factory):
    config = yaml.safe_load((ROOT / "config" / "smoke.yaml").read_text())
    return finished(tmp_path_factory.mktemp("smoke"), config | {"timing": None})


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
    """Odd names, faults, and experiments with one solver, one instance, or nothing solved."""
    config = {
        "title": ODD,
        "results": "my results",
        "plugins": "faults.py",
        "figures": FEW,
        "instance_sets": {
            ODD: {
                "problem": "tiles",
                "boards": ["8 6 7 2 5 4 3 0 1", "1 2 3 4 5 6 7 8 0", "2 1 3 4 5 6 7 8 0"],
            },
            "hard": {"problem": "tiles", "generator": "uniform", "sizes": 4, "count": 6},
            "one": {"problem": "queens", "sizes": 6, "task": "all"},
            "tour": {"problem": "knight", "sizes": 5},
        },
        "experiments": {
            f"../{ODD}": {
                "description": ODD,
                "instances": ODD,
                "solvers": [
                    {"name": ODD, "algorithm": "astar"},
                    {"name": "_b", "algorithm": "astar", "heuristic": "boastful"},
                    {"algorithm": "careless"},
                ],
                "group_by": ["set", "depth"],
                "repetitions": 2,
            },
            "nothing": {
                "instances": "hard",
                "solvers": {"algorithm": ["astar", "idastar"]},
                "limits": {"nodes": 5},
            },
            "mixed": {
                "instances": ["one", "tour"],
                "solvers": {"algorithm": "backtracking"},
                "group_by": "start",
            },
        },
    }
    folder = tmp_path_factory.mktemp("awkward")
    (folder / "faults.py").write_text(FAULTS)
    return finished(folder, config)


@pytest.fixture(scope="session")
def twelve(tmp_path_factory):
    """Twelve solvers, of which the weaker ones reach a limit, with chosen figures and tables."""
    weights = {"algorithm": "astar", "heuristic": ["misplaced", "manhattan"], "weight": [1, 1.5, 3]}
    config = {
        "figures": FEW,
        "instance_sets": {
            "s": {
                "problem": "tiles",
                "generator": "exact_depth",
                "sizes": 3,
                "depths": [8, 14, 20, 24],
                "count": 15,
            }
        },
        "experiments": {
            "e": {
                "description": "What does a weight trade?",
                "instances": "s",
                "solvers": weights | {"tie_break": ["high_g", "fifo"]},
                "limits": {"nodes": 5000},
                "group_by": "depth",
                "figures": [
                    {
                        "name": "sweep",
                        "kind": "line",
                        "x": "weight",
                        "y": "expanded",
                        "hue": "heuristic",
                    },
                    {"name": "depth", "kind": "line", "x": "depth", "y": "generated"},
                    {"name": "all pairs", "kind": "scatter", "metric": "expanded"},
                    {"name": "solved", "kind": "cactus", "metric": "expanded"},
                    {
                        "name": "trade",
                        "kind": "quality-against-effort",
                        "solvers": "astar+manhattan",
                    },
                ],
                "tables": [
                    {
                        "name": "main",
                        "metrics": ["expanded", "time", "memory"],
                        "statistic": "mean",
                    },
                    *(
                        {"name": kind, "kind": kind}
                        for kind in ("branching", "baseline", "instances")
                    ),
                ],
            }
        },
    }
    return finished(tmp_path_factory.mktemp("twelve"), config)
