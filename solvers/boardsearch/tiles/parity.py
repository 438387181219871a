"""Which boards can reach their goal (Johnson and Story, 1879)."""

from collections.abc import Sequence

from boardsearch.tiles.instance import GOALS, Puzzle, make_puzzle


def is_solvable(puzzle: Puzzle) -> bool:
    """A move swaps two cells and takes the blank one step, so the two parities must agree."""
    board = list(puzzle.board)
    goal = puzzle.goal
    row, col = divmod(board.index(0), puzzle.cols)
    goal_row, goal_col = divmod(goal.index(0), puzzle.cols)
    swaps = 0
    for cell, tile in enumerate(goal):
        if board[cell] != tile:
            board[board.index(tile, cell)] = board[cell]
            swaps += 1
    return (swaps + row - goal_row + col - goal_col) % 2 == 0


def why_unsolvable(puzzle: Puzzle) -> str | None:
    """Why a puzzle has no solution, or None if it has one."""
    return None if is_solvable(puzzle) else "the board and the goal differ in parity"


def parity_hint(puzzles: Sequence[Puzzle], spelling: str) -> str | None:
    """For typed boards, none of which can reach the default goal: the goals that all can reach."""
    choices = []
    for goal in GOALS:
        if all(is_solvable(make_puzzle(one.board, (one.rows, one.cols), goal)) for one in puzzles):
            choices.append(spelling.format("goal", goal))
    if not choices or any(map(is_solvable, puzzles)):
        return None
    return f"unsolvable for the default goal, blank_last, but solvable with {' or '.join(choices)}"
