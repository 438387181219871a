"""numbers.tex, which lets a sentence of a paper quote a result without retyping it."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd

from boardbench.analysis import summary
from boardbench.metrics import STATISTICS
from boardbench.presentation import escaping
from boardbench.presentation.section import MOST_GROUPS_TESTED, Section
from boardbench.presentation.wording import amount, integer, label, percent, ratio

Entry = tuple[str, str, str, str]  # a solver's key, a group's name, a quantity, and its text

# The command is robust, so that it works in a caption. Its arguments are compared as plain text.
_COMMAND = r"""% \result{EXPERIMENT}{SOLVER}{GROUP}{METRIC} gives one of the numbers below.
\DeclareRobustCommand{\result}[4]{%
  \ifcsname result\detokenize{{#1}{#2}{#3}{#4}}\endcsname
    \csname result\detokenize{{#1}{#2}{#3}{#4}}\endcsname
  \else
    \PackageError{boardbench}{There is no result \detokenize{{#1}{#2}{#3}{#4}}}%
      {numbers.tex lists the results.}%
  \fi}
\def\defineresult#1#2#3#4#5{%
  \expandafter\def\csname result\detokenize{{#1}{#2}{#3}{#4}}\endcsname{#5}}
"""


def numbers_file(parts: Iterable[str]) -> str:
    """The whole file, from each section's `definitions`."""
    return _COMMAND + "".join(parts)


def definitions(section: Section, ranking: pd.DataFrame) -> str:
    """A section's numbers: for each of its groups, and for all its instances together."""
    entries = list(_entries(section, []))
    if section.by and len(section.places(*section.by)) <= MOST_GROUPS_TESTED:
        entries += _entries(section, section.by)
        entries += _ratios(section, ranking)
    experiment = _key(section.experiment.name)
    lines = []
    for solver, group, quantity, text in entries:
        keys = experiment, _key(section.solvers[solver].label), _key(group), quantity
        value = escaping.latex(text).replace(" ", "~")
        lines.append("\\defineresult" + "".join(f"{{{part}}}" for part in (*keys, value)) + "\n")
    return "".join(lines)


def _key(name: str) -> str:
    """A name as an argument of the command: as it is, unless TeX could not even read it."""
    text = escaping.one_line(name).replace("\\", "/")
    return re.sub(r"[%#{}]|\^(?=\^)", r"\\\g<0>", text)


def _group_name(section: Section, row: pd.Series, by: Sequence[str]) -> str:
    values = [label(row[key]) for key in by]
    if section.view.is_one_of_several:
        values.insert(0, section.problem)
    return ", ".join(values) or "all"


def _entries(section: Section, by: Sequence[str]) -> Iterator[Entry]:
    for _, row in summary.coverage(section.reduced(*by), by).iterrows():
        where = row.solver, _group_name(section, row, by)
        for name in ("instances", "solved", "runs"):
            yield *where, name, integer(row[name])
        yield *where, "success", percent(row.coverage, 1)
    for metric in section.metrics:
        for _, row in section.averages(metric, *by).iterrows():
            where = row.solver, _group_name(section, row, by)
            for statistic in STATISTICS:
                quantity = f"{statistic} {section.name_of(metric)}"
                bound = row.get(f"least_{statistic}", np.nan)
                if pd.notna(bound):
                    yield *where, quantity, f"≥ {amount(bound, metric)}"
                elif np.isfinite(row[statistic]):
                    text = amount(row[statistic], metric)
                    if statistic != "median" and row.n < row.instances:
                        text += f" (n = {row.n:,})"
                    yield *where, quantity, text


def _ratios(section: Section, ranking: pd.DataFrame) -> Iterator[Entry]:
    """The ranking's ratios to each group's first solver, and their intervals."""
    for _, row in ranking.iterrows():
        where = row.solver, _group_name(section, row, section.by)
        for name in ("ratio", "low", "high"):
            if np.isfinite(row.get(name, np.nan)):
                text = ratio(row[name])
                if row.ratio_is_bound:
                    text = f"≥ {text}"
                elif name == "ratio" and row.pairs < row.instances:
                    text += f" (n = {row.pairs:,.0f})"
                yield *where, name, text
