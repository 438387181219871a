"""The record that every file format is parsed into, and errors that name a line."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from boardsearch.core.errors import InputError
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


class LineError(InputError):
    """A fault at a line of a file."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


@contextmanager
def at_line(line: int) -> Iterator[None]:
    """Attach this line number to any InputError raised in the block that has none yet."""
    try:
        yield
    except LineError:
        raise
    except InputError as error:
        raise LineError(line, str(error)) from None
