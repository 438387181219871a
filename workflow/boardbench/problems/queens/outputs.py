"""The tables and figures that only queens experiments have."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure as Canvas

from boardbench.config.model import FigureRequest, Request, TableRequest
from boardbench.figures.boards import chequerboard
from boardbench.figures.figure import Figure
from boardbench.figures.styles import Styles
from boardbench.presentation.section import NothingToShowError, Section
from boardsearch.core.result import Status

_LARGEST_DRAWN, _BEST_DRAWN = 40, 12


def automatic(section: Section) -> Iterator[Request]:
    """What to make unless the config chooses."""
    yield TableRequest(name="growth", kind="growth")
    yield FigureRequest(name="board", kind="board")


def _board(section: Section, request: FigureRequest) -> Figure:
    runs = section.runs
    solved = runs[
        (runs.status == Status.SOLVED) & (runs.rows <= _LARGEST_DRAWN) & (runs.task == "first")
    ]
    if solved.empty:
        raise NothingToShowError(f"no run placed up to {_LARGEST_DRAWN} queens")
    run = runs.loc[(solved.rows - _BEST_DRAWN).abs().idxmin()]
    rows = section.stored([run.name], "solution")[0]["solution"]
    given = section.instances([run.instance_row], "queens")[0]["queens"].split()
    data = pd.DataFrame(
        {
            "row": rows,
            "col": range(len(rows)),
            "given": [f"{r},{c}" in given for c, r in enumerate(rows)],
        }
    )
    return Figure(
        "A solution",
        f"{len(rows)} queens, as placed by {section.names[run.solver]}."
        + " The orange ones were given." * bool(given),
        data,
        _draw_board,
        legend=False,
        aspect=0.8,
    )


def _draw_board(canvas: Canvas, data: pd.DataFrame, styles: Styles) -> None:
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


FIGURES = {"board": _board}
TABLES: dict[str, object] = {}
