"""Warns of a file that has a likely second reading. The first reading stands."""

import re
from collections.abc import Sequence
from dataclasses import replace

from boardsearch.files.notes import FileLog
from boardsearch.files.reading import Found
from boardsearch.tiles.files.entries import Entry, Settings, is_goal_label
from boardsearch.tiles.files.puzzles import Stated, inverse
from boardsearch.tiles.instance import GOALS, Puzzle, goal_name, make_goal
from boardsearch.tiles.parity import is_solvable

_GOAL_NAME = re.compile("|".join(GOALS).replace("_", "[ _-]"), re.IGNORECASE)
_MAY_BE_PAIRS = "this was read as a puzzle of its own, but may be the goal of the board before it"


def about_text(
    texts: Sequence[str],
    title: str,
    entries: Sequence[Entry],
    found: Found[Stated],
    settings: Settings,
    log: FileLog,
) -> None:
    """Log each doubt that the settings have not settled. `title` is just above the boards."""
    first, puzzles = entries[0], [puzzle for _, _, (puzzle, _) in found]
    if settings.goal is None and first.goal is None and settings.layout != "start_goal":
        _check_named_goal(texts[: first.line], puzzles[0], log)
    if settings.layout != "auto":
        return
    if any(entry.labelled_positions and _has_two_senses(entry) for entry in entries):
        text = "the lists were read as the cell of each tile, but may give the tile in each cell"
        log.doubt(first.line, text, ("layout", "boards"))
    elif any(_labelled_goals(entries, title)):
        about_labels(entries, found, log, title)
    elif len(entries) > 1 and not first.shape and first.tiles == tuple(sorted(first.tiles)):
        text = "this was read as a board, but may only number the columns; if so, put # before it"
        log.doubt(first.line, text)
    elif _may_be_pairs(entries, puzzles, settings):
        log.doubt(entries[1].line, _MAY_BE_PAIRS, ("layout", "start_goal"))


def about_labels(
    entries: Sequence[Entry], found: Found[Stated], log: FileLog, title: str = ""
) -> None:
    """Warn of a puzzle whose id or title says that it is a goal."""
    labelled = _labelled_goals(entries, title)
    if labelled == [False, True] * (len(entries) // 2) and any(labelled):
        log.doubt(entries[1].line, _MAY_BE_PAIRS, ("layout", "start_goal"))
    elif any(labelled):
        line, _, (puzzle, _) = found[labelled.index(True)]
        goal = goal_name(replace(puzzle, goal=puzzle.board)).replace(" ", ",")
        text = "this was read as a puzzle, but by its label it may be the goal and need deleting"
        log.doubt(line, text, ("goal", goal))


def _labelled_goals(entries: Sequence[Entry], title: str) -> list[bool]:
    labelled = [is_goal_label(entry.id or "") for entry in entries]
    labelled[0] |= is_goal_label(title)
    return [label and entry.goal is None for label, entry in zip(labelled, entries, strict=True)]


def _check_named_goal(top: Sequence[str], puzzle: Puzzle, log: FileLog) -> None:
    """A title or a comment may name the goal."""
    for line, text in enumerate(top, 1):
        if match := _GOAL_NAME.search(text):
            name = re.sub("[ -]", "_", match[0].lower())
            warned = any(doubt.option == ("goal", name) for doubt in log.doubts)
            if not warned and make_goal(name, puzzle.rows, puzzle.cols) != puzzle.goal:
                log.doubt(line, f"this mentions {name}, which may be the goal", ("goal", name))
            return


def _has_two_senses(entry: Entry) -> bool:
    lists = [one for one in (entry.tiles, entry.goal) if isinstance(one, tuple)]
    return any(inverse(one) != one for one in lists)


def _may_be_pairs(entries: Sequence[Entry], puzzles: Sequence[Puzzle], settings: Settings) -> bool:
    """Whether every second board looks like a goal, or there are just two. Ids rule it out."""
    if len(entries) % 2 or any(e.goal or e.optimal_length is not None for e in entries):
        return False
    starts, ends = puzzles[::2], puzzles[1::2]
    if any(a.shape_and_goal != b.shape_and_goal for a, b in zip(starts, ends, strict=True)):
        return False
    if entries[1].id:
        return False
    if all(map(_is_a_goal, ends)) or (len(ends) > 1 and len({end.board for end in ends}) == 1):
        return True
    connected = is_solvable(replace(starts[0], goal=ends[0].board))
    return len(ends) == 1 and settings.goal is None and connected


def _is_a_goal(puzzle: Puzzle) -> bool:
    named = [make_goal(name, puzzle.rows, puzzle.cols) for name in GOALS]
    return puzzle.board in (puzzle.goal, *named)
