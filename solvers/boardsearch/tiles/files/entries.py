"""What every layout is parsed into, and the user's settings for reading it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from boardsearch.core.errors import InputError
from boardsearch.core.notation import parse_whole
from boardsearch.tiles.instance import Board, Shape

LAYOUTS = ("auto", "boards", "positions", "start_goal")
LENGTH_WORDS = ("optimal_length", "optimal", "dist", "distance", "length", "len", "moves", "depth")
UNKNOWN = ("", "na", "n/a", "nan", "null", "none", "-", "?")

_GOAL_LABEL = re.compile(r"\W*(goal|target|final|end|to)([\W_]*(state|board))?\W*", re.IGNORECASE)


@dataclass(frozen=True)
class Settings:
    """The arguments of `read`, checked."""

    size: Shape | None
    goal: str | None
    cost: str
    layout: str
    column: str | None


@dataclass(frozen=True, slots=True)
class Entry:
    """A list of numbers as a file gives it, not yet checked. None means the file does not say."""

    line: int
    tiles: Board
    shape: Shape | None = None
    goal: Board | str | None = None  # its tiles or its name
    id: str | None = None
    optimal_length: int | None = None
    labelled_positions: bool = False


def is_board(tiles: Sequence[int | None], lowest: int = 0) -> bool:
    """Whether each number from `lowest` on is there once."""
    return set(tiles) == set(range(lowest, lowest + len(tiles)))


def stated_length(text: str, column: str) -> int | None:
    """The optimal length in a field, or None if the field says that it is unknown."""
    try:
        return None if text.lower() in UNKNOWN else parse_whole(re.sub(",0+$", "", text))
    except InputError as error:
        raise InputError(f"{column}: {error}") from None


def is_goal_label(text: str) -> bool:
    """Whether an id or a line, such as `Goal state:`, says that its board is the goal."""
    return bool(_GOAL_LABEL.fullmatch(text))
