"""Starts and move orders: all of them, or a seeded sample. A larger sample extends a smaller."""

from itertools import islice, permutations

from boardsearch.base.notation import Square
from boardsearch.knight.instance import DEFAULT_ORDER
from boardsearch.runtime.randomness import Stream

ORDER_COUNT = 40_320


def starts(rows: int, cols: int, sample: int | None, seed: int) -> list[Square]:
    """Every square in reading order, or `sample` different ones."""
    draws = Stream(seed, "starts", rows, cols).shuffled(rows * cols)
    squares = range(rows * cols) if sample is None else islice(draws, sample)
    return [divmod(square, cols) for square in squares]


def orders(sample: int | None, seed: int) -> list[str]:
    """Every move order in dictionary order, or `sample` different ones."""
    every = list(map("".join, permutations(DEFAULT_ORDER)))
    if sample is None:
        return every
    return [every[index] for index in islice(Stream(seed, "orders").shuffled(ORDER_COUNT), sample)]
