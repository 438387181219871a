"""The `boardbench` command. Exit status: 0 answered; 1 no answer, or a fault found; 2 bad input."""

import importlib
import os
import sys
from typing import Annotated, Any, NamedTuple

import typer
from typer.core import TyperCommand, TyperGroup


class _Command(NamedTuple):
    module: str  # within this package
    function: str
    summary: str


_COMMANDS = {
    "solve": _Command("problems", "solve", "Solve one instance, or a file of them."),
    "check": _Command("problems", "check", "Audit a heuristic."),
    "verify": _Command("problems", "verify", "Check a path, tour or placement of your own."),
    "list": _Command("listing", "list_components", "List the problems and their solvers."),
    "plan": _Command("studies", "plan", "Check a config, and say what it would cost."),
    "schema": _Command("schema", "schema", "Print the config's JSON Schema, for an editor."),
    "report": _Command("reporting", "report", "Redraw a study from its stored runs."),
    "compare": _Command("comparing", "compare", "Compare two results folders."),
    "redo": _Command("upkeep", "redo", "Have some stored runs measured again."),
    "clean": _Command("upkeep", "clean", "Show or free the stored runs that are not needed."),
    "init": _Command("starting", "init", "Start a study in a folder of its own."),
}


class _LazyGroup(TyperGroup):
    """Imports a command only to run it, so that `--help` need not wait for Numba."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        # These stand-ins give Typer the names, which it lists and suggests for a misspelt one.
        self.commands = {name: TyperCommand(name) for name in _COMMANDS}

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if not (command := _COMMANDS.get(cmd_name)):
            return None
        found = getattr(
            importlib.import_module(f"{__package__}.{command.module}"), command.function
        )
        parent = typer.Typer(rich_markup_mode=None)
        if isinstance(found, typer.Typer):
            parent.add_typer(found, name=cmd_name, help=command.summary)
        else:
            parent.command(cmd_name)(found)
        return typer.main.get_group(parent).commands[cmd_name]

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, command.summary) for name, command in _COMMANDS.items()])

    def invoke(self, ctx: Any) -> Any:
        """Run the command. Bad input gets a message, not a traceback."""
        # Idle threads of the linear algebra library spin, and would count as a run's CPU time.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        from boardsearch.base.errors import InputError

        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            os._exit(1)
        except (InputError, OSError) as error:
            print(f"Error: {error}", file=sys.stderr)
            sys.exit(2 if isinstance(error, InputError) else 1)


main = typer.Typer(
    cls=_LazyGroup,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib import metadata

        print(f"boardbench {metadata.version('boardbench')}")
        raise typer.Exit


@main.callback()
def _common_options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Compare search algorithms and heuristics on board problems."""
