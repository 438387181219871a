"""Intervals and tests, against brute force, SciPy and seeded simulations."""

import math
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from boardbench.analysis import inference
from boardbench.analysis.ratios import DRIFT, log_ratio
from boardbench.metrics import ITERATIONS, MEMORY, TIME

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
        [inference.mean_of(logs).interval() for logs in draw(np.random.default_rng(n), (4000, n))]
    )
    assert ((low > truth) | (high < truth)).mean() <= 0.07


@pytest.mark.parametrize("n", [6, 12, 20, 50])
def test_the_interval_holds_when_most_pairs_are_equal(n):
    """A sample in which all are is reported as "all equal", and not as an interval."""
    random = np.random.default_rng(n)
    samples = random.exponential(1, (4000, n)) * (random.random((4000, n)) < 0.2)
    low, high = np.transpose([inference.mean_of(logs).interval() for logs in samples if logs.any()])
    assert ((low > 0.2) | (high < 0.2)).mean() <= 0.07


@pytest.mark.parametrize("count", [400, 40_000])
def test_the_interval_has_the_width_that_theory_gives(count):
    logs = np.random.default_rng(1).normal(0, 1, count)
    low, high = log_ratio(1e6 * np.exp(logs), np.full(count, 1e6), ITERATIONS).interval()
    assert high - low == pytest.approx(2 * 1.96 * logs.std() / math.sqrt(count), rel=0.08)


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


def test_a_small_sample_gets_students_test():
    logs = np.array([0.3, 0.1, 0.5, 0.2])
    expected = stats.ttest_1samp(logs, 0)
    estimate = inference.mean_of(logs)
    assert estimate.p == pytest.approx(expected.pvalue)
    assert estimate.interval() == pytest.approx(tuple(expected.confidence_interval()))


@given(st.integers(0, 10**6), st.integers(2, 40), st.sampled_from([0, 0.02]))
def test_the_interval_just_reaches_0_at_the_level_p(seed, n, allowance):
    random = np.random.default_rng(seed)
    logs = random.choice([-1, 1]) * (random.exponential(1, n) - random.uniform(0, 1.5))
    by_round = inference.StandardError(random.uniform(0, 0.3), 4)
    estimate = replace(inference.mean_of(logs), by_round=by_round, allowance=allowance)
    low, high = estimate.interval()
    assert (estimate.p < 0.05) == (not low <= 0 <= high)
    assert estimate.inverse().interval() == pytest.approx((-high, -low))
    if 1e-9 < estimate.p < 0.5:
        assert min(map(abs, estimate.interval(estimate.p))) == pytest.approx(0, abs=1e-6)


def test_one_outlier_in_a_small_sample_at_most_doubles_the_margin():
    logs = np.log([2, 9, 10, 10, 11, 12])
    student = stats.ttest_1samp(logs, 0).confidence_interval(0.99)
    low, high = inference.mean_of(logs).interval(0.01)
    assert (low, high) == pytest.approx((2 * student.low - logs.mean(), student.high))


def test_four_differing_pairs_in_twenty_show_nothing():
    assert log_ratio([10] * 16 + [20, 21, 22, 23], [10] * 20, ITERATIONS).p > 0.05


def test_two_small_counts_with_the_same_ratio_are_no_certainty():
    assert log_ratio([22, 22], [20, 20], ITERATIONS).p > 0.1
    assert log_ratio([2200, 2200], [2000, 2000], ITERATIONS).p < 0.01


def test_holm():
    p_values = np.array([0.01, 0.04, np.nan, 0.03, 0.5])
    assert (inference.holm_factors(p_values) * p_values).tolist() == pytest.approx(
        [0.04, 0.09, np.nan, 0.09, 0.5], nan_ok=True
    )
    assert inference.holm_factors(np.array([0, 0, 0.3])).tolist() == [3, 3, 1]


@pytest.mark.parametrize(
    ("values", "base", "metric", "differs"),
    [
        (3e-5, 1e-5, TIME, False),  # three times as long, but all of it fixed cost
        (1.9, 1, TIME, False),
        (2.1, 1, TIME, True),
        (2e6, 0, MEMORY, False),
        (0, 9e6, MEMORY, True),
    ],
)
def test_a_difference_must_pass_what_can_be_measured(values, base, metric, differs):
    assert (log_ratio([values] * 50, [base] * 50, metric).p < 0.05) == differs


def test_each_instance_that_was_not_timed_in_turns_adds_its_share_of_the_drift():
    turns = np.full((10, 4), math.log(1.1))
    turns[:2] = np.nan
    estimate = log_ratio(np.full(10, 1.1), np.ones(10), TIME, turns)
    assert estimate.mean == pytest.approx(math.log(1.1))
    assert estimate.allowance == pytest.approx(0.2 * math.log(DRIFT) + 0.8 * math.log(1.005))
