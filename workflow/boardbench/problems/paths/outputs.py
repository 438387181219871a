"""A user's problem has just the figures and tables that every problem has."""

from collections.abc import Callable, Iterator

from boardbench.config.model import FigureRequest, Request, TableRequest
from boardbench.figures.figure import Figure
from boardbench.presentation.section import Section
from boardbench.presentation.table import Table

FIGURES: dict[str, Callable[[Section, FigureRequest], Figure]] = {}
TABLES: dict[str, Callable[[Section, TableRequest], Table]] = {}


def automatic(section: Section) -> Iterator[Request]:
    """The figures to add to the usual ones, unless the config lists its own."""
    if "depth" in section.by and section.runs.depth.notna().any():
        metric = section.rank_by
        yield FigureRequest(name=f"{metric.slug}-by-depth", kind="line", x="depth", y=metric.name)
