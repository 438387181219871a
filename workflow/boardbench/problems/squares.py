"""Lists of squares, as a placement of queens or a knight's tour may be written."""

import re
from typing import NamedTuple

from boardbench.cli.written import Written, are_integers
from boardsearch.base.notation import Square

_CHESS_SQUARE = re.compile(r"([a-z])([0-9]{1,2})", re.IGNORECASE)
FROM_ZERO = "That names squares as ROW,COL, counted from 0 from the top left."


class Squares(NamedTuple):
    """One way to read a list of squares. The other fields are as in an `Interpretation`."""

    squares: list[Square]
    description: str
    hint: str | None = None
    mend: str = ""


def read_squares(written: Written, rows: int, cols: int, expected: int) -> list[Squares]:
    """The ways to read a text as squares, with the usual one first; none if it has no squares.

    A flat list of numbers is taken as squares only if it has two for each of those `expected`.
    """
    words = written.words
    chess = [match for word in words if (match := _CHESS_SQUARE.fullmatch(word))]
    if words and len(chess) == len(words):
        squares = [(rows - int(name[2]), ord(name[1].lower()) - ord("a")) for name in chess]
        return [Squares(squares, "chess squares, with a1 at the bottom left", FROM_ZERO)]
    groups = written.groups or written.lines
    are_pairs = len(groups) > 1 and all(len(group) == 2 for group in groups)
    if not (are_integers(words) and (are_pairs or 0 < len(words) == 2 * expected)):
        return []
    numbers = list(map(int, words))
    pairs = list(zip(numbers[::2], numbers[1::2], strict=True))
    # Counting from 1 is the only reading that keeps such a list on the board.
    reaches_edge = any(row == rows or col == cols for row, col in pairs)
    first = 1 if min(numbers) > 0 and reaches_edge else 0
    squares = [(row - first, col - first) for row, col in pairs]
    swapped = [(row, col) for col, row in squares]
    return [
        Squares(
            squares,
            f"squares ROW,COL, counted from {first}",
            FROM_ZERO if first else None,
            "put each square in brackets",
        ),
        Squares(swapped, "squares COL,ROW", mend="write each square's row first"),
    ]
