"""A placement as text."""

from collections.abc import Sequence

from boardsearch.queens.instance import Queens

_LARGEST_DRAWN = 40


def render(queens: Queens, rows: Sequence[int]) -> str:
    """The board, or the first few queens of a large one."""
    if queens.n > _LARGEST_DRAWN:
        first = " ".join(map(str, rows[:12]))
        return f"{queens.n:,} queens. Their rows, from the first column: {first} …"
    lines = []
    for row in range(queens.n):
        lines.append(" ".join("Q" if queen_row == row else "." for queen_row in rows))
    return "\n".join(lines)
