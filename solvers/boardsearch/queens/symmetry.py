"""The number of solutions that are distinct under the board's eight symmetries.

By Burnside's lemma it is the mean, over the symmetries, of the number of solutions that each leaves
unchanged. Past n = 1, no reflection leaves a solution unchanged. The few solutions that a rotation
leaves unchanged are found by placing whole orbits of queens.
"""

from itertools import product

from boardsearch.runtime.run import Run


def distinct_count(n: int, total: int, run: Run) -> int:
    """The number of solutions up to symmetry, given the `total` number of solutions."""
    if n == 1:
        return total
    by_half_turn = _unchanged_by(n, 2, run)
    by_quarter_turn = _unchanged_by(n, 1, run)  # the same in either direction
    return (total + by_half_turn + 2 * by_quarter_turn) // 8


def _unchanged_by(n: int, quarter_turns: int, run: Run) -> int:
    """The number of solutions that a rotation by this many quarter turns leaves unchanged."""

    # Sets of squares are bit masks of the lines through them: columns, rows, then both diagonals.
    def lines(row: int, col: int) -> int:
        return 1 << col | 1 << (n + row) | 1 << (2 * n + row + col) | 1 << (5 * n + row - col)

    orbits: list[list[int]] = [[] for _ in range(n)]
    for row, col in product(range(n), repeat=2):
        turned = ((row, col), (col, n - 1 - row), (n - 1 - row, n - 1 - col), (n - 1 - col, row))
        squares = set(turned[::quarter_turns])
        taken = sum(lines(*square) for square in squares)
        if taken.bit_count() == 4 * len(squares):  # a shared line would carry, and lose a bit
            orbits[col].append(taken)

    def completions(taken: int) -> int:
        col = (~taken & (taken + 1)).bit_length() - 1  # the first empty column
        if col >= n:
            return 1
        if col == 3:
            run.check()
        return sum(completions(taken | orbit) for orbit in orbits[col] if not taken & orbit)

    return completions(0)
