"""`@search.algorithm`, `@search.priority`, and real-valued and batch heuristics."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import boardsearch
from boardsearch import InputError, Limits, PluginError, solve, tiles
from boardsearch.core.problem import find_problem
from boardsearch.plugins.callbacks import PlainPythonWarning
from boardsearch.tiles.audit import audit
from tests import known
from tests.running import driver

BOARD = tiles.parse("5 3 6 1 8 4 7 2 0")
HARD = tiles.parse([0, *range(24, 0, -1)])
EXAMPLES = known.ROOT / "examples"
ASTAR = """
    @search.algorithm(optimal=True)
    def mine(graph):
        {extra}
        frontier = graph.queue(newest_first=True)
        frontier.push(graph.start, graph.h(graph.start))
        while not frontier.empty():
            node = frontier.pop()
            if graph.is_goal(node):
                return node
            for child, cost in graph.expand(node):
                if graph.g(node) + cost < graph.g(child):
                    graph.link(child, node, cost)
                    frontier.push(child, graph.g(child) + graph.h(child))
"""
DEEPENING = """
    @search.algorithm(optimal=True)
    def mine(position):
        {extra}
        limit = 0
        while not within(position, 0, limit):
            limit += 1
        return True

    def within(position, g, limit):
        if position.is_goal():
            return True
        for h, move in sorted([(position.h_after(move), move) for move, _ in position.expand()]):
            if g + 1 + h <= limit:
                position.make(move)
                if within(position, g + 1, limit):
                    return True
                position.undo()
        return False
"""


def counts(result):
    return result.iterations, result.expanded, result.generated, result.solution


@pytest.mark.parametrize("name", ["astar", "idastar"])
def test_a_copy_of_ours_is_a_plugin(plugin, name):
    source = (
        Path(boardsearch.__file__).parent / "search" / "algorithms" / f"{name}.py"
    ).read_text()
    plugin("\n" + source.replace(f"def {name}(", "def mine("))
    result = solve(BOARD, "mine")
    assert counts(result) == counts(solve(BOARD, name))
    assert result.claims_optimal
    assert result.compiled
    assert result.tuned is False
    assert result.setup_seconds > 100 * result.cpu_seconds


def test_limits_stop_it_with_its_counts(plugin):
    plugin(ASTAR.format(extra=""))
    by_time = driver("tiles", "mine", limits=Limits(time=0.1)).run(HARD)
    assert by_time.status == "time_limit"
    assert by_time.expanded > 1000
    by_memory = driver("tiles", "mine", limits=Limits(memory=80 * 10**6)).run(HARD)
    assert by_memory.status == "memory_limit"
    assert 3e7 < by_memory.peak_memory_bytes <= 8e7
    solver = driver("tiles", "mine", limits=Limits(nodes=5000))
    by_nodes = solver.run(HARD)
    assert by_nodes.status == "node_limit"
    assert by_nodes.iterations == 5000
    assert by_nodes.initial_h == 112
    assert counts(solver.run(BOARD)) == counts(solve(BOARD, "astar", tie_break="lifo"))


@pytest.mark.parametrize("source", [ASTAR, DEEPENING], ids=["graph", "position"])
def test_plain_python_counts_like_compiled_code(plugin, source):
    plugin(source.format(extra=""))
    compiled = solve(BOARD, "mine")
    plugin(source.format(extra="open.__name__"))
    with pytest.warns(PlainPythonWarning, match="mine.py, line 5.*open"):
        plain = solve(BOARD, "mine")
    assert counts(plain) == counts(compiled)
    assert plain.path_length == 20
    assert compiled.compiled
    assert plain.compiled is False


def test_recursion_with_moves_made_out_of_turn_and_a_heuristic_with_a_memo(plugin):
    plugin(DEEPENING.format(extra=""))
    assert solve(BOARD, "mine", "max(pdb, linear_conflict)").path_length == 20
    stopped = solve(HARD, "mine", limits=Limits(nodes=1000))
    assert stopped.status == "node_limit"
    assert stopped.expanded == 1000


def test_a_cached_recursion_from_a_literal_survives_into_the_next_process(tmp_path):
    (tmp_path / "down.py").write_text(
        "def start(n): return down(0, n)\n"
        "def down(depth, n): return depth if depth == n else down(depth + 1, n)\n"
    )
    code = "import down; from boardsearch.jit.user_code import cached_function as c\n"
    code += "print(c(down.start, (3,))(3))"
    environment = {"BOARDBENCH_CACHE": str(tmp_path)}
    for _ in range(2):
        assert (
            subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment)
            == b"3\n"
        )
    assert list(tmp_path.glob("compiled/*"))


def test_links_after_the_loop_and_expansions_inside_it(plugin):
    plugin("""
        @search.algorithm(optimal=True, informed=False)
        def mine(graph):
            layer = [graph.start]
            while layer:
                found = []
                for node in layer:
                    if graph.element(node, 8) == 0 and graph.is_goal(node):
                        return node
                    for child, cost in graph.expand(node):
                        graph.expand(graph.start)
                        found.append((child, node, cost))
                layer.clear()
                for child, node, cost in found:
                    if not graph.reached(child):
                        graph.link(child, node, cost)
                        layer.append(child)
    """)
    mine = solve(BOARD, "mine")
    usual = solve(BOARD, "bfs")
    assert mine.solution == usual.solution
    assert mine.compiled
    assert mine.initial_h is None


def test_a_search_from_both_ends_aims_its_heuristic_at_the_start(plugin):
    plugin("""
        @search.algorithm()
        def mine(forward, backward):
            assert backward.h(forward.start) == 0 and forward.h(backward.start) == 0
            assert backward.h(backward.start) == forward.h(forward.start) > 0

        @tiles.heuristic()
        def careless(board, home, cols): return 0
    """)
    solver = driver("tiles", "mine")
    assert [solver.run(one).status for one in (BOARD, tiles.parse("1 2 3 4 5 6 7 0 8"))] == [
        "gave_up"
    ] * 2
    with pytest.raises(InputError, match="careless cannot estimate the distance to the start"):
        solve(BOARD, "mine", "careless")


MISTAKES = {
    "graph.queue().pop()": "IndexError: the queue is empty",
    "graph.g(10**6)": "1000000 is not a node",
    "graph.queue().push(graph.start, np.nan)": "a priority is NaN",
    "graph.expand(graph.goal)": "has no parent yet",
    "graph.link(graph.goal, graph.start, 1)": "link takes the child first",
    "print(np.zeros(2)[case])": "IndexError",
    "print(1 // (case - case))": "ZeroDivisionError",
    "raise KeyError('no')": "KeyError",
}


def test_a_mistake_at_run_time_gets_its_line(plugin):
    lines = [f"    if case == {case}: {line}" for case, line in enumerate(MISTAKES)]
    plugin(
        "\n@search.algorithm()\ndef mine(graph, case=0):\n" + "\n".join(lines) + "\n    down(1)\n"
        "def down(depth):\n    return 0 if depth < 0 else down(depth + 1) // 2 + down(depth + 2)"
    )
    for case, (line, complaint) in enumerate(MISTAKES.items()):
        result = solve(BOARD, "mine", case=case)
        assert result.status == "error"
        assert result.compiled
        assert re.search(
            rf"mine.py, line {5 + case} .*{re.escape(line)}.*{complaint}", result.detail
        )
    assert re.search(r"line 1[45] .*RecursionError", solve(BOARD, "mine", case=-1).detail)


@pytest.mark.filterwarnings("ignore::boardsearch.plugins.callbacks.PlainPythonWarning")
@pytest.mark.parametrize(
    ("given", "line", "complaint"),
    [
        ("graph", "graph.expnad(0)", "line 5 .*a graph has no 'expnad'"),
        (
            "graph",
            "graph.queue().push(1.5, 0)",
            r"line 5 .*push\(node, key, tie\) cannot take \(1.5, 0\)",
        ),
        ("graph", "return True", "returned True, and not a node or None"),
        ("position", "position.undo()", "line 5 .*no move to undo"),
        ("position", "position.make(3)", "line 5 .*3 is not one of the moves"),
        (
            "position",
            "for move, _ in position.expand(): position.make(move)",
            "line 5 .*needs one undo",
        ),
    ],
)
def test_a_misuse_is_explained(plugin, given, line, complaint):
    plugin(f"\n@search.algorithm()\ndef mine({given}):\n    {line}")
    result = solve(BOARD, "mine")
    assert result.status == "error", result
    assert bool(re.search(complaint, result.detail)), result


def test_a_loop_over_the_moves_of_another_state_is_refused(plugin):
    plugin("""
        @search.algorithm()
        def mine(position):
            first, second = [move for move, _ in position.expand()]
            position.make(first)
            stale = position.expand()
            position.undo()
            position.make(second)
            for move, _ in stale:
                position.make(move)
    """)
    assert "has moved since this loop began" in solve(BOARD, "mine").detail


def test_the_usual_idioms_compile(plugin, tmp_path):
    (tmp_path / "formulas.py").write_text("def total(g, h): return g + h")
    plugin("""
        import formulas

        @search.algorithm(bound=lambda weight: weight)
        def mine(graph, weight=0.5):
            frontier = graph.queue(newest_first=True)
            frontier.push(graph.start)
            assert len(frontier) == 1 and graph.start in frontier
            while frontier:
                node = frontier.pop()
                if graph.is_goal(node):
                    return node
                for child, cost in graph.expand(node):
                    if graph.g(node) + cost < graph.g(child):
                        graph.link(child, node, cost)
                        frontier.push(child, formulas.total(graph.g(child), graph.h(child)))
    """)
    result = solve(BOARD, "mine")
    assert result.path_length == 20
    assert result.compiled
    assert result.bound == 1


def test_a_node_that_is_no_goal_is_an_invalid_answer(plugin):
    plugin("\n@search.algorithm()\ndef mine(graph): return graph.start")
    assert solve(BOARD, "mine").status == "invalid"


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("@search.algorithm()\ndef mine(g): ...", r"must take \(graph\), \(position\) or"),
        ("@search.algorithm()\ndef mine(graph, tuned=1): ...", "cannot be called 'tuned'"),
        ("@search.algorithm(bound=lambda w: w)\ndef mine(graph): ...", "the bound of mine"),
        ("@search.priority()\ndef mine(g, h): ...", r"must take \(g, h, weight\)"),
        ("@tiles.generator()\ndef mine(a, b, c, d, count=1): ...", "cannot be called 'count'"),
    ],
)
def test_a_wrong_declaration(plugin, source, complaint):
    with pytest.raises(PluginError, match=complaint):
        plugin(f"\n{source}")


def test_priorities(plugin):
    plugin("""
        @search.priority(bounded=True)
        def mine(g, h, weight): return g + h + (weight - 1) * h

        @search.priority()
        def broken(g, h, weight): return g / (h - 1)
    """)
    mine, usual = (solve(BOARD, "astar", priority=name, weight=1.5) for name in ("mine", "linear"))
    assert counts(mine) == counts(usual)
    assert mine.bound == 1.5
    assert mine.tuned is False
    assert usual.tuned
    broken = solve(BOARD, "astar", priority="broken")
    assert broken.status == "error"
    assert broken.bound is None
    assert broken.claims_optimal is False
    assert re.search(r"line 7 .*at g = \d+, h = 1 and weight = 1, raised", broken.detail)
    with pytest.raises(InputError, match="unknown priority 'mien'; did you mean 'mine'"):
        solve(BOARD, "astar", priority="mien")


BATCH = """
    sizes = []

    @tiles.heuristic(batch=True, admissible=True)
    def many(boards, home, cols, scale=1.0):
        sizes.append(len(boards))
        row, col = np.divmod(np.arange(boards.shape[1]), cols)
        steps = abs(home[boards] // cols - row) + abs(home[boards] % cols - col)
        return scale * (steps * (boards > 0)).sum(axis=1)
"""


@pytest.mark.parametrize(
    ("algorithm", "least"), [("batch_astar", 50), ("beam", 400), ("astar", 1), ("idastar", 1)]
)
def test_a_batch_heuristic_counts_like_manhattan(plugin, algorithm, least):
    path = plugin(BATCH)
    result = solve(BOARD, algorithm, "many")
    assert counts(result) == counts(solve(BOARD, algorithm, "manhattan", tuned=False))
    [module] = (one for one in list(sys.modules.values()) if vars(one).get("__file__") == str(path))
    assert np.mean(module.sizes) >= least


def test_real_values_are_kept_and_audited(plugin):
    plugin(BATCH)
    result = solve(BOARD, "astar", "many", scale=0.95)
    assert result.initial_h == 9
    assert result.initial_estimate == pytest.approx(9.5)
    assert result.path_length == 20
    solved = tiles.parse("1 2 3 4 5 0", "2x3")
    many = find_problem("tiles").heuristics["many"]
    sound, over = (audit(many, {"scale": scale}, solved) for scale in (0.95, 1.01))
    assert sound.admissible
    assert sound.consistent
    assert sound.states == 360
    assert over.counterexample.h == 1.01
    assert over.counterexample.distance == 1


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("return 3", "one number for each"),
        ("return boards[:, 0] - 9.5", "on the board 5 3 6 1 8 4 7 2 0, returned -4.5"),
        ("return boards[:, 0] * np.nan", "returned nan"),
        ("return boards[:, 9]", "line 5 .*given 2 boards, raised IndexError"),
    ],
)
def test_a_faulty_batch(plugin, line, complaint):
    plugin(f"\n@tiles.heuristic(batch=True)\ndef bad(boards, home, cols):\n    {line}")
    assert re.search(complaint, solve(BOARD, "batch_astar", "bad").detail)


def test_the_example_on_a_heap_counts_as_a_cpp_program_does(plugins_of_module):
    """The mean is that of an independent program on GCC's std::priority_queue."""
    plugins_of_module(EXAMPLES / "heap_astar.py")
    solver = driver("tiles", "heap_astar", priority="xdp", weight=5)
    korf = tiles.read(known.published("reference") / "korf100.csv", goal="blank_first")
    results = [solver.run(one.puzzle) for one in korf]
    assert all(result.verified and result.compiled for result in results)
    assert round(np.mean([result.expanded for result in results])) == 4059


def test_the_examples(plugins_of_module):
    plugins_of_module(
        *(EXAMPLES / f"{name}.py" for name in ("enforced_climbing", "clamped", "learned"))
    )
    goal = tiles.parse("1 2 3 4 5 6 7 8 0").goal
    boards = list(known.distances(goal, 3).items())[::9000]
    climbing = driver("tiles", "enforced_climbing")
    clamped = driver("tiles", "astar", priority="clamped", weight=1.3)
    learned, blind = (
        driver("tiles", "batch_astar", name, batch=10) for name in ("learned", "misplaced")
    )
    savings = []
    for board, distance in boards:
        puzzle = tiles.parse(board)
        assert climbing.run(puzzle).verified
        assert climbing.run(puzzle).compiled
        assert distance <= clamped.run(puzzle).path_length <= 1.3 * distance
        savings.append(blind.run(puzzle).iterations / learned.run(puzzle).iterations)
    assert np.median(savings) > 5
