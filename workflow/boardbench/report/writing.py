"""Writes the figures, the tables and the page."""

import html
import multiprocessing
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from multiprocessing.pool import AsyncResult, Pool
from pathlib import Path

import jinja2
import pyarrow.parquet as pq
import yaml

from boardbench import provenance
from boardbench.contract import module_of
from boardbench.figures.cost import cost_figures
from boardbench.figures.figure import Figure, render
from boardbench.figures.looks import Looks, assign_looks
from boardbench.figures.timing import timing_figures
from boardbench.planning.plan import Plan
from boardbench.presentation.escaping import file_names, one_line
from boardbench.presentation.reading import read_sections
from boardbench.presentation.section import Section
from boardbench.presentation.table import Table, label_columns, write_csv
from boardbench.report import tables
from boardbench.report.findings import Findings, findings_of
from boardbench.store import format, publishing
from boardbench.store.faults import faulty_runs
from boardbench.store.layout import Layout
from boardsearch.storage import replacing

_LONGEST_PAINTING_SECONDS = 1800  # a pool never notices that a process of its own was killed
_TABLE_FORMATS = ("csv", "md", "tex")


@dataclass
class Chapter:
    """What the page shows of a section. Tables and figures are keyed by their files' stem."""

    title: str
    anchor: str
    about: str
    findings: Findings
    left_out: Sequence[str]
    figures: dict[str, Figure] = field(default_factory=dict)
    tables: dict[str, Table] = field(default_factory=dict)


def write_report(plan: Plan, layout: Layout, processes: int = 1) -> None:
    """The page comes last, so that it exists only when all that it links to does."""
    publishing.withdraw(layout)
    with multiprocessing.get_context("fork").Pool(processes) as painters:
        _write(plan, layout, _Writer(plan, layout, painters))


def _write(plan: Plan, layout: Layout, writer: "_Writer") -> None:
    sections = list(read_sections(plan, layout))
    looks = assign_looks(list(section.solvers) for section in sections)
    anchors = file_names(section.title for section in sections)
    runs = format.open_file(layout.runs)
    alerts = [*format.fact(runs, "alerts"), *filter(None, map(_mixed_cpus, sections))]
    cpus = sorted({cpu for section in sections for cpu in section.runs.cpu.unique()})
    chapters, overviews = [], []
    while sections:
        section = sections.pop(0)
        own_looks = {solver: looks[solver] for solver in section.solvers}
        chapters.append(writer.chapter(section, anchors[section.title], own_looks))
        overviews.append(tables.overview(section))
    general = {"summary": tables.summary_table(overviews), "faults": _faults(runs)}
    for stem, table in general.items():
        writer.table(stem, table)
    writer.finish_figures()
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__ or ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("index.html.j2").render(
        plan=plan,
        chapters=chapters,
        alerts=alerts,
        notes=format.fact(runs, "notes"),
        rows=runs.metadata.num_rows,
        image_format=writer.image_format,
        table_formats=_TABLE_FORMATS,
        config=yaml.safe_dump(
            dict(plan.config), sort_keys=False, allow_unicode=True, default_flow_style=None
        ),
        cpus=cpus,
        code=provenance.pipeline_digest(),
        versions=provenance.versions(),
        **general,
    )
    with replacing(layout.findings) as draft:
        lines = (
            f"{one_line(c.title)}: {one_line(' '.join(c.findings.headline))}\n" for c in chapters
        )
        draft.write_text("".join(lines), encoding="utf-8")
    with replacing(layout.page) as draft:
        draft.write_text(page, encoding="utf-8")


class _Writer:
    """Each file goes to results/figures or results/tables, and into the report's own folder."""

    def __init__(self, plan: Plan, layout: Layout, painters: Pool) -> None:
        self._settings, self._layout, self._painters = plan.figures, layout, painters
        self._painting: list[tuple[str, str, Figure, AsyncResult[dict[str, bytes]]]] = []
        self._written: list[Path] = []
        self.image_format = "svg" if "svg" in plan.figures.formats else "png"
        layout.gallery.mkdir(parents=True, exist_ok=True)

    def chapter(self, section: Section, anchor: str, looks: Looks) -> Chapter:
        sets = ", ".join(section.runs["set"].cat.categories)
        about = (
            f"Problem: {section.problem}. Instances: {sets}. Baseline: {section.baseline}. "
            f"{section.conditions}"
        )
        chapter = Chapter(
            section.title, anchor, about, findings_of(section), section.experiment.left_out
        )
        own = module_of(section.problem, "exhibits").exhibits(section)
        exhibits: list[Table | Figure] = [*cost_figures(section), *timing_figures(section)]
        for exhibit in [*exhibits, *tables.standard_tables(section), *own]:
            stem = f"{anchor}--{exhibit.name}"
            if isinstance(exhibit, Table):
                chapter.tables[stem] = exhibit
                self.table(stem, exhibit)
            else:
                chapter.figures[stem] = exhibit
                arguments = (exhibit, looks, self._settings, {"png", *self._settings.formats})
                self._painting.append(
                    (stem, anchor, exhibit, self._painters.apply_async(render, arguments))
                )
        return chapter

    def table(self, stem: str, table: Table) -> None:
        paths = self._claim("tables", stem, _TABLE_FORMATS)
        table.write_csv(paths["csv"])
        paths["md"].write_text(table.markdown(), encoding="utf-8")
        paths["tex"].write_text(table.latex(), encoding="utf-8")
        self._copy_to_report(paths)

    def finish_figures(self) -> None:
        for stem, anchor, figure, files in self._painting:
            self._figure(stem, anchor, figure, files.get(_LONGEST_PAINTING_SECONDS))

    def _figure(self, stem: str, anchor: str, figure: Figure, files: Mapping[str, bytes]) -> None:
        kinds = {self.image_format, *self._settings.formats}
        paths = self._claim("figures", stem, (*sorted(kinds), "csv", "txt"))
        for kind in kinds:
            paths[kind].write_bytes(files[kind])
        write_csv(figure.data, paths["csv"])
        paths["txt"].write_text(caption := f"{figure.title}. {figure.caption}\n", encoding="utf-8")
        self._copy_to_report(paths)
        if self.image_format not in self._settings.formats:
            paths[self.image_format].unlink()  # only the page needs it
        folder = self._layout.gallery / anchor
        folder.mkdir(exist_ok=True)
        (folder / f"{figure.name}.png").write_bytes(files["png"])
        (folder / f"{figure.name}.html").write_text(
            f"<p>{html.escape(caption)}</p>", encoding="utf-8"
        )

    def _claim(self, folder: str, stem: str, kinds: Sequence[str]) -> dict[str, Path]:
        paths = {kind: self._layout.root / folder / f"{stem}.{kind}" for kind in kinds}
        self._written += [*paths.values(), *map(self._in_report, paths.values())]
        publishing.announce(self._layout, self._written)
        for path in self._written[-2 * len(paths) :]:
            path.parent.mkdir(parents=True, exist_ok=True)
        return paths

    def _in_report(self, path: Path) -> Path:
        return self._layout.page.parent / path.relative_to(self._layout.root)

    def _copy_to_report(self, paths: Mapping[str, Path]) -> None:
        for path in paths.values():
            shutil.copyfile(path, self._in_report(path))


def _mixed_cpus(section: Section) -> str | None:
    cpus = sorted(section.runs.cpu.unique())
    if len(cpus) == 1:
        return None
    return (
        f"The times of {section.title} come from different CPUs ({'; '.join(cpus)}), "
        "so they are not comparable. Run it again with --forceall on one kind."
    )


def _faults(runs: pq.ParquetFile) -> Table:
    data = faulty_runs(runs).to_pandas()
    caption = "Every run whose answer failed its check, or that raised an error or crashed."
    columns = label_columns(*data.columns)
    return Table("faults", "Invalid and failed runs", caption, data, columns, prominent=True)
