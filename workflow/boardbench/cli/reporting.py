"""`boardbench report`."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from boardbench.cli.output import warn
from boardbench.cli.studies import ConfigFile, default_config
from boardsearch.base.machine import usable_cpus
from boardsearch.base.notation import parse_path

_PAUSE_SECONDS = 3  # between lines of progress, off a terminal


def report(
    config: ConfigFile = None,
    results: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Default: the config's `results`.")
    ] = None,
) -> None:
    """Redraw the figures, tables and pages from the stored runs. No solver is run."""
    from boardbench.config.model import Config
    from boardbench.config.source import read_source
    from boardbench.presentation.reading import StoredStudy
    from boardbench.report.writing import write_report
    from boardbench.store import publishing
    from boardbench.store.layout import Layout
    from boardbench.study import findings_lines

    source = read_source([config or default_config()])
    with source.explaining():
        layout = Layout(parse_path(results or Config.parse(source.values).results))
    study = StoredStudy(layout, source)
    with _progress() as show:
        written = write_report(study, min(4, usable_cpus()), show)
    if not study.has_its_own_config:
        publishing.disown(layout)
    for alert in (*study.alerts, *written.alerts):
        warn(alert)
    print(*study.notes, *findings_lines(written.findings, layout, sys.stdout), sep="\n")


@contextmanager
def _progress() -> Iterator[Callable[[str], None]]:
    """Yield a function that shows the current step: in place on a terminal, else now and then."""
    terminal = sys.stderr.isatty()
    due = time.monotonic() + _PAUSE_SECONDS

    def show(step: str) -> None:
        nonlocal due
        if terminal:
            print(f"\r\x1b[KThe report is {step[:64]}", end="", file=sys.stderr, flush=True)
        elif time.monotonic() > due:
            due = time.monotonic() + _PAUSE_SECONDS
            print(f"The report is {step}", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        print("\r\x1b[K" if terminal else "", end="", file=sys.stderr, flush=True)
