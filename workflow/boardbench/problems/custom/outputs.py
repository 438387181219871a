"""A user's problem has just the figures and tables that every problem has."""

from collections.abc import Iterator
from typing import Any

from boardbench.config.model import FigureRequest, Request
from boardbench.presentation.section import Section

FIGURES: dict[str, Any] = {}
TABLES: dict[str, Any] = {}


def automatic(section: Section) -> Iterator[Request]:
    """What to make unless the config chooses."""
    if "depth" in section.by and section.runs.depth.notna().any():
        metric = section.rank_by
        yield FigureRequest(name=f"{metric.slug}-by-depth", kind="line", x="depth", y=metric.name)
