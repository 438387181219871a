"""`boardbench solve queens`."""

from typing import Annotated

import typer

from boardbench.cli.options import SolveOptions, text_option, with_solve_options
from boardbench.cli.solving import solve_all
from boardbench.cli.task import Task
from boardsearch import queens
from boardsearch.core.errors import InputError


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
        tasks = [_task(queens.parse(n, task, placed, distinct), "Queens", "1")]
    elif n is None and file is not None and not placed:
        records = queens.read(file, task, distinct)
        tasks = [_task(one.instance, f"Board {one.id}", one.id) for one in records]
    else:
        raise InputError("give N, perhaps with --placed; or else --file")
    solve_all(tasks, options)


def _task(instance: queens.Queens, name: str, number: str) -> Task:
    placed = f", {len(instance.placed):,} placed" if instance.placed else ""
    heading = f"{name}, n = {instance.n:,}{placed}"
    return Task(instance, heading, number, {"placed": instance.placed})
