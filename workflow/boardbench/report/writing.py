"""Writes the figures, the tables and the site."""

import html
import json
import multiprocessing
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from multiprocessing.pool import AsyncResult, Pool
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from boardbench.figures.figure import PAGE, Figure, render
from boardbench.figures.styles import Styles, number_solvers, style
from boardbench.presentation import latex
from boardbench.presentation.escaping import file_names, one_line
from boardbench.presentation.reading import StoredStudy
from boardbench.presentation.section import Section
from boardbench.presentation.table import Table, write_csv
from boardbench.report import overview
from boardbench.report.chapter import Chapter, JointPart, chapter_of, joint_part
from boardbench.report.glossary import Glossary
from boardbench.report.numbers import numbers_file
from boardbench.report.reuse import entry_for, kept
from boardbench.report.site import Site
from boardbench.store import format, publishing
from boardsearch.cache.hashing import checksum, digest
from boardsearch.cache.storage import replacing

Files = Mapping[str, bytes]  # a figure in each format

_LONGEST_PAINTING_SECONDS = 1800  # without it, a killed pool worker would hang the report
_MOST_ROWS_IN_A_TERMINAL = 60  # of each ranking


@dataclass(frozen=True)
class Written:
    """What a terminal should say of a report."""

    alerts: list[str]  # beside those stored with the runs
    findings: list[dict[str, Any]]  # for each experiment: its headline, ranking and notes


def write_report(
    study: StoredStudy, processes: int, progress: Callable[[str], None], gallery: bool = False
) -> Written:
    """Write the report. The front page is written last, so its links are never broken.

    With `gallery`, the figures are also put where `snakemake --report` finds them.
    """
    publishing.refuse_links(study.layout)
    with multiprocessing.get_context("fork").Pool(processes) as painters:
        progress(f"reading {study.rows:,} runs")
        sections = list(study.sections())  # this checks the config, before any file is removed
        publishing.withdraw(study.layout)
        writer = _Writer(study, painters, gallery)
        site = Site(study, Glossary())
        numbers = number_solvers(list(section.solvers) for section in sections)
        titles = [section.title for section in sections]
        anchors = file_names({*titles, *(section.experiment.name for section in sections)})
        summary = []
        endings = {}
        names = {}
        joint_parts: dict[str, JointPart] = {}
        data = list(map(format.checksum_of_rows, (study.layout.runs, study.layout.instances)))
        while sections:  # each is freed in its turn
            section = sections.pop(0)
            step = f"at {one_line(section.title)} ({len(site.chapters) + 1} of {len(titles)}), on "
            tell = partial(_after, progress, step)
            name = section.experiment.name
            alerts = []
            if name not in joint_parts:
                own = [section, *(other for other in sections if other.experiment.name == name)]
                entry = entry_for(data, list(map(_identity, own)), anchors[name])
                joint_parts[name] = kept(entry, joint_part, own, anchors[name], tell)
                writer.outputs(joint_parts[name], {})
                alerts = joint_parts[name].alerts  # only the first of its pages has them
                del own
            anchor = anchors[section.title]
            entry = entry_for(data, _identity(section), anchor)
            chapter, rows = kept(entry, _analysed, section, anchor, tell)
            styles = {key: style(shown, numbers[key]) for key, shown in section.names.items()}
            writer.chapter(chapter, styles)
            chapter.alerts += alerts
            chapter.figures = joint_parts[name].figures | chapter.figures
            chapter.tables = joint_parts[name].tables | chapter.tables
            site.chapters.append(chapter)
            site.glossary.add(section)
            site.cpus.update(section.runs.cpu.dropna().unique())
            summary.append(rows)
            endings[section.title] = overview.endings(section)
            for key, info in section.solvers.items():
                names[section.experiment.name, info.label] = section.names[key]
        general = {
            "summary": overview.summary_table(summary),
            "faults": overview.faults_table(format.open_file(study.layout.runs), names),
        }
        if study.facts.plugins:
            general["plugins"] = overview.plugins_table(study.facts.plugins)
        for stem, table in general.items():
            writer.table(stem, table)
        writer.numbers(site.chapters)
        writer.finish_figures(progress)
    writer.sources()
    for name, text in site.files(general, endings, writer.drawings):
        writer.text(name, text)
    written = Written(
        [alert for chapter in site.chapters for alert in chapter.alerts],
        list(map(_for_terminal, site.chapters)),
    )
    writer.finish(written)
    return written


def _identity(section: Section) -> tuple[str, str | None]:
    """What a section is made from, beside the rows of runs.parquet and instances.parquet."""
    turns = section.turns
    if turns is None:
        return repr(section.choices), None
    rows = pd.util.hash_pandas_object(turns.rows).to_numpy().tobytes()
    return repr(section.choices), digest(checksum(rows), turns.budget, turns.sample)


def _for_terminal(chapter: Chapter) -> dict[str, Any]:
    return {
        "headline": one_line(f"{chapter.title}: {chapter.finding.text}"),
        "ranking": chapter.ranking.plain_lines(_MOST_ROWS_IN_A_TERMINAL),
        "notes": one_line(" ".join(chapter.finding.notes)),
    }


def _analysed(
    section: Section, anchor: str, progress: Callable[[str], None]
) -> tuple[Chapter, pd.DataFrame]:
    return chapter_of(section, anchor, progress), overview.summary_rows(section)


def _after(progress: Callable[[str], None], start: str, words: str) -> None:
    progress(start + words)


class _Writer:
    """Figures and tables go to results/figures and results/tables, and into the site's folder."""

    def __init__(self, study: StoredStudy, painters: Pool, gallery: bool) -> None:
        self._study = study
        self._painters = painters
        self._gallery = gallery
        self._layout = study.layout
        self._settings = study.settings
        # Each figure that is being drawn, with the function that saves its files.
        self._painting: list[tuple[AsyncResult[Files], Callable[[Files], None]]] = []
        self._written: list[str] = []  # within the results folder
        self.drawings: dict[str, str] = {}  # by stem: the figures as the pages show them
        if gallery:
            self._layout.gallery.mkdir(parents=True, exist_ok=True)

    def outputs(self, part: Chapter | JointPart, styles: Styles) -> None:
        for stem, table in part.tables.items():
            self.table(stem, table)
        for stem, figure in part.figures.items():
            formats = {PAGE, *self._settings.formats}.union(["png"] if self._gallery else [])
            self._paint(figure, styles, formats, partial(self._figure, stem, figure))

    def chapter(self, chapter: Chapter, styles: Styles) -> None:
        self.outputs(chapter, styles)
        if chapter.ranking_figure:
            save = partial(self._figure_of_site, chapter.anchor)
            self._paint(chapter.ranking_figure, styles, {PAGE}, save)
        self.table(chapter.ranking_stem, chapter.ranking)

    def _paint(
        self, figure: Figure, styles: Styles, formats: set[str], save: Callable[[Files], None]
    ) -> None:
        inputs = figure, styles, self._settings, sorted(formats)
        files = self._painters.apply_async(kept, (entry_for(*inputs), render, *inputs))
        self._painting.append((files, save))

    def table(self, stem: str, table: Table) -> None:
        texts = kept(entry_for(table, stem), table.texts, f"tab:{stem}")
        paths = self._claim_both("tables", stem, ("csv", *texts))
        table.write_csv(paths["csv"])
        for ending, text in texts.items():
            paths[ending].write_text(text, encoding="utf-8")
        self._copy_to_site(paths)

    def numbers(self, chapters: Sequence[Chapter]) -> None:
        paths = self._claim_both("tables", "numbers", ("tex",))
        text = numbers_file(chapter.numbers for chapter in chapters)
        paths["tex"].write_text(text, encoding="utf-8")
        self._copy_to_site(paths)

    def finish_figures(self, progress: Callable[[str], None]) -> None:
        for number, (files, save) in enumerate(self._painting, 1):
            progress(f"drawing figure {number} of {len(self._painting)}")
            save(files.get(_LONGEST_PAINTING_SECONDS))

    def sources(self) -> None:
        """Copy the result files and the config into the site's folder."""
        for source in filter(Path.exists, self._layout.result_files):
            shutil.copyfile(source, *self._claim(self._in_site(source)))
        config = yaml.safe_dump(
            self._study.source.values, sort_keys=False, allow_unicode=True, default_flow_style=None
        )
        self.text("config.yaml", config)

    def text(self, name: str, text: str) -> None:
        """Write a file of the site."""
        with replacing(*self._claim(self._layout.page.parent / name)) as draft:
            draft.write_text(text, encoding="utf-8")

    def finish(self, written: Written) -> None:
        """Keep the findings for the terminal, and record that the report is whole."""
        if self._layout.work.is_dir():  # otherwise no workflow has run here
            self._claim(self._layout.findings)[0].write_text(json.dumps(vars(written)))
        publishing.confirm(self._layout, self._written)

    def _figure_of_site(self, stem: str, files: Files) -> None:
        self.drawings[stem] = files[PAGE].decode()

    def _figure(self, stem: str, figure: Figure, files: Files) -> None:
        paths = self._claim_both("figures", stem, (*self._settings.formats, "csv", "txt", "tex"))
        self._figure_of_site(stem, files)
        for kind in self._settings.formats:
            paths[kind].write_bytes(files[kind])
        write_csv(figure.data, paths["csv"])
        paths["txt"].write_text(caption := f"{figure.title}. {figure.caption}\n", encoding="utf-8")
        paths["tex"].write_text(latex.caption(figure.title, figure.caption), encoding="utf-8")
        self._copy_to_site(paths)
        if self._gallery:
            image = self._layout.gallery.joinpath(*f"{stem}.png".rsplit("--", 1))
            image.parent.mkdir(exist_ok=True)
            image.write_bytes(files["png"])
            image.with_suffix(".html").write_text(
                f"<p>{html.escape(caption)}</p>", encoding="utf-8"
            )

    def _claim_both(self, folder: str, stem: str, kinds: Sequence[str]) -> dict[str, Path]:
        paths = {kind: self._layout.root / folder / f"{stem}.{kind}" for kind in kinds}
        self._claim(*paths.values(), *map(self._in_site, paths.values()))
        return paths

    def _claim(self, *paths: Path) -> tuple[Path, ...]:
        self._written += (str(path.relative_to(self._layout.root)) for path in paths)
        publishing.announce(self._layout, self._written)
        for path in paths:
            path.parent.mkdir(parents=True, exist_ok=True)
        return paths

    def _in_site(self, path: Path) -> Path:
        return self._layout.page.parent / path.relative_to(self._layout.root)

    def _copy_to_site(self, paths: Mapping[str, Path]) -> None:
        for path in paths.values():
            shutil.copyfile(path, self._in_site(path))
