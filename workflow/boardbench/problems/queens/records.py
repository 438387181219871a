"""How queens instances appear in the results."""

from boardbench.contract import Recorder
from boardsearch.queens.instance import Queens


def _describe(queens: Queens) -> dict[str, object]:
    squares = " ".join(f"{row},{col}" for row, col in queens.placed)
    return {"placed": len(queens.placed), "queens": squares, "distinct": queens.distinct}


RECORDS = Recorder(
    columns={"placed": "int64", "queens": "string", "distinct": "bool"},
    describe=_describe,
    groupings=("placed",),
    settings=("placed",),
    figures=("board",),
    tables=("steps",),
    facts={"placed": "Placed", "task": "Task"},
)
