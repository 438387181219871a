"""The tables and figures that only queens experiments have."""

from collections.abc import Callable, Iterator
from functools import partial

import pandas as pd

from boardbench.analysis import summary
from boardbench.analysis.inference import FEW
from boardbench.config.model import FigureRequest, Request, TableRequest
from boardbench.figures.boards import ACCENT, INK, board_aspect, chequerboard
from boardbench.figures.figure import Figure
from boardbench.figures.sheet import Sheet
from boardbench.figures.styles import Styles
from boardbench.metrics import GENERATED
from boardbench.presentation.section import NothingToShowError, Section
from boardbench.presentation.table import SOLVED, Column, Table, label_columns
from boardbench.presentation.wording import number, percent
from boardsearch.core.result import Status

_LARGEST_DRAWN = 40
_PREFERRED_SIDE = 12  # the board that is drawn is the one closest to this size


def automatic(section: Section) -> Iterator[Request]:
    """The figures and tables to add to the usual ones, unless the config lists its own."""
    yield TableRequest(name="growth", kind="growth")
    if (section.runs.solver.isin(section.random) & (section.runs.status == Status.GAVE_UP)).any():
        yield TableRequest(name="steps", kind="steps")
    yield FigureRequest(name="board", kind="board")


def _steps(section: Section, request: TableRequest) -> Table:
    """The success rates and mean steps of local searches, as textbooks tabulate them."""
    by = section.by
    runs = section.runs[section.runs.solver.isin(section.random)]
    if runs.empty:
        raise NothingToShowError("no solver is random")
    rates = summary.success_rates(runs, by, section.random, [GENERATED])
    data = rates.merge(summary.steps_by_outcome(runs, by))

    def with_interval(name: str, low: str, high: str, show: Callable[[float], str]) -> pd.Series:
        ends = " (" + data[low].map(show) + " to " + data[high].map(show) + ")"
        return data[name].map(show) + ends.where(data[low] < data[high], "")

    shown = {"success": with_interval("success", "low", "high", partial(percent, digits=1))}
    for name in ("steps_solved", "steps_gave_up"):
        shown[name] = with_interval(name, f"{name}_low", f"{name}_high", number)
    return Table(
        "Success and steps",
        "For the random solvers: the share of runs that gave an answer, and the mean iterations of "
        "those that were solved and of those that gave up, with 95% intervals. There is none "
        f"for under {FEW} runs, or for equal values. An iteration is a move of hill "
        "climbing, a move that annealing tries, or a generation. So compare their costs by the "
        "boards evaluated in all runs ÷ the successes. "
        f"{section.pooling(*by)}{section.limits_note}",
        data,
        [
            *label_columns(*by, "solver"),
            SOLVED,
            Column("success", "Success", str),
            Column("steps_solved", "Steps if solved", str),
            Column("steps_gave_up", "Steps if stuck", str),
            Column("expected_generated", "Boards per solution"),
        ],
        shown=shown,
    )


def _board(section: Section, request: FigureRequest) -> Figure:
    runs = section.runs
    solved = runs[
        (runs.status == Status.SOLVED) & (runs.rows <= _LARGEST_DRAWN) & (runs.task == "first")
    ]
    if solved.empty:
        raise NothingToShowError(f"no run placed up to {_LARGEST_DRAWN} queens")
    run = runs.loc[(solved.rows - _PREFERRED_SIDE).abs().idxmin()]
    rows = section.stored([run.name], "solution")[0]["solution"]
    given = section.instances([run.instance_row], "queens")[0]["queens"].split()
    data = pd.DataFrame(
        {
            "row": rows,
            "col": range(len(rows)),
            "given": [f"{row},{col}" in given for col, row in enumerate(rows)],
        }
    )
    caption = f"{len(rows)} queens, as placed by {section.names[run.solver]}."
    if given:
        caption += " The orange ones were given."
    aspect = board_aspect(len(rows), len(rows))
    return Figure("A solution", caption, data, _draw_board, aspect=aspect, wide=True)


def _draw_board(sheet: Sheet, data: pd.DataFrame, styles: Styles) -> None:
    axes = sheet.plot()
    side = chequerboard(sheet, axes, len(data), len(data))
    tips = [f"Queen: row {queen.row}, column {queen.col}" for queen in data.itertuples()]
    sheet.describe(axes, data.col, data.row, tips)
    for queen in data.itertuples():
        colour = ACCENT if queen.given else INK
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
TABLES = {"steps": _steps}
