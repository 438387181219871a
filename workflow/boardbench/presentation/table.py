"""A table, and its forms as CSV, Markdown and LaTeX."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from boardbench.presentation import escaping
from boardbench.presentation.wording import label, number

MOST_ROWS_SHOWN = 400  # the CSV has every row
_ROWS_A_PAGE = 48
_BOLD = " A value is bold if it is the best of its group, and can be told from all the others."


@dataclass(frozen=True)
class Column:
    """How a column of the data is shown."""

    name: str
    heading: str
    show: Callable[[Any], str] = number
    bound: str | None = None  # a column with a lower bound, to show where the value is missing

    def texts(self, data: pd.DataFrame) -> list[str]:
        """Its cells."""
        bounds = data[self.bound] if self.bound else [None] * len(data)
        return [
            f"≥ {self.show(bound)}" if pd.isna(value) and pd.notna(bound) else self.show(value)
            for value, bound in zip(data[self.name], bounds, strict=True)
        ]

    @property
    def is_text(self) -> bool:
        """Whether it is aligned to the left."""
        return self.show is label


def label_columns(*names: str) -> list[Column]:
    """Columns of names and groupings."""
    return [Column(name, name.replace("_", " ").capitalize(), label) for name in names]


class Cell(NamedTuple):
    """A value as it is shown."""

    text: str
    best: bool


class Row(NamedTuple):
    """Cells, and whether they are the first of a group after another."""

    cells: list[Cell]
    new_group: bool


@dataclass(frozen=True)
class Table:
    """`best` says, for some columns, which rows to mark. A column `group` sets groups apart."""

    name: str
    title: str
    caption: str
    data: pd.DataFrame
    columns: Sequence[Column]
    best: Mapping[str, pd.Series] = field(default_factory=dict)
    prominent: bool = False  # whether the page shows it unfolded

    @property
    def full_caption(self) -> str:
        """The caption, with what the marks and any cut mean."""
        text = self.caption + (_BOLD if self.best else "")
        if len(self.data) > MOST_ROWS_SHOWN:
            text += (
                f" These are the first {MOST_ROWS_SHOWN} of {len(self.data):,} rows; "
                "the CSV has all."
            )
        return text

    @cached_property
    def rows(self) -> list[Row]:
        """What is shown."""
        data = self.data.head(MOST_ROWS_SHOWN)
        marks = {name: best.head(MOST_ROWS_SHOWN).tolist() for name, best in self.best.items()}
        texts = [column.texts(data) for column in self.columns]
        groups = data["group"].tolist() if "group" in data else [0] * len(data)
        return [
            Row(
                [
                    Cell(text[at], c.name in marks and marks[c.name][at])
                    for c, text in zip(self.columns, texts, strict=True)
                ],
                at > 0 and groups[at] != groups[at - 1] and len(set(groups)) < len(groups),
            )
            for at in range(len(data))
        ]

    def write_csv(self, path: Path) -> None:
        """Every row, unrounded, with a true-or-false column `best_…` for each that is marked."""
        marks = {f"best_{name}": best for name, best in self.best.items()}
        write_csv(self.data.drop(columns="group", errors="ignore").assign(**marks), path)

    def markdown(self) -> str:
        """A pipe table under its caption."""
        lines = [[escaping.markdown(column.heading) for column in self.columns]]
        lines.append([":--" if column.is_text else "--:" for column in self.columns])
        lines += [
            [_marked(cell, escaping.markdown, "**{}**") for cell in row.cells] for row in self.rows
        ]
        body = "".join(f"| {' | '.join(line)} |\n" for line in lines)
        return (
            f"**{escaping.markdown(self.title)}.** {escaping.markdown(self.full_caption)}\n\n{body}"
        )

    def latex(self) -> str:
        """Floats that need booktabs. With graphicx, one that is too wide is scaled to fit."""
        alignment = "".join("l" if column.is_text else "r" for column in self.columns)
        head = " & ".join(escaping.latex(column.heading) for column in self.columns)
        floats = []
        for first in range(0, max(1, len(self.rows)), _ROWS_A_PAGE):
            caption = f"{self.title}, continued." if first else f"{self.title}. {self.full_caption}"
            body = [
                ("\\addlinespace\n" if row.new_group else "")
                + " & ".join(_marked(cell, escaping.latex, "\\textbf{{{}}}") for cell in row.cells)
                + " \\\\\n"
                for row in self.rows[first : first + _ROWS_A_PAGE]
            ]
            floats.append(
                f"\\begin{{table}}\n\\centering\\footnotesize\n\\caption{{{escaping.latex(caption)}}}\n"
                "\\providecommand{\\resizebox}[3]{#3}\n"
                "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n"
                f"\\begin{{tabular}}{{{alignment}}}\n\\toprule\n{head} \\\\\n\\midrule\n"
                f"{''.join(body)}"
                "\\bottomrule\n\\end{tabular}}\n\\end{table}\n"
            )
        return "\n".join(floats)


def _marked(cell: Cell, escape: Callable[[str], str], bold: str) -> str:
    return bold.format(escape(cell.text)) if cell.best else escape(cell.text)


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """A table's or a figure's numbers."""
    escaping.spreadsheet_safe(frame).to_csv(
        path, index=False, float_format="%.12g", lineterminator="\n"
    )
