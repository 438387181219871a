"""The record that every plain-text layout is parsed into."""

from dataclasses import dataclass

from boardsearch.tiles.instance import Board, Shape


@dataclass(frozen=True, slots=True)
class Entry:
    """A board as a file gives it, not yet checked. None means that the file does not say."""

    line: int
    tiles: Board
    shape: Shape | None = None
    goal: Board | None = None
    id: str | None = None
    optimal_length: int | None = None
