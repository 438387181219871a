from itertools import permutations

import pytest

from boardsearch import InputError, solve, tiles
from boardsearch.core.result import Answer, Status, WrongAnswerError, solved
from boardsearch.tiles.instance import GOALS, Puzzle, make_goal
from boardsearch.tiles.parity import is_solvable
from boardsearch.tiles.verifier import verify
from tests.known import distances


@pytest.mark.parametrize(
    ("board", "complaint"),
    [
        ("1 2 3 4 5 6 7 7 0", "tile 7 is repeated, tile 8 is missing"),
        ("1 2 3 4 5 6 7 8 9", "no blank"),
        ("1 2 3 4 5 0", "6 numbers, the wrong length.*2x3 or 3x2"),
        ("1 2 three 0", "'three' is not a tile"),
        ("1 2 -3 0", "'-3' is not a tile"),
        ("1 2 3 / 4 0", "rows differ"),
        ("", "0 numbers"),
        (" ".join(map(str, range(121))), "limit is 10"),
    ],
)
def test_a_bad_board_is_named(board, complaint):
    with pytest.raises(InputError, match=complaint):
        tiles.parse(board)


@pytest.mark.parametrize("text", ["1 2 3 / 4 5 0", "[[1, 2, 3], [4, 5, _]]", "1,2,3\n4,5,x"])
def test_rows_give_the_shape(text):
    assert tiles.parse(text) == tiles.parse([1, 2, 3, 4, 5, 0], "2x3")


def test_snail_goals():
    assert make_goal("snail", 3, 3) == (1, 2, 3, 8, 0, 4, 7, 6, 5)
    assert make_goal("snail", 4, 4) == (1, 2, 3, 4, 12, 13, 14, 5, 11, 0, 15, 6, 10, 9, 8, 7)
    assert make_goal("snail", 3, 2) == (1, 2, 0, 3, 5, 4)


@pytest.mark.parametrize(("rows", "cols"), [(2, 2), (2, 3), (3, 2), (2, 4), (4, 2)])
@pytest.mark.parametrize("name", GOALS)
def test_both_parity_rules_agree_with_search(rows, cols, name):
    goal = make_goal(name, rows, cols)
    for board in list(permutations(goal))[:: 1 if len(goal) < 8 else 23]:
        puzzle = Puzzle(rows, cols, board, goal)
        reachable = board in distances(goal, cols)
        assert is_solvable(puzzle) == reachable
        if reachable:
            with pytest.raises(WrongAnswerError):
                verify(puzzle, Answer(Status.UNSOLVABLE))
        else:
            assert verify(puzzle, Answer(Status.UNSOLVABLE))


def test_an_unsolvable_board_needs_no_search():
    result = solve(tiles.parse("1 2 3 7 12 8 15 4 13 10 11 5 9 6 14 0"), "idastar")
    assert result.status == "unsolvable"
    assert result.iterations == 0
    assert result.verified


@pytest.mark.parametrize("moves", [[], [7], [8, 8], [0], [9], [-1], [3]])
def test_the_verifier_refuses_wrong_paths(moves):
    with pytest.raises(WrongAnswerError):
        verify(tiles.parse("1 2 3 4 5 6 7 0 8"), solved(moves))


def test_a_tile_cannot_wrap_round_the_edge():
    with pytest.raises(WrongAnswerError, match="not by the blank"):
        verify(tiles.parse("1 2 0 3 4 5", "2x3", "1 2 3 0 4 5"), solved([3]))
