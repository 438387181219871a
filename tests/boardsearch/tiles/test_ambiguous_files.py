"""Files in the manner of public ones. Their lengths come from an independent search."""

import pytest

from boardsearch import InputError, queens, solve, tiles
from tests.known import ROOT

FILES = ROOT / "tests" / "data" / "instance_files" / "ambiguous"
LAST = {"goal": "blank_last"}


@pytest.mark.parametrize(
    ("name", "settings", "shape", "costs"),
    [
        ("blank-first-depth-12.txt", {"goal": "blank_first"}, (3, 3), [12] * 20),
        ("snail-4x4-shuffled.txt", {"goal": "snail"}, (4, 4), [26]),
        ("start-then-goal.txt", {"layout": "start_goal"}, (3, 3), [5]),
        ("weight-1.0-start-goal.txt", {"layout": "start_goal"}, (3, 3), [5]),
        ("positions-label.txt", {"layout": "boards"}, (3, 3), [15]),
        ("positions-label.txt", {"layout": "positions"}, (3, 3), [13]),
        ("size-with-x-16-cells.txt", LAST, (2, 8), [9]),
        ("size-with-x.txt", LAST, (3, 2), [5]),
        ("shape-and-cost-columns.csv", LAST, (2, 8), [8]),
        ("blank-is-dot.txt", LAST, (3, 3), [2]),
        ("blank-is-minus-one.txt", LAST, (3, 3), [2]),
        ("width-height-count.txt", LAST | {"skip": 1}, (3, 4), [3, 2]),
        ("remark-after-board.txt", LAST, (3, 3), [2]),
        ("repeated-header.csv", LAST | {"column": "start"}, (3, 3), [2, 1]),
    ],
)
def test_each_is_solved_as_it_was_meant(name, settings, shape, costs):
    puzzles = [one.puzzle for one in tiles.read(FILES / name, **settings)]
    assert {(puzzle.rows, puzzle.cols) for puzzle in puzzles} == {shape}
    assert [solve(puzzle, "astar").path_cost for puzzle in puzzles] == costs


@pytest.mark.parametrize(
    ("name", "refusal"),
    [
        ("blank-first-depth-12.txt", "states no goal"),
        ("snail-4x4-shuffled.txt", "goal='snail' +1 of 1 solvable"),
        ("start-then-goal.txt", "layout='start_goal' +1 of 1 solvable"),
        ("weight-1.0-start-goal.txt", "layout='start_goal'"),
        ("positions-label.txt", "line 2: .*layout='positions'.*layout='boards'"),
        ("blank-is-spaces.txt", "line 1: this line lacks a blank"),
        ("width-height-count.txt", "line 1: '4 3 2' .*skip=1"),
        ("grid-bad-first-row.csv", "line 1: 'n/a,1,3'"),
        ("letters.csv", "line 2: 'abcdifgeh' in the column 'puzzle'"),
        ("repeated-header.csv", "line 1: .*column='start'"),
    ],
)
def test_each_refusal_names_the_first_fault_or_the_setting(name, refusal):
    with pytest.raises(InputError, match=refusal):
        tiles.read(FILES / name)


def test_a_first_line_may_count_the_boards():
    assert len(tiles.read(FILES / "count-then-sized-grids.txt", **LAST)) == 12


def test_queens_may_be_a_list_of_sizes_but_not_a_drawing():
    assert [one.instance.n for one in queens.read(FILES / "queens-sizes.txt")] == [8, 20, 100]
    with pytest.raises(InputError, match="line 1: a drawn board is not read"):
        queens.read(FILES / "queens-grid.txt")
