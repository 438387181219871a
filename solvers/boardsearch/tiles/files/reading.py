"""Reads tile boards from files, in whatever layout they were saved."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from boardsearch.core.errors import InputError
from boardsearch.core.notation import parse_whole
from boardsearch.files.columns import Columns, Fields
from boardsearch.files.lines import at_line
from boardsearch.files.reading import Format, read_files
from boardsearch.tiles.files import layouts
from boardsearch.tiles.instance import (
    GOALS,
    Board,
    Puzzle,
    Shape,
    goal_name,
    make_goal,
    make_puzzle,
    parse_cost,
    parse_shape,
    parse_tiles,
)
from boardsearch.tiles.parity import is_solvable

_COLUMNS = Columns("tiles", ("optimal_length",), "tiles")
_UNKNOWN = ("", "na", "n/a", "nan", "null", "none", "-", "?")

Stated = tuple[Puzzle, int | None]  # with the optimal length, if the file gives one


@dataclass(frozen=True, slots=True)
class Listed:
    """A puzzle from a file, with what the file says about it."""

    id: str
    puzzle: Puzzle
    origin: str  # the file and the line
    optimal_length: int | None = None


def read(
    pattern: str | Path, size: object = None, goal: str | None = None, cost: str = "unit"
) -> list[Listed]:
    """The boards of a file, or of every file that a glob matches. Ids default to numbers from 1."""
    shape, cost = None if size is None else parse_shape(size), parse_cost(cost)

    def checked(tiles: Board, its_shape: Shape | None, its_goal: Board | None) -> Puzzle:
        if shape and its_shape and shape != its_shape:
            raise InputError("the board is {}x{}, not {}x{}".format(*its_shape, *shape))
        puzzle = make_puzzle(tiles, its_shape or shape, its_goal or goal)
        if goal and puzzle.goal != make_goal(goal, puzzle.rows, puzzle.cols):
            raise InputError(f"the file states its own goal, {goal_name(puzzle)}, not {goal}")
        return replace(puzzle, cost=cost)

    def from_row(fields: Fields) -> Stated:
        board = parse_tiles(fields["tiles"].partition("#")[0])
        return checked(*board, None), _stated_length(fields.get("optimal_length", ""))

    def from_text(lines: Sequence[str]) -> Iterator[tuple[int, str, Stated]]:
        for entry in layouts.read_text(lines, shape):
            with at_line(entry.line):
                puzzle = checked(entry.tiles, entry.shape, entry.goal)
            yield entry.line, entry.id or "", (puzzle, entry.optimal_length)

    records = read_files(pattern, Format(_COLUMNS, from_row, from_text))
    return [Listed(one.id, one.instance[0], one.origin, one.instance[1]) for one in records]


def _stated_length(text: str) -> int | None:
    try:
        return None if text.lower() in _UNKNOWN else parse_whole(re.sub(",0+$", "", text))
    except InputError as error:
        raise InputError(f"optimal_length: {error}") from None


def goal_hint(puzzles: Sequence[Puzzle]) -> str | None:
    """A warning if no board can reach its goal, but all could reach another that has a name."""
    if any(map(is_solvable, puzzles)):
        return None
    others = [
        name
        for name in GOALS
        if all(is_solvable(replace(p, goal=make_goal(name, p.rows, p.cols))) for p in puzzles)
    ]
    if not others:
        return None
    subject = "every board is" if len(puzzles) > 1 else "the board is"
    return (
        f"{subject} unsolvable for the goal {goal_name(puzzles[0])}, but solvable for "
        f"{' and '.join(others)}; if that is what was meant, give the goal"
    )
