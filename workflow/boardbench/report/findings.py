"""What an experiment shows, in a few sentences that are computed from its runs."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from boardbench.analysis import summary
from boardbench.analysis.reduction import FAILURES
from boardbench.metrics import TIME
from boardbench.presentation.section import Section
from boardbench.presentation.wording import amount, listed, number, percent
from boardbench.report import outcomes
from boardbench.report.verdicts import (
    NAME_END,
    NAME_START,
    GroupVerdicts,
    capitalised,
    marked,
    quoted,
)
from boardsearch.base.notation import format_count
from boardsearch.core.result import Status


@dataclass(frozen=True)
class Findings:
    """Sentences: the `answer` to the question, `remarks` on it, and each solver's `limits`."""

    answer: list[str]
    remarks: list[str]
    limits: list[str]

    @property
    def text(self) -> str:
        """The answer and the remarks, as plain text."""
        return " ".join([*self.answer, *self.remarks]).replace(NAME_START, "").replace(NAME_END, "")


def findings_of(section: Section) -> Findings:
    """Who wins in each group, by how much, and how that changes from group to group."""
    reduced = section.reduced()
    instances = format_count(reduced.instance_key.nunique(), "distinct instance")
    if not reduced.covered.any():
        return Findings([f"No solver answered any of the {instances}."], [], _limits(section))
    results = GroupVerdicts(section)
    alone = len(section.solvers) == 1
    answer = [*_counts(section), *_no_search(results)]
    remarks = list(_failing_sizes(results))
    # Whoever repeats a random solver wants to know how often it succeeds, so that comes first.
    if alone or section.experiment.repetitions > 1:
        answer += _chances(results)
    else:
        remarks += _chances(results)
    if alone:
        [(solver, name)] = results.names.items()
        answer.append(
            f"{name} is the only solver: {reduced.covered.sum():,} of {instances} answered."
        )
        answer += outcomes.medians(results, solver, results.places.numbers)
    else:
        answer += outcomes.outcomes(results)
        remarks += [*outcomes.longer_paths(results), *_few_instances(results)]
    remarks += _invalid(results)
    pooling = section.pooling(*results.by).strip()
    if pooling:
        remarks.append(pooling)
    if results.metric.timed and section.tuning_note:
        remarks.append(section.tuning_note)
    if results.metric.timed and not alone:
        remarks.append(section.machine_note)
    return Findings(answer, remarks, _limits(section))


def _invalid(results: GroupVerdicts) -> Iterator[str]:
    """Name the solvers with answers that failed a check, since their other runs flatter them."""
    runs = results.section.runs
    counts = runs.solver[runs.status == Status.INVALID].value_counts(sort=False)
    clauses = [f"{count:,} of {results.names[solver]}" for solver, count in counts.items() if count]
    if clauses:
        yield f"Answers that failed a check count as none: {listed(clauses, 4)}."


def _counts(section: Section) -> Iterator[str]:
    """State the number of solutions at each size, if each size has exactly one count."""
    if section.counts.empty:
        return
    found = section.counts.drop_duplicates(["instance_key", "solution_count"]).sort_values("size")
    if found["size"].is_unique:
        figures = (
            f"{row.solution_count:,} at {row.size}" for row in quoted(list(found.itertuples()))
        )
        yield f"The number of solutions is {listed(figures)}."
    doubtful = section.counts[~section.counts.verified.astype(bool)]
    if len(doubtful):
        yield "Not every count is verified."
        asked = [row["distinct"] for row in section.instances(doubtful.instance_row, "distinct")]
        lacks_distinct = doubtful.distinct_count.isna() & np.array(asked, bool)
        solvers = doubtful.solver[lacks_distinct].unique()
        if len(solvers):
            names = listed((section.names[solver] for solver in solvers), 4)
            yield f"{names} did less than was asked, and gave no count of the distinct solutions."


def _no_search(results: GroupVerdicts) -> Iterator[str]:
    """The groups whose instances have no solution, and the others that took no search."""
    reduced = results.reduced
    unsolvable = reduced.status == Status.UNSOLVABLE
    by_instance = unsolvable.groupby([reduced.group, reduced.instance_key]).any()
    by_group = by_instance.groupby("group").all()
    impossible = [group for group, all_unsolvable in by_group.items() if all_unsolvable]
    if impossible and results.section.counts.empty:
        yield f"There is no solution{results.at(*impossible)}."
    others = sorted(results.unsearched.difference(impossible))
    if others:
        yield f"There is nothing to search{results.at(*others)}."


def _chances(results: GroupVerdicts) -> Iterator[str]:
    """For a random solver that sometimes fails: how often it succeeds, and what that costs."""
    section = results.section
    if not section.random:
        return
    work = results.metric if results.metric.spent else section.work
    cost = TIME if results.metric.timed or not work else work
    rates = summary.success_rates(section.runs, results.by, section.random, [cost])
    sometimes_fails = rates.success % 1 > 0  # neither 0 nor 1
    rates = rates[rates.solver.isin(section.random) & sometimes_fails]
    for solver, rows in rates.groupby("solver", observed=True):
        clauses: list[str] = []
        for row in quoted(list(rows.itertuples()), 2):
            clause = f"{percent(row.success, 1)} of {format_count(row.runs, 'run')}"
            clause += results.at(row.group)
            if not np.isnan(row.low):
                clause += f" (95% interval {percent(row.low, 1)} to {percent(row.high, 1)})"
            expected = getattr(row, f"expected_{cost.name}")
            clause += f", at an expected {amount(expected, cost)}"
            if not cost.timed:
                clause += f" {cost.noun}"
            if not clauses:
                clause += " to a first success"
            clauses.append(clause)
        yield f"{results.names[solver]} succeeds in {', and in '.join(clauses)}."


def _failing_sizes(results: GroupVerdicts) -> Iterator[str]:
    """Name the solvers that fail on most instances of a size, and of every larger size."""
    places = results.places
    if places.axis != "size":
        return
    # Keyed by the first such size's group, and by whether the solver answers any from there on.
    failing = defaultdict[tuple[int, bool], list[str]](list)
    for solver, rows in results.coverage.groupby("solver", observed=True):
        best_from_here_on = rows.coverage[::-1].cummax()[::-1]
        beyond = rows[best_from_here_on < 0.5]
        if len(beyond):
            failing[beyond.group.iloc[0], bool(beyond.answered.any())].append(results.names[solver])
    for (group, answers_some), names in sorted(failing.items()):
        size = places.name(group)
        verb = "fails" if len(names) == 1 else "fail"
        how_often = " more often than not" if answers_some else ""
        where = f"at {size}" if group == places.numbers[-1] else f"from {size} on"
        yield f"{listed(names)} {verb}{how_often} {where}."


def _few_instances(results: GroupVerdicts) -> Iterator[str]:
    """Warn of the groups whose verdicts rest on too few instances for a test."""
    few = [
        group for group, found in results.verdicts.items() if found.duels and group in results.few
    ]
    if few:
        least = int(results.instance_counts[few].min())
        most = int(results.instance_counts[few].max())
        yield capitalised(
            f"{results.at(*few)} this rests on {'at most ' if least < most else ''}"
            f"{format_count(most, 'instance')}, and may not hold for other instances."
        )


def _limits(section: Section) -> list[str]:
    """For each solver: the smallest size at which it did not answer every instance."""
    table = summary.coverage(section.reduced("size"), ["size"])
    lines = []
    flawless = []
    for solver, sizes in table.groupby("solver", observed=True):
        name = marked(section.names[solver])
        short = sizes[sizes.coverage < 1]
        if short.empty:
            flawless.append(name)
        else:
            lines.append(f"{name} first falls short at {_shortfall(short.iloc[0])}.")
    if lines and flawless:
        lines.append(f"{listed(flawless, 20)} answered every instance given.")
    return lines


def _shortfall(row: pd.Series) -> str:
    ends = ", ".join(
        f"{number(row[status])} {status.replace('_', ' ')}" for status in FAILURES if row[status]
    )
    return f"{row['size']}, with {number(row.answered)} of {row.instances:,} answered ({ends})"
