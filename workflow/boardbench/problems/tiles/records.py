"""How tile instances appear in the results."""

from collections.abc import Callable

from boardbench.contract import Recorder
from boardsearch.core.components import Heuristic, Params
from boardsearch.tiles.audit import audit
from boardsearch.tiles.instance import Puzzle


def _audit(
    heuristic: Heuristic, params: Params, puzzle: Puzzle, heartbeat: Callable[[], None]
) -> str | None:
    solved = Puzzle(puzzle.rows, puzzle.cols, puzzle.goal, puzzle.goal)
    found = audit(heuristic, params, solved, heartbeat=heartbeat).counterexample
    if found is None:
        return None
    board = " ".join(map(str, found.board))
    return f"on the board {board} it gives {found.h}, but the true distance is {found.distance}"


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
    audit=_audit,
)
