"""Progress bars, shown only on a terminal."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from boardsearch.cache.tables import while_building


@contextmanager
def table_bars(stream: TextIO) -> Iterator[None]:
    """Show a progress bar for each table built in the block, or one line if not on a terminal."""
    bar: Any = None

    def show(title: str, fraction: float) -> None:
        nonlocal bar
        if not stream.isatty():
            if fraction == 0:
                print(f"Building {title}", file=stream, flush=True)
            return
        if bar is None:
            from rich.console import Console
            from rich.progress import Progress

            bar = Progress(console=Console(file=stream), transient=True, redirect_stdout=False)
            bar.add_task(f"Building {title}", total=1)
            bar.start()
        bar.update(bar.task_ids[0], completed=fraction)
        if fraction == 1:
            bar.stop()
            bar = None

    token = while_building.set(show)
    try:
        yield
    finally:
        while_building.reset(token)
        if bar is not None:
            bar.stop()
