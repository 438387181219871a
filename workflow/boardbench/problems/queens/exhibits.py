"""The tables and figures that only queens experiments have."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure as Canvas

from boardbench.figures.boards import chequerboard
from boardbench.figures.figure import Figure
from boardbench.figures.looks import Looks
from boardbench.presentation.section import Section
from boardbench.presentation.table import Table
from boardbench.report.tables import growth_table
from boardsearch.outcome import Status

_LARGEST_DRAWN, _BEST_DRAWN = 40, 12


def exhibits(section: Section) -> Iterator[Table | Figure]:
    """Those that the data allow."""
    yield from growth_table(section)
    runs = section.runs
    solved = runs[
        (runs.status == Status.SOLVED) & (runs.rows <= _LARGEST_DRAWN) & (runs.task == "first")
    ]
    if solved.empty:
        return
    row = (solved.rows - _BEST_DRAWN).abs().idxmin()
    run, rows, given = (
        runs.loc[row],
        section.solution(row) or [],
        section.instance_value(row, "queens").split(),
    )
    data = pd.DataFrame(
        {
            "row": rows,
            "col": range(len(rows)),
            "given": [f"{r},{c}" in given for c, r in enumerate(rows)],
        }
    )
    yield Figure(
        "board",
        "A solution",
        f"{len(rows)} queens, as placed by {run.solver}."
        + " The orange ones were given." * bool(given),
        data,
        _draw_board,
        legend=False,
        aspect=0.8,
    )


def _draw_board(canvas: Canvas, data: pd.DataFrame, looks: Looks) -> None:
    axes = canvas.subplots()
    side = chequerboard(axes, len(data), len(data))
    for queen in data.itertuples():
        colour = "#D55E00" if queen.given else "#1F3B57"
        axes.text(
            queen.col,
            queen.row + 0.04,
            "♛",
            ha="center",
            va="center",
            size=0.95 * side,
            color=colour,
            in_layout=False,
        )
