"""`boardbench solve queens` and `boardbench verify queens`."""

from functools import partial
from typing import Annotated

import typer

from boardbench.cli.commands import solve_command, verify_command
from boardbench.cli.files import views_from
from boardbench.cli.instance_view import InstanceView
from boardbench.cli.options import text_option
from boardbench.problems.queens import notation
from boardsearch import queens
from boardsearch.base.errors import InputError
from boardsearch.queens.files import read_with_notes


def _instances(
    n: Annotated[
        str | None, typer.Argument(metavar="N", help="The number of queens, up to 10,000,000.")
    ] = None,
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
) -> list[InstanceView]:
    if n is not None and file is None:
        views = [_view(queens.parse(n, task, placed, distinct), "Queens")]
    elif n is None and file is not None and not placed:
        reading = read_with_notes(file, task, distinct)
        views = views_from(reading, lambda one, name: _view(one.instance, name))
    else:
        raise InputError("give N, perhaps with --placed; or else --file")
    return views


solve = solve_command(_instances, "Place N queens so that none attacks another.")
verify = verify_command(_instances, notation.HELP)


def _view(instance: queens.Queens, name: str) -> InstanceView:
    placed = f", {len(instance.placed):,} placed" if instance.placed else ""
    heading = f"{name}, n = {instance.n:,}{placed}"
    interpret = partial(notation.interpret, instance)
    return InstanceView(instance, heading, interpret, facts={"placed": instance.placed})
