"""Makes a problem's `solve` and `verify` from one function, so that both take the same options."""

import inspect
from collections.abc import Callable, Iterable
from typing import Annotated, Any

from boardbench.cli.instance_view import InstanceView
from boardbench.cli.options import AsJson, Plugins, SolveOptions, text_option, with_solve_options
from boardbench.cli.output import results_stream
from boardbench.cli.solving import solve_all
from boardbench.cli.verifying import verify_solution

# Its arguments are the options that describe an instance, or a file of them.
Instances = Callable[..., list[InstanceView]]


def solve_command(instances: Instances, summary: str) -> Callable[..., None]:
    """The function of a problem's `solve`."""

    def solve(options: SolveOptions, **given: Any) -> None:
        solve_all(instances(**given), options)

    set_parameters(solve, inspect.signature(instances).parameters.values())
    solve.__doc__ = summary
    return with_solve_options(solve)


def verify_command(instances: Instances, summary: str) -> Callable[..., None]:
    """The function of a problem's `verify`."""

    def verify(
        solution: Annotated[str, text_option("TEXT", "The solution, or - for standard input.")],
        id: Annotated[str | None, text_option("ID", "Which of the file's instances.")] = None,
        plugin: Plugins = None,
        as_json: AsJson = False,
        **given: Any,
    ) -> None:
        with results_stream() as stream:
            verify_solution(instances(**given), id, solution, as_json, stream)

    *own, _ = inspect.signature(verify).parameters.values()
    set_parameters(verify, [*inspect.signature(instances).parameters.values(), *own])
    verify.__doc__ = f"{summary}\n\nExits 0 if it is right, and 1 with its first wrong step."
    return verify


def set_parameters(function: Callable[..., Any], parameters: Iterable[inspect.Parameter]) -> None:
    """Declare, for Typer, the arguments and options of a function that takes any keywords."""
    named = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters]
    function.__signature__ = inspect.Signature(named)  # type: ignore[attr-defined]
    function.__annotations__ = {parameter.name: parameter.annotation for parameter in named}
