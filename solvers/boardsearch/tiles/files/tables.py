"""Tile boards in the rows of a table."""

import re
from collections.abc import Iterable

from boardsearch.core.errors import InputError
from boardsearch.core.notation import parse_whole
from boardsearch.files.columns import Columns, Fields, Row, plain_name, without_decimals
from boardsearch.files.lines import at_line
from boardsearch.files.notes import FileLog, quoted
from boardsearch.files.reading import Found
from boardsearch.tiles.files.entries import Entry, Settings, is_board
from boardsearch.tiles.files.puzzles import Stated, make_puzzles
from boardsearch.tiles.instance import GOALS, Board, Shape, check_same_shape, parse_tiles

_UNKNOWN = ("", "na", "n/a", "nan", "null", "none", "-", "?")


def columns_for(column: str | None) -> Columns:
    """The columns of a table that has its boards in `column`, or else in `tiles`."""
    return Columns(
        column or "tiles",
        tuple(name for name in ("optimal_length", "goal") if name != column),
        "tiles",
        how_to_name="name it with --column (`column` in a config)",
    )


def read_table(
    rows: Iterable[Row], columns: Columns, settings: Settings, log: FileLog
) -> Found[Stated]:
    """The puzzles. With the layout start_goal, a second column of boards has their goals."""
    if not (rows := list(rows)):
        return []
    line, first = rows[0]
    others = [name for name in first if name not in columns.wanted and board_in(first[name])]
    goal_column = "goal" if "goal" in columns.optional else ""
    if goal_column in first:
        others = []
    elif settings.layout == "start_goal" and others:
        if len(others) > 1:
            raise InputError(f"{' and '.join(map(quoted, others))} hold boards; call one 'goal'")
        goal_column = others.pop()
        log.facts["ignored"].remove(quoted(goal_column))
    entries = [_entry(row, columns.required, goal_column, settings, log) for row in rows]
    found = make_puzzles(entries, settings, log)
    _, _, (puzzle, _) = found[0]
    for name in others if settings.layout == "auto" else ():
        if board_in(first[name]) not in (puzzle.goal, puzzle.board):
            text = f"{quoted(name)} also holds a board, which may be the goal"
            log.doubt(line, text, ("layout", "start_goal"))
    return found


def board_in(text: str) -> Board | None:
    """The board in a cell, if it holds one and not just a number such as 1023."""
    try:
        tiles, _ = parse_tiles(text)
    except InputError:
        return None
    is_whole = is_board(tiles) or is_board(tiles, 1)
    return tiles if is_whole and len(tiles) >= (9 if text.isdigit() else 4) else None


def _entry(row: Row, column: str, goal_column: str, settings: Settings, log: FileLog) -> Entry:
    line, fields = row
    with at_line(line):
        tiles, shape = parse_tiles(fields[column].partition("#")[0])
        text = fields.get(goal_column, "").partition("#")[0]
        goal, goal_shape = _goal(text, shape or settings.size)
        if goal is None and text.lower() not in _UNKNOWN:
            log.doubt(line, "the 'goal' field is neither a board nor a goal's name, so is ignored")
        name = without_decimals(fields.get("id", ""))
        return Entry(line, tiles, shape or goal_shape, goal, name, _stated_length(fields))


def _goal(text: str, shape: Shape | None) -> tuple[Board | str | None, Shape | None]:
    """A goal's name or tiles, and its shape if it is written in rows."""
    if plain_name(text) in GOALS:
        return plain_name(text), None
    if len(re.findall(r"\d+", text)) < 3 and not board_in(text):
        return None, None
    try:
        tiles, its_shape = parse_tiles(text)
    except InputError as error:
        raise InputError(f"goal: {error}") from None
    check_same_shape(its_shape, shape)
    return tiles, its_shape


def _stated_length(fields: Fields) -> int | None:
    text = fields.get("optimal_length", "")
    try:
        return None if text.lower() in _UNKNOWN else parse_whole(re.sub(",0+$", "", text))
    except InputError as error:
        raise InputError(f"optimal_length: {error}") from None
