"""Chooses the solutions that an experiment's page can show, and says why it lacks the others."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from boardbench.store.format import LONGEST_STORED_SOLUTION
from boardsearch.core.result import Status

MOST_STEPS = 500_000
LARGEST_SIDE = 200


class Absence(StrEnum):
    """Why a page lacks a run's solution, as the page says it beside the run."""

    NOT_STORED = (
        f"Its solution was checked but not stored, as it has over {LONGEST_STORED_SOLUTION:,} "
        "entries."
    )
    NO_ROOM = "This page has no room for its solution; runs.parquet has it."
    BOARD_TOO_LARGE = "The board is too large to draw; runs.parquet has the solution."


def solutions_of(runs: pd.DataFrame, stored: pa.Table) -> list[list[int] | Absence | None]:
    """For each run: its solution, the reason why the page lacks it, or None if it gave none.

    `stored` has the runs' `solution`, `solution_count` and `verified`. If the solutions do not all
    fit, the shortest are kept, as they are the ones that a person would watch.
    """
    solutions = stored["solution"]
    is_stored = solutions.is_valid().to_numpy()
    is_drawable = (runs[["rows", "cols"]].max(axis=1) <= LARGEST_SIDE).to_numpy()
    # An answer that was verified and is not a count had a solution, whether or not it is stored.
    was_given = (
        (runs.status == Status.SOLVED).to_numpy()
        & stored["verified"].fill_null(False).to_numpy()
        & stored["solution_count"].is_null().to_numpy()
    )
    lengths = pc.list_value_length(solutions).fill_null(0).to_numpy()
    candidates = np.flatnonzero(is_stored & is_drawable)
    shortest_first = candidates[np.argsort(lengths[candidates], kind="stable")]
    fitting = shortest_first[lengths[shortest_first].cumsum() <= MOST_STEPS]
    kept = dict(zip(fitting.tolist(), solutions.take(fitting).to_pylist(), strict=True))

    def solution_at(position: int) -> list[int] | Absence | None:
        if position in kept:
            return list(kept[position])
        if is_stored[position]:
            return Absence.NO_ROOM if is_drawable[position] else Absence.BOARD_TOO_LARGE
        return Absence.NOT_STORED if was_given[position] else None

    return [solution_at(position) for position in range(len(runs))]


def absences_note(solutions: Sequence[list[int] | Absence | None]) -> list[str]:
    """Sentences that count the solutions that the page lacks, by reason."""
    counts = Counter(solution for solution in solutions if isinstance(solution, Absence))
    if not counts:
        return []
    given = sum(solution is not None for solution in solutions)
    clauses = {
        Absence.NOT_STORED: (
            f"Not in runs.parquet, which stores none of over {LONGEST_STORED_SOLUTION:,} entries"
        ),
        Absence.NO_ROOM: "In runs.parquet, but with no room on this page",
        Absence.BOARD_TOO_LARGE: "In runs.parquet, but on a board that is too large to draw",
    }
    sentences = [f"Of the listed runs' solutions, {counts.total():,} of {given:,} cannot be shown."]
    sentences += [f"{clauses[reason]}: {counts[reason]:,}." for reason in Absence if counts[reason]]
    return sentences
