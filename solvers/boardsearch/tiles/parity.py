"""Which boards can reach their goal (Johnson and Story, 1879)."""

from boardsearch.tiles.instance import Puzzle


def is_solvable(puzzle: Puzzle) -> bool:
    """A move swaps two cells and takes the blank one step, so the two parities must agree."""
    board, goal = list(puzzle.board), puzzle.goal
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
