"""Checks a file's lists of numbers, and interprets them as the setting `layout` says."""

import math
from collections.abc import Sequence
from dataclasses import replace

from boardsearch.base.errors import InputError
from boardsearch.files.lines import LineError, at_line
from boardsearch.files.notes import FileLog, quoted
from boardsearch.files.reading import LocatedValues
from boardsearch.tiles.files.entries import Entry, is_board
from boardsearch.tiles.files.labels import POSITIONS, with_goals
from boardsearch.tiles.files.remarks import check_remarks
from boardsearch.tiles.files.settings import Settings
from boardsearch.tiles.instance import GOALS, Board, goal_name, make_puzzle


def checked(entries: Sequence[Entry], settings: Settings) -> list[Entry]:
    """The entries, each a complete board with its shape, and with 0 as the blank."""
    lacks_zero = settings.layout != "positions" and not any(0 in entry.tiles for entry in entries)
    boards = []
    for entry in entries:
        _refuse_lost_blank(entry, settings)
        if lacks_zero and is_board(entry.tiles, 1):
            entry = _with_highest_as_blank(entry)
        size = settings.size
        with at_line(entry.line):
            if size and entry.shape and size != entry.shape:
                raise InputError("the board is {}x{}, not {}x{}".format(*entry.shape, *size))
            puzzle = make_puzzle(entry.tiles, entry.shape or size, entry.goal)
        boards.append(replace(entry, shape=(puzzle.rows, puzzle.cols)))
    return boards


def settled_entries(
    entries: Sequence[Entry], settings: Settings, log: FileLog
) -> LocatedValues[Entry]:
    """The starts of one file, with the goals that it states. The log records how it was read."""
    boards = checked(entries, settings)
    _check_positions(boards, settings)
    if boards and boards[0].tiles != entries[0].tiles:
        log.state("blank", "the highest number")
    if settings.layout == "positions":
        log.state("layout", "read as the cell of each tile")
        boards = [_from_positions(entry) for entry in boards]
    starts = with_goals(boards, settings)
    taken_as_square = {len(entry.tiles) for entry in entries if not (entry.shape or settings.size)}
    check_remarks(starts, taken_as_square, settings, log)
    if len(starts) < len(boards):
        log.state("layout", "each start with its goal")
    for entry in starts:
        _log_entry(entry, settings, log)
    return [(entry.line, entry.id or "", entry) for entry in starts]


def _log_entry(entry: Entry, settings: Settings, log: FileLog) -> None:
    """Add an entry's size, goal and cost to the file's summary."""
    puzzle = make_puzzle(entry.tiles, entry.shape, entry.goal)
    log.state("size", f"{puzzle.rows}x{puzzle.cols}")
    name = goal_name(puzzle) if goal_name(puzzle) in GOALS else "a board"
    log.state("goal", f"{name} from the file" if entry.goal else str(settings.goal))
    if entry.cost:
        log.state("cost", f"{entry.cost} from the file")


def _refuse_lost_blank(entry: Entry, settings: Settings) -> None:
    """Refuse a list that has every tile of a board, but nothing for the blank."""
    count = len(entry.tiles)
    shape = entry.shape or settings.size
    side = math.isqrt(count + 1)
    rows, cols = shape or (side, side)
    if count + 1 == rows * cols and count and is_board(entry.tiles, 1):
        message = (
            f"the board has tiles 1 to {count} but no blank; write 0 for it, also where a cell is "
            "empty or a spreadsheet dropped a leading zero"
        )
        if not shape:
            message += f" (if {count} is the blank, give the size)"
        raise LineError(entry.line, message)


def _with_highest_as_blank(entry: Entry) -> Entry:
    cells = len(entry.tiles)
    goal = entry.goal
    if isinstance(goal, tuple) and is_board(goal, 1):
        goal = tuple(tile % cells for tile in goal)
    return replace(entry, tiles=tuple(tile % cells for tile in entry.tiles), goal=goal)


def _check_positions(boards: Sequence[Entry], settings: Settings) -> None:
    """Refuse lists that are labelled `positions`, unless `layout` says what that means.

    Some files mean the cell of each tile, and others the tile in each cell.
    """
    labelled = [entry for entry in boards if POSITIONS.search(entry.label)]
    if not labelled or settings.layout in ("boards", "positions"):
        return
    if any(_inverse(entry.tiles) != entry.tiles for entry in boards):
        raise LineError(
            labelled[0].line,
            f"{quoted(labelled[0].label)} has two meanings; "
            f"give {settings.spell('layout', 'positions')} if a list has the cell of each tile, "
            f"or {settings.spell('layout', 'boards')} if it has the tile in each cell",
        )


def _from_positions(entry: Entry) -> Entry:
    goal = _inverse(entry.goal) if isinstance(entry.goal, tuple) else entry.goal
    return replace(entry, tiles=_inverse(entry.tiles), goal=goal)


def _inverse(cells: Board) -> Board:
    """The tile in each cell, from the cell of each tile; or the other way round."""
    return tuple(sorted(range(len(cells)), key=cells.__getitem__))
