"""The report's pages, from their templates."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from importlib.resources import files

import jinja2
import pandas as pd
from markupsafe import Markup, escape

from boardbench import provenance
from boardbench.analysis.reduction import FAILURES
from boardbench.contract import package_of
from boardbench.presentation.reading import StoredStudy
from boardbench.presentation.table import Table
from boardbench.presentation.wording import listed
from boardbench.report import overview
from boardbench.report.chapter import Chapter
from boardbench.report.feedback import drawn, pages_of
from boardbench.report.glossary import Glossary
from boardbench.report.headline import NAME_END, NAME_START
from boardsearch.base.notation import format_bytes, format_count
from boardsearch.core.result import ANSWERED, FAULTY, Status

TABLE_FORMATS = ("csv", "md", "tex")
_ENDINGS = {
    Status.GAVE_UP: "gave up",
    Status.TIME_LIMIT: "reached the time limit",
    Status.NODE_LIMIT: "reached a node limit",
    Status.MEMORY_LIMIT: "reached the memory limit",
    Status.INVALID: "gave an invalid answer",
    Status.ERROR: "ended in an error",
}
_UNKNOWN = "not recorded"
_LONGEST_WORD = 40  # style.css breaks a longer one
_LETTERS_BETWEEN_COLUMNS = 2


@dataclass
class Site:
    """Gathers what the pages show."""

    study: StoredStudy
    glossary: Glossary
    chapters: list[Chapter] = field(default_factory=list)
    cpus: set[str] = field(default_factory=set)

    def files(
        self,
        general: Mapping[str, Table],
        endings: Mapping[str, pd.DataFrame],
        drawings: Mapping[str, str],
    ) -> Iterator[tuple[str, str]]:
        """Yield (name, text) per file, front page last. `endings` are from `overview.endings`."""
        environment = self._environment(drawings)
        assets = files(__package__ or "") / "templates"
        for asset in sorted(assets.iterdir(), key=lambda asset: asset.name):
            if asset.name.endswith((".css", ".js")):
                yield asset.name, asset.read_text("utf-8")
        for problem, folder in {one.problem: one.folder for one in self.chapters}.items():
            script = files(package_of(folder)) / "board.js"
            yield f"board-{problem}.js", script.read_text("utf-8")
        feedback = [part for chapter in self.chapters for part in chapter.feedback]
        solver_pages = pages_of(feedback, self.study.facts.plugins)
        for path, solver_page in solver_pages.items():
            yield path, environment.get_template("solver.html.j2").render(page=solver_page)
        for chapter in self.chapters:
            yield f"data/{chapter.anchor}.js", chapter.explorer.script
            ended = endings[chapter.title].sum()
            page = environment.get_template("experiment.html.j2").render(
                chapter=chapter, tally=_tally(ended), faulty=int(ended[list(FAULTY)].sum())
            )
            yield chapter.page, page
        glossary = environment.get_template("glossary.html.j2").render(glossary=self.glossary)
        yield "glossary.html", glossary
        front_page = environment.get_template("index.html.j2").render(
            tally=_tally(pd.concat(endings).sum()),
            unanswered=overview.endings_table(endings),
            provenance=self._provenance(),
            solver_pages=solver_pages,
            **general,
        )
        yield "index.html", front_page

    def _environment(self, drawings: Mapping[str, str]) -> jinja2.Environment:
        """The template environment, with the variables that every page uses."""
        environment = jinja2.Environment(
            loader=jinja2.PackageLoader(__package__ or ""),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        environment.filters["with_names"] = _with_names
        environment.filters["drawn"] = drawn
        environment.filters["least_letters"] = _least_letters
        environment.globals |= {
            "study": self.study,
            "chapters": self.chapters,
            "pages": {
                "index.html": "Overview",
                **{chapter.page: chapter.title for chapter in self.chapters},
                "index.html#unsolved": "Unsolved runs",
                "index.html#provenance": "Provenance",
                "glossary.html": "Glossary",
            },
            "drawings": {stem: Markup(markup) for stem, markup in drawings.items()},
            "endings": _ENDINGS,
            "table_formats": TABLE_FORMATS,
            "result_files": [file.name for file in self.study.layout.result_files if file.exists()],
        }
        return environment

    def _provenance(self) -> dict[str, str]:
        facts = self.study.facts
        config = self.study.ran_with or self.study.config
        machines = facts.machines

        def distinct(key: str) -> list[str]:
            return sorted({machine[key] for machine in machines})

        dates = distinct("date")
        seeds = str(config.seed)
        for name, given in config.instance_sets.items():
            if isinstance(given, dict) and "seed" in given:
                seeds += f"; set {name}: {given['seed']}"
        if not self.study.ran_with:
            seeds += " (as the config now says)"
        found = {
            "Date": " to ".join(dict.fromkeys(dates[:1] + dates[-1:])),
            "System": "; ".join(distinct("system")),
            "CPU": "; ".join(sorted(self.cpus)),
            "Cores": listed(map(str, distinct("cores"))),
            "Memory": listed(format_bytes(int(amount)) for amount in distinct("memory")),
            "Seeds": seeds,
            "Run with": _versions(facts.versions),
            "Drawn with": _versions(provenance.versions(provenance.DRAWING)),
            "Code": f"Source hash {facts.code or _UNKNOWN}. Each run has its solver's own in "
            "the column code_version.",
        }
        return {term: text or _UNKNOWN for term, text in found.items()}


def _versions(versions: Mapping[str, str]) -> str:
    return ", ".join(f"{name} {version}" for name, version in versions.items())


def _tally(counts: pd.Series) -> str:
    """How some runs ended, in a sentence or two."""
    total = int(counts.sum())
    answered = int(counts[list(ANSWERED)].sum())
    if total == answered:
        subject = "The one run" if total == 1 else f"All {total:,} runs"
        return f"{subject} gave an answer."
    others = listed(
        f"{counts[status]:,} {_ENDINGS[Status(status)]}" for status in FAILURES if counts[status]
    )
    sound = " None was invalid or ended in an error." if not counts[list(FAULTY)].any() else ""
    return f"Of {format_count(total, 'run')}, {answered:,} gave an answer; {others}.{sound}"


def _with_names(sentence: str) -> Markup:
    """A sentence as HTML, with the solvers' names in bold, since names have commas of their own."""
    text = str(escape(sentence))
    return Markup(text.replace(NAME_START, '<b class="name">').replace(NAME_END, "</b>"))


def _least_letters(table: Table) -> int:
    """About how many characters wide a table is if no word or number in it is broken.

    Without a script to split a wide table, the printed page sizes its type by this.
    """
    total = 0
    for position, column in enumerate(table.columns):
        pieces = column.heading.split()
        for row in table.rows:
            text = row.cells[position].text
            pieces += text.split() if column.is_text else [text]
        total += min(max(map(len, pieces), default=0), _LONGEST_WORD) + _LETTERS_BETWEEN_COLUMNS
    return total
