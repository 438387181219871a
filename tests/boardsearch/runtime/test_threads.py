import threading

import numpy as np
import pytest

from boardsearch import Limits, queens, solve, tiles
from boardsearch.core.result import EXHAUSTED, FOUND, ITERATIONS, PAUSED
from boardsearch.runtime.threads import WorkerPool

HARD_BOARD = tiles.parse("0 15 14 13 12 11 10 9 8 7 6 5 4 3 1 2", goal="blank_first")


class Adder:
    """Adds up a range of numbers, one an iteration. `event` happens at the number 123,456."""

    def __init__(self, last, event=None):
        self.first = 0
        self.last = last
        self.event = event
        self.threads = set()

    def advance(self, counters, stop, cap):
        self.threads.add(threading.get_ident())
        end = min(self.last, self.first + min(stop, cap) - counters.item(ITERATIONS))
        numbers = range(self.first, end)
        self.first = end
        counters += len(numbers), sum(numbers)
        if self.event and 123_456 in numbers:
            return self.event()
        return PAUSED if self.pending() else EXHAUSTED

    def pending(self):
        return self.last - self.first

    def take_over(self, other):
        self.last = other.last
        self.first = other.last = (other.first + other.last) // 2


def finish(workers):
    counters = np.zeros(2, np.int64)
    signal = PAUSED
    with WorkerPool(workers, None) as pool:
        while signal == PAUSED:
            signal = pool.advance(counters, counters.item(ITERATIONS) + 10**6)
    return signal, counters.tolist()


@pytest.mark.parametrize("threads", [1, 2, 16])
@pytest.mark.parametrize("count", [1, 2, 5000, 10**7])
def test_all_the_work_is_done_once(threads, count):
    workers = [Adder(0 if index else count) for index in range(threads)]
    assert finish(workers) == (EXHAUSTED, [count, count * (count - 1) // 2])


def test_the_idle_are_given_work():
    workers = [Adder(3 * 10**7), Adder(0), Adder(0)]
    finish(workers)
    assert len(set().union(*(worker.threads for worker in workers))) == 3


def test_a_solution_stops_everyone():
    signal, (iterations, _) = finish([Adder(size, lambda: FOUND) for size in (10**9, 0, 0)])
    assert signal == FOUND
    assert iterations < 10**8


def test_a_failure_reaches_the_caller_and_leaves_no_thread():
    def fail():
        raise MemoryError

    before = threading.active_count()
    with pytest.raises(MemoryError):
        finish([Adder(size, fail) for size in (10**9, 0, 0)])
    assert threading.active_count() == before


@pytest.mark.parametrize("nodes", [1, 30_001, 20_000_003])
@pytest.mark.parametrize(
    ("instance", "algorithm", "params"),
    [
        (HARD_BOARD, "idastar_batched", {}),
        *((queens.parse(20, "count"), "fast_count", {"join": join}) for join in (False, True)),
    ],
)
def test_threads_stop_exactly_at_the_node_limit(instance, algorithm, params, nodes):
    result = solve(instance, algorithm, limits=Limits(nodes=nodes), threads=4, **params)
    assert result.status == "node_limit"
    assert result.iterations == nodes
