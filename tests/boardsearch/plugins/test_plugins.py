import re
import sys
from unittest import mock

import pytest

from boardsearch import InputError, Limits, PluginError, knight, load_plugin, queens, solve, tiles
from boardsearch.core.problem import find_problem
from boardsearch.core.solver import make_solver
from boardsearch.plugins.callbacks import PlainPythonWarning
from boardsearch.tiles.audit import audit
from tests.known import ROOT
from tests.running import driver

BOARD = tiles.parse("5 3 6 1 8 4 7 2 0")
GOAL = tiles.parse("1 2 3 4 5 6 7 8 0")
MANHATTAN = """
    def steps(a, b, cols):
        return abs(a // cols - b // cols) + abs(a % cols - b % cols)

    @tiles.heuristic(admissible=True)
    def mine(board, home, cols):
        {extra}
        total = 0
        for cell, tile in enumerate(board):
            if tile != 0:
                total += steps(cell, home[tile], cols)
        return total
"""


def counts(result):
    return result.iterations, result.generated, result.solution


@pytest.mark.parametrize("algorithm", ["astar", "idastar", "greedy", "beam"])
def test_manhattan_as_a_plugin_counts_like_the_built_in(plugin, algorithm):
    plugin(MANHATTAN.format(extra=""))
    result = solve(BOARD, algorithm, "mine")
    assert counts(result) == counts(solve(BOARD, algorithm, "manhattan"))
    assert result.compiled


def test_what_cannot_be_compiled_runs_as_python_with_one_warning(plugin):
    plugin(MANHATTAN.format(extra="open.__name__"))
    with pytest.warns(PlainPythonWarning, match="mine.py, line 8.*open") as caught:
        result = solve(BOARD, "idastar", "max(mine, misplaced)")
    assert len(caught) == 1
    assert counts(result) == counts(solve(BOARD, "idastar", "manhattan"))
    assert result.compiled is False


@pytest.mark.filterwarnings("ignore::boardsearch.plugins.callbacks.PlainPythonWarning")
@pytest.mark.parametrize("plain", ["", "open.__name__"])
@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("return board[board[0] + 4]", "line 6 .*IndexError"),
        ("return abs(8 // (board[0] - 5))", "line 6 .*divide by zero"),
        ("raise ValueError('no')", "line 6 .*ValueError: no"),
        ("return -1", "returned -1"),
        ("return 1e9", "returned 1000000000.0"),
        ("return np.nan", "returned nan"),
        ("return None", "returned None"),
        ("return 'one'", "returned 'one'"),
        ("board[0] = 1", "line 6 .*read-only"),
    ],
)
def test_a_fault_points_at_the_users_line_or_value(plugin, plain, line, complaint):
    plugin(f"\n@tiles.heuristic()\ndef bad(board, home, cols):\n    {plain}\n    {line}\n")
    result = solve(BOARD, "idastar", "bad")
    assert result.status == "error"
    assert pytest.RaisesExc(PluginError, match=complaint).matches(PluginError(result.detail)), (
        result.detail
    )


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("\nimport no_such_module", "line 3 .*ModuleNotFoundError"),
        ("\ndef broken(:", "line 3 .*SyntaxError"),
        (
            "\n@tiles.heuristic(setup=len)\ndef mine(board, home, cols, costs): ...",
            r"must take \(board, home, cols, costs, tables\)",
        ),
        (
            "\n@tiles.heuristic()\ndef twice(a, b, c): ...\n@tiles.heuristic()\ndef twice(a, b, "
            "c): ...",
            "line 5: the name 'twice' is taken",
        ),
        ("\n@tiles.heuristic()\ndef short(board): ...", r"must take \(board, home, cols\)"),
        ("\n@tiles.heuristic(files='gone.txt')\ndef reader(a, b, c): ...", "'gone.txt' is neither"),
        ("\n@tiles.heuristic\ndef bare(a, b, c): ...", "line 3 .*TypeError"),
        ("\n@queens.algorithm(tasks=['all'])\ndef every(instance): ...", "'first' and 'count'"),
    ],
)
def test_a_plugin_that_cannot_load(plugin, source, complaint):
    with pytest.raises(PluginError, match=complaint):
        plugin(source)


def test_tables_parameters_and_data_files(plugin, tmp_path):
    (tmp_path / "scale.txt").write_text("2")
    plugin("""
        from pathlib import Path

        def tables(home, cols, bonus=0):
            scale = int(Path(__file__).with_name("scale.txt").read_text())
            return np.array([3, 5], np.uint8), scale + bonus

        @tiles.heuristic(setup=tables, files=["scale.txt"])
        def gap(board, home, cols, made, double=False):
            pair, scale = made
            return abs(pair[0] - pair[1]) * scale * (2 if double else 1)
    """)
    result = solve(BOARD, "astar", "gap", bonus="1", double="true")
    assert result.initial_h == 2 * 3 * 2
    assert result.compiled


def test_an_edited_plugin_is_never_stale(plugin):
    for value in (1, 2):
        plugin(f"\n@tiles.heuristic()\ndef constant(board, home, cols): return {value}")
        assert solve(BOARD, "greedy", "constant").initial_h == value


WRAPPER = """
import functools
def logged(function):
    return functools.wraps(function)(lambda *arguments: function(*arguments))
def returning(moves):
    def mine(instance): return moves
    return mine
"""


@pytest.mark.parametrize(
    ("source", "edited"),
    [
        ("import aid\n@tiles.algorithm()\n@aid.logged\ndef mine(instance): return [8]", "mine.py"),
        ("import aid\ntiles.algorithm()(aid.returning([8]))", "mine.py"),
        ("import aid\ntiles.algorithm()(aid.returning([8]))", "aid/__init__.py"),
        ("import aid.near\n@tiles.algorithm()\ndef mine(instance): ...", "aid/__init__.py"),
        ("import aid\n@tiles.algorithm()\ndef mine(instance): ...", "aid/near.py"),
        ("import aid\n@tiles.algorithm()\ndef mine(instance): ...", "aid/deep/far.py"),
    ],
)
def test_a_plugins_hash_covers_all_its_code(plugin, tmp_path, monkeypatch, source, edited):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "aid" / "deep").mkdir(parents=True)
    (tmp_path / "aid" / "__init__.py").write_text(f"from . import near{WRAPPER}")
    (tmp_path / "aid" / "near.py").write_text("from .deep.far import value")
    (tmp_path / "aid" / "deep" / "far.py").write_text("value = 1")

    def digest(ending=""):
        plugin("")
        with mock.patch.dict(sys.modules):
            plugin(f"\n{source}{ending}")
        return find_problem("tiles").algorithms["mine"].plugin_digest

    before = digest()
    assert digest() == before
    if edited != "mine.py":
        (tmp_path / edited).write_text((tmp_path / edited).read_text() + "\nvalue = 2")
    assert digest("\nvalue = 2" * (edited == "mine.py")) != before


def test_a_rank_must_be_whole(plugin):
    plugin("\n@queens.heuristic()\ndef half(column, legal_squares, n): return 1.5")
    assert "returned 1.5; it must return a whole" in solve(queens.parse(6), heuristic="half").detail


def test_queens_and_knight_heuristics(plugin):
    plugin("""
        @queens.heuristic()
        def fewest(column, legal_squares, n):
            return legal_squares

        @knight.heuristic()
        def fewest_again(square, visited, rows, cols):
            assert not visited[square]
            row, col, free = square // cols, square % cols, 0
            for r in range(max(0, row - 2), min(rows, row + 3)):
                for c in range(max(0, col - 2), min(cols, col + 3)):
                    free += abs((r - row) * (c - col)) == 2 and not visited[r * cols + c]
            return free
    """)
    assert counts(solve(queens.parse(14), heuristic="fewest")) == counts(
        solve(queens.parse(14), "forward_checking", "mrv")
    )
    for algorithm in ("backtracking", "rotation"):
        mine, usual = (
            solve(knight.parse("3x9", "0,2"), algorithm, name)
            for name in ("fewest_again", "warnsdorff")
        )
        assert counts(mine) == counts(usual)
        assert mine.compiled


@pytest.mark.parametrize(
    ("returned", "status"),
    [
        ("[8]", "solved"),
        ("Found([8], iterations=3)", "solved"),
        ("None", "gave_up"),
        ("[7]", "invalid"),
        ("'left'", "invalid"),
        ("[8.0]", "invalid"),
        ("[2**70]", "invalid"),
        ("Found(unsolvable=True)", "invalid"),
        ("Found([8], iterations=-1)", "error"),
        ("1 / 0", "error"),
        ("(open('no such file') for _ in [8])", "error"),
    ],
)
def test_an_algorithms_answer_is_checked(plugin, returned, status):
    plugin(f"\n@tiles.algorithm()\ndef mine(instance): return {returned}")
    assert solve(tiles.parse("1 2 3 4 5 6 7 0 8"), "mine").status == status


def test_the_audit_refutes_two_for_each_conflicting_pair(plugin):
    plugin("""
        @tiles.heuristic(admissible=True)
        def pairs(board, home, cols):
            total = 0
            for cell, tile in enumerate(board):
                if tile:
                    total += abs(cell // cols - home[tile] // cols)
                    total += abs(cell % cols - home[tile] % cols)
                    for later in range(cell + 1, len(board)):
                        a, b = home[tile], home[board[later]]
                        in_row = cell // cols == later // cols == a // cols == b // cols
                        in_col = cell % cols == later % cols == a % cols == b % cols
                        total += 2 * (board[later] != 0 and a > b and (in_row or in_col))
            return total
    """)
    found = audit(find_problem("tiles").heuristics["pairs"], {}, GOAL).counterexample
    assert found.h > found.distance == solve(tiles.parse(found.board), "bfs").path_length


@pytest.mark.parametrize("name", ["wrong_row", "first_tiles"])
def test_the_example_heuristics_are_what_they_declare(name):
    load_plugin(ROOT / "examples" / f"{name}.py")
    part = find_problem("tiles").heuristics[name]
    found = audit(part, {p.name: p.default for p in part.parameters}, GOAL)
    assert (found.admissible, found.consistent, found.compiled, found.mean_ratio > 0.2) == (
        True,
    ) * 4


NAMESAKES = """
    @tiles.heuristic(admissible=True)
    def low(board, home, cols, weight=2):
        return weight * (board[8] != 0) // 2

    @tiles.heuristic()
    def high(board, home, cols, weight=5):
        return weight
"""


def test_a_heuristics_parameter_is_not_the_algorithms(plugin):
    plugin(NAMESAKES)
    solver = make_solver(find_problem("tiles"), "astar", "low")
    assert solver.params["astar.weight"] == 1
    assert solver.params["low.weight"] == 2
    assert solver.label == "astar+low"
    assert solver.claims_optimal
    weighted = make_solver(find_problem("tiles"), "astar", "low", {"astar.weight": 3})
    assert weighted.label == "astar+low(astar.weight=3)"
    assert weighted.claims_optimal is False
    for algorithm in ("astar", "idastar"):
        with pytest.raises(InputError, match=f"'weight' could be {algorithm}.weight or low.weight"):
            solve(BOARD, algorithm, "low", weight=3)
    with pytest.raises(InputError, match="are one parameter"):
        solve(BOARD, "astar", **{"weight": 3, "astar.weight": 2})


@pytest.mark.parametrize("heuristic", ["max(low, high)", "max(high, low)"])
def test_the_members_of_a_maximum_keep_their_own_parameters(plugin, heuristic):
    plugin(NAMESAKES)
    assert solve(BOARD, "greedy", heuristic, limits=Limits(nodes=1)).initial_h == 5
    assert (
        solve(BOARD, "greedy", heuristic, limits=Limits(nodes=1), **{"high.weight": 7}).initial_h
        == 7
    )


def test_an_algorithm_is_set_up_once_and_off_the_clock(plugin):
    plugin("""
        import time
        calls = []

        def slow(home, cols, answer=8):
            calls.append(cols)
            until = time.process_time() + 0.3
            while time.process_time() < until:
                pass
            return {"tile": answer, "calls": calls}

        @tiles.algorithm(setup=slow)
        def ready(instance, made, limits, extra=0):
            return Found([made["tile"]], limits.nodes, expanded=len(made["calls"]) + extra)
    """)
    solver = driver("tiles", "ready", limits=Limits(time=0.2, nodes=9), extra=10)
    first, second = (solver.run(tiles.parse("1 2 3 4 5 6 7 0 8")) for _ in range(2))
    assert first.status == "solved"
    assert first.iterations == 9
    assert first.setup_seconds >= 0.3
    assert second.status == "solved"
    assert second.expanded == 1 + 10


@pytest.mark.parametrize(
    ("instance", "arguments"), [(queens.parse(6), "n"), (knight.parse("5x6"), "rows, cols")]
)
def test_an_algorithms_setup_gets_the_size_and_its_fault_gets_its_line(plugin, instance, arguments):
    plugin(f"""
        def broken({arguments}):
            raise KeyError(({arguments},))

        @{instance.problem}.algorithm(setup=broken)
        def mine(instance, made): ...
    """)
    result = solve(instance, "mine")
    assert result.status == "error"
    assert re.search(r"line 4 .*broken raised KeyError: \((6,|5, 6)\)", result.detail)


def test_limits_with_a_default_is_an_ordinary_parameter(plugin):
    plugin("\n@queens.algorithm()\ndef mine(instance, limits=3): return Found(iterations=limits)")
    assert solve(queens.parse(6), "mine").iterations == 3


def test_a_name_is_known_by_its_file_only_while_it_is_shared(plugin, tmp_path):
    source = "\n@tiles.heuristic()\ndef guess(board, home, cols): return 0"
    plugin(source)
    (other := tmp_path / "other.py").write_text("from boardsearch import tiles" + source)
    load_plugin(other)

    def guesses():
        return [name for name in find_problem("tiles").heuristics if "guess" in name]

    assert guesses() == ["mine.guess", "other.guess"]
    other.write_text("")
    load_plugin(other)
    assert guesses() == ["guess"]
