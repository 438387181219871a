"""`boardbench solve tiles` and `boardbench check tiles`."""

import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from typing import Annotated, Any

import typer

from boardbench.cli.options import (
    AsJson,
    Params,
    Plugins,
    SolveOptions,
    load_plugins,
    parse_params,
    text_option,
    with_solve_options,
)
from boardbench.cli.output import results_stream, warn
from boardbench.cli.solving import Task, solve_all
from boardbench.running.auditing import AUDIT_RULES
from boardbench.running.progress import table_bars
from boardbench.running.supervisor import Finished, supervise
from boardsearch import tiles
from boardsearch.core.components import Heuristic
from boardsearch.core.errors import InputError, PluginError
from boardsearch.core.parameters import changed_params, resolve_params
from boardsearch.core.problem import find_problem
from boardsearch.core.result import Result
from boardsearch.core.solver import Solver, find_heuristic
from boardsearch.runtime.driver import DEFAULT_SEED
from boardsearch.tiles.audit import Audit, audit, values_on
from boardsearch.tiles.files.reading import goal_hint
from boardsearch.tiles.instance import Puzzle, goal_name, make_goal, parse_shape
from boardsearch.tiles.text import boards_along, draw

Goal = Annotated[
    str | None, text_option("GOAL", "blank_last (default), blank_first, snail, or a board.")
]


@with_solve_options
def solve(
    board: Annotated[
        str | None, typer.Argument(help='Row by row, 0 for the blank: "5 3 6 1 8 4 7 2 0".')
    ] = None,
    file: Annotated[str | None, text_option("FILE", "A file of boards, or a glob.")] = None,
    size: Annotated[
        str | None, text_option("RxC", "Needed for a board that is not square.")
    ] = None,
    goal: Goal = None,
    *,
    options: SolveOptions,
) -> None:
    """Solve a sliding-tile puzzle."""
    if board is not None and file is None:
        tasks = [_task(tiles.parse(board, size, goal), "Tiles", "1")]
    elif board is None and file is not None:
        tasks = [
            _task(
                one.puzzle,
                f"Board {one.id}",
                one.id,
                None if one.optimal_length is None else (one.optimal_length, one.origin),
            )
            for one in tiles.read(file, size, goal)
        ]
    else:
        raise InputError("give a board or --file, but not both")
    if hint := goal_hint([task.instance for task in tasks if isinstance(task.instance, Puzzle)]):
        warn(hint)
    solve_all(tasks, options)


def _task(puzzle: Puzzle, name: str, number: str, stated: tuple[int, str] | None = None) -> Task:
    heading = f"{name}, {puzzle.rows}x{puzzle.cols}, goal {goal_name(puzzle)}"
    facts: dict[str, object] = {"board": puzzle.board, "goal": puzzle.goal}
    return Task(puzzle, heading, number, facts, stated, partial(_trace, puzzle))


def _trace(puzzle: Puzzle, solver: Solver, result: Result) -> Iterator[tuple[dict[str, Any], str]]:
    boards = list(boards_along(puzzle, result.solution or ()))
    values = (
        values_on(solver.heuristic, solver.params, puzzle, boards)
        if solver.heuristic
        else [0] * len(boards)
    )
    for g, (board, h) in enumerate(zip(boards, values, strict=True)):
        event = {"event": "step", "board": board, "f": g + h, "g": g, "h": h}
        yield event, f"F = {g + h}, G = {g}, H = {h}\n{draw(board, puzzle.cols)}\n"


def check(
    heuristic: Annotated[str, text_option("NAME", "The heuristic to audit.")],
    size: Annotated[
        str, text_option("RxC", "Every board is tested up to 10 cells; above that, a sample.")
    ] = "3x3",
    goal: Goal = None,
    param: Params = None,
    plugin: Plugins = None,
    seed: Annotated[int, typer.Option(help="For the sample.")] = DEFAULT_SEED,
    as_json: AsJson = False,
) -> None:
    """Test a tile heuristic against true distances. Exits 1 if a declared property is false."""
    with results_stream() as stream, table_bars(sys.stderr):
        load_plugins(plugin)
        component = find_heuristic(find_problem("tiles"), heuristic)
        params, shape = resolve_params([component], parse_params(param)), parse_shape(size)
        solved = Puzzle(*shape, make_goal(goal, *shape), make_goal(goal, *shape))
        if reason := component.unsupported(solved, **params):
            raise InputError(f"{component.name} {reason}")
        try:
            outcome = supervise(
                lambda meter: audit(component, params, solved, seed, meter.start), AUDIT_RULES
            )
            if not isinstance(outcome, Finished):
                raise PluginError(
                    f"{component.name} hung or crashed on some board: {outcome.detail}"
                )
            found = outcome.value
        except PluginError as fault:
            print(f"Error: {fault}", file=sys.stderr)
            raise typer.Exit(1) from None
        name = component.name + changed_params([component], params)
        declared = {"admissible": component.admissible, "consistent": component.consistent}
        facts = {
            "heuristic": name,
            "rows": solved.rows,
            "cols": solved.cols,
            "goal": solved.goal,
            "declared": declared,
        }
        print(
            json.dumps(facts | asdict(found))
            if as_json
            else _describe(name, component, solved, found),
            file=stream,
        )
    raise typer.Exit(any(claimed and not getattr(found, key) for key, claimed in declared.items()))


def _describe(name: str, component: Heuristic, solved: Puzzle, found: Audit) -> str:
    def verdict(holds: bool, declared: bool) -> str:
        if holds:
            return "yes" if found.exhaustive else "no violation in the sample"
        return "NO, though it is declared so" if declared else "no (nor is it declared so)"

    scope = (
        "exhaustive: all"
        if found.exhaustive
        else "a sample: all boards near the goal and seeded deeper ones,"
    )
    lines = [
        f"{name} on {solved.rows}x{solved.cols}, goal {goal_name(solved)}",
        f"Tested: {scope} {found.states:,} boards with exact distances",
        f"Zero at the goal: {'yes' if found.zero_at_goal else 'no'}",
        f"Admissible: {verdict(found.admissible, component.admissible)}",
        f"Consistent: {verdict(found.consistent, component.consistent)}",
        f"Mean h ÷ true distance: {found.mean_ratio:.3f} (Manhattan: "
        f"{found.manhattan_mean_ratio:.3f})",
        f"Against Manhattan: higher on {found.above_manhattan:,} boards, "
        f"lower on {found.below_manhattan:,}",
    ]
    if over := found.counterexample:
        lines += [
            f"\nIt overestimates on {found.overestimates:,} boards. "
            f"The shallowest has h = {over.h} "
            f'and true distance {over.distance}: "{" ".join(map(str, over.board))}"',
            draw(over.board, solved.cols),
        ]
    if jump := found.inconsistency:
        pairs = zip(
            *(draw(board, solved.cols).splitlines() for board in (jump.board, jump.neighbour)),
            strict=True,
        )
        lines += [
            f"\nOne move takes h from {jump.h} to {jump.neighbour_h}, "
            f"first at true distance {jump.distance}:"
        ]
        lines += [f"{before}      {after}" for before, after in pairs]
    return "\n".join(lines)
