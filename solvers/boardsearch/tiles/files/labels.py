"""Gives each start the goal that a label, or the layout start_goal, assigns to it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from boardsearch.files.lines import LineError, at_line
from boardsearch.tiles.files.entries import Entry
from boardsearch.tiles.files.settings import Settings
from boardsearch.tiles.instance import check_same_shape

POSITIONS = re.compile(r"(starting|goal)\W+positions|(for|of) each tile", re.IGNORECASE)

_GOAL = re.compile(
    r"\W*(goal|target|final)([\W_]*(state|board|configuration|positions?( for each tile)?))?"
    r"( is|_?\d+| \d+:)?\W*",
    re.IGNORECASE,
)


def is_goal_label(text: str) -> bool:
    """Whether an id or a line, such as `Goal state:`, says that its board is the goal."""
    return bool(_GOAL.fullmatch(text))


def with_goals(entries: Sequence[Entry], settings: Settings) -> list[Entry]:
    """The entries that are starts. An entry that is a goal becomes the goal of its start."""
    loose = [entry for entry in entries if entry.goal is None]
    goals = [entry for entry in loose if _is_called_goal(entry, settings)]
    if not goals and settings.layout != "start_goal":
        return list(entries)
    if goals == loose[::2] and len(loose) == 2 * len(goals):  # each goal comes before its start
        loose[::2] = loose[1::2]
        loose[1::2] = goals
    if goals and goals != loose[1::2]:
        raise LineError(
            goals[0].line,
            "this board is labelled as a goal, but the file is not starts and goals in turn; "
            f"give it as {settings.spell('goal', 'BOARD')}, and all its lines to "
            f"{settings.spell('skip', 'LINES')}; or give {settings.spell('layout', 'boards')} "
            "if the label is only the board's id",
        )
    if len(loose) % 2:
        raise LineError(loose[-1].line, "the boards are starts and goals, but no goal follows this")
    paired = [entry for entry in entries if entry.goal is not None]
    for start, goal in zip(loose[::2], loose[1::2], strict=True):
        with at_line(goal.line):
            check_same_shape(goal.shape, start.shape)
        # If the goal's id is a label such as `goal`, then the start's id is only a label too.
        name = None if is_goal_label(goal.id or "") else start.id
        paired.append(replace(start, goal=goal.tiles, id=name))
    return sorted(paired, key=lambda entry: entry.line)


def _is_called_goal(entry: Entry, settings: Settings) -> bool:
    """Whether the line above a board, or its id, says that it is a goal."""
    id_is_label = settings.layout in ("auto", "start_goal") and is_goal_label(entry.id or "")
    return id_is_label or is_goal_label(entry.label)
