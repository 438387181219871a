"""What a large experiment's page lists, and what it says that it leaves out."""

import pandas as pd
import pyarrow as pa

from boardbench.report import playable, sampling
from boardbench.report.playable import Absence
from tests.made_up import runs, section


def test_a_large_experiment_lists_its_faults_and_failures_first(monkeypatch):
    monkeypatch.setattr(sampling, "MOST_INSTANCES", 21)
    frame = runs(a=[1] * 400 + [None] * 100)
    frame.loc[77, "status"] = "invalid"
    chosen, [note] = sampling.chosen_runs(section(frame))
    counts = chosen.status.value_counts()
    assert counts.invalid == 1
    assert counts.time_limit >= 10
    assert counts.solved >= 7
    assert note.startswith("This lists 21 of the 500 instances")


def test_of_many_repetitions_each_ending_is_listed():
    chosen, [note] = sampling.chosen_runs(section(runs(a=[(None,) * 999 + (1,)])))
    assert chosen.status.value_counts().to_dict() == {"time_limit": 9, "solved": 1}
    assert "1,000 repetitions, 10 are listed" in note


def test_the_markers_of_a_scatter_figure_are_listed_beside_the_failures(monkeypatch):
    monkeypatch.setattr(sampling, "MOST_INSTANCES", 20)
    monkeypatch.setattr(sampling, "_in_scatter_figures", lambda _: pd.Index(range(101, 121)))
    chosen, [note] = sampling.chosen_runs(section(runs(a=[1] * 400 + [None] * 100)))
    assert set(chosen.instance_row) >= set(range(101, 121))
    assert chosen.status.value_counts().time_limit == 10
    assert note.startswith("This lists 30 of the 500 instances")


def test_each_missing_solution_has_its_own_reason(monkeypatch):
    monkeypatch.setattr(playable, "MOST_STEPS", 5)
    cases = [
        # status, side, solution, count, verified, and what the page has
        ("solved", 8, [1, 2, 3, 4], None, True, Absence.NO_ROOM),
        ("solved", 8, [1, 2, 3], None, True, [1, 2, 3]),
        ("solved", 8, [], None, True, []),
        ("solved", 201, [1], None, True, Absence.BOARD_TOO_LARGE),
        ("solved", 150, None, None, True, Absence.NOT_STORED),
        ("solved", 250, None, None, True, Absence.NOT_STORED),
        ("solved", 8, None, 92, True, None),
        ("solved", 8, None, None, None, None),  # an outside program that prints only a cost
        ("unsolvable", 3, None, None, True, None),
        ("gave_up", 8, None, None, None, None),
    ]
    status, side, solution, count, verified, expected = zip(*cases, strict=True)
    frame = pd.DataFrame({"status": status, "rows": side, "cols": side})
    stored = pa.table({"solution": solution, "solution_count": count, "verified": verified})
    solutions = playable.solutions_of(frame, stored)
    assert solutions == list(expected)
    assert playable.absences_note(solutions) == [
        "Of the listed runs' solutions, 4 of 6 cannot be shown.",
        "Not in runs.parquet, which stores none of over 10,000 entries: 2.",
        "In runs.parquet, but with no room on this page: 1.",
        "In runs.parquet, but on a board that is too large to draw: 1.",
    ]
