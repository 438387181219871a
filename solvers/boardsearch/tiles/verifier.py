"""Checks answers. It shares no code with the solvers."""

import math
from collections.abc import Sequence
from itertools import combinations

from boardsearch.core.result import Answer, Status, WrongAnswerError
from boardsearch.tiles.instance import Board, Puzzle


def verify(puzzle: Puzzle, answer: Answer) -> bool:
    """Replay a path, or count inversions to confirm that there is none."""
    if answer.status is Status.UNSOLVABLE:
        if _invariant(puzzle.board, puzzle.cols) == _invariant(puzzle.goal, puzzle.cols):
            raise WrongAnswerError("it says unsolvable, but the board's parity is the goal's")
        return True
    if answer.solution is None:
        raise WrongAnswerError("it says solved, but gives no moves")
    board = list(puzzle.board)
    cols = puzzle.cols
    blank = board.index(0)
    for number, tile in enumerate(answer.solution, 1):
        if not 0 < tile < len(board):
            raise WrongAnswerError(f"move {number} is {tile}, which is not a tile")
        cell = board.index(tile)
        gap = abs(cell - blank)
        if gap != cols and (gap != 1 or cell // cols != blank // cols):
            raise WrongAnswerError(
                f"move {number} slides tile {tile}, which is not by the blank "
                f"on the board {' '.join(map(str, board))}"
            )
        board[blank] = tile
        board[cell] = 0
        blank = cell
    if tuple(board) != puzzle.goal:
        raise WrongAnswerError(f"its moves end on {' '.join(map(str, board))}, not on the goal")
    return True


def path_length(puzzle: Puzzle, solution: Sequence[int]) -> int:
    """The number of moves."""
    return len(solution)


def path_cost(puzzle: Puzzle, solution: Sequence[int]) -> float:
    """The sum of the moves' costs. A move's cost is a power of the tile's number."""
    power = {"unit": 0, "heavy": 1, "inverse": -1, "sqrt": 0.5}[puzzle.cost]
    return math.fsum(float(tile) ** power for tile in solution)


def _invariant(board: Board, cols: int) -> int:
    """What no move changes: the parity of the inversions, plus the blank's row on even widths."""
    tiles = [tile for tile in board if tile]
    inversions = sum(later < earlier for earlier, later in combinations(tiles, 2))
    blank_row = board.index(0) // cols
    return (inversions + (cols - 1) * blank_row) % 2
