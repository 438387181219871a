"""Which boards can reach their goal (Johnson and Story, 1879)."""

from collections.abc import Sequence

from boardsearch.tiles.instance import GOALS, Puzzle, make_puzzle


def is_solvable(puzzle: Puzzle) -> bool:
    """Whether the board can reach the goal.

    A move swaps two cells and takes the blank one step. So the number of swaps that turn the board
    into the goal must have the same parity as the blank's distance from its goal cell.
    """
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
    """A hint that names the goals which all of these boards can reach.

    It is for boards that the user typed without a goal. It is None if any of them can reach the
    default goal, or if no named goal suits them all.
    """
    choices = []
    for goal in GOALS:
        if all(is_solvable(make_puzzle(one.board, (one.rows, one.cols), goal)) for one in puzzles):
            choices.append(spelling.format("goal", goal))
    if not choices or any(map(is_solvable, puzzles)):
        return None
    return f"unsolvable for the default goal, blank_last, but solvable with {' or '.join(choices)}"
