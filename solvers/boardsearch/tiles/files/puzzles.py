"""Makes checked puzzles of a file's lists of numbers, in the sense that `layout` gives them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from boardsearch.core.errors import InputError
from boardsearch.files.lines import LineError, at_line
from boardsearch.files.notes import FileLog
from boardsearch.files.reading import Found
from boardsearch.tiles.files.entries import Entry, Settings, is_board, is_goal_label
from boardsearch.tiles.files.goals import goal_doubts
from boardsearch.tiles.instance import (
    GOALS,
    Board,
    Puzzle,
    check_same_shape,
    goal_name,
    make_goal,
    make_puzzle,
)

Stated = tuple[Puzzle, int | None]  # with the optimal length, if the file gives one


def make_puzzles(entries: Sequence[Entry], settings: Settings, log: FileLog) -> Found[Stated]:
    """The puzzles of one file. Their sizes and goals, and any doubt of the goal, go in the log."""
    for entry in entries:
        _refuse_lost_blank(entry, settings)
    if settings.layout != "positions" and not any(0 in entry.tiles for entry in entries):
        entries = [_with_highest_as_blank(entry, log) for entry in entries]
    if settings.layout == "start_goal":
        log.state("layout", "each start with its goal")
        entries = list(_paired(entries, settings))
    if any(_has_positions(entry, settings) for entry in entries):
        log.state("layout", "read as the cell of each tile")
    elif any(entry.labelled_positions for entry in entries):
        log.state("layout", "read as the tile in each cell")
    pairs = [(entry, _puzzle(entry, settings)) for entry in entries]
    kinds = {(puzzle.shape_and_goal, entry.goal is None): puzzle for entry, puzzle in pairs}
    for (_, unstated), puzzle in kinds.items():
        log.state("size", f"{puzzle.rows}x{puzzle.cols}")
        name = goal_name(puzzle)
        if unstated:
            log.state("goal", name if settings.goal else f"{name} by default")
        else:
            log.state("goal", f"{name} from the file" if name in GOALS else "a board in the file")
    unstated_goals = [puzzle for entry, puzzle in pairs if entry.goal is None]
    for doubt in goal_doubts(unstated_goals, chosen=settings.goal is not None):
        log.doubt(None, doubt.text, doubt.option)
    return [(one.line, one.id or "", (puzzle, one.optimal_length)) for one, puzzle in pairs]


def _refuse_lost_blank(entry: Entry, settings: Settings) -> None:
    """Refuse a list that has every tile of a board, but nothing for the blank."""
    count, shape = len(entry.tiles), entry.shape or settings.size
    rows, cols = shape or (math.isqrt(count + 1),) * 2
    if count + 1 == rows * cols and count and is_board(entry.tiles, 1):
        raise LineError(
            entry.line,
            f"the board has tiles 1 to {count} but no blank; write 0 for it, also where a cell is "
            "empty or a spreadsheet dropped a leading zero"
            + ("" if shape else f" (if {count} is the blank, give the size)"),
        )


def _with_highest_as_blank(entry: Entry, log: FileLog) -> Entry:
    cells = len(entry.tiles)
    if not is_board(entry.tiles, 1):
        return entry
    log.state("blank", str(cells))
    goal = entry.goal
    if isinstance(goal, tuple) and is_board(goal, 1):
        goal = tuple(tile % cells for tile in goal)
    return replace(entry, tiles=tuple(tile % cells for tile in entry.tiles), goal=goal)


def _paired(entries: Sequence[Entry], settings: Settings) -> Iterator[Entry]:
    """Give each start that lacks a goal the next board as its goal."""
    remaining = iter(entries)
    for start in remaining:
        if start.goal is not None:
            yield start
            continue
        board = _puzzle(start, replace(settings, goal=None))
        if is_goal_label(start.id or ""):
            raise LineError(start.line, "the goal comes first; put each start before its goal")
        end = next(remaining, None)
        if end is None or end.goal is not None:
            raise LineError(start.line, "the layout is start_goal, but no goal follows this board")
        goal = _puzzle(end, replace(settings, goal=None))
        with at_line(end.line):
            check_same_shape((goal.rows, goal.cols), (board.rows, board.cols))
        name = None if is_goal_label(end.id or "") else start.id  # `Start:` is a label, not an id
        yield replace(start, goal=end.tiles, id=name)


def _has_positions(entry: Entry, settings: Settings) -> bool:
    return settings.layout == "positions" or (
        entry.labelled_positions and settings.layout != "boards"
    )


def _puzzle(entry: Entry, settings: Settings) -> Puzzle:
    size, goal = settings.size, settings.goal
    with at_line(entry.line):
        if size and entry.shape and size != entry.shape:
            raise InputError("the board is {}x{}, not {}x{}".format(*entry.shape, *size))
        puzzle = make_puzzle(entry.tiles, entry.shape or size, entry.goal or goal)
        if _has_positions(entry, settings):
            its_goal = inverse(puzzle.goal) if isinstance(entry.goal, tuple) else puzzle.goal
            puzzle = replace(puzzle, board=inverse(puzzle.board), goal=its_goal)
        if goal and puzzle.goal != make_goal(goal, puzzle.rows, puzzle.cols):
            raise InputError(f"the file states its own goal, {goal_name(puzzle)}, not {goal}")
    return replace(puzzle, cost=settings.cost)


def inverse(cells: Board) -> Board:
    """The tile in each cell, from the cell of each tile; or the other way round."""
    return tuple(sorted(range(len(cells)), key=cells.__getitem__))
