"""A chapter: the finding, figures and tables that the report shows for one section."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from boardbench.config.model import TableRequest
from boardbench.figures.figure import Figure
from boardbench.presentation.escaping import file_names
from boardbench.presentation.section import NothingToShowError, Section
from boardbench.presentation.table import Table
from boardbench.presentation.wording import listed, seconds
from boardbench.report import joint, kinds
from boardbench.report.explorer import Explorer, explorer_of
from boardbench.report.feedback import Feedback, feedback_of
from boardbench.report.findings import Finding, finding_of
from boardbench.report.numbers import definitions
from boardsearch.base.notation import format_count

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
    numbers: str  # its part of numbers.tex
    feedback: list[Feedback]  # for each solver's page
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


@dataclass
class JointPart:
    """The figures and tables that span an experiment's problems. Each of its pages shows them."""

    figures: dict[str, Figure]
    tables: dict[str, Table]
    alerts: list[str]


@dataclass
class _Outputs:
    """Makes figures and tables, and gathers an alert for each chosen one that has no data."""

    title: str
    anchor: str
    progress: Callable[[str], None]
    alerts: list[str] = field(default_factory=list)

    def make(
        self, what: str, makers: Mapping[str, Callable[[], Made]], is_chosen: bool
    ) -> dict[str, Made]:
        made = {}
        for name, stem in file_names(makers).items():
            self.progress(f"the {what} {stem}")
            try:
                made[f"{self.anchor}--{stem}"] = makers[name]()
            except NothingToShowError as lack:
                if is_chosen:
                    self.alerts.append(f"The {what} {name} of {self.title} is not made: {lack}.")
        return made


def joint_part(
    sections: Sequence[Section], anchor: str, progress: Callable[[str], None]
) -> JointPart:
    """The joint figures and tables of one experiment's sections."""
    outputs = _Outputs(sections[0].experiment.name, anchor, progress)
    figures = {
        requests[0].name: partial(joint.joint_figure, sections, requests)
        for requests in joint.requests_of(sections, lambda section: section.view.figures)
    }
    tables = {
        requests[0].name: partial(joint.joint_table, sections, requests)
        for requests in joint.requests_of(sections, lambda section: section.view.tables)
    }
    return JointPart(
        outputs.make("figure", figures, is_chosen=True),
        outputs.make("table", tables, is_chosen=True),
        outputs.alerts,
    )


def chapter_of(section: Section, anchor: str, progress: Callable[[str], None]) -> Chapter:
    """Build a chapter. A figure or table with no data is omitted, with an alert if requested."""
    progress("the findings")
    ranking = kinds.make_table(section, kinds.RANKING_TABLE)
    chapter = Chapter(
        section.title,
        anchor,
        section.problem,
        section.folder,
        section.view.description,
        finding_of(section),
        ranking,
        _about(section),
        explorer_of(section),
        definitions(section, ranking.data),
        feedback_of(section, ranking),
    )

    view = section.view
    outputs = _Outputs(section.title, anchor, progress)
    makers: dict[str, Callable[[], Any]] = {}
    for figure in kinds.figure_requests(section):
        if not view.is_joint(figure):
            makers[figure.name] = partial(kinds.make_figure, section, figure)
    chapter.figures = outputs.make("figure", makers, is_chosen=view.figures is not None)
    makers = {}
    for table in kinds.table_requests(section):
        if not view.is_joint(table):
            makers[table.name] = partial(kinds.make_table, section, table)
    chapter.tables = outputs.make("table", makers, is_chosen=view.tables is not None)
    chapter.alerts += outputs.alerts
    with suppress(NothingToShowError):
        chapter.counts = kinds.make_table(section, TableRequest(name="counts", kind="counts"))
    if view.figures != ():
        with suppress(NothingToShowError):
            chapter.ranking_figure = kinds.make_figure(section, kinds.RANKING_FIGURE)
    if view.rank_by and view.rank_by != section.name_of(section.rank_by):
        chapter.alerts.append(
            f"No run of {section.title} has a counter called {view.rank_by}, so it is ranked by "
            f"{section.rank_by.noun}."
        )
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
