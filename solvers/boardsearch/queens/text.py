"""A placement as text."""

import textwrap
from collections.abc import Sequence

from boardsearch.queens.instance import Queens

_LARGEST_DRAWN = 40
_MOST_LISTED = 2500


def render(queens: Queens, rows: Sequence[int]) -> str:
    """The board; for a large one the queens' rows, and for a huge one only the first few."""
    if queens.n > _LARGEST_DRAWN:
        shown = rows if queens.n <= _MOST_LISTED else [*rows[:12], "…"]
        listed = " ".join(map(str, shown))
        return textwrap.fill(
            f"{queens.n:,} queens. Their rows, from the first column: {listed}", 100
        )
    lines = []
    for row in range(queens.n):
        lines.append(" ".join("Q" if queen_row == row else "." for queen_row in rows))
    return "\n".join(lines)
