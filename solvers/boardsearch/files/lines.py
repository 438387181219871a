"""Errors that name a line of a file."""

from collections.abc import Iterator
from contextlib import contextmanager

from boardsearch.base.errors import InputError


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
