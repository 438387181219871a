"""How tile instances appear in the results."""

from boardbench.contract import Recorder
from boardsearch.tiles.audit import audit

RECORDS = Recorder(
    columns={
        "board": "list",
        "goal": "list",
        "steps": "int64",
        "undo": "bool",
        "rng": "string",
        "depth": "int64",
        "steps_per_cell": "float64",
    },
    describe=lambda puzzle: {"board": puzzle.board, "goal": puzzle.goal},
    groupings=("depth", "steps", "steps_per_cell"),
    settings=("steps", "depth"),
    figures=("quality-against-effort", "h-against-distance", "walk-against-depth", "path"),
    tables=("branching", "quality"),
    facts={"steps": "Steps", "optimal_length": "Optimum"},
    one_stands_for_all=False,
    audit=audit,
)
