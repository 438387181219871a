"""Messages that point at the line of a plug-in that failed."""

import inspect
import traceback
from collections.abc import Callable
from typing import Any

from boardsearch.core.errors import PluginError


def file_of(function: Callable[..., Any]) -> str:
    """The file in which a function is defined, beneath any decorators."""
    return str(inspect.unwrap(function).__code__.co_filename)


def place_of(function: Callable[..., Any]) -> str:
    """Where a function is defined."""
    return f"{file_of(function)}, line {inspect.unwrap(function).__code__.co_firstlineno}"


def blame(error: BaseException, filename: str, doing: str) -> PluginError:
    """An exception as a message, placed at the last line of `filename` that it passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [(frame.lineno, frame.line) for frame in frames if frame.filename == filename]
    reason = f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename == filename:
        lines.append((error.lineno, (error.text or "").strip()))
        reason = f"{type(error).__name__}: {error.msg}"
    if not lines:
        return PluginError(f"{filename}: {doing} raised {reason}")
    number, text = lines[-1]
    return PluginError(f"{filename}, line {number} (`{text}`): {doing} raised {reason}")
