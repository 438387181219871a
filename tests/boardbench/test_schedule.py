"""What is timed in turns, within a budget."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boardbench.running.timing.schedule import make_schedule, unsettled


def schedule(seconds, budget=10, seed=1, sizes=None):
    seconds = np.array(seconds, float)
    sizes = np.zeros(seconds.shape[1], int) if sizes is None else sizes
    return make_schedule(seconds, seconds, sizes, budget, np.random.default_rng(seed))


@given(st.integers(0, 10**6), st.integers(2, 30), st.integers(1, 200), st.sampled_from([1, 10, 99]))
def test_three_rounds_always_fit_and_no_run_is_timed_alone(seed, solvers, instances, budget):
    random = np.random.default_rng(seed)
    seconds = random.lognormal(-4, 2, instances) * random.lognormal(0, 1, (solvers, 1))
    seconds[random.random(seconds.shape) < 0.2] = np.nan
    found = schedule(seconds, budget, seed, random.integers(3, size=instances))
    assert seconds[:, found.drawn][found.chosen].sum() <= budget / 3
    assert 1 not in found.chosen.sum(axis=0)


def test_everything_is_timed_if_it_fits():
    found = schedule(np.full((3, 30), 0.002))
    assert sorted(found.drawn) == list(range(30))
    assert found.chosen.all()


def test_long_runs_get_a_sample_that_follows_the_seed():
    first, again, other = (schedule(np.full((2, 100), 0.1), seed=seed) for seed in (1, 1, 2))
    assert 6 <= len(first.drawn) < 10
    assert first.chosen.all()
    assert list(first.drawn) == list(again.drawn) != list(other.drawn)


def test_the_budget_goes_to_the_pair_that_is_close():
    seconds = np.array([[0.01], [0.0105], [0.2]]).repeat(100, axis=1)
    found = schedule(seconds)
    spent = (seconds[:, found.drawn] * found.chosen).sum(axis=1)
    assert found.chosen[:2].all()
    assert 0 < spent[2] < 0.25 * spent.sum()


def test_runs_that_are_too_long_are_not_timed():
    assert not schedule(np.full((2, 5), 8.0)).chosen.any()


@pytest.mark.parametrize(("noise", "expected"), [(0.1, {0, 1}), (0.001, set())])
def test_only_a_close_and_noisy_pair_needs_more_rounds(noise, expected):
    logs = np.random.default_rng(1).normal([[[0]], [[0.02]], [[3]]], noise, (3, 20, 6))
    assert unsettled(logs, np.zeros(20, int)) == expected
