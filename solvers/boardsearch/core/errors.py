"""Errors whose message is written for the user, and needs no traceback."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """A board, name, value or file cannot be used. The message says why."""


class PluginError(InputError):
    """A plug-in misbehaved. The message points at its line or value."""


def unknown(kind: str, name: object, choices: Iterable[str]) -> InputError:
    """The error for a name that does not exist, with the nearest one that does."""
    known = list(choices)
    message = f"unknown {kind} {str(name)!r}"
    if not known:
        return InputError(f"{message}; there are none")
    if nearest := difflib.get_close_matches(str(name).lower(), known, n=1, cutoff=0.5):
        return InputError(f"{message}; did you mean {nearest[0]!r}?")
    return InputError(f"{message}; choose from {', '.join(known)}")
