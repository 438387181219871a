"""`boardbench solve` and `boardbench check`, each of which has a command for every problem."""

import argparse
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperGroup

from boardbench.cli.options import load_plugins
from boardbench.cli.output import results_stream
from boardbench.contract import PATHS, module_of
from boardsearch.core.problem import built_in_problems, plugin_problems

_ANY_PROBLEM = "PROBLEM"


class _ProblemGroup(TyperGroup):
    """A group with a command for each built-in problem, and one for all plug-ins' problems."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        # The plug-ins are loaded first, since one may declare the problem that the command names.
        parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
        parser.add_argument("--plugin", action="append", nargs="?", type=Path, default=[])
        with results_stream():
            known, _ = parser.parse_known_args(args)
            load_plugins([file for file in known.plugin if file])
        return super().resolve_command(ctx, args)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        built_in = super().get_command(ctx, cmd_name)
        if built_in is None or cmd_name in plugin_problems():
            return super().get_command(ctx, _ANY_PROBLEM)
        return built_in


def _with_each_problem(name: str) -> typer.Typer:
    group = typer.Typer(cls=_ProblemGroup, no_args_is_help=True, rich_markup_mode=None)
    for folder in (*built_in_problems(), PATHS):
        if command := getattr(module_of(folder, "command"), name, None):
            group.command(_ANY_PROBLEM if folder == PATHS else folder)(command)
    return group


solve = _with_each_problem("solve")
check = _with_each_problem("check")
