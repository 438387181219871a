"""What an experiment shows: a headline, and notes on how far it can be trusted."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from boardbench.metrics import OVERHEAD_SECONDS, TIMER_NOTE
from boardbench.presentation.section import Section
from boardbench.presentation.wording import listed
from boardbench.report.headline import NAME_END, NAME_START, headline_of
from boardbench.report.standings import Outcome, Standings
from boardsearch.core.result import Status


@dataclass(frozen=True)
class Finding:
    """In the headline, markers enclose each solver's name."""

    headline: str
    notes: list[str]

    @property
    def text(self) -> str:
        """The headline as plain text."""
        return self.headline.replace(NAME_START, "").replace(NAME_END, "")


def finding_of(section: Section) -> Finding:
    """The finding of one experiment on one problem."""
    standings = Standings(section)
    notes = [*_counts(section), *_invalid(section), *_few_instances(standings)]
    notes.append(section.pooling(*standings.by))
    has_race = not {Outcome.UNSEARCHED, Outcome.UNANSWERED}.issuperset(standings.outcomes.values())
    if standings.metric.timed and has_race:
        if (standings.rows.time < OVERHEAD_SECONDS).any():
            notes.append(TIMER_NOTE)
        notes += [section.timing_note, section.tuning_note]
    return Finding(headline_of(standings), [note.strip() for note in notes if note])


def _invalid(section: Section) -> Iterator[str]:
    """Name the solvers with answers that failed a check, since their other runs flatter them."""
    runs = section.runs
    counts = runs.solver[runs.status == Status.INVALID].value_counts(sort=False)
    clauses = [f"{count:,} of {section.names[solver]}" for solver, count in counts.items() if count]
    if clauses:
        yield f"Answers that failed a check count as none: {listed(clauses, 4)}."


def _counts(section: Section) -> Iterator[str]:
    """State the number of solutions at each size, if each size has exactly one count."""
    if section.counts.empty:
        return
    found = section.counts.drop_duplicates(["instance_key", "solution_count"]).sort_values("size")
    if found["size"].is_unique:
        figures = (f"{row.solution_count:,} at {row.size}" for row in found.itertuples())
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


def _few_instances(standings: Standings) -> Iterator[str]:
    """Say so if a group's verdict is about its only instance, where others would differ."""
    if standings.section.recorder.one_stands_for_all:
        return
    if len(standings.section.solvers) > 1 and standings.rows.instances.max() == 1:
        yield "Each verdict is about one instance, and may not hold for others."
