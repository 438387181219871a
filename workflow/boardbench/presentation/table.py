"""A table, and its forms as CSV, Markdown and LaTeX."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from rich.cells import cell_len

from boardbench.presentation import escaping, latex
from boardbench.presentation.latex import Cell, Row
from boardbench.presentation.wording import MISSING, label, number, out_of

MOST_ROWS_SHOWN = 400  # the CSV has every row
BOLD = "A value is bold if it is significantly better than all others in its group."


@dataclass(frozen=True)
class Column:
    """How a column of the data is shown."""

    name: str
    heading: str
    show: Callable[[Any], str] = number
    bound: str | None = None  # a column with a lower bound, to show where the value is missing
    total: str | None = None  # for a count: the column that it is out of
    # For a mean: the columns with the number of instances that it is over, and should be over.
    counts: tuple[str, str] | None = None
    levels: tuple[str, ...] = ()  # the parts of `heading`, from the top of several header rows down

    def texts(self, data: pd.DataFrame) -> list[str]:
        """The text of this column's cells."""
        values = data[self.name]
        if self.total:
            pairs = zip(values, data[self.total], strict=True)
            return [
                MISSING if pd.isna(part) else out_of(int(part), int(all)) for part, all in pairs
            ]
        texts = list(map(self.show, values))
        if self.counts:
            own, wanted = (data[name] for name in self.counts)
            for at in np.flatnonzero(values.notna() & (own < wanted)):
                texts[at] += f" (n = {own.iloc[at]:,.0f})"
        if self.bound:
            for at in np.flatnonzero(values.isna() & data[self.bound].notna()):
                texts[at] = f"≥ {self.show(data[self.bound].iloc[at])}"
        return texts

    @property
    def is_text(self) -> bool:
        """Whether this column has names, which are aligned to the left."""
        return self.show is label


SOLVED = Column("solved", "Solved", total="runs")


def solved_if_any_failed(data: pd.DataFrame) -> list[Column]:
    """The column that shows how many of a row's runs gave an answer, unless all runs did."""
    return [SOLVED] if (data.solved < data.runs).any() else []


def label_columns(*names: str) -> list[Column]:
    """Columns of names and groupings."""
    return [Column(name, name.replace("_", " ").capitalize(), label) for name in names]


@dataclass(frozen=True)
class Table:
    """A table of the report. If `data` has a column `group`, a gap separates the groups.

    `best` says, for some columns, which rows to make bold. `shown` replaces columns of `data`
    everywhere but in the CSV, for example with the solvers' display names.
    """

    title: str
    caption: str
    data: pd.DataFrame
    columns: Sequence[Column]
    best: Mapping[str, pd.Series] = field(default_factory=dict)
    shown: Mapping[str, pd.Series] = field(default_factory=dict)
    bold_means: str = BOLD
    in_full: pd.DataFrame | None = None  # the numbers, if `data` has only their texts

    @property
    def numbers(self) -> pd.DataFrame:
        """Every row, unrounded."""
        data = self.data if self.in_full is None else self.in_full
        return data.drop(columns="group", errors="ignore").reset_index(drop=True)

    @property
    def header_rows(self) -> list[list[tuple[str, int]]]:
        """The rows above the value columns' headings, as texts and the columns that they span."""
        return latex.spans([column.levels for column in self.columns[self.labels :]])

    @property
    def full_caption(self) -> str:
        """The caption, plus notes on bold values and on rows that are not shown."""
        text = self.caption
        if any(best.any() for best in self.best.values()):
            text += f" {self.bold_means}"
        if len(self.data) > MOST_ROWS_SHOWN:
            text += (
                f" These are the first {MOST_ROWS_SHOWN} of {len(self.data):,} rows; "
                "the CSV has all."
            )
        return text

    @property
    def labels(self) -> int:
        """How many columns name a row: the leading text columns up to `solver`, and at least 1."""
        count = 0
        for column in self.columns:
            if not column.is_text:
                break
            count += 1
            if column.name == "solver" and self.in_full is None:
                break
        return max(count, 1)

    @cached_property
    def letters(self) -> list[int]:
        """The width of each label column in characters, capped at 40; longer text may wrap."""
        widths = []
        for at, column in enumerate(self.columns[: self.labels]):
            texts = [column.heading, *(row.cells[at].text for row in self.rows)]
            widths.append(min(max(map(len, texts)), 40))
        return widths

    @cached_property
    def rows(self) -> list[Row]:
        """The formatted rows, at most MOST_ROWS_SHOWN of them."""
        data = self.data.head(MOST_ROWS_SHOWN)
        data = data.assign(**{name: values.head(len(data)) for name, values in self.shown.items()})
        marks = {name: best.head(MOST_ROWS_SHOWN).tolist() for name, best in self.best.items()}
        texts = [column.texts(data) for column in self.columns]
        groups = data["group"].tolist() if "group" in data else [0] * len(data)
        some_group_has_several_rows = len(set(groups)) < len(groups)
        rows = []
        for at in range(len(data)):
            cells = []
            for column, column_texts in zip(self.columns, texts, strict=True):
                is_best = column.name in marks and marks[column.name][at]
                cells.append(Cell(column_texts[at], is_best))
            starts_group = at > 0 and groups[at] != groups[at - 1]
            rows.append(Row(cells, starts_group and some_group_has_several_rows))
        return rows

    def write_csv(self, path: Path) -> None:
        """Write every row, unrounded, with a boolean column `best_…` for each column in `best`."""
        if self.in_full is not None:
            write_csv(self.in_full, path)
            return
        marks = {f"best_{name}": best for name, best in self.best.items()}
        write_csv(self.data.drop(columns="group", errors="ignore").assign(**marks), path)

    def markdown(self) -> str:
        """A pipe table under its caption."""
        lines = [[escaping.markdown(column.heading) for column in self.columns]]
        lines.append([":--" if column.is_text else "--:" for column in self.columns])
        for row in self.rows:
            lines.append([_markdown_cell(cell) for cell in row.cells])
        body = "".join(f"| {' | '.join(line)} |\n" for line in lines)
        return (
            f"**{escaping.markdown(self.title)}.** {escaping.markdown(self.full_caption)}\n\n{body}"
        )

    def plain_lines(self, most: int) -> list[str]:
        """At most so many rows as aligned text, under their headings."""
        lines = [[column.heading for column in self.columns]]
        for row in self.rows[:most]:
            lines.append([escaping.one_line(cell.text) for cell in row.cells])
        widths = [max(map(cell_len, texts)) for texts in zip(*lines, strict=True)]
        aligned = []
        for line in lines:
            cells = []
            for text, width, column in zip(line, widths, self.columns, strict=True):
                padding = " " * (width - cell_len(text))
                cells.append(text + padding if column.is_text else padding + text)
            aligned.append("  ".join(cells).rstrip())
        if len(self.data) > most:
            aligned.append(f"The report has the other {len(self.data) - most:,} rows.")
        return aligned

    def texts(self, label: str) -> dict[str, str]:
        """The table's text files, by their endings. The LaTeX needs booktabs."""
        headings = [column.levels or (column.heading,) for column in self.columns]
        is_text = [column.is_text for column in self.columns]
        sheet = latex.Sheet(headings, is_text, self.rows)
        return {
            "md": self.markdown(),
            "tex": latex.floats(label, self.title, self.full_caption, sheet),
            "tabular.tex": latex.tabular(sheet),
            "caption.tex": latex.caption(self.title, self.full_caption),
        }


def _markdown_cell(cell: Cell) -> str:
    text = escaping.markdown(cell.text)
    return f"**{text}**" if cell.best else text


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """Write a table's or a figure's data as CSV that is safe to open in a spreadsheet."""
    escaping.spreadsheet_safe(frame).to_csv(
        path, index=False, float_format="%.12g", lineterminator="\n"
    )
