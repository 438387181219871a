import pickle
import re
from xml.etree import ElementTree

import numpy as np
import pytest

import boardbench
from boardbench.report import notebook
from boardsearch import InputError, Limits, Result, Status, knight, queens, search, solve, tiles
from boardsearch.cache import fingerprint
from boardsearch.core.shown import ShownResult
from tests.known import ROOT

BOARD = tiles.parse("1 2 3 4 0 6 7 5 8")


def page(shown):
    """The HTML, parsed strictly."""
    return ElementTree.fromstring(f"<div>{shown._repr_html_()}</div>")


def labels(shown):
    return [text.text for text in page(shown).findall(".//{*}text")]


def with_solution(instance, solution):
    return ShownResult.of(Result(Status.SOLVED, solution=solution), instance, "mine")


def test_instances_are_drawn():
    assert "".join(labels(BOARD)) == "12346758" + "12345678"
    assert labels(queens.parse(8, placed="0,0 2,1")) == ["♛", "♛"]
    assert labels(knight.parse(5)) == ["♞"]
    assert "".join(labels(search.declared("pancake").parse("2 0 1"))) == "201" + "012"
    assert page(search.declared("grid").parse("1 1", 5)).find(".//{*}image") is not None


def test_a_result_shows_its_solution_and_is_still_a_result():
    result = solve(BOARD, "astar")
    text = " ".join(page(result).itertext())
    assert "Tiles moved: 5 8" in text
    assert "solver astar+manhattan status solved verified yes" in text
    assert repr(result).startswith("Result(status='solved', path_length=2, solution=[5, 8], ")
    assert isinstance(result, Result)
    assert pickle.loads(pickle.dumps(result))._repr_html_() == result._repr_html_()
    assert "changed" in result._replace(detail="changed")._repr_html_()


def test_huge_boards_stay_small():
    n = 10**6
    grid = search.declared("grid").parse("0 0", 600, "599 599")
    for shown in (
        with_solution(queens.parse(n), range(n)),
        with_solution(knight.parse(1000, start=(500, 500)), np.arange(n)),
        with_solution(grid, [1] * 599 + [2] * 599),
        with_solution(BOARD, [5] * n),
        queens.parse(n, placed=[(2 * col, col) for col in range(3000)]),
        search.declared("pancake").parse(range(1000)),
    ):
        assert len(shown._repr_html_()) < 200_000
        assert len(repr(shown)) < 500


def test_a_users_text_stays_text(plugin):
    plugin("""
    search.problem(
        "marked",
        world=lambda size: search.World(size, name="<b>world"),
        goal=lambda size: [1],
        moves=lambda state: [0],
        apply=lambda state, move: None,
        move_name=lambda move: "<b>move",
        draw=lambda state, goal: [search.Shape(0, 0, 9, 1, label="<b>label")],
    )
    """)
    result = Result(Status.SOLVED, "<b>detail", solution=[0])
    shown = ShownResult.of(result, search.declared("marked").parse("0"), "<b>solver")
    found = re.findall(r"<b>(\w+)", " ".join(page(shown).itertext()))
    assert set(found) == {"world", "move", "label", "detail", "solver"}


def test_a_study_shows_its_findings_and_says_what_is_left_out(monkeypatch):
    monkeypatch.setattr(notebook, "_MOST_SECTIONS", 1)
    monkeypatch.setattr(notebook, "_MOST_ROWS", 1)
    results = boardbench.load(ROOT / "tests" / "data" / "released" / "0.2.0" / "results")
    shown = page(results)
    text = " ".join(shown.itertext())
    assert results.finding(results.experiments[0]) in text
    assert len(shown.findall(".//tbody/tr")) == 1
    assert f"the first 1 of the {len(results.experiments)} in" in text
    assert f"of the {len(results.table(results.experiments[0], 'ranking'))} rows" in text


@pytest.mark.parametrize("problem", ["tiles.definition", "queens.definition", "domains.grid"])
def test_an_edit_to_the_display_outdates_no_run(problem):
    root = ROOT / "solvers"
    modules = f"boardsearch.{problem}", "boardsearch.runtime.driver"
    files = [file for name in modules for file in fingerprint._library_files(name, root)]
    reached = {file.stem for file in fingerprint._reached(files, root, fingerprint._library_files)}
    assert "displayed" in reached
    assert reached.isdisjoint({"notebook", "svg", "markup", "shown"})


@pytest.mark.parametrize(
    ("arguments", "keywords", "mend"),
    [
        (["5 3 6 1 8 4 7 2 0"], {}, "solve(tiles.parse('5 3 6 1 8 4 7 2 0'))"),
        ([[1, 2, 3, 0]], {}, "tiles.parse([1, 2, 3, 0])"),
        ([np.array([[1, 2], [3, 0]])], {}, "tiles.parse([[1, 2], [3, 0]])"),
        ([8], {}, "queens.parse(8)"),
        ([123456780], {}, "tiles.parse('123456780')"),
        (["5x6"], {}, "knight.parse('5x6')"),
        ([None], {}, "needs an instance, not None"),
        (["boards.txt"], {}, "tiles.read('boards.txt')"),
        ([[BOARD]], {}, "one at a time"),
        (["queens", 8], {}, "queens.parse("),
        ([tiles, "1 2 3 0"], {}, "tiles.parse("),
        ([search.declared("hanoi"), "0 0"], {}, "search.declared('hanoi').parse("),
        (["astar", BOARD], {}, "the instance comes first"),
        ([BOARD, "manhattan", "astar"], {}, "solve(instance, 'astar', 'manhattan')"),
        ([BOARD, "manhattan"], {}, "heuristic='manhattan'"),
        ([BOARD, "astar", lambda board: 0], {}, "@tiles.heuristic()"),
        ([BOARD, lambda graph: None], {}, "@search.algorithm()"),
        ([BOARD, ["astar", "bfs"]], {}, "one name"),
        ([BOARD, "astar", Limits(time=1)], {}, "needs its keyword"),
        ([BOARD], {"limits": {"time": 1}}, "limits=Limits(time="),
        ([BOARD], {"time_limit": 1}, "limits=Limits(time=1)"),
        (["3x4"], {}, "write solve(knight.parse('3x4'))"),
        ([BOARD], {"goal": "snail"}, "give it to `parse`"),
        ([BOARD], {"observer": print}, "Observer"),
    ],
)
def test_solve_says_what_to_write_instead(arguments, keywords, mend):
    with pytest.raises(InputError, match=re.escape(mend)):
        solve(*arguments, **keywords)


def test_a_record_and_a_declared_function_get_their_mends(plugin, tmp_path):
    (tmp_path / "boards.txt").write_text("1 2 3 4 5 6 0 7 8\n")
    (tmp_path / "stacks.txt").write_text("1 0 2\n")
    boards = tiles.read(tmp_path / "boards.txt", goal="blank_last")
    with pytest.raises(InputError, match=r"solve\(record.puzzle\) for record"):
        solve(boards)
    with pytest.raises(InputError, match=r"solve\(record.instance\)"):
        solve(search.declared("pancake").read(tmp_path / "stacks.txt")[0])
    plugin("""
    from boardsearch import InputError, solve

    @tiles.heuristic()
    def mine(board, home, cols):
        return 0

    try:
        solve(tiles.parse("1 2 3 0"), mine)
    except InputError as error:
        open(__file__ + ".said", "w").write(str(error))
    """)
    assert "write heuristic='mine'" in (tmp_path / "mine.py.said").read_text()


@pytest.mark.parametrize(
    "call",
    [
        lambda: tiles.parse(123456780),
        lambda: tiles.parse("1 2 3 0", goal=1230),
        lambda: queens.parse(8, placed=3),
        lambda: boardbench.load(None),
    ],
)
def test_other_calls_refuse_a_value_of_the_wrong_kind(call):
    with pytest.raises(InputError, match=r", not (\d+|None)"):
        call()


@pytest.mark.parametrize("limits", [{"time": -1}, {"time": "10s"}, {"nodes": float("nan")}])
def test_a_limit_is_a_number_from_zero_up(limits):
    with pytest.raises(InputError, match="a number from 0 up"):
        Limits(**limits)


def test_an_unsolvable_board_has_no_estimate():
    result = solve(tiles.parse("1 2 3 4 5 6 8 7 0"), "astar")
    assert result.initial_h is None
    assert result.initial_estimate is None
