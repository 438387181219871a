"""The pipeline: config → plan → instances → runs → tables → figures → report."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from boardbench.results import Results

__all__ = ["load"]


def load(folder: str | Path = "results", config: str | Path | None = None) -> "Results":
    """Open the results in a folder, of any format version.

    They are shown as the config that they were run with says, unless `config` names another.
    """
    from boardbench.results import Results  # only now: every job imports this package

    return Results(folder, config)
