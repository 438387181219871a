"""Checks answers. It shares no code with the solvers."""

import numpy as np
from numpy.typing import NDArray

from boardsearch.core.result import Answer, Status, WrongAnswerError
from boardsearch.queens.instance import Queens

# From n = 1: all solutions (OEIS A000170), and those distinct under symmetry (A002562).
# fmt: off
_TOTALS = (
    1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2_680, 14_200, 73_712, 365_596,
    2_279_184, 14_772_512, 95_815_104, 666_090_624, 4_968_057_848, 39_029_188_884,
)
_DISTINCT = (
    1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1_787, 9_233, 45_752,
    285_053, 1_846_955, 11_977_939, 83_263_591, 621_012_754, 4_878_666_808,
)
# fmt: on
_LARGEST_RECOUNTED = 10  # up to this n, completions are counted again by brute force


def verify(queens: Queens, answer: Answer) -> bool | None:
    """Check a placement square by square, or a count against the known one."""
    if answer.status is Status.SOLVED and answer.total is None:
        _check_placement(queens, answer)
        return True
    total = _total(queens)
    if answer.status is Status.UNSOLVABLE and (total or (queens.n > 3 and not queens.placed)):
        raise WrongAnswerError("it says unsolvable, but a solution exists")
    if answer.status is Status.SOLVED and queens.task == "first":
        raise WrongAnswerError("it gives a count where a solution was asked for")
    if total is None:
        return None
    if (answer.total or 0) != total:
        raise WrongAnswerError(f"it counts {answer.total:,} solutions, but there are {total:,}")
    distinct = _DISTINCT[queens.n - 1]
    if answer.distinct not in (None, distinct):
        raise WrongAnswerError(
            f"it counts {answer.distinct:,} distinct solutions, not {distinct:,}"
        )
    return None if queens.distinct and total and answer.distinct is None else True


def _check_placement(queens: Queens, answer: Answer) -> None:
    n = queens.n
    rows = np.asarray(() if answer.solution is None else answer.solution, np.int64)
    if queens.task == "count":
        raise WrongAnswerError("it gives a solution where a count was asked for")
    if len(rows) > n:
        raise WrongAnswerError(f"it places {len(rows):,} queens, not {n:,}")
    if len(rows) < n or not _is_solution(queens, rows):
        raise WrongAnswerError(_first_fault(queens, rows.tolist()))


def _is_solution(queens: Queens, rows: NDArray[np.int64]) -> bool:
    """Whether n queens are a solution. This is quick even for millions."""
    n = queens.n
    if np.count_nonzero(rows // n):
        return False
    cols = np.arange(n)
    for lines in (rows, rows + cols, rows + cols[::-1]):
        if np.count_nonzero(np.bincount(lines)) < n:
            return False
    return all(rows[col] == row for row, col in queens.placed)


def _first_fault(queens: Queens, rows: list[int]) -> str:
    """What is wrong with the leftmost wrong queen, or else that queens are missing."""
    placed_in = {col: row for row, col in queens.placed}
    occupants = np.full((3, 2 * queens.n), -1, np.int32)  # of each row and diagonal: a column
    for col, row in enumerate(rows):
        if not 0 <= row < queens.n:
            return f"its queen at {row},{col} is off the board"
        if placed_in.get(col, row) != row:
            return f"it moves the queen that was placed at {placed_in[col]},{col}"
        for direction, line in enumerate((row, row + col, row - col + queens.n)):
            other = occupants[direction, line]
            if other >= 0:
                along = "a diagonal" if direction else "a row"
                return (
                    f"its queens at {rows[other]},{other} and {row},{col} attack each other "
                    f"along {along}"
                )
            occupants[direction, line] = col
    return f"it places {len(rows):,} of the {queens.n:,} queens"


def _total(queens: Queens) -> int | None:
    """The number of solutions, or None if it is not listed and is too costly to count."""
    if not queens.placed:
        return _TOTALS[queens.n - 1] if queens.n <= len(_TOTALS) else None
    if queens.n > _LARGEST_RECOUNTED:
        return None
    boards = [queens.placed]
    filled = {col for _, col in queens.placed}
    for col in set(range(queens.n)) - filled:
        extended: list[tuple[tuple[int, int], ...]] = []
        for board in boards:
            for row in range(queens.n):
                if all(abs(row - r) not in (0, abs(col - c)) for r, c in board):
                    extended.append((*board, (row, col)))
        boards = extended
    return len(boards)
