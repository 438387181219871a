"""A chapter: the finding, figures and tables that the report shows for one section."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

from boardbench.config.model import FigureRequest, Request, TableRequest
from boardbench.figures.figure import Figure
from boardbench.presentation.escaping import file_names
from boardbench.presentation.section import NothingToShowError, Section
from boardbench.presentation.table import Table
from boardbench.presentation.wording import listed, seconds
from boardbench.report import kinds
from boardbench.report.explorer import Explorer, explorer_of
from boardbench.report.findings import Finding, finding_of
from boardsearch.base.notation import format_count

Asked = TypeVar("Asked", bound=Request)
Made = TypeVar("Made")


@dataclass
class Chapter:
    """One section's part of the report. Figures and tables are keyed by file stem, main first."""

    title: str
    anchor: str
    problem: str
    folder: str  # the problem's folder in `problems/`, which has the script that draws instances
    question: str | None
    finding: Finding
    ranking: Table
    about: dict[str, str]
    explorer: Explorer
    alerts: list[str] = field(default_factory=list)
    figures: dict[str, Figure] = field(default_factory=dict)
    tables: dict[str, Table] = field(default_factory=dict)
    # The solution counts are the experiment's answer, so they are shown whatever tables are chosen.
    counts: Table | None = None
    ranking_figure: Figure | None = None  # only the site has it

    @property
    def ranking_stem(self) -> str:
        """The name of the ranking table's files."""
        return f"{self.anchor}--{kinds.RANKING_TABLE.name}"

    @property
    def page(self) -> str:
        """The name of the chapter's page in the report's folder."""
        return f"experiment-{self.anchor}.html"


def chapter_of(section: Section, anchor: str, progress: Callable[[str], None]) -> Chapter:
    """Build a chapter. A figure or table with no data is omitted, with an alert if requested."""
    progress("the findings")
    chapter = Chapter(
        section.title,
        anchor,
        section.problem,
        section.folder,
        section.view.description,
        finding_of(section),
        kinds.make_table(section, kinds.RANKING_TABLE),
        _about(section),
        explorer_of(section),
    )

    def make_all(
        requests: Iterable[Asked], make: Callable[[Section, Asked], Made], chosen: bool
    ) -> dict[str, Made]:
        made = {}
        by_name = {request.name: request for request in requests}
        for name, stem in file_names(by_name).items():
            what = "figure" if isinstance(by_name[name], FigureRequest) else "table"
            progress(f"the {what} {stem}")
            try:
                made[f"{anchor}--{stem}"] = make(section, by_name[name])
            except NothingToShowError as lack:
                if chosen:
                    chapter.alerts.append(
                        f"The {what} {name} of {section.title} is not made: {lack}."
                    )
        return made

    view = section.view
    chapter.figures = make_all(
        kinds.figure_requests(section), kinds.make_figure, view.figures is not None
    )
    chapter.tables = make_all(
        kinds.table_requests(section), kinds.make_table, view.tables is not None
    )
    with suppress(NothingToShowError):
        chapter.counts = kinds.make_table(section, TableRequest(name="counts", kind="counts"))
    if view.figures != ():
        with suppress(NothingToShowError):
            chapter.ranking_figure = kinds.make_figure(section, kinds.RANKING_FIGURE)
    cpus = sorted(section.runs.cpu.dropna().unique())
    if len(cpus) > 1:
        chapter.alerts.append(
            f"The times of {section.title} come from different CPUs ({'; '.join(cpus)}), "
            "so only those that were taken in turns can be compared. For the others, run it "
            "again with --forceall on one kind."
        )
    return chapter


def _about(section: Section) -> dict[str, str]:
    """The terms and texts of the page's list "How it was run"."""
    runs = section.runs
    instances = format_count(runs.instance_row.nunique(), "instance")
    sizes = listed(runs["size"].cat.categories)
    sets = listed(runs["set"].cat.categories)
    if not runs.rows.any():  # the sizes are plain numbers
        sizes = f"size {sizes}"
    about = {
        "Problem": section.about.description,
        "Instances": f"{instances} of {sizes}. Sets: {sets}.",
        "Solvers": f"{listed(section.names.values(), 30)}. {section.left_out(reasons=True)}",
        "Ranking": f"By {section.rank_by.noun}. The baseline is {section.names[section.baseline]}.",
        "Limits": section.conditions,
    }
    if section.about.has_shortest:
        about["Audits"] = _audits(section)
    about["Time"] = (
        f"The searches took {seconds(runs.time.sum())} in all. Set-up time is left out of "
        "every time shown. Compiling, loading tables and warming up took "
        f"{seconds(runs.setup.sum())} in all, and up to {seconds(runs.setup.max())} for one run. "
        f"Building the tables beforehand is left out too. {section.timing_note}"
    )
    return about


def _audits(section: Section) -> str:
    """How far the claims of the heuristics were tested."""
    if section.experiment.audits is None:
        return "These results do not record whether an audit covered every state or a sample."
    heuristics = defaultdict[tuple[str, int, bool], list[str]](list)
    for scope in section.experiment.audits:
        if scope.problem == section.problem:
            heuristics[scope.size, scope.states, scope.exhaustive].append(scope.heuristic)
    if not heuristics:
        return "No heuristic here has passed an audit."
    sentences = []
    for (size, states, exhaustive), names in heuristics.items():
        extent = "all" if exhaustive else "a sample of"
        sentences.append(f"Size {size}, on {extent} {states:,} states: {listed(names, 30)}.")
    if not all(exhaustive for *_, exhaustive in heuristics):
        sentences.append("A sample can refute a claim to be admissible, but cannot prove it.")
    return " ".join(sentences)
