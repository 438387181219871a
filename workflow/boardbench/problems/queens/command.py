"""`boardbench solve queens`."""

from typing import Annotated

import typer

from boardbench.cli.options import SolveOptions, text_option, with_solve_options
from boardbench.cli.solving import Task, solve_all
from boardsearch import queens


@with_solve_options
def solve(
    n: Annotated[str, typer.Argument(help="The number of queens, up to 10,000,000.")],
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
    instance = queens.parse(n, task, placed, distinct)
    heading = f"Queens, n = {instance.n:,}" + (
        f", {len(instance.placed):,} placed" if instance.placed else ""
    )
    solve_all([Task(instance, heading, facts={"placed": instance.placed})], options)
