import pytest

from boardbench.figures.labels import wrapped
from boardbench.presentation.naming import display_names
from boardbench.store.descriptions import describe_solver
from boardsearch.core.problem import find_problem
from boardsearch.core.solver import make_solver


@pytest.mark.parametrize(
    ("label", "lines"),
    [
        ("astar+pdb(weight=2)", ["astar+pdb(weight=2)"]),
        ("IDA*, pattern database 6-6-3", ["IDA*,", "pattern database 6-6-3"]),
        ("A* + tables (ours)", ["A* + tables (ours)"]),
        ("idastar_batched+manhattan", ["idastar_batched+", "manhattan"]),
        ("idastar_batched+pdb(partition=7-8)", ["idastar_batched+pdb", "(partition=7-8)"]),
    ],
)
def test_labels_break_between_their_parts(label, lines):
    assert wrapped(label, 24).split("\n") == lines


def names(*entries, shapes=((4, 4),), renamed=None):
    solvers = [make_solver(find_problem("tiles"), *entry) for entry in entries]
    infos = {solver.label: describe_solver(solver.label, solver, shapes) for solver in solvers}
    return list(display_names(infos, renamed or {}).values())


def test_names_show_what_differs_defaults_included():
    assert names(("astar",), ("idastar", "pdb"), ("classic_astar",)) == [
        "A*, Manhattan",
        "IDA*, pattern database 6-6-3",
        "Classic A*",
    ]
    assert names(("astar",), ("astar", None, {"weight": 1.5})) == [
        "A*, Manhattan, weight 1",
        "A*, Manhattan, weight 1.5",
    ]
    assert names(
        ("idastar", "pdb"), ("idastar", "pdb", {"partition": "7-8", "reflect": False})
    ) == [
        "IDA*, pattern database 6-6-3, reflect default",
        "IDA*, pattern database 7-8, reflect off",
    ]


def test_a_default_that_depends_on_the_board_is_named_only_for_one_board():
    assert names(("astar", "max(pdb, manhattan)"), shapes=[(3, 3), (4, 4)]) == [
        "A*, max(pattern database, Manhattan)"
    ]


def test_a_plugin_is_named_after_its_function_and_alike_names_stay_apart(plugin):
    plugin(
        "".join(
            f"\n@tiles.heuristic()\ndef {name}(board, home, cols): return 0"
            for name in ("my_idea", "Manhattan")
        )
    )
    assert names(("astar", "my_idea"), ("astar", "Manhattan"), ("astar",)) == [
        "A*, my idea",
        "astar+Manhattan",
        "astar+manhattan",
    ]
    assert names(("astar",), renamed={"astar+manhattan": "Ours"}) == ["Ours"]


def test_only_a_solver_with_a_twin_is_called_tuned():
    assert names(
        ("astar", None, {"tuned": False}), ("greedy",), ("rbfs", None, {"tuned": False})
    ) == [
        "A*, Manhattan, tuned off",
        "Greedy best-first, Manhattan",
        "RBFS, Manhattan",
    ]
