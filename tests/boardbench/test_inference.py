"""Intervals and tests, against brute force, SciPy and seeded simulations."""

import math
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from boardbench.analysis import inference
from boardbench.analysis.comparison import paired_ratio
from boardbench.analysis.machine import Machine
from boardbench.metrics import ITERATIONS, MEMORY, TIME

STEADY = Machine(0)
# How log ratios may be spread, each with its mean.
SHAPES = {
    "normal": (lambda random, size: random.normal(0.3, 1, size), 0.3),
    "flat": (lambda random, size: random.random(size), 0.5),
    "heavy tails": (lambda random, size: random.standard_t(3, size), 0),
    "skewed": (lambda random, size: random.exponential(1, size), 1),
    "half equal": (
        lambda random, size: random.normal(1, 0.3, size) * (random.random(size) < 0.5),
        0.5,
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("n", [6, 7, 10, 20, 100])
def test_the_interval_misses_at_most_7_percent(shape, n):
    draw, truth = SHAPES[shape]
    low, high = np.transpose(
        [inference.mean_interval(logs) for logs in draw(np.random.default_rng(n), (4000, n))]
    )
    assert ((low > truth) | (high < truth)).mean() <= 0.07


@pytest.mark.parametrize("n", [6, 12, 20, 50])
def test_the_interval_holds_when_most_pairs_are_equal(n):
    """A sample in which all are is reported as "all equal", and not as an interval."""
    random = np.random.default_rng(n)
    samples = random.exponential(1, (4000, n)) * (random.random((4000, n)) < 0.2)
    low, high = np.transpose([inference.mean_interval(logs) for logs in samples if logs.any()])
    assert ((low > 0.2) | (high < 0.2)).mean() <= 0.07


@pytest.mark.parametrize("count", [400, 40_000])
def test_the_interval_has_the_width_that_theory_gives(count):
    logs = np.random.default_rng(1).normal(0, 1, count)
    found = paired_ratio(1e6 * np.exp(logs), np.full(count, 1e6), ITERATIONS, STEADY)
    assert math.log(found.high / found.low) == pytest.approx(
        2 * 1.96 * logs.std() / math.sqrt(count), rel=0.08
    )


@given(st.lists(st.integers(-4, 4), max_size=11))
def test_the_signed_rank_test_is_exact_with_ties_and_zeros(differences):
    differing = np.array([value for value in differences if value])
    ranks = stats.rankdata(abs(differing))
    sums = np.array([np.dot(signs, ranks) for signs in product((-1, 1), repeat=len(ranks))])
    expected = np.mean(abs(sums) >= abs(np.dot(np.sign(differing), ranks)))
    assert inference.signed_rank_p(np.array(differences, float)) == pytest.approx(expected)


def test_many_pairs_get_scipys_approximation():
    differences = np.random.default_rng(1).integers(-5, 7, 300).astype(float)
    assert inference.signed_rank_p(differences) == pytest.approx(stats.wilcoxon(differences).pvalue)


def test_four_differing_pairs_in_twenty_show_nothing():
    found = paired_ratio([10] * 16 + [20, 21, 22, 23], [10] * 20, ITERATIONS, STEADY)
    assert found.p == 0.125
    assert found.low < 1
    assert found.sign == 0


def test_the_paired_ratio_and_its_test():
    base = np.arange(1.0, 9)
    found = paired_ratio(base * 2 ** np.linspace(0.5, 1.5, 8), base, ITERATIONS, STEADY)
    assert (found.ratio, found.p, found.sign) == pytest.approx((2, 2 / 2**8, 1))
    assert 2**0.5 < found.low < 2 < found.high < 2**1.5
    assert paired_ratio(base, base, ITERATIONS, STEADY)[:5] == (8, 1, 1, 1, 1)
    assert math.isnan(paired_ratio(base[:5] * 2, base[:5], ITERATIONS, STEADY).p)


def test_holm():
    assert inference.holm(pd.Series([0.01, 0.04, np.nan, 0.03, 0.5])).tolist() == pytest.approx(
        [0.04, 0.09, np.nan, 0.09, 0.5], nan_ok=True
    )


def timed_pair(random, n, factor, drift):
    """Two jobs at speeds of their own, which the solver feels more than the reference does."""
    speeds = random.normal(0, drift, (2, 1)) + random.normal(0, drift / 2, (2, n))
    noise = random.normal(0, 0.02, (2, 1)) + random.normal(0, 0.05, (2, n))
    times = random.lognormal(-4, 1, n) * np.exp(1.3 * speeds + noise) * [[factor], [1]]
    references = np.exp(speeds + random.normal(0, 0.03, (2, n)))
    machine = Machine.of(pd.Series(references.ravel()))
    return paired_ratio(*times, TIME, machine, references[0] / references[1])


@pytest.mark.parametrize(("n", "drift"), list(product([6, 300], [0.01, 0.15])))
def test_times_from_jobs_at_different_speeds(n, drift):
    random = np.random.default_rng(1)
    copies = [timed_pair(random, n, 1, drift) for _ in range(400)]
    assert np.mean([not found.low <= 1 <= found.high for found in copies]) <= 0.07
    assert np.mean([found.p < 0.05 for found in copies]) <= 0.05
    assert np.mean([timed_pair(random, n, 2, drift).sign for _ in range(200)]) >= 0.9


@pytest.mark.parametrize(
    ("values", "base", "metric", "sign"),
    [
        (3e-5, 1e-5, TIME, 0),  # three times as long, but all of it fixed cost
        (8e-5, 5e-5, TIME, 0),
        (4e-3, 2.5e-3, TIME, 1),
        (1.05, 1, TIME, 0),  # within what no reference can see
        (2e6, 0, MEMORY, 0),
        (0, 9e6, MEMORY, -1),
    ],
)
def test_a_difference_must_pass_what_can_be_measured(values, base, metric, sign):
    for n in (1, 50):
        found = paired_ratio([values] * n, [base] * n, metric, STEADY)
        assert found.sign == sign
    assert (found.low <= 1 <= found.high) == (not sign)
    assert (found.p >= 0.05) == (not sign)


def test_a_slow_spell_of_the_machine_is_not_the_solvers():
    found = paired_ratio([1.5] * 50, [1] * 50, TIME, STEADY, [1.5] * 50)
    assert (found.ratio, found.machine, found.sign) == pytest.approx((1.5, 1.5, 0))


def test_results_without_a_reference_get_a_wide_allowance():
    unmeasured = Machine.of(pd.Series([np.nan] * 4))
    signs = [paired_ratio([slow] * 50, [1] * 50, TIME, unmeasured).sign for slow in (1.5, 2)]
    assert signs == [0, 1]
