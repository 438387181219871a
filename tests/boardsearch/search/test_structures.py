"""The queues and the state table, against a dictionary."""

import itertools
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boardsearch.runtime.run import unlimited_run
from boardsearch.search.queues.buckets import BucketQueue
from boardsearch.search.queues.heap import HeapQueue
from boardsearch.search.state_table import StateTable


def new_table(length, largest, dense=False):
    table = StateTable(length, largest, dense=dense)
    table.run = unlimited_run()
    return table


def add(table, state):
    key = np.zeros(table.keys.shape[1], np.uint64)
    for value, bit in zip(state, table.packing.first_bit.tolist(), strict=True):
        key[bit >> 6] |= np.uint64(value << (bit & 63))
    table.reserve(1)
    return table.add(key)


@given(
    st.integers(1, 40),
    st.sampled_from([0, 1, 8, 15, 99, 2**31 - 1]),
    st.integers(0, 1500),
    st.integers(),
    st.booleans(),
)
def test_the_store_numbers_states_as_they_are_met(length, largest, count, seed, dense):
    table = new_table(length, largest, dense)
    draws = random.Random(seed)
    nodes = {}
    state = [draws.randint(0, largest) for _ in range(length)]
    for _ in range(count):
        state[draws.randrange(length)] = draws.randint(0, largest)  # so keys differ in one word
        assert add(table, state) == nodes.setdefault(tuple(state), len(nodes))
    assert list(map(tuple, table.states(slice(table.size)).tolist())) == list(nodes)
    assert np.isinf(table.links["g"][: table.size]).all()
    table.release()
    table.clear()
    assert add(table, state) == 0
    assert table.size == 1


class Model:
    """A queue, and beside it what it should hold."""

    def __init__(self, kind, nodes, newest_first):
        table = new_table(1, nodes)
        for node in range(nodes):
            add(table, [node])
        self.queue = kind(table, is_kept=False)  # which starts small, so that it has to grow
        self.held = {}
        self.queue.reset(newest_first)
        self.ages = itertools.count(0, -1 if newest_first else 1)

    def apply(self, action, node, key, tie):
        queue = self.queue
        held = self.held
        if action == "push":
            queue.push(node, key, tie)
            held[node] = round(key, 9), round(tie, 9), next(self.ages)
        elif action == "remove":
            queue.remove(node)
            held.pop(node, None)
        elif held:
            best = min(held, key=held.get)
            assert queue.min_key() == pytest.approx(held[best][0])
            assert queue.peek() == best
            assert queue.pop() == best
            assert queue.contains(best) is False
            del held[best]
        assert queue.size() == len(held)
        assert queue.empty() == (not held)
        assert queue.contains(node) == (node in held)
        assert queue.key_of(node) == pytest.approx(held[node][0] if node in held else np.inf)

    def drain(self):
        assert [self.queue.pop() for _ in self.held] == sorted(self.held, key=self.held.get)
        assert self.queue.min_key() == np.inf


ACTIONS = ["push", "push", "pop", "remove"]
KEYS = st.sampled_from([0.0, -0.0, 0.1 + 0.2, 0.3, 1.0, -2.5, 1e12, np.inf])


@pytest.mark.parametrize("kind", [BucketQueue, HeapQueue])
@given(
    st.booleans(),
    st.lists(st.tuples(st.sampled_from(ACTIONS), st.integers(0, 11), KEYS, KEYS), max_size=80),
)
def test_the_queue_under_any_mix_of_pushes_removals_and_new_keys(kind, newest_first, steps):
    model = Model(kind, 12, newest_first)
    for step in steps:
        model.apply(*step)
    model.drain()


@pytest.mark.parametrize("kind", [BucketQueue, HeapQueue])
@pytest.mark.parametrize("newest_first", [False, True])
@pytest.mark.parametrize("priorities", [3, 1500, 10**6])
def test_the_queue_as_it_grows_and_its_priorities_collide(priorities, newest_first, kind):
    model = Model(kind, 3000, newest_first)
    draws = random.Random(priorities)
    for _ in range(8000):
        action = draws.choices(["push", "pop", "remove"], [12, 1, 1])[0]
        model.apply(action, draws.randrange(3000), draws.randrange(priorities) / 8, 0.0)
    assert len(model.held) > 1500
    model.drain()
