"""What a large experiment's page lists, and what it says that it leaves out."""

from boardbench.report import explorer
from tests.made_up import runs, section


def test_a_large_experiment_lists_its_faults_and_failures_first(monkeypatch):
    monkeypatch.setattr(explorer, "MOST_INSTANCES", 21)
    frame = runs(a=[1] * 400 + [None] * 100)
    frame.loc[77, "status"] = "invalid"
    chosen, [note] = explorer.chosen_runs(section(frame))
    counts = chosen.status.value_counts()
    assert counts.invalid == 1
    assert counts.time_limit >= 10
    assert counts.solved >= 7
    assert note.startswith("This lists 21 of the 500 instances")


def test_of_many_repetitions_each_ending_is_listed():
    chosen, [note] = explorer.chosen_runs(section(runs(a=[(None,) * 999 + (1,)])))
    assert chosen.status.value_counts().to_dict() == {"time_limit": 9, "solved": 1}
    assert "1,000 repetitions, 10 are listed" in note
