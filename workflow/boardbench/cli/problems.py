"""`boardbench solve`, `check` and `verify`, each of which has a command for every problem."""

import argparse
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from boardbench.cli.mistakes import check_problem_is_first, checked_arguments
from boardbench.cli.options import load_plugins
from boardbench.cli.output import results_stream
from boardbench.contract import PATHS, folder_of, module_of
from boardsearch.base.errors import InputError
from boardsearch.core.problem import built_in_problems, find_problem


class _ProblemCommand(TyperCommand):
    """One problem's command, which explains a mistake in its arguments."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if "--help" in args:  # whatever else is wrong
            args = ["--help"]
        else:
            args = checked_arguments(args, self.params, find_problem(str(self.name)))
        return super().parse_args(ctx, args)


class _ProblemGroup(TyperGroup):
    """A group with a command for each problem. A command is made when it is asked for."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        check_problem_is_first(ctx.command_path, args)
        return super().parse_args(ctx, args)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        # The plug-ins are loaded first, since one may declare the problem that the command names.
        parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
        parser.add_argument("--plugin", action="append", nargs="?", type=Path, default=[])
        with results_stream():
            known, _ = parser.parse_known_args(args)
            load_plugins([file for file in known.plugin if file])
        command = self.get_command(ctx, args[0])
        if command is None:
            others = ", ".join(self.list_commands(ctx))
            raise InputError(f"there is no `{self.name}` for {args[0]}, only for {others}")
        return args[0], command, args[1:]

    def list_commands(self, ctx: Any) -> list[str]:
        return [name for name in built_in_problems() if self.get_command(ctx, name)]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        problem = find_problem(cmd_name)
        folder = folder_of(cmd_name)
        commands = module_of(folder, "command")
        if folder == PATHS:
            function = commands.commands_of(problem).get(self.name)
        else:
            function = getattr(commands, str(self.name), None)
        if function is None:
            return None
        app = typer.Typer(add_completion=False, rich_markup_mode=None)
        app.command(cmd_name, cls=_ProblemCommand)(function)
        return typer.main.get_command(app)


def _with_each_problem() -> typer.Typer:
    epilog = "With --plugin FILE, a problem that the file declares is a command too."
    return typer.Typer(
        cls=_ProblemGroup, no_args_is_help=True, rich_markup_mode=None, epilog=epilog
    )


solve = _with_each_problem()
check = _with_each_problem()
verify = _with_each_problem()
