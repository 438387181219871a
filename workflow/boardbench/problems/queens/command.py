"""`boardbench solve queens`."""

from typing import Annotated

import typer

from boardbench.cli.files import views_from
from boardbench.cli.instance_view import InstanceView
from boardbench.cli.options import SolveOptions, text_option, with_solve_options
from boardbench.cli.solving import solve_all
from boardsearch import queens
from boardsearch.base.errors import InputError
from boardsearch.queens.files import read_with_notes


@with_solve_options
def solve(
    n: Annotated[str | None, typer.Argument(help="The number of queens, up to 10,000,000.")] = None,
    file: Annotated[str | None, text_option("FILE", "A table of instances, or a glob.")] = None,
    task: Annotated[
        str, text_option("first|all|count", "One solution, every one, or their number.")
    ] = "first",
    distinct: Annotated[
        bool, typer.Option("--distinct", help="Also count up to symmetry.")
    ] = False,
    placed: Annotated[
        str, text_option('"ROW,COL ..."', "Queens that are already on the board.")
    ] = "",
    *,
    options: SolveOptions,
) -> None:
    """Place N queens so that none attacks another."""
    if n is not None and file is None:
        views = [_view(queens.parse(n, task, placed, distinct), "Queens")]
    elif n is None and file is not None and not placed:
        reading = read_with_notes(file, task, distinct)
        views = views_from(reading, lambda one, name: _view(one.instance, name))
    else:
        raise InputError("give N, perhaps with --placed; or else --file")
    solve_all(views, options)


def _view(instance: queens.Queens, name: str) -> InstanceView:
    placed = f", {len(instance.placed):,} placed" if instance.placed else ""
    heading = f"{name}, n = {instance.n:,}{placed}"
    return InstanceView(instance, heading, facts={"placed": instance.placed})
