"""Errors whose message is written for the user, and needs no traceback."""

import difflib
import inspect
import linecache
import traceback
from collections.abc import Callable, Iterable, Sequence
from typing import Any


class InputError(ValueError):
    """A board, name, value or file cannot be used. The message says why."""


class PluginError(InputError):
    """A plug-in misbehaved. The message points at its line or value."""


def nearest(name: object, choices: Sequence[str], likeness: float = 0.5) -> str | None:
    """The choice of which a name may be a misspelling, or None if no choice is close.

    `likeness` is the least that will do, from 0 to 1.
    """
    matches = difflib.get_close_matches(str(name).lower(), choices, n=1, cutoff=likeness)
    return matches[0] if matches else None


def unknown(kind: str, name: object, choices: Iterable[str]) -> InputError:
    """The error for a name that does not exist, with the nearest one that does."""
    known = list(choices)
    message = f"unknown {kind} {str(name)!r}"
    if not known:
        return InputError(f"{message}; there are none")
    if meant := nearest(name, known):
        return InputError(f"{message}; did you mean {meant!r}?")
    return InputError(f"{message}; choose from {', '.join(known)}")


def file_of(function: Callable[..., Any]) -> str:
    """The file in which a function is defined, beneath any decorators."""
    return str(inspect.unwrap(function).__code__.co_filename)


def place_of(function: Callable[..., Any]) -> str:
    """The file and line at which a function is defined, for a message."""
    return f"{file_of(function)}, line {inspect.unwrap(function).__code__.co_firstlineno}"


def blame(
    error: BaseException, filename: str, doing: str, place: tuple[str, int] | None = None
) -> PluginError:
    """Turn an exception into a PluginError that quotes the user's line.

    That is the last line of `filename` in the traceback. If the traceback has no such line, as when
    compiled code raised, `place` gives the file and the line. `doing` names what raised.
    """
    frames = traceback.extract_tb(error.__traceback__)
    places = [(filename, frame.lineno) for frame in frames if frame.filename == filename]
    reason = f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename == filename:
        places.append((filename, error.lineno))
        reason = f"{type(error).__name__}: {error.msg}"
    file = filename
    number: int | None = None
    if places:
        file, number = places[-1]
    elif place:
        file, number = place
    if not number:
        return PluginError(f"{filename}: {doing} raised {reason}")
    text = linecache.getline(file, number).strip()
    return PluginError(f"{file}, line {number} (`{text}`): {doing} raised {reason}")
