"""A loaded study in a notebook: each experiment's finding and ranking."""

from collections.abc import Sequence

from markupsafe import Markup

from boardbench.presentation.section import Section
from boardbench.report import kinds
from boardbench.report.findings import finding_of
from boardsearch.core import markup

_MOST_ALERTS = 5
_MOST_SECTIONS = 6
_MOST_ROWS = 15


def study_html(title: str, alerts: Sequence[str], sections: Sequence[Section]) -> str:
    """The alerts and the first few experiments. Whatever is left out is counted."""
    parts = [markup.heading(title)]
    parts += [markup.paragraph(f"Warning: {alert}") for alert in alerts[:_MOST_ALERTS]]
    if len(alerts) > _MOST_ALERTS:
        parts.append(markup.paragraph(f"The report has all {len(alerts):,} warnings."))
    parts += [_section(section) for section in sections[:_MOST_SECTIONS]]
    if len(sections) > _MOST_SECTIONS:
        rest = f"These are the first {_MOST_SECTIONS} of the {len(sections):,} in .experiments."
        parts.append(markup.paragraph(rest))
    return str(markup.without_maths(Markup().join(parts)))


def _section(section: Section) -> Markup:
    finding = finding_of(section)
    ranking = kinds.make_table(section, kinds.RANKING_TABLE)
    rows = [[cell.text for cell in row.cells] for row in ranking.rows[:_MOST_ROWS]]
    headings = [column.heading for column in ranking.columns]
    numeric = [at for at, column in enumerate(ranking.columns) if not column.is_text]
    notes = [ranking.caption, *finding.notes]
    if len(ranking.data) > _MOST_ROWS:
        whole = f'.table({section.title!r}, "ranking")'
        notes.insert(
            0, f"These are the first {_MOST_ROWS} of the {len(ranking.data):,} rows of {whole}."
        )
    return (
        markup.heading(section.title)
        + markup.paragraph(finding.text)
        + markup.table(rows, headings, numeric)
        + markup.paragraph(" ".join(notes), small=True)
    )
