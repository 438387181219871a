"""The known reasons why a tour cannot exist. Up to 12×12 there are no others."""

from boardsearch.base.notation import parse_flag
from boardsearch.core.components import Parameter
from boardsearch.knight.instance import Tour

PRECHECK = Parameter(
    "precheck", True, parse_flag, "answer at once where a known rule forbids a tour"
)
_WITHOUT_OPEN_TOURS = ((3, 3), (3, 5), (3, 6), (4, 4))
# The starts that have no tour on a board of three rows, by the board's length. They were found by
# exhaustive search.
_DEAD_STARTS = {
    4: [(row, col) for row in range(3) for col in (1, 2)],
    7: [(1, 3)],
    8: [(1, 2), (1, 5)],
}


def why_impossible(tour: Tour) -> str | None:
    """Why the tour cannot exist, or None if no rule forbids it."""
    turned = tour.rows > tour.cols
    short, long = sorted((tour.rows, tour.cols))
    row, col = tour.start[::-1] if turned else tour.start
    board = f"{tour.rows}x{tour.cols}"
    odd = short * long % 2
    if short <= 2 and long > 1:
        return f"a knight cannot reach every square of a {board} board"
    if (short, long) in _WITHOUT_OPEN_TOURS:
        return f"the {board} board has no tour"
    if tour.closed:
        if odd:
            return "a closed tour alternates colours, so it needs an even number of squares"
        if short == 4 or (short == 3 and long <= 8):
            return f"the {board} board has no closed tour (Schwenk's theorem)"
        return None
    if odd and (row + col) % 2:
        return "on a board of odd area, a tour must start on the colour of the corners"
    if short == 4 and row in (1, 2):
        return "on a board four squares wide, a tour must start in one of the two outer lines"
    if short == 3 and (row, col) in _DEAD_STARTS.get(long, ()):
        return f"no tour of the {board} board starts there, as exhaustive search shows"
    return None
