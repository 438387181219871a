"""`boardbench solve knight` and `boardbench verify knight`."""

from functools import partial
from typing import Annotated

import typer

from boardbench.cli.commands import solve_command, verify_command
from boardbench.cli.files import views_from
from boardbench.cli.instance_view import InstanceView
from boardbench.cli.options import text_option
from boardbench.problems.knight import notation
from boardsearch import knight
from boardsearch.base.errors import InputError
from boardsearch.knight.files import read_with_notes
from boardsearch.knight.instance import DEFAULT_ORDER


def _instances(
    size: Annotated[
        str | None, typer.Argument(metavar="N|RxC", help="N or RxC, up to 2,000 a side.")
    ] = None,
    file: Annotated[str | None, text_option("FILE", "A table of instances, or a glob.")] = None,
    task: Annotated[str, text_option("first|count", "One tour, or their number.")] = "first",
    start: Annotated[str, text_option("ROW,COL", "Counted from 0, from the top left.")] = "0,0",
    order: Annotated[
        str, text_option("DIGITS", "The order in which moves are tried.")
    ] = DEFAULT_ORDER,
    closed: Annotated[
        bool, typer.Option("--closed", help="End a move away from the start.")
    ] = False,
) -> list[InstanceView]:
    if size is not None and file is None:
        views = [_view(knight.parse(size, start, order, closed, task), "Knight")]
    elif size is None and file is not None:
        reading = read_with_notes(file, start, order, closed, task)
        views = views_from(reading, lambda one, name: _view(one.instance, name))
    else:
        raise InputError("give a size or --file, but not both")
    return views


solve = solve_command(_instances, "Find a knight's tour.")
verify = verify_command(_instances, notation.HELP)


def _view(tour: knight.Tour, name: str) -> InstanceView:
    kind = "closed" if tour.closed else "open"
    square = "{},{}".format(*tour.start)
    heading = f"{name}, {tour.rows}x{tour.cols}, {kind} tour from {square}, order {tour.order}"
    facts: dict[str, object] = {"start": square, "order": tour.order, "closed": tour.closed}
    return InstanceView(tour, heading, partial(notation.interpret, tour), facts=facts)
