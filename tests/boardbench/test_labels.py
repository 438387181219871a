import pytest

from boardbench.figures.labels import wrapped


@pytest.mark.parametrize(
    ("label", "lines"),
    [
        ("astar+pdb(weight=2)", ["astar+pdb(weight=2)"]),
        ("A* + tables (ours)", ["A* + tables (ours)"]),
        ("idastar_batched+manhattan", ["idastar_batched+", "manhattan"]),
        ("idastar_batched+pdb(partition=7-8)", ["idastar_batched+pdb", "(partition=7-8)"]),
    ],
)
def test_labels_break_between_their_parts(label, lines):
    assert wrapped(label, 24).split("\n") == lines
