"""Keeps standard output for results alone."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO


@contextmanager
def results_stream() -> Iterator[TextIO]:
    """Yield the real standard output. Other output, such as a plug-in's, goes to stderr."""
    sys.stdout.flush()
    with os.fdopen(os.dup(1), "w", errors="backslashreplace") as results, warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: warn(str(message))
        os.dup2(2, 1)
        try:
            yield results
        finally:
            sys.stdout.flush()
            os.dup2(results.fileno(), 1)


def warn(message: str) -> None:
    """Print a warning on stderr."""
    print(f"Warning: {message}", file=sys.stderr, flush=True)
