"""A user's compiled code is kept between processes, and is never stale."""

import json
import subprocess
import sys
import textwrap
import uuid

import pytest

from boardsearch import load_plugin, solve, tiles
from boardsearch.cache.entries import CacheEntry
from boardsearch.cache.folder import cache_folder
from boardsearch.cache.hashing import digest
from boardsearch.plugins.loading import unload_plugin

BOARD = "4 1 3 7 2 6 0 5 8"
# Prints what each solver gives, with how often Numba lowered a function of the user's.
SCRIPT = f"""
import json, sys
from numba.core import event
import boardsearch
from boardsearch import tiles
boardsearch.load_plugin(sys.argv[1])
for algorithm, heuristic in map(str.split, sys.argv[2:]):
    with event.install_recorder("numba:compile") as recorder:
        result = boardsearch.solve(tiles.parse("{BOARD}"), algorithm, heuristic=heuristic)
    functions = [step.data["dispatcher"].py_func for _, step in recorder.buffer]
    own = sum(function.__code__.co_filename == sys.argv[1] for function in functions)
    print(json.dumps([own > 0, result.initial_estimate, result.iterations, result.detail]))
"""
SOLVERS = """
import numpy as np
from boardsearch import search, tiles

SIZES = np.array([1, 2])

@tiles.heuristic()
def half(board, home, cols):
    return sum([home[board[at]] != at for at in range(9)]) / SIZES[1]

def down(depth):
    if depth < 0:
        return 0
    return 1 + down(depth + 1) * down(depth)

def even(depth):
    if depth == 0:
        return 0
    return 1 + odd(depth - 1)

def odd(depth):
    if depth == 0:
        return 1
    return 1 + even(depth - 1)

def look_up(index):
    return SIZES[index]

@search.algorithm()
def beyond(graph):
    return look_up(graph.start + 5)

@search.algorithm()
def endless(graph):
    return down(graph.start)

@search.algorithm()
def mutual(graph):
    return look_up(even(graph.start + 6))
"""


@pytest.fixture
def file(tmp_path):
    """A plug-in that no earlier test run has left in the cache."""
    (path := tmp_path / uuid.uuid4().hex / "mine.py").parent.mkdir()
    path.write_text(SOLVERS)
    return path


def run(file, *solvers):
    command = [sys.executable, "-c", SCRIPT, file, *solvers]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    return [row[0] for row in rows], [row[1:] for row in rows]


def test_a_second_process_compiles_nothing_and_answers_alike(file):
    solvers = ["astar half", "beyond manhattan", "endless manhattan", "mutual manhattan"]
    compiled, first = run(file, *solvers)
    assert compiled == [True] * 4
    line = SOLVERS.splitlines().index("    return SIZES[index]") + 1
    assert first[0][0] == 3.5
    assert f"mine.py, line {line}" in first[1][2]
    assert "recursion is too deep" in first[2][2]
    # Functions that call each other are linked by their addresses.
    assert run(file, *solvers) == ([False, False, False, True], first)


def test_damaged_code_is_compiled_again(file):
    _, first = run(file, "astar half")
    name = f"boardsearch_plugin_{digest(file)}".encode()
    entries = cache_folder().glob("compiled/" + "?" * 16)
    (entry,) = [entry for entry in entries if name in entry.read_bytes()]
    entry.write_bytes(entry.read_bytes()[:-40] + bytes(40))
    assert run(file, "astar half") == ([True], first)
    assert CacheEntry("compiled", entry.name).read()


# The files stay the same while VALUE, which the heuristic must return, changes.
WAYS = {
    "global": ("N = VALUE", "N"),
    "array": ("TABLE = np.full(9, VALUE)", "TABLE[board[0]]"),
    "large array": ("TABLE = np.full(10**6, VALUE)", "TABLE[board[0]]"),
    "tuple": ("PAIR = (0.5, (np.array([VALUE]), 1))", "PAIR[1][0][0]"),
    "helper's global": ("import beside\nbeside.N = VALUE", "beside.get()"),
    "helper's member": ("import beside\nbeside.N = VALUE", "beside.N"),
    "closure": ("get = (lambda n: lambda: n)(VALUE)", "get()"),
    "default": ("def get(n=VALUE):\n    return n", "get()"),
    "choice of function": ("get = [min, max][VALUE - 1]", "get(1, 2)"),
    "generated code": ("exec(f'def get(): return {VALUE}')", "get()"),
    "enum": ("import enum\nKind = enum.IntEnum('Kind', {'A': VALUE})", "Kind.A.value"),
    "ufunc": ("import numba\nget = numba.vectorize(['i8(i8)'])(lambda n: VALUE)", "get(0)"),
}


@pytest.mark.parametrize(("before", "expression"), WAYS.values(), ids=WAYS)
def test_a_changed_value_is_never_stale(tmp_path, monkeypatch, before, expression):
    (tmp_path / "beside.py").write_text("N = 0\ndef get():\n    return N\n")
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    sys.modules.pop("beside", None)
    head = "import os\nimport numpy as np\nfrom boardsearch import tiles\n"
    tail = f"@tiles.heuristic()\ndef fixed(board, home, cols):\n    return {expression}\n"
    file = tmp_path / "mine.py"
    file.write_text(f"{head}VALUE = int(os.environ['VALUE'])\n{before}\n{tail}")
    for value in (1, 2):
        monkeypatch.setenv("VALUE", str(value))
        load_plugin(file)
        try:
            result = solve(tiles.parse(BOARD), "astar", heuristic="fixed")
        finally:
            unload_plugin(file)
        assert result.initial_h == value
        assert result.compiled


def test_what_setup_returns_is_never_stale(tmp_path, monkeypatch):
    (file := tmp_path / "mine.py").write_text(
        textwrap.dedent("""
            import os
            import numpy as np
            from boardsearch import tiles

            @tiles.heuristic(setup=lambda home, cols: np.full(9, int(os.environ["VALUE"])))
            def fixed(board, home, cols, table):
                return table[board[0]]
        """)
    )
    for value in (1, 2):
        monkeypatch.setenv("VALUE", str(value))
        assert run(file, "astar fixed")[1][0][0] == value


OVERLOADS = """
import os
from numba import types
from numba.extending import overload, overload_method

VALUE = int(os.environ["VALUE"])

@overload_method(types.Array, "value")
def _value(array):
    return lambda array: VALUE

def stub():
    pass

@overload(stub)
def _stub():
    return lambda: 0
"""


@pytest.mark.parametrize(
    ("name", "source", "expression"),
    [
        ("far", OVERLOADS, "board.value() + far.stub()"),
        ("wave", "import os\nVALUE = int(os.environ['VALUE'])", "wave.VALUE"),
    ],
    ids=["an overload", "a standard module's name"],
)
def test_a_module_in_another_folder_is_never_stale(tmp_path, monkeypatch, name, source, expression):
    (folder := tmp_path / "lib").mkdir()
    (folder / f"{name}.py").write_text(source)
    (file := tmp_path / "mine.py").write_text(
        textwrap.dedent(f"""
            import sys
            sys.path.insert(0, {str(folder)!r})
            import {name}
            from boardsearch import tiles

            @tiles.heuristic()
            def fixed(board, home, cols):
                return {expression}
        """)
    )
    for value in (1, 2):
        monkeypatch.setenv("VALUE", str(value))
        assert run(file, "astar fixed")[1][0][0] == value


def test_a_helper_in_a_package_is_compiled(tmp_path, plugin):
    (package := tmp_path / "numpy_aids").mkdir()
    (package / "__init__.py").write_text("import numpy_aids.inner")
    (package / "inner.py").write_text("import numpy_aids\ndef get():\n    return 3")
    plugin("""
        import numpy_aids

        @tiles.heuristic()
        def fixed(board, home, cols):
            return numpy_aids.inner.get()
    """)
    result = solve(tiles.parse(BOARD), "astar", heuristic="fixed")
    assert result.initial_h == 3
    assert result.compiled
