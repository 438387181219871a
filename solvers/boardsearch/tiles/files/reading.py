"""Reads tile boards from files, in whatever layout they were saved."""

from dataclasses import dataclass
from pathlib import Path

from boardsearch.core.errors import InputError, unknown
from boardsearch.files.columns import plain_name
from boardsearch.files.reading import Format, Reading, read_files
from boardsearch.tiles.files.entries import LAYOUTS, Settings
from boardsearch.tiles.files.layouts import read_text
from boardsearch.tiles.files.tables import columns_for, read_table
from boardsearch.tiles.instance import Puzzle, parse_cost, parse_shape


@dataclass(frozen=True, slots=True)
class Listed:
    """A puzzle from a file, with what the file says about it."""

    id: str
    puzzle: Puzzle
    origin: str  # the file and the line
    optimal_length: int | None = None


def read(
    pattern: str | Path,
    size: object = None,
    goal: str | None = None,
    cost: str = "unit",
    *,
    layout: str = "auto",
    column: str | None = None,
) -> list[Listed]:
    """The boards of a file, or of every file that a glob matches. Ids default to numbers from 1.

    `layout` is auto, boards, positions or start_goal. `column` names the column or the JSON key
    that holds the boards. A doubt about the reading is raised as an `InputWarning`.
    """
    return read_with_notes(pattern, size, goal, cost, layout, column).warn()


def read_with_notes(
    pattern: str | Path,
    size: object = None,
    goal: str | None = None,
    cost: str = "unit",
    layout: str = "auto",
    column: str | None = None,
) -> Reading[Listed]:
    """As `read`, but it returns the warnings and a summary with the boards."""
    if layout not in LAYOUTS:
        raise unknown("layout", layout, LAYOUTS)
    if column is not None and not (column := plain_name(column)):
        raise InputError("the column's name is empty")
    shape = None if size is None else parse_shape(size)
    settings, columns = Settings(shape, goal, parse_cost(cost), layout, column), columns_for(column)
    format = Format(
        columns,
        lambda rows, log: read_table(rows, columns, settings, log),
        lambda lines, log: read_text(lines, columns, settings, log),
    )
    reading = read_files(pattern, format)
    boards = [Listed(one.id, one.instance[0], one.origin, one.instance[1]) for one in reading.items]
    return Reading(boards, reading.notes, reading.from_glob)
