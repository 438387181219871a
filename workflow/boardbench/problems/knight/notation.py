"""The ways in which a knight's tour may be written for `verify`."""

from collections import Counter
from dataclasses import replace

from boardbench.cli.written import Interpretation, Written, integers
from boardbench.problems.squares import Squares, read_squares
from boardsearch.base.errors import InputError
from boardsearch.base.notation import format_count
from boardsearch.knight.instance import Tour

_FORMS = (
    "the squares in order (0,0 1,2 2,4, or a5 c4 e3), their numbers ROW × COLS + COL, "
    "or the board with the steps numbered, a row on each line"
)
HELP = f"Check a knight's tour: {_FORMS}."
_AS_SQUARES = "write the squares, as in 0,0 1,2 2,4"


def interpret(tour: Tour, written: Written) -> list[Interpretation]:
    """The ways to read a tour, with the one to judge by first."""
    written = written.after(r"A tour of [\d,]+ squares")
    return [_finished(tour, read) for read in _interpretations(tour, written)]


def _interpretations(tour: Tour, written: Written) -> list[Interpretation]:
    area = tour.rows * tour.cols
    rows = written.groups or written.lines
    is_board = len(rows) == tour.rows and all(len(row) == tour.cols for row in rows)
    if not is_board and (lists := read_squares(written, tour.rows, tour.cols, expected=area)):
        return [_from_squares(tour, one) for one in lists]
    numbers = integers(written.words, f"give {_FORMS}")
    as_numbers = Interpretation("the squares' numbers, ROW × COLS + COL", numbers, mend=_AS_SQUARES)
    if is_board:
        return [_from_board(numbers), as_numbers]
    if len(numbers) != area:
        return [as_numbers]
    if area in numbers and 0 not in numbers:
        raise InputError(
            "it is ambiguous: it may be a board with the steps numbered, or the squares' numbers "
            f"from 1. For a board, put each row of {tour.cols} on a line, or / between the rows; "
            f"or else {_AS_SQUARES}"
        )
    return [as_numbers, _from_board(numbers)]


def _from_squares(tour: Tour, listed: Squares) -> Interpretation:
    numbers = []
    for row, col in listed.squares:
        is_on_board = 0 <= row < tour.rows and 0 <= col < tour.cols
        numbers.append(row * tour.cols + col if is_on_board else -1)
    return Interpretation(listed.description, numbers, hint=listed.hint, mend=listed.mend)


def _from_board(steps: list[int]) -> Interpretation:
    """The squares of a board that has the number of each square's step, from 0 or from 1."""
    first = 0 if steps.count(0) == 1 and len(steps) not in steps else 1
    times = Counter(steps)
    square_of = {step: square for square, step in enumerate(steps)}
    squares = []
    hint = None
    for step in range(first, first + len(steps)):
        if times[step] != 1:
            hint = f"The number {step} is on {format_count(times[step], 'square')}."
            break
        squares.append(square_of[step])
    description = f"a board with the steps numbered from {first}"
    mend = "put each row on a line, or / between the rows"
    return Interpretation(description, squares, hint=hint, mend=mend)


def _finished(tour: Tour, read: Interpretation) -> Interpretation:
    """Allow a closed tour to repeat its start, and name an option that may have been forgotten."""
    squares = read.solution
    area = tour.rows * tour.cols
    if not squares:
        return read
    returns = len(squares) == area + 1 and squares[0] == squares[-1]
    if returns and tour.closed:
        read = replace(read, solution=squares[:-1])
    start = divmod(squares[0], tour.cols)
    if 0 <= squares[0] < area and start != tour.start:
        return replace(read, hint="If it may start there, give --start {},{}.".format(*start))
    if returns and not tour.closed:
        return replace(read, hint="If it should return to its start, give --closed.")
    return read
