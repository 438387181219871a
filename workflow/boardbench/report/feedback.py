"""The page of each solver, and of each plug-in file that has none, to hand back to its author.

Such a page needs no other file, and names no other solver.
"""

import base64
import io
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from markupsafe import Markup
from PIL import Image

from boardbench.presentation.escaping import file_names
from boardbench.presentation.section import Section
from boardbench.presentation.table import Column, Table
from boardbench.store.audits import Picture
from boardbench.store.descriptions import SolverInfo
from boardbench.store.plugin_files import PluginFile
from boardsearch.core.result import ANSWERED, Status
from boardsearch.search.defining import svg
from boardsearch.search.defining.world import words

_EXAMPLES = 5  # of a solver's runs that ended with one status, in one experiment
_LONGEST_START = 100  # numbers
_STARTS = ("board", "state")  # the columns of instances.parquet that may have an instance's start


@dataclass(frozen=True)
class FailedRun:
    """A run without an answer."""

    instance: str
    detail: str


@dataclass(frozen=True)
class Failures:
    """The runs of a solver that ended with one status."""

    status: Status
    count: int
    examples: list[FailedRun]


@dataclass(frozen=True)
class Feedback:
    """How one solver did in one experiment."""

    info: SolverInfo
    name: str
    experiment: str
    limits: str
    ranking: Table  # only its own rows
    runs: int
    failures: list[Failures]

    @property
    def identity(self) -> tuple[str, str, str]:
        """The same in every experiment. A label is not enough, since a config may choose it."""
        return self.info.label, self.info.problem, self.info.full_label


@dataclass
class Page:
    """What one page shows. It has no `parts` if it is about a file of which nothing ran."""

    title: str
    files: list[PluginFile]
    parts: list[Feedback] = field(default_factory=list)

    @property
    def printed(self) -> str:
        """The start of what the solver printed while it ran."""
        return next((part.info.printed for part in self.parts if part.info.printed), "")

    def without_folders(self, message: str) -> str:
        """A message that starts with one of the files, without the folders above the study's."""
        for plugin in self.files:
            folders, found, rest = message.partition("/" + plugin.file.replace("../", ""))
            if found and message.startswith("/") and ", line " not in folders:
                return plugin.file + rest
        return message


def feedback_of(section: Section, ranking: Table) -> list[Feedback]:
    """The feedback for each solver of a section."""
    failures = _failures(section)
    runs = section.runs.solver.value_counts()
    ranked = ranking.data.groupby("group")["rank"].transform("count")
    own_rows = ranking.data.assign(solvers=ranked).groupby("solver", observed=True)
    return [
        Feedback(
            info=section.solvers[key],
            name=section.names[key],
            experiment=section.title,
            limits=section.shared_limits,
            ranking=_own_ranking(ranking, rows),
            runs=int(runs[key]),
            failures=failures.get(key, []),
        )
        for key, rows in own_rows
    ]


def _own_ranking(ranking: Table, rows: pd.DataFrame) -> Table:
    columns = []
    for column in ranking.columns:
        if column.name == "rank":
            columns.append(Column("rank", "Rank", total="solvers"))
        elif column.name not in ("solver", "audit"):
            columns.append(column)
    shown = {name: values.loc[rows.index] for name, values in ranking.shown.items()}
    return replace(ranking, data=rows, columns=columns, shown=shown)


def _failures(section: Section) -> dict[str, list[Failures]]:
    """By solver: its runs without an answer, with the first few of each status as examples."""
    runs = section.runs
    failed = runs.loc[~runs.status.isin(ANSWERED), ["solver", "status", "size", "instance_row"]]
    if failed.empty:
        return {}
    by_ending = failed.groupby(["solver", "status"], observed=True)
    counts = by_ending.size()
    firsts = by_ending.head(_EXAMPLES)
    details = [run["detail"] or "" for run in section.stored(list(firsts.index), "detail")]
    firsts = firsts.assign(detail=details, described=_described(section, firsts))
    found: dict[str, list[Failures]] = {}
    for (solver, status), own in firsts.groupby(["solver", "status"], observed=True):
        examples = list(map(FailedRun, own.described, own.detail))
        failures = Failures(Status(status), int(counts[solver, status]), examples)
        found.setdefault(solver, []).append(failures)
    return found


def _described(section: Section, runs: pd.DataFrame) -> list[str]:
    """Each run's instance: its set and id, and then its start or else its size."""
    columns = [name for name in _STARTS if name in section.recorder.columns]
    stored = section.instances(list(runs.instance_row), "instance_set", "instance", *columns)
    texts = []
    for row, size in zip(stored, runs["size"], strict=True):
        start = row[columns[0]] if columns else None
        about = words(start) if start and len(start) <= _LONGEST_START else f"size {size}"
        texts.append(f"{row['instance_set']} {row['instance']} ({about})")
    return texts


def pages_of(feedback: Sequence[Feedback], plugins: Sequence[PluginFile]) -> dict[str, Page]:
    """The pages, by their paths within the site."""
    by_file = {plugin.file: plugin for plugin in plugins}
    uses = Counter(label for label, *_ in {part.identity for part in feedback})
    pages: dict[str, Page] = {}
    for part in feedback:
        label = part.info.label
        key = label if uses[label] == 1 else " ".join(dict.fromkeys(part.identity))
        files = [by_file[file] for file in part.info.files]
        pages.setdefault(key, Page(part.name, files)).parts.append(part)
    have_a_page = {file for part in feedback for file in part.info.files}
    for plugin in plugins:
        if plugin.detail and plugin.file not in have_a_page:
            pages[plugin.file] = Page(plugin.file, [plugin])
    stems = file_names(pages, only_ascii=False)  # they have the students' names
    return {f"solvers/{stem}.html": pages[key] for key, stem in stems.items()}


def drawn(picture: Picture) -> Markup:
    """A stored picture as SVG, above its caption."""
    backdrop = None
    if picture.backdrop:
        file = io.BytesIO(base64.b64decode(picture.backdrop))
        backdrop = np.asarray(Image.open(file, formats=["PNG"]))
    return svg.figure(picture.caption, picture.shapes, backdrop)
