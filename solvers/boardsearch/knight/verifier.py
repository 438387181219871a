"""Checks answers. It shares no code with the solvers, so it states the known facts itself."""

from collections.abc import Sequence

import numpy as np

from boardsearch.core.result import Answer, Status, WrongAnswerError
from boardsearch.knight.instance import Tour

# Undirected closed tours, by the short side and the long (OEIS A070030, A001230 and others).
_CLOSED = {
    (3, 10): 16,
    (3, 12): 176,
    (3, 14): 1_536,
    (3, 16): 15_424,
    (3, 18): 147_728,
    (3, 20): 1_448_416,
    (5, 6): 8,
    (6, 6): 9_862,
    (8, 8): 13_267_364_410_532,
}
# Directed open tours from each start in the top-left quarter of the board.
_FROM_START = {
    (1, 1): ((1,),),
    (3, 4): ((2, 0), (4, 0)),
    (3, 8): ((82, 20, 4, 24), (68, 48, 0, 20)),
    (4, 5): ((32, 7, 4), (0, 0, 0)),
    (5, 5): ((304, 0, 56), (0, 56, 0), (56, 0, 64)),
    (6, 6): ((524486, 289050, 115837), (289050, 173402, 49578), (115837, 49578, 52662)),
}
_LONGEST_SEARCHED = 12  # up to here, every start on a narrow board has been settled by search


def verify(tour: Tour, answer: Answer) -> bool | None:
    """Replay a tour, or compare a count or an "unsolvable" answer with the known results."""
    if answer.status is Status.SOLVED and (answer.total is None) != (tour.task == "first"):
        raise WrongAnswerError(f"its answer is not of the kind that the task {tour.task} asks for")
    if answer.status is Status.SOLVED and tour.task == "first":
        _replay(tour, answer)
        return True
    short, long = sorted((tour.rows, tour.cols))
    across, along = tour.start if tour.rows <= tour.cols else tour.start[::-1]
    across, along = min(across, short - 1 - across), min(along, long - 1 - along)
    exists: bool | None
    if tour.closed:
        exists, known = _closed_exists(short, long), _CLOSED.get((short, long))
    else:
        quarter = _FROM_START.get((short, long))
        known = quarter[across][along] if quarter else None
        exists = _open_exists(short, long, across, along) if known is None else known > 0
    if answer.status is Status.UNSOLVABLE:
        if exists:
            raise WrongAnswerError("it says unsolvable, but a tour exists")
        return None if exists is None else True
    known = 0 if exists is False else known
    if known not in (None, answer.total):
        raise WrongAnswerError(f"it counts {answer.total:,} tours, but there are {known:,}")
    return None if known is None else True


def path_length(tour: Tour, solution: Sequence[int]) -> int:
    """The number of moves."""
    return len(solution) - 1 + tour.closed


def _replay(tour: Tour, answer: Answer) -> None:
    squares = np.asarray(() if answer.solution is None else answer.solution, np.int64)
    area = tour.rows * tour.cols
    if len(squares) != area or np.count_nonzero(np.sort(squares) - np.arange(area)):
        raise WrongAnswerError(f"its tour does not visit each of the {area:,} squares once")
    rows, cols = np.divmod(np.append(squares, squares[0]) if tour.closed else squares, tour.cols)
    if (rows[0], cols[0]) != tour.start:
        raise WrongAnswerError(f"its tour starts at {rows[0]},{cols[0]}")
    wrong = abs((rows[1:] - rows[:-1]) * (cols[1:] - cols[:-1])) != 2
    if np.count_nonzero(wrong):
        at = wrong.argmax()
        raise WrongAnswerError(
            f"its move {at + 1}, from {rows[at]},{cols[at]} to {rows[at + 1]},{cols[at + 1]}, "
            "is not a knight's"
        )


def _closed_exists(short: int, long: int) -> bool:
    """Schwenk's theorem."""
    return short * long % 2 == 0 and (short >= 5 or (short == 3 and long >= 10))


def _open_exists(short: int, long: int, across: int, along: int) -> bool | None:
    if short * long % 2 == 1 and (across + along) % 2 == 1:
        return False
    if short >= 5 or _closed_exists(short, long):
        return True
    if short == 4:
        possible = long > 4 and across == 0
    else:
        possible = short == 3 and long >= 7 and (long, across, along) != (7, 1, 3)
    return None if possible and long > _LONGEST_SEARCHED else possible
