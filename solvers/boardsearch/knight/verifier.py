"""Checks answers. It shares no code with the solvers, so it states the known facts itself."""

from collections.abc import Sequence

import numpy as np

from boardsearch.core.result import Answer, Status, WrongAnswerError
from boardsearch.knight.instance import Tour

# Undirected closed tours by the short side: the first long side, the step to the next, and the
# counts (OEIS A070030, A383661, A175881, A383663 and A001230).
# fmt: off
_CLOSED_SERIES = {
    3: (10, 2, (
        16, 176, 1_536, 15_424, 147_728, 1_448_416, 14_060_048, 136_947_616, 1_332_257_856,
        12_965_578_752, 126_169_362_176, 1_227_776_129_152, 11_947_846_468_608,
        116_266_505_653_888, 1_131_418_872_918_784, 11_010_065_269_439_104,
        107_141_489_725_900_544, 1_042_616_896_632_882_688,
    )),
    5: (6, 2, (8, 44_202, 13_311_268, 4_557_702_762, 1_495_135_512_514)),
    6: (6, 1, (
        9_862, 1_067_638, 55_488_142, 3_374_967_940, 239_187_240_144, 15_360_134_570_696,
        964_730_606_632_516, 61_989_683_445_413_228, 4_005_716_717_182_224_826,
    )),
    7: (8, 2, (34_524_432_316, 1_250_063_279_938_854)),
    8: (8, 1, (13_267_364_410_532,)),
}
# fmt: on
# Directed open tours from each start in the top-left quarter of the board.
_FROM_START = {
    (1, 1): ((1,),),
    (3, 4): ((2, 0), (4, 0)),
    (3, 8): ((82, 20, 4, 24), (68, 48, 0, 20)),
    (4, 5): ((32, 7, 4), (0, 0, 0)),
    (5, 5): ((304, 0, 56), (0, 56, 0), (56, 0, 64)),
    (6, 6): ((524486, 289050, 115837), (289050, 173402, 49578), (115837, 49578, 52662)),
}
_LONGEST_SEARCHED = 12  # up to this length, search has settled every start on a narrow board


def verify(tour: Tour, answer: Answer) -> bool | None:
    """Replay a tour, or compare a count or an "unsolvable" answer with the known results."""
    if answer.status is Status.SOLVED and (answer.total is None) != (tour.task == "first"):
        raise WrongAnswerError(f"its answer is not of the kind that the task {tour.task} asks for")
    if answer.status is Status.SOLVED and tour.task == "first":
        _replay(tour, answer)
        return True
    exists, known = _known_results(tour)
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
    return len(solution) if tour.closed else len(solution) - 1


def _known_results(tour: Tour) -> tuple[bool | None, int | None]:
    """Whether a tour exists, and how many tours there are. Each is None if it is not known."""
    short, long = sorted((tour.rows, tour.cols))
    if tour.closed:
        return _closed_exists(short, long), _closed_count(short, long)
    # Turn and reflect the board, to bring the start into the top-left quarter.
    across, along = tour.start if tour.rows <= tour.cols else tour.start[::-1]
    across = min(across, short - 1 - across)
    along = min(along, long - 1 - along)
    quarter = _FROM_START.get((short, long))
    if quarter:
        count = quarter[across][along]
        return count > 0, count
    return _open_exists(short, long, across, along), None


def _closed_count(short: int, long: int) -> int | None:
    """The number of closed tours, if _CLOSED_SERIES lists the board."""
    if short not in _CLOSED_SERIES:
        return None
    first, step, counts = _CLOSED_SERIES[short]
    by_long_side = {first + step * index: count for index, count in enumerate(counts)}
    return by_long_side.get(long)


def _replay(tour: Tour, answer: Answer) -> None:
    """Refuse a tour at its first wrong step."""
    squares = np.asarray(() if answer.solution is None else answer.solution, np.int64)
    area = tour.rows * tour.cols
    if len(squares) == 0:
        raise WrongAnswerError("its tour has no squares")
    rows, cols = np.divmod(squares, tour.cols)
    is_on_board = (squares >= 0) & (squares < area)

    def name(step: int) -> str:
        return f"{rows[step]},{cols[step]}"

    if not is_on_board[0]:
        raise WrongAnswerError("its tour starts off the board")
    if (rows[0], cols[0]) != tour.start:
        raise WrongAnswerError(
            f"its tour starts at {name(0)}, not at {tour.start[0]},{tour.start[1]}"
        )
    steps = np.arange(len(squares))
    first_visit = np.full(area, len(squares))
    np.minimum.at(first_visit, squares[is_on_board], steps[is_on_board])
    is_new = first_visit[squares % area] == steps
    is_jump = abs(np.diff(rows) * np.diff(cols)) == 2
    wrong_moves = np.flatnonzero(~(is_on_board[1:] & is_new[1:] & is_jump)) + 1
    if len(wrong_moves):
        step = wrong_moves[0]
        if not is_on_board[step]:
            raise WrongAnswerError(f"its move {step}, from {name(step - 1)}, leaves the board")
        fault = (
            "returns to a square that it has visited" if is_jump[step - 1] else "is not a knight's"
        )
        raise WrongAnswerError(f"its move {step}, from {name(step - 1)} to {name(step)}, {fault}")
    if len(squares) < area:
        raise WrongAnswerError(
            f"its tour ends at {name(-1)}, after {len(squares):,} of the {area:,} squares"
        )
    if tour.closed and abs((rows[-1] - rows[0]) * (cols[-1] - cols[0])) != 2:
        raise WrongAnswerError(
            f"its move {area}, from {name(-1)} back to {name(0)}, is not a knight's"
        )


def _closed_exists(short: int, long: int) -> bool:
    """Schwenk's theorem."""
    return short * long % 2 == 0 and (short >= 5 or (short == 3 and long >= 10))


def _open_exists(short: int, long: int, across: int, along: int) -> bool | None:
    """Whether an open tour from this start exists, or None if that is not known."""
    if short * long % 2 == 1 and (across + along) % 2 == 1:
        return False
    if short >= 5 or _closed_exists(short, long):
        return True
    if short == 4:
        possible = long > 4 and across == 0
    else:
        possible = short == 3 and long >= 7 and (long, across, along) != (7, 1, 3)
    return None if possible and long > _LONGEST_SEARCHED else possible
