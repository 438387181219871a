"""Keeps what a user's code prints off the terminal, and within a bounded file."""

import os
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path

_MOST_BYTES = 100_000
_TRIM_SECONDS = 0.1
_START_LINES = 20
_START_CHARACTERS = 2000


@contextmanager
def logging_to(path: Path) -> Iterator[None]:
    """Send all output of this process and its children to a file, which keeps only its start."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # In append mode, a writer goes on at the file's end after the file has been trimmed.
    log = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND, 0o666)
    has_ended = threading.Event()

    def trim() -> None:
        if os.fstat(log).st_size > _MOST_BYTES:
            os.ftruncate(log, _MOST_BYTES)

    def keep_trimming() -> None:
        while not has_ended.wait(_TRIM_SECONDS):
            trim()

    trimmer = threading.Thread(target=keep_trimming, daemon=True)
    trimmer.start()
    try:
        with _redirected(log):
            yield
    finally:
        has_ended.set()
        trimmer.join()
        trim()
        if os.fstat(log).st_size == _MOST_BYTES:
            os.write(log, b"\nThe rest of the output was dropped.\n")
        os.close(log)


@contextmanager
def capturing() -> Iterator[StringIO]:
    """When the block has ended, the value has the start of all output within the block."""
    start = StringIO()
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "output")
        try:
            with logging_to(log):
                yield start
        finally:
            start.write(start_of(log))


@contextmanager
def silenced() -> Iterator[None]:
    """Drop all output of this process and its children."""
    with Path(os.devnull).open("wb") as nowhere, _redirected(nowhere.fileno()):
        yield


@contextmanager
def _redirected(target: int) -> Iterator[None]:
    """Point the standard output and error, of Python and of the process, at a file descriptor."""
    sys.stdout.flush()
    sys.stderr.flush()
    usual = {number: os.dup(number) for number in (1, 2)}
    for number in usual:
        os.dup2(target, number)
    # Each line is written at once, so it is not lost if the process is killed. The stream is left
    # open, since a logging handler that a plug-in makes may keep it.
    stream = open(  # noqa: SIM115
        2, "w", buffering=1, encoding="utf-8", errors="backslashreplace", closefd=False
    )
    try:
        with redirect_stdout(stream), redirect_stderr(stream):
            yield
    finally:
        if not stream.closed:
            stream.flush()
        for number, saved in usual.items():
            os.dup2(saved, number)
            os.close(saved)


def start_of(log: Path) -> str:
    """The first lines of a log, ending in an ellipsis if it has more. Empty if there is no log."""
    if not log.exists():
        return ""
    with log.open(encoding="utf-8", errors="replace") as file:
        text = file.read(_START_CHARACTERS + 1)
    start = "".join(text[:_START_CHARACTERS].splitlines(keepends=True)[:_START_LINES])
    return start.rstrip() if start == text else f"{start.rstrip()}\n…"
