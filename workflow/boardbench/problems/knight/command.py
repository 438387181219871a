"""`boardbench solve knight`."""

from typing import Annotated

import typer

from boardbench.cli.options import SolveOptions, text_option, with_solve_options
from boardbench.cli.solving import Task, solve_all
from boardsearch import knight
from boardsearch.knight.instance import DEFAULT_ORDER


@with_solve_options
def solve(
    size: Annotated[str, typer.Argument(help="N or RxC, up to 2,000 a side.")],
    task: Annotated[str, text_option("first|count", "One tour, or their number.")] = "first",
    start: Annotated[str, text_option("ROW,COL", "Counted from 0, from the top left.")] = "0,0",
    order: Annotated[
        str, text_option("DIGITS", "The order in which moves are tried.")
    ] = DEFAULT_ORDER,
    closed: Annotated[
        bool, typer.Option("--closed", help="End a move away from the start.")
    ] = False,
    *,
    options: SolveOptions,
) -> None:
    """Find a knight's tour."""
    tour = knight.parse(size, start, order, closed, task)
    kind, square = "closed" if closed else "open", "{},{}".format(*tour.start)
    heading = f"Knight, {tour.rows}x{tour.cols}, {kind} tour from {square}, order {tour.order}"
    solve_all(
        [Task(tour, heading, facts={"start": square, "order": tour.order, "closed": closed})],
        options,
    )
