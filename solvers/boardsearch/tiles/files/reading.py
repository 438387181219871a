"""Reads tile boards from files, in whatever layout they were saved."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from boardsearch.base.errors import InputError, unknown
from boardsearch.base.notation import parse_integer
from boardsearch.files.columns import Row, plain_name
from boardsearch.files.notes import FileLog
from boardsearch.files.optima import StatedOptimum
from boardsearch.files.reading import Format, LocatedValues, Reading, read_files
from boardsearch.tiles.files.entries import Entry
from boardsearch.tiles.files.goals import settle_goals
from boardsearch.tiles.files.layouts import text_entries
from boardsearch.tiles.files.one_a_line import BOARD_WORDS
from boardsearch.tiles.files.puzzles import settled_entries
from boardsearch.tiles.files.settings import IN_PYTHON, LAYOUTS, Settings
from boardsearch.tiles.files.tables import columns_for, table_entries
from boardsearch.tiles.instance import Puzzle, parse_cost, parse_shape, words_of


@dataclass(frozen=True, slots=True)
class Listed:
    """A puzzle from a file, with what the file says about it."""

    id: str
    puzzle: Puzzle
    origin: str  # the file and the line
    optimal_length: int | None = None

    @property
    def optimum(self) -> StatedOptimum | None:
        """The optimal length, in the form in which every problem's is checked."""
        if self.optimal_length is None:
            return None
        return StatedOptimum(self.optimal_length, counts_moves=True)


def read(
    pattern: str | Path,
    size: object = None,
    goal: str | None = None,
    cost: str | None = None,
    **settings: Any,
) -> list[Listed]:
    """The boards of a file, or of every file that a glob matches. Ids default to numbers from 1.

    `goal` is needed unless the file states one. A file with two readings raises an `InputError`
    that names the setting which decides: `layout`, `column`, `header` or `skip`.
    """
    return read_with_notes(pattern, size, goal, cost, **settings).warn()


def read_with_notes(
    pattern: str | Path,
    size: object = None,
    goal: str | None = None,
    cost: str | None = None,
    layout: str = "auto",
    column: str | None = None,
    header: str | None = None,
    skip: int | Collection[int | str] = (),
    spelling: str = IN_PYTHON,
) -> Reading[Listed]:
    """As `read`, but it returns the warnings and a summary with the boards."""
    if layout not in LAYOUTS:
        raise unknown("layout", layout, LAYOUTS)
    if column is not None:
        column = plain_name(column)
        if not column:
            raise InputError("the column's name is empty")
    if header is not None:
        names = [plain_name(word) for word in words_of(header)]
        if not any(name == column or name in BOARD_WORDS for name in names):
            raise InputError(f"the header {header!r} must call the board 'tiles'")
    shape = None if size is None else parse_shape(size)
    cost = None if cost is None else parse_cost(cost)
    settings = Settings(shape, goal, cost, layout, column, header, spelling)

    def from_rows(rows: Iterable[Row], log: FileLog) -> LocatedValues[Entry]:
        if header:
            raise InputError(f"it has a header, so leave out {settings.spell('header', header)}")
        return settled_entries(table_entries(rows, settings, log), settings, log)

    def from_text(lines: Sequence[str], log: FileLog) -> LocatedValues[Entry]:
        return settled_entries(text_entries(lines, settings, log), settings, log)

    skipped_lines = [skip] if isinstance(skip, int) else skip
    left_out = {parse_integer(line, 1) for line in skipped_lines}
    reading = read_files(pattern, Format(columns_for(settings), from_rows, from_text, left_out))
    puzzles = settle_goals(str(pattern), reading.items, settings)
    boards = [
        Listed(record.id, puzzle, record.origin, record.instance.optimal_length)
        for record, puzzle in zip(reading.items, puzzles, strict=True)
    ]
    return Reading(boards, reading.summary, reading.warnings, reading.from_glob)
