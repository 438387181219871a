"""Gives the user's goal to the boards that state none, or asks for it."""

from collections.abc import Sequence
from dataclasses import replace

from boardsearch.base.errors import InputError
from boardsearch.files.reading import Record
from boardsearch.tiles.files.entries import Entry
from boardsearch.tiles.files.settings import Settings
from boardsearch.tiles.instance import GOALS, Board, Puzzle, goal_name, make_puzzle
from boardsearch.tiles.parity import is_solvable


def settle_goals(name: str, records: Sequence[Record[Entry]], settings: Settings) -> list[Puzzle]:
    """The puzzle of each record, with its goal. `name` is that of the file or the glob."""
    goalless = [record for record in records if record.instance.goal is None]
    if goalless and not settings.goal:
        where = name if len(goalless) == len(records) else goalless[0].origin
        raise InputError(_question(where, goalless, settings))
    puzzles = []
    for record in records:
        puzzle = _puzzle_of(record, record.instance.goal or settings.goal)
        if settings.goal and not goalless and puzzle != _puzzle_of(record, settings.goal):
            raise InputError(
                f"{record.origin}: the file states its own goal, {goal_name(puzzle)}, "
                f"not {settings.goal}"
            )
        puzzles.append(replace(puzzle, cost=settings.cost or record.instance.cost or "unit"))
    return puzzles


def _puzzle_of(record: Record[Entry], goal: Board | str | None) -> Puzzle:
    """A record's board with this goal. An error names the record's file and line."""
    try:
        return make_puzzle(record.instance.tiles, record.instance.shape, goal)
    except InputError as error:
        raise InputError(f"{record.origin}: {error}") from None


def _question(where: str, records: Sequence[Record[Entry]], settings: Settings) -> str:
    """The error message for boards with no goal. It lists each setting that would give them one."""
    choices = {}
    for goal in GOALS:
        puzzles = [_puzzle_of(record, goal) for record in records]
        choices[settings.spell("goal", goal)] = f"{_solvable(puzzles)}; {_in_rows(puzzles[0])}"
    if _may_be_pairs(records):
        pairs = zip(records[::2], records[1::2], strict=True)
        puzzles = [_puzzle_of(start, end.instance.tiles) for start, end in pairs]
        choice = settings.spell("layout", "start_goal")
        choices[choice] = f"{_solvable(puzzles)}; each board is followed by its goal"
    width = max(map(len, choices))
    lines = [f"  {choice:<{width}}  {meaning}" for choice, meaning in choices.items()]
    question = f"{where} states no goal. Add one of these, or give a board as the goal:"
    return "\n".join([question, *lines])


def _may_be_pairs(records: Sequence[Record[Entry]]) -> bool:
    """Whether the boards come in twos of one size and file, and are not a numbered set."""
    kinds = [(record.origin.rpartition(",")[0], record.instance.shape) for record in records]
    is_numbered = all((record.instance.id or "").isdigit() for record in records)
    return kinds[::2] == kinds[1::2] and not is_numbered


def _solvable(puzzles: Sequence[Puzzle]) -> str:
    return f"{sum(map(is_solvable, puzzles)):,} of {len(puzzles):,} solvable"


def _in_rows(puzzle: Puzzle) -> str:
    """A puzzle's goal in one line. A goal of over four rows shows only its first and last."""
    starts = range(0, len(puzzle.goal), puzzle.cols)
    rows = [" ".join(map(str, puzzle.goal[start : start + puzzle.cols])) for start in starts]
    return " / ".join(rows if len(rows) <= 4 else [rows[0], "…", rows[-1]])
