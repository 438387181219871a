import pytest

from boardsearch import Limits, knight, solve
from boardsearch.core.result import WrongAnswerError, counted
from boardsearch.knight.definition import PROBLEM
from boardsearch.knight.verifier import verify
from tests import known
from tests.running import driver

ROWS = known.table("knights.csv")


def reference(quantity):
    rows = (row for row in ROWS if row["quantity"] == quantity)
    return [(int(row["rows"]), int(row["cols"]), row) for row in rows]


@pytest.fixture(scope="module")
def count():
    solver = driver("knight", "frontier_count", precheck=False)

    def run(rows, cols, start=(0, 0), closed=False):
        result = solver.run(knight.parse(f"{rows}x{cols}", start, closed=closed, task="count"))
        assert result.status in ("solved", "unsolvable"), result.detail
        return result.solution_count

    return run


def test_closed_tours(count):
    for rows, cols, row in reference("undirected_closed"):
        if rows < 8:
            assert count(rows, cols, closed=True) == int(row["value"])
            assert count(cols, rows, (cols - 1, 0), closed=True) == int(row["value"])
    assert count(3, 40, closed=True) == 11_010_065_269_439_104
    assert count(6, 8, closed=True) == 55_488_142


def test_open_tours_from_each_start(count):
    for rows, cols, row in reference("directed_tours_from_start"):
        start = int(row["start_row"]), int(row["start_col"])
        if rows < 6 or start[0] == start[1]:
            assert count(rows, cols, start) == int(row["value"])
        if rows != cols:
            assert count(cols, rows, start[::-1]) == int(row["value"])


def test_open_tours_add_up_to_the_published_totals(count):
    for rows, cols, row in reference("directed_tours"):
        if rows < 4 or rows * cols <= 35:
            copies = {
                (r, c): len({r, rows - 1 - r}) * len({c, cols - 1 - c})
                for r in range((rows + 1) // 2)
                for c in range((cols + 1) // 2)
            }
            total = sum(count(rows, cols, start) * times for start, times in copies.items())
            assert total == int(row["value"])


def test_a_count_past_63_bits_is_refused_and_never_wraps(count):
    assert count(3, 44, closed=True) == 1_042_616_896_632_882_688
    for cols in (46, 48, 200):  # 3x46 fits in 64 bits, but not beside a sign
        result = solve(knight.parse(f"3x{cols}", closed=True, task="count"))
        assert result.status == "gave_up"
        assert result.solution_count is None
        assert "2⁶³" in result.detail


@pytest.mark.parametrize("size", [8, 20, 500])
def test_a_board_that_is_too_large_meets_the_memory_limit(size):
    result = solve(knight.parse(size, closed=True, task="count"), limits=Limits(memory=50_000_000))
    assert result.status == "memory_limit"
    assert result.peak_memory_bytes <= 50_000_000


def test_a_node_limit_is_exact():
    result = solve(knight.parse(6, task="count"), "frontier_count", limits=Limits(nodes=12_345))
    assert result.status == "node_limit"
    assert result.iterations == 12_345


def test_the_verifier_knows_the_published_counts():
    for size, published in (("8x7", 34_524_432_316), ("6x12", 964_730_606_632_516)):
        tour = knight.parse(size, closed=True, task="count")
        assert verify(tour, counted(published))
        with pytest.raises(WrongAnswerError):
            verify(tour, counted(published + 1))


@pytest.mark.parametrize(
    ("size", "closed", "picked"),
    [
        ("5x6", False, "backtracking"),
        ("4x8", False, "frontier_count"),
        ("5x8", True, "frontier_count"),
    ],
)
def test_it_is_the_default_where_it_is_faster(size, closed, picked):
    tour = knight.parse(size, closed=closed, task="count")
    assert [attempt.algorithm for attempt in PROBLEM.attempts(tour)] == [picked]
