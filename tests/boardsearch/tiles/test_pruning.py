"""Pruning duplicate move sequences loses no board, and no shortest path."""

from itertools import islice

import pytest

from boardsearch import InputError, solve, tiles
from boardsearch.tiles.generators import uniform_boards
from boardsearch.tiles.geometry import KORF_ORDER
from boardsearch.tiles.pruning import START, automaton, duplicates
from tests import known
from tests.running import driver


def allowed_boards(goal, cols, depth):
    """Level by level: where each sequence that the automaton allows leads, in plain Python."""
    table = automaton(True).tolist()
    level = [(goal, START)]
    for _ in range(depth):
        following = []
        for board, state in level:
            row, col = divmod(blank := board.index(0), cols)
            for bit, (down, right) in enumerate(KORF_ORDER):
                if (
                    state >> bit & 1
                    and 0 <= row + down < len(goal) // cols
                    and 0 <= col + right < cols
                ):
                    child = list(board)
                    cell = blank + down * cols + right
                    child[blank] = child[cell]
                    child[cell] = 0
                    following.append((tuple(child), table[(state >> 4) * 4 + bit]))
        level = following
        yield [board for board, _ in level]


@pytest.mark.parametrize(
    ("rows", "cols", "blank", "depth"),
    [(2, 3, 0, 21), (3, 3, 4, 19), (4, 2, 3, 20), (4, 4, 5, 14), (5, 5, 12, 12), (3, 7, 9, 12)],
)
def test_every_board_is_reached_at_its_distance(rows, cols, blank, depth):
    goal = (*range(1, blank + 1), 0, *range(blank + 1, rows * cols))
    seen = {goal}
    layer = {goal}
    for moves, boards in enumerate(allowed_boards(goal, cols, depth), 1):
        layer = {child for board in layer for child in known.children(board, cols)} - seen
        assert layer <= set(boards)
        seen |= layer
        if moves <= 7:  # so short a sequence has no duplicate that needs more room
            assert len(boards) == len(layer)


def test_the_shortest_duplicates_are_moves_back_and_half_turns():
    lengths = [code.bit_length() // 2 for code in duplicates(6).tolist()]
    assert lengths == [2] * 4 + [6] * 4


@pytest.mark.parametrize("heuristic", ["manhattan", "pdb"])
def test_every_idastar_keeps_the_path_and_saves_nodes(heuristic):
    goal = tiles.parse("1 2 3 4 5 6 7 8 0")
    whole, tuned, plain, batched = (
        driver("tiles", algorithm, heuristic, **params)
        for algorithm, params in [
            ("idastar", {}),
            ("idastar", {"prune": True}),
            ("idastar", {"prune": True, "tuned": False}),
            ("idastar_batched", {"prune": True}),
        ]
    )
    saved = 0
    for puzzle in [goal, *islice(uniform_boards(goal, 1), 60)]:
        before, after, twin, other = (one.run(puzzle) for one in (whole, tuned, plain, batched))
        assert after.path_length == other.path_length == known.distances(goal.goal, 3)[puzzle.board]
        assert before.solution == after.solution == twin.solution
        assert twin.iterations == after.iterations
        assert twin.generated == after.generated
        assert other.verified
        assert after.generated <= before.generated
        saved += before.generated - after.generated
    assert saved > 0


@pytest.mark.parametrize("heuristic", ["manhattan", "pdb"])
def test_a_batched_search_saves_nodes_on_the_hardest_board(heuristic):
    puzzle = tiles.parse("8 6 7 2 5 4 3 0 1")
    pruned, whole = (solve(puzzle, "idastar_batched", heuristic, prune=p) for p in (True, False))
    assert pruned.path_length == 31
    assert pruned.generated < whole.generated


def test_pruning_is_refused_where_moves_have_costs():
    with pytest.raises(InputError, match="can prune only tiles at unit cost"):
        solve(tiles.parse("1 2 0 3", cost="heavy"), "idastar", prune=True)
