"""Tile boards in the rows of a table, with what the other columns say about them."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from boardsearch.core.errors import InputError
from boardsearch.core.notation import parse_whole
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
from boardsearch.tiles.files.entries import Entry, is_board
from boardsearch.tiles.files.settings import Settings
from boardsearch.tiles.instance import (
    COSTS,
    GOALS,
    LARGEST_SIDE,
    SMALLEST_SIDE,
    Board,
    Shape,
    check_same_shape,
    parse_shape,
    parse_tiles,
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
    names = [name for name in dict.fromkeys(n for _, row in rows for n in row) if name != boards]
    others = [name for name in names if name not in ("id", length_column)]
    goals = "goal" if "goal" in names else _goal_column(rows, boards, others, settings)
    log.facts["ignored"] = [name for name in log.facts.get("ignored", []) if name != quoted(goals)]
    entries = []
    for line, fields in rows:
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
        raise InputError(f"{' and '.join(map(quoted, first_lines))} hold boards; call one 'goal'")
    return name


def board_in(text: str) -> Board | None:
    """The board in a cell, if it holds one and not just a number such as 1023."""
    try:
        tiles, _ = parse_tiles(text)
    except InputError:
        return None
    is_whole = is_board(tiles) or is_board(tiles, 1)
    return tiles if is_whole and len(tiles) >= (9 if text.isdigit() else 4) else None


def _entry(
    line: int, fields: Fields, boards: str, goals: str, settings: Settings, log: FileLog
) -> Entry:
    text, mark, comment = fields[boards].partition("#")
    log.skip(line, mark + comment)
    tiles, drawn = parse_tiles(text)
    others = {name: without_decimals(value) for name, value in fields.items() if name != boards}
    goal_text = fields.get(goals, "").partition("#")[0].strip()
    goal, goal_shape = _goal(goal_text, len(tiles))
    if goal is None and goals and settings.layout == "start_goal":
        raise InputError(f"the layout is start_goal, but {goals!r} has no goal here")
    if goal is None and goal_text.lower() not in _UNKNOWN:
        log.state("ignored", f"the goal {quoted(goal_text)}")
    shape = _shape(others, len(tiles), drawn, settings)
    check_same_shape(goal_shape, shape or settings.size)
    _check_blank(others.get("blank", ""), tiles, settings)
    cost = _cost(others.get("cost", ""), settings)
    return Entry(line, tiles, shape or goal_shape, goal, others.get("id"), cost=cost)


def _goal(text: str, cells: int) -> tuple[Board | str | None, Shape | None]:
    """A goal's name or tiles, and its shape if it is written in rows."""
    if plain_name(text) in GOALS:
        return plain_name(text), None
    # With tiles for most of the cells, it is a board with a fault and not, say, a date.
    count = sum(tile_of(word) in range(cells + 1) for word in words_of(text))
    if 2 * count <= cells and not board_in(text):
        return None, None
    try:
        return parse_tiles(text)
    except InputError as error:
        raise InputError(f"goal: {error}") from None


def _shape(fields: Fields, cells: int, drawn: Shape | None, settings: Settings) -> Shape | None:
    """The shape that a row's board shows or that its other columns give, if there is one."""
    numbers = {name: re.findall(r"\d+", fields[name]) for name in _SIZE_WORDS if name in fields}
    sides = [fields[name] for name in (*ROWS_WORDS, *COLS_WORDS) if fields.get(name, "").isdigit()]
    for pair in (sides, *numbers.values()):
        if len(pair) == 2 and int(pair[0]) * int(pair[1]) == cells:
            stated = parse_shape(tuple(pair))
            if drawn and drawn != stated:
                raise InputError("the board is drawn as {}x{}, not {}x{}".format(*drawn, *stated))
            return stated
    if drawn or settings.size:
        return drawn
    # One number may as well count the tiles, or be a solver's beam width.
    square = math.isqrt(cells)
    for name, values in numbers.items():
        rivals = [int(value) for value in values if int(value) not in (square, cells - 1, cells)]
        if any(SMALLEST_SIDE <= side <= LARGEST_SIDE and cells % side == 0 for side in rivals):
            mend = f"give {settings.spell('size', 'ROWSxCOLS')}"
            raise InputError(f"{name!r} is {quoted(fields[name])} for {cells} cells; {mend}")
    return None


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
    """The name of a move cost. A number in that column is the cost of some path."""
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
        return None if text.lower() in _UNKNOWN else parse_whole(re.sub(",0+$", "", text))
    except InputError as error:
        raise InputError(f"{column}: {error}") from None
