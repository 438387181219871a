"""The `boardbench` command. Exit status: 0 answered; 1 no answer, or a fault found; 2 bad input."""

import argparse
import os
import sys
from importlib import metadata
from pathlib import Path
from typing import Annotated, Any

# Idle threads of the linear algebra library spin, and would count as a run's CPU time.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import typer
from typer.core import TyperGroup

from boardbench.cli import comparing, listing, reporting, studies, upkeep
from boardbench.cli.options import load_plugins
from boardbench.cli.output import results_stream
from boardbench.contract import CUSTOM, module_of
from boardsearch.core.errors import InputError
from boardsearch.core.problem import built_in_problems, plugin_problems

_ANY_PROBLEM = "PROBLEM"


class _ProblemGroup(TyperGroup):
    """Its commands are problems. One command serves all that plug-ins declare."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        # The plug-ins are loaded before the command is chosen, since one may declare its problem.
        parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
        parser.add_argument("--plugin", action="append", nargs="?", type=Path, default=[])
        with results_stream():
            load_plugins([file for file in parser.parse_known_args(args)[0].plugin if file])
        return super().resolve_command(ctx, args)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        built_in = super().get_command(ctx, cmd_name)
        if built_in is None or cmd_name in plugin_problems():
            return super().get_command(ctx, _ANY_PROBLEM)
        return built_in


def _group(summary: str, kind: type[TyperGroup] = TyperGroup) -> typer.Typer:
    return typer.Typer(
        cls=kind,
        help=summary,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )


def _print_version(asked: bool) -> None:
    if asked:
        print(f"boardbench {metadata.version('boardbench')}")
        raise typer.Exit


def _common_options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """The options that come before a command."""


def build_app() -> typer.Typer:
    """The commands, with each problem's own beneath `solve` and `check`."""
    app = _group("Compare search algorithms and heuristics on board problems.")
    app.callback()(_common_options)
    groups = {
        "solve": _group("Solve one instance, or a file of them.", _ProblemGroup),
        "check": _group("Audit a heuristic.", _ProblemGroup),
    }
    for name, group in groups.items():
        app.add_typer(group, name=name)
        for folder in (*built_in_problems(), CUSTOM):
            if command := getattr(module_of(folder, "command"), name, None):
                group.command(_ANY_PROBLEM if folder == CUSTOM else folder)(command)
    app.command("list")(listing.list_components)
    app.command()(studies.plan)
    app.command()(reporting.report)
    app.command()(comparing.compare)
    app.command()(upkeep.redo)
    app.command()(upkeep.clean)
    app.command()(studies.init)
    return app


def main() -> None:
    """Run the command. Bad input gets a message, not a traceback."""
    try:
        build_app()()
    except (InputError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
