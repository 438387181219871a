"""How tile instances appear in the results."""

from boardbench.contract import Recorder
from boardsearch.tiles.audit import audit
from boardsearch.tiles.drawing import shapes_of

RECORDS = Recorder(
    columns={
        "board": "list",
        "goal": "list",
        "steps": "int64",
        "undo": "bool",
        "rng": "string",
        "depth": "int64",
        "steps_per_cell": "float64",
        "cost": "string",
    },
    describe=lambda puzzle: {"board": puzzle.board, "goal": puzzle.goal, "cost": puzzle.cost},
    groupings=("depth", "steps", "steps_per_cell", "cost"),
    settings=("steps", "depth", "cost"),
    figures=("quality-against-effort", "h-against-distance", "walk-against-depth", "path"),
    tables=("branching", "quality"),
    facts={"steps": "Steps", "optimal_cost": "Optimum"},
    one_stands_for_all=False,
    audit=audit,
    draw=lambda puzzle, board: (shapes_of(puzzle, board), None),
)
