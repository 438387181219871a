"""Tile boards in the rows of a table."""

from collections.abc import Iterable, Sequence

from boardsearch.core.errors import InputError
from boardsearch.files.columns import Columns, Row, plain_name, without_decimals
from boardsearch.files.lines import LineError, at_line
from boardsearch.files.notes import FileLog, quoted
from boardsearch.files.reading import Found
from boardsearch.tiles.files.doubts import about_labels
from boardsearch.tiles.files.entries import (
    LENGTH_WORDS,
    UNKNOWN,
    Entry,
    Settings,
    is_board,
    stated_length,
)
from boardsearch.tiles.files.puzzles import Stated, make_puzzles
from boardsearch.tiles.instance import (
    GOALS,
    Board,
    Shape,
    check_same_shape,
    parse_tiles,
    tile_of,
    words_of,
)


def columns_for(column: str | None) -> Columns:
    """The columns of a table that has its boards in `column`, or else in `tiles`."""
    return Columns(
        column or "tiles",
        tuple(name for name in ("optimal_length", "goal") if name != column),
        "tiles",
        also_called={"optimal_length": LENGTH_WORDS},
        how_to_name="name it with --column (`column` in a config)",
    )


def read_table(
    rows: Iterable[Row], columns: Columns, settings: Settings, log: FileLog
) -> Found[Stated]:
    """The puzzles. With the layout start_goal, a second column of boards has their goals."""
    if not (rows := list(rows)):
        return []
    filled = list(dict.fromkeys(name for _, fields in rows for name in fields))
    unread = [name for name in filled if name not in columns.wanted]
    goal_column = "goal" if "goal" in columns.optional and "goal" in filled else ""
    if settings.layout == "start_goal" and not goal_column:
        goal_column = _second_boards(rows, unread, log)
    entries = [_entry(row, columns.required, goal_column, settings, log) for row in rows]
    found = make_puzzles(entries, settings, log)
    if settings.layout == "auto":
        about_labels(entries, found, log)
        if not goal_column:
            _doubt_goals(rows, unread, found, log)
    if "optimal_length" not in filled:
        _doubt_lengths(rows, unread, log)
    return found


def _second_boards(rows: Sequence[Row], unread: Sequence[str], log: FileLog) -> str:
    """The one other column that holds boards, or "" if there is none."""
    names = [name for name in unread if any(board_in(fields.get(name, "")) for _, fields in rows)]
    if len(names) > 1:
        raise InputError(f"{' and '.join(map(quoted, names))} hold boards; call one 'goal'")
    if not names:
        return ""
    log.facts["ignored"] = [name for name in log.facts["ignored"] if name != quoted(names[0])]
    return names[0]


def _doubt_goals(
    rows: Sequence[Row], unread: Sequence[str], found: Found[Stated], log: FileLog
) -> None:
    """Warn of a column with a board that is neither its row's start nor its goal."""
    for name in unread:
        for (line, fields), (_, _, (puzzle, _)) in zip(rows, found, strict=True):
            tiles = board_in(fields.get(name, "")) or ()
            board = tuple(tile % len(tiles) for tile in tiles)  # the highest may be the blank
            if board and board not in (puzzle.goal, puzzle.board):
                text = f"{quoted(name)} also holds a board, which may be the goal"
                log.doubt(line, text, ("layout", "start_goal"))
                break


def _doubt_lengths(rows: Sequence[Row], unread: Sequence[str], log: FileLog) -> None:
    """A column such as `moves` may give the length of any solution, so it is not used."""
    for name in unread:
        if name in LENGTH_WORDS and any(fields.get(name, "")[:1].isdigit() for _, fields in rows):
            mend = "if it is the optimal length, call it 'optimal_length'"
            log.doubt(None, f"{quoted(name)} is ignored; {mend}")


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
        board, text = (_without_comment(row, name, log) for name in (column, goal_column))
        tiles, shape = parse_tiles(board)
        goal, goal_shape = _goal(text, len(tiles), shape or settings.size)
        if goal is None and goal_column and settings.layout == "start_goal":
            raise LineError(line, f"the layout is start_goal, but {goal_column!r} has no goal here")
        if goal is None and text.lower() not in UNKNOWN:
            log.doubt(line, "the 'goal' field is neither a board nor a goal's name, so is ignored")
        name = without_decimals(fields.get("id", ""))
        length = stated_length(fields.get("optimal_length", ""), "optimal_length")
        return Entry(line, tiles, shape or goal_shape, goal, name, length)


def _without_comment(row: Row, column: str, log: FileLog) -> str:
    line, fields = row
    text, mark, comment = fields.get(column, "").partition("#")
    log.skip_comment(line, mark + comment)
    return text.strip()


def _goal(text: str, cells: int, shape: Shape | None) -> tuple[Board | str | None, Shape | None]:
    """A goal's name or tiles, and its shape if it is written in rows."""
    if plain_name(text) in GOALS:
        return plain_name(text), None
    # With tiles for most of the cells, it is a board with a fault and not, say, a date.
    count = sum(tile_of(word) in range(cells + 1) for word in words_of(text))
    if 2 * count <= cells and not board_in(text):
        return None, None
    try:
        tiles, its_shape = parse_tiles(text)
    except InputError as error:
        raise InputError(f"goal: {error}") from None
    check_same_shape(its_shape, shape)
    return tiles, its_shape
