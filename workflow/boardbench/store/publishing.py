"""Keeps track of the published files, so that old ones can be removed and no others."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from boardbench.store.layout import Layout
from boardsearch.storage import replacing


def withdraw(layout: Layout) -> None:
    """Remove the page, figures and tables that boardbench last wrote here."""
    if not layout.manifest.exists():
        return
    files = [layout.page, *(layout.root / name for name in json.loads(layout.manifest.read_text()))]
    for file in files:
        file.unlink(missing_ok=True)
    for folder in sorted({file.parent for file in files}, reverse=True):
        with suppress(OSError):  # it holds someone else's files
            folder.rmdir()
    layout.manifest.unlink()


def announce(layout: Layout, files: Iterable[Path]) -> None:
    """Record the files that are about to be written, so that a failed report can be removed."""
    with replacing(layout.manifest) as draft:
        draft.write_text(
            json.dumps([str(file.relative_to(layout.root)) for file in files], indent=0)
        )
