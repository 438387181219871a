"""`boardbench solve tiles`, `verify tiles` and `check tiles`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Annotated

import typer

from boardbench.cli.checking import AUDIT_TIME, AuditTime, Checked, check_heuristic, describe_audit
from boardbench.cli.commands import solve_command, verify_command
from boardbench.cli.files import views_from
from boardbench.cli.instance_view import InstanceView
from boardbench.cli.options import (
    AsJson,
    Params,
    Plugins,
    naming,
    text_option,
)
from boardbench.cli.output import warn
from boardbench.contract import Event
from boardbench.problems.tiles import notation
from boardsearch import tiles
from boardsearch.base.errors import InputError
from boardsearch.core.result import Result
from boardsearch.core.solver import Solver
from boardsearch.runtime.driver import DEFAULT_SEED
from boardsearch.search.audit import plain
from boardsearch.tiles.audit import TileAudit, values_on
from boardsearch.tiles.files.reading import Listed, read_with_notes
from boardsearch.tiles.files.settings import ON_COMMAND_LINE
from boardsearch.tiles.instance import Puzzle, goal_name, make_goal, parse_cost, parse_shape
from boardsearch.tiles.parity import parity_hint
from boardsearch.tiles.text import boards_along, draw
from boardsearch.tiles.verifier import path_cost

Goal = Annotated[
    str | None, text_option("GOAL", "blank_last (default), blank_first, snail, or a board.")
]
_COSTS = "Moving tile t costs 1 (unit), t (heavy), 1/t (inverse) or √t (sqrt)."
Cost = Annotated[str, text_option("COST", _COSTS)]


def _instances(
    board: Annotated[
        str | None, typer.Argument(help='Row by row, 0 for the blank: "5 3 6 1 8 4 7 2 0".')
    ] = None,
    file: Annotated[str | None, text_option("FILE", "A file of boards, or a glob.")] = None,
    size: Annotated[
        str | None, text_option("RxC", "Needed for a board that is not square.")
    ] = None,
    goal: Annotated[
        str | None,
        text_option(
            "GOAL",
            "blank_last (default for a typed board), blank_first, snail, or a board. "
            "Needed for a file that states no goal.",
        ),
    ] = None,
    cost: Annotated[
        str | None,
        text_option("COST", f"{_COSTS} Default: the file's, or else unit."),
    ] = None,
    layout: Annotated[
        str, text_option("NAME", "How to read the file: auto, boards, positions or start_goal.")
    ] = "auto",
    column: Annotated[
        str | None, text_option("NAME", "The file's column, or JSON key, that holds the boards.")
    ] = None,
    header: Annotated[
        str | None, text_option("NAMES", "The columns of a file with no header: id,tiles,length.")
    ] = None,
    skip: Annotated[
        str | None, text_option("LINES", "The numbers of the file's lines to leave out: 1,12.")
    ] = None,
    directions: Annotated[
        str | None,
        text_option(
            "blank|tile", "Moves are U, D, L and R: the way that the blank, or the tile, goes."
        ),
    ] = None,
) -> list[InstanceView]:
    with naming("--directions"):
        mover = None if directions is None else notation.parse_mover(directions)
    if board is not None and file is None:
        if layout != "auto" or (column, header, skip) != (None, None, None):
            raise InputError(
                "--layout, --column, --header and --skip are for a file, so they need --file"
            )
        puzzle = tiles.parse(board, size, goal, "unit" if cost is None else cost)
        if goal is None:
            hint = parity_hint([puzzle], ON_COMMAND_LINE)
            if hint:
                warn(hint)
        views = [_view(puzzle, "Tiles", mover)]
    elif board is None and file is not None:
        lines = skip.split(",") if skip else []
        reading = read_with_notes(
            file, size, goal, cost, layout, column, header, lines, ON_COMMAND_LINE
        )
        views = views_from(reading, partial(_listed_view, mover=mover))
    else:
        raise InputError("give a board or --file, but not both")
    return views


solve = solve_command(_instances, "Solve a sliding-tile puzzle.")
verify = verify_command(_instances, notation.HELP)


def _listed_view(one: Listed, name: str, mover: str | None) -> InstanceView:
    return replace(_view(one.puzzle, name, mover), optimum=one.optimum)


def _view(puzzle: Puzzle, name: str, mover: str | None) -> InstanceView:
    heading = f"{name}, {puzzle.rows}x{puzzle.cols}, goal {goal_name(puzzle)}{_cost_suffix(puzzle)}"
    facts: dict[str, object] = {"board": puzzle.board, "goal": puzzle.goal, "cost": puzzle.cost}
    return InstanceView(
        puzzle,
        heading,
        partial(notation.interpret, puzzle, mover),
        facts=facts,
        trace_path=partial(_trace, puzzle),
        render=partial(notation.render_directions, puzzle, mover) if mover else None,
        solution_facts=partial(notation.direction_facts, puzzle, mover) if mover else None,
    )


def _cost_suffix(puzzle: Puzzle) -> str:
    return f", cost {puzzle.cost}" if puzzle.weighted else ""


def _trace(puzzle: Puzzle, solver: Solver, result: Result) -> Iterator[tuple[Event, str]]:
    """For each board of the solution's path: its event, and the text that `--trace` prints."""
    moves = result.solution or ()
    boards = list(boards_along(puzzle, moves))
    if solver.heuristic:
        values = values_on(solver.heuristic, solver.params, puzzle, boards)
    else:
        values = [0] * len(boards)
    for step, (board, h) in enumerate(zip(boards, values, strict=True)):
        g = plain(path_cost(puzzle, moves[:step])) if puzzle.weighted else step
        event = {"event": "step", "board": board, "f": g + h, "g": g, "h": h}
        yield event, f"F = {g + h:.9g}, G = {g:.9g}, H = {h:.9g}\n{draw(board, puzzle.cols)}\n"


def check(
    heuristic: Annotated[str, text_option("NAME", "The heuristic to audit.")],
    size: Annotated[
        str, text_option("RxC", "Every board is tested up to 10 cells; above that, a sample.")
    ] = "3x3",
    goal: Goal = None,
    cost: Cost = "unit",
    param: Params = None,
    plugin: Plugins = None,
    seed: Annotated[int, typer.Option(help="For the sample.")] = DEFAULT_SEED,
    time_limit: AuditTime = AUDIT_TIME,
    as_json: AsJson = False,
) -> None:
    """Test a tile heuristic against true distances. Exits 1 if a declared property is false."""
    shape = parse_shape(size)
    goal_board = make_goal(goal, *shape)
    solved = Puzzle(*shape, goal_board, goal_board, parse_cost(cost))
    facts = {"rows": solved.rows, "cols": solved.cols, "goal": solved.goal, "cost": solved.cost}
    describe = None if as_json else partial(_describe, solved)
    check_heuristic(solved, heuristic, param, seed, time_limit, facts, describe)


def _describe(solved: Puzzle, checked: Checked) -> str:
    found: TileAudit = checked.found
    comparison = (
        f" (Manhattan: {found.manhattan_mean_ratio:.3f})",
        f"Against Manhattan: higher on {found.above_manhattan:,} boards, "
        f"lower on {found.below_manhattan:,}",
    )
    size = f"{solved.rows}x{solved.cols}"
    heading = f"{checked.name} on {size}, goal {goal_name(solved)}{_cost_suffix(solved)}"
    return describe_audit(checked, heading, "board", partial(draw, cols=solved.cols), comparison)
