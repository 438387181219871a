"""The ways in which a placement of queens may be written for `verify`."""

import re

from boardbench.cli.written import Interpretation, Written, are_integers, integers
from boardbench.problems.squares import FROM_ZERO, Squares, read_squares
from boardsearch.base.errors import InputError
from boardsearch.queens.instance import Queens

_FORMS = (
    "the queen's row in each column (1 3 0 2), squares (1,0 3,1 0,2 2,3, or a3 b1 c4 d2), "
    "or a board of Q and dots"
)
HELP = f"Check a placement of queens: {_FORMS}."
_QUEEN_MARKS = "Qq♛♕"
_EMPTY_MARKS = "._-*·xX0"


def interpret(queens: Queens, written: Written) -> list[Interpretation]:
    """The ways to read a placement, with the one to judge by first."""
    written = written.after("Their rows, from the first column")
    n = queens.n
    if (is_queen := _drawn_cells(written, n)) is not None:
        squares = [divmod(cell, n) for cell, taken in enumerate(is_queen) if taken]
        return [_from_squares(n, Squares(squares, "a drawn board"))]
    if 1 < n <= 10 and len(written.words) == 1 and re.fullmatch(f"[0-9]{{{n}}}", written.words[0]):
        return _from_rows(n, list(map(int, written.words[0])))  # a digit for each, as in 2413
    unplaced = n - len(queens.placed)
    lists = read_squares(written, n, n, unplaced) or read_squares(written, n, n, expected=n)
    as_squares = [_from_squares(n, _with_placed(queens, one)) for one in lists]
    if as_squares and (
        written.groups or len(written.words) != n or not are_integers(written.words)
    ):
        return as_squares
    return [*_from_rows(n, integers(written.words, f"give {_FORMS}")), *as_squares]


def _drawn_cells(written: Written, n: int) -> list[bool] | None:
    """Whether each cell has a queen, row by row; None if the text is not a drawn board."""
    marks = "".join(written.words)
    if n > 2 and len(marks) == n * n and set(marks) <= set("01"):
        return [mark == "1" for mark in marks]
    if set(marks).isdisjoint(_QUEEN_MARKS) or not set(marks) <= set(_QUEEN_MARKS + _EMPTY_MARKS):
        return None
    if len(marks) != n * n:
        raise InputError(
            f"the drawn board has {len(marks):,} squares, where {n}x{n} has {n * n:,}; "
            "write a dot for each empty square"
        )
    return [mark in _QUEEN_MARKS for mark in marks]


def _with_placed(queens: Queens, listed: Squares) -> Squares:
    """A list of squares may leave out the queens that are already placed."""
    missing = sorted(set(queens.placed).difference(listed.squares))
    if not missing:
        return listed
    description = f"{listed.description}, beside the placed queens"
    return listed._replace(squares=[*missing, *listed.squares], description=description)


def _from_squares(n: int, listed: Squares) -> Interpretation:
    """The row in each column. The verifier cannot take a column with no queen, or with two."""
    row_in: dict[int, int] = {}
    fault = None
    for row, col in listed.squares:
        if not (0 <= row < n and 0 <= col < n):
            fault = f"its queen at {row},{col} is off the board"
        elif row_in.get(col) == row:
            fault = f"it gives the queen at {row},{col} twice"
        elif col in row_in:
            fault = (
                f"its queens at {row_in[col]},{col} and {row},{col} attack each other "
                "along a column"
            )
        if fault:
            break
        row_in[col] = row
    if not fault and len(row_in) < n:
        empty = next(col for col in range(n) if col not in row_in)
        fault = f"it places {len(row_in):,} of the {n:,} queens, and none in column {empty}"
    rows = [row_in[col] for col in sorted(row_in)]
    return Interpretation(listed.description, rows, fault, listed.hint, listed.mend)


def _from_rows(n: int, numbers: list[int]) -> list[Interpretation]:
    # Counting from 1 is the only reading that keeps such a list on the board.
    first = 1 if n in numbers and 0 not in numbers else 0
    rows = [number - first for number in numbers]
    description = f"the queen's row in each column, counted from {first}"
    transposed = Squares(
        list(enumerate(rows)),
        "the queen's column in each row",
        mend="write the squares, as in 0,1 1,3 2,0 3,2",
    )
    return [
        Interpretation(description, rows, hint=FROM_ZERO if first else None),
        _from_squares(n, transposed),
    ]
