"""A tile heuristic's `update`."""

from contextlib import nullcontext

import pytest

from boardsearch import PluginError, solve, tiles
from boardsearch.plugins.callbacks import PlainPythonWarning
from tests.known import ROOT

BOARD = tiles.parse("5 3 6 1 8 4 7 2 0")
MISPLACED = """
def slide(board, h, source, target, home, cols):
    {first}
    place = home[board[source]]
    return h + {scale} * ({change})

@tiles.heuristic(update=slide)
def mine(board, home, cols):
    return {scale} * sum([home[tile] != cell for cell, tile in enumerate(board) if tile])
"""
RIGHT = "int(place == source) - int(place == target)"


@pytest.mark.parametrize("algorithm", ["idastar", "astar"])
def test_the_example_counts_like_the_built_in(plugins_of_module, algorithm):
    plugins_of_module(ROOT / "examples" / "incremental.py")
    ours, theirs = (solve(BOARD, algorithm, name) for name in ("manhattan", "quick_manhattan"))
    assert theirs.generated == ours.generated
    assert theirs.solution == ours.solution
    assert theirs.compiled
    assert theirs.tuned


@pytest.mark.parametrize(("scale", "first"), [("1.0", "pass"), ("1", "import os")])
def test_real_values_and_plain_python(plugin, scale, first):
    plugin(MISPLACED.format(scale=scale, first=first, change=RIGHT))
    with nullcontext() if first == "pass" else pytest.warns(PlainPythonWarning):
        result = solve(BOARD, "idastar", "mine")
    assert result.generated == solve(BOARD, "idastar", "misplaced").generated
    assert result.compiled == (first == "pass")


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ("int(place == source)", "but the heuristic gives"),
        ("board[9]", "of the board 1 2 3 4 5 6 7 8 0, raised IndexError"),
    ],
)
def test_a_wrong_update_is_an_error_with_its_move(plugin, change, complaint):
    plugin(MISPLACED.format(scale=1, first="pass", change=change))
    result = solve(BOARD, "idastar", "mine")
    assert result.status == "error", result.detail
    assert complaint in result.detail, result.detail


def test_rounding_below_zero_is_no_error(plugin):
    # 0.3 - 0.1 - 0.1 - 0.1 is -2.8e-17.
    plugin("""
        def slide(board, h, source, target, home, cols):
            place = home[board[source]]
            return h + 0.1 * (int(place == source) - int(place == target))

        @tiles.heuristic(update=slide)
        def mine(board, home, cols):
            return sum([home[tile] != cell for cell, tile in enumerate(board) if tile]) / 10
    """)
    result = solve(tiles.parse("1 2 3 0 5 6 4 7 8"), "idastar", "mine")
    assert result.path_length == 3, result.detail
    assert result.compiled, result.detail


@pytest.mark.parametrize("update", ["True", "lambda board, h, source, target, home, cols: h"])
def test_an_update_with_other_arguments_is_refused_at_once(plugin, update):
    with pytest.raises(PluginError, match=r"takes \(board, h, source, target, home, cols, k\)"):
        plugin(f"""
            @tiles.heuristic(update={update})
            def mine(board, home, cols, k=1):
                return 0
        """)
