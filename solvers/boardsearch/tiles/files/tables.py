"""Tile boards in the rows of a table, with what the other columns say about them."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, pairwise

from boardsearch.base.errors import InputError, unknown
from boardsearch.base.notation import parse_integer
from boardsearch.files.columns import (
    COLS_WORDS,
    ROWS_WORDS,
    Columns,
    Fields,
    Row,
    plain_name,
    without_decimals,
)
from boardsearch.files.lines import LineError, at_line
from boardsearch.files.notes import FileLog, quoted
from boardsearch.tiles.files.entries import Entry, board_in
from boardsearch.tiles.files.remarks import SETTING
from boardsearch.tiles.files.settings import Settings
from boardsearch.tiles.instance import (
    COSTS,
    GOALS,
    Board,
    Shape,
    check_same_shape,
    parse_shape,
    parse_tiles,
    spread,
    tile_of,
    words_of,
)

LENGTH_WORDS = ("optimal_length", "optimal", "dist", "distance", "length", "len", "moves", "depth")
_SIZE_WORDS = ("size", "shape", "dimensions", *ROWS_WORDS, *COLS_WORDS)
PUZZLE_COLUMNS = ("goal", "cost", "blank", *_SIZE_WORDS)  # those that can change a puzzle
_UNKNOWN = ("", "na", "n/a", "nan", "null", "none", "-", "?")


def columns_for(settings: Settings) -> Columns:
    """The columns of a table that has its boards in the user's `column`, or else in `tiles`."""
    boards = settings.column or "tiles"
    optional = tuple(name for name in ("optimal_length", *PUZZLE_COLUMNS) if name != boards)
    how_to_name = f"name it with {settings.spell('column', 'NAME')}"
    return Columns(boards, optional, "tiles", how_to_name=how_to_name)


def table_entries(
    rows: Iterable[Row], settings: Settings, log: FileLog, length_column: str = "optimal_length"
) -> list[Entry]:
    """An entry for each row."""
    rows = list(rows)
    boards = settings.column or "tiles"
    all_names = dict.fromkeys(chain.from_iterable(fields for _, fields in rows))
    names = [name for name in all_names if name != boards]
    others = [name for name in names if name not in ("id", length_column)]
    goals = "goal" if "goal" in names else _goal_column(rows, boards, others, settings)
    log.facts["ignored"] = [name for name in log.facts.get("ignored", []) if name != quoted(goals)]
    unread = [
        name for name in others if name not in (goals, *PUZZLE_COLUMNS) and SETTING.search(name)
    ]
    entries = []
    for line, fields in rows:
        log.unread += [(line, f"{name}: {fields[name]}") for name in unread if name in fields]
        with at_line(line):
            entry = _entry(line, fields, boards, goals, settings, log)
            length = _stated_length(fields.get(length_column, ""), length_column)
        entries.append(replace(entry, optimal_length=length))
    return entries


def _goal_column(rows: Sequence[Row], boards: str, others: list[str], settings: Settings) -> str:
    """The second column of boards, if the user says that it has the goals; otherwise ""."""
    first_lines: dict[str, int] = {}
    for line, fields in rows:
        for name in others:
            board = board_in(fields.get(name, ""))
            if board and (settings.layout == "start_goal" or board != board_in(fields[boards])):
                first_lines.setdefault(name, line)
    if not first_lines or settings.layout in ("boards", "positions"):
        return ""
    name, *more = first_lines
    if settings.layout == "auto":
        raise LineError(
            first_lines[name],
            f"{quoted(name)} also holds a board; give {settings.spell('layout', 'start_goal')} "
            f"if it is the goal, or {settings.spell('layout', 'boards')} to ignore it",
        )
    if more:
        names = " and ".join(map(quoted, first_lines))
        raise InputError(f"the columns {names} contain boards too; name the goal's column 'goal'")
    return name


def _entry(
    line: int, fields: Fields, boards: str, goals: str, settings: Settings, log: FileLog
) -> Entry:
    text, mark, comment = fields[boards].partition("#")
    log.skip(line, mark + comment)
    tiles, drawn = parse_tiles(text)
    others = {name: without_decimals(value) for name, value in fields.items() if name != boards}
    goal_text = fields.get(goals, "").partition("#")[0].strip()
    goal, goal_shape = _goal(goal_text, len(tiles), settings)
    if goal is None and goals and settings.layout == "start_goal":
        raise InputError(f"the layout is start_goal, but {goals!r} has no goal here")
    shape = _shape(others, len(tiles), drawn, settings)
    check_same_shape(goal_shape, shape or settings.size)
    _check_blank(others.get("blank", ""), tiles, settings)
    cost = _cost(others.get("cost", ""), settings)
    return Entry(line, tiles, shape or goal_shape, goal, others.get("id"), cost=cost)


def _goal(text: str, cells: int, settings: Settings) -> tuple[Board | str | None, Shape | None]:
    """A goal's name or tiles, and its shape if it is written in rows."""
    if plain_name(text) in GOALS:
        return plain_name(text), None
    # A text with tiles for most of the cells is a board, perhaps a faulty one, and not a date.
    words = chain.from_iterable(map(spread, words_of(text)))
    tile_count = sum(tile_of(word) in range(cells + 1) for word in words)
    if 2 * tile_count > cells:
        try:
            return parse_tiles(text)
        except InputError as error:
            raise InputError(f"goal: {error}") from None
    if text.lower() not in _UNKNOWN and not settings.goal:
        mend = f"give {settings.spell('goal', 'GOAL')} for such rows"
        raise InputError(f"{unknown('goal', text, GOALS)}; or {mend}")
    return None, None


def _shape(fields: Fields, cells: int, drawn: Shape | None, settings: Settings) -> Shape | None:
    """The shape that a row's board shows or that its other columns give, if there is one."""
    sides = " ".join(fields[name] for name in _SIZE_WORDS if name in fields)
    numbers = [int(number) for number in re.findall(r"\d{1,9}", sides)]
    stated = next((pair for pair in pairwise(numbers) if math.prod(pair) == cells), None)
    if stated:
        if drawn and drawn != stated:
            raise InputError("the board is drawn as {}x{}, not {}x{}".format(*drawn, *stated))
        return parse_shape(stated)
    # A lone number gives no shape: it may as well count the tiles, or be a solver's beam width.
    # But if it could be the side of an oblong board, the user must give the size.
    rivals = [
        side for side in numbers if 1 < side < cells and cells % side == 0 and side**2 != cells
    ]
    if rivals and not (drawn or settings.size):
        mend = f"give {settings.spell('size', 'ROWSxCOLS')}"
        raise InputError(f"a column gives the side {rivals[0]} for {cells} cells; {mend}")
    return drawn


def _check_blank(text: str, tiles: Board, settings: Settings) -> None:
    """Refuse a `blank` field that is a tile, unless it can be the cell of the blank."""
    if 0 not in tiles or not text.isdecimal() or settings.layout != "auto":
        return
    if int(text) in tiles and int(text) not in (0, tiles.index(0), tiles.index(0) + 1):
        raise InputError(
            f"'blank' is {text}, but 0 is read as the blank; renumber the tiles, "
            f"or give {settings.spell('layout', 'boards')} to ignore the column"
        )


def _cost(text: str, settings: Settings) -> str | None:
    """The move cost that a `cost` field names. A number there is a path's cost, and gives None."""
    if settings.cost or text.lower() in _UNKNOWN or re.fullmatch(r"[\d.,eE+-]+|inf", text):
        return None
    if text.lower() not in COSTS:
        raise InputError(
            f"the cost {quoted(text)} is none of {', '.join(COSTS)}; correct it, "
            f"or give {settings.spell('cost', 'unit')} to ignore the column"
        )
    return text.lower()


def _stated_length(text: str, column: str) -> int | None:
    """The optimal length in a field, or None if the field says that it is unknown."""
    try:
        return None if text.lower() in _UNKNOWN else parse_integer(re.sub(",0+$", "", text))
    except InputError as error:
        raise InputError(f"{column}: {error}") from None
