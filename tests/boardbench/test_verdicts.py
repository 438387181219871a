"""How often intervals and winners are wrong, in seeded simulations of whole experiments."""

import math

import numpy as np
import pandas as pd
import pytest

from boardbench.analysis.comparison import Group
from boardbench.analysis.duel import Duel
from boardbench.analysis.ranking import contests_of
from boardbench.analysis.ratios import log_ratio
from boardbench.analysis.reduction import per_instance
from boardbench.metrics import EXPANDED, SUCCESS, TIME
from tests.made_up import in_turns, runs

RATIO = 1.1


def group_of(costs, answered=True, **settings):
    """A group from `costs[solver, instance]`, without the time that reducing runs would take."""
    solvers, instances = costs.shape
    covered = np.broadcast_to(answered, costs.shape).ravel()
    columns = {
        "solver": np.array(list("abcde"))[:solvers].repeat(instances),
        "instance_key": np.tile(np.arange(instances), solvers),
        **dict.fromkeys(["time", "expanded"], costs.ravel()),
        **dict.fromkeys(["success", "solved"], covered.astype(float)),
        **dict.fromkeys(["trivial", "is_expected", "timed_out"], False),
        "covered": covered,
        "stopped": ~covered,
        "runs": 1,
    }
    return Group(pd.DataFrame(columns), **settings)


def timed(random, instances, drawn, rounds, by_instance, by_round, long_share=0.0):
    """The duel of a solver that takes RATIO times as long as another, on a drifting machine."""
    own = random.normal(math.log(RATIO), by_instance, instances)
    true = random.lognormal(-5, 1, instances) * np.exp([own, np.zeros(instances)])
    jobs = random.uniform(0, math.log(1.8), (2, 1)) + random.normal(0, 0.1, (2, instances))
    machine = random.normal(0, 0.2, (1, drawn, rounds))  # the same for both, as they take turns
    workers = random.normal(0, by_round, (2, 1, rounds))
    noise = random.normal(0, 0.03, (2, drawn, rounds))
    times = true[:, :drawn, None] * np.exp(machine + workers + noise)
    too_long = true[0, :drawn].argsort()[drawn - int(long_share * drawn) :]
    times[:, too_long] = np.nan
    sample = list(range(drawn)) if drawn < instances else None
    turns = in_turns(sample, a=times[0], b=times[1])
    group = group_of(true * np.exp(jobs), turns=turns, is_whole=instances == 1)
    return group.duel("a", "b", TIME)


@pytest.mark.parametrize(
    "design",
    [
        (30, 30, 6, 0.3, 0.02),
        (30, 30, 3, 0.01, 0.05),
        (8, 8, 6, 0.05, 0.05),
        (1, 1, 6, 0, 0.05),
        (200, 20, 6, 0.7, 0.02),
        (200, 8, 3, 0.1, 0.02),
        (30, 30, 6, 0.1, 0.02, 0.2),
    ],
    ids=str,
)
def test_intervals_cover_where_solvers_differ_by_instance_and_by_round(design):
    random = np.random.default_rng(1)
    low, high = np.transpose([timed(random, *design).interval for _ in range(400)])
    assert ((low <= RATIO) & (high >= RATIO)).mean() >= 0.93
    assert np.median(high / low) < 1.6  # the runs alone would give more than 4


@pytest.mark.parametrize("rounds", [3, 6, 12])
def test_intervals_cover_where_single_runs_scatter_widely(rounds):
    rng = np.random.default_rng(rounds)
    times = np.full(30, 2e-3)
    covered = 0
    for _ in range(1000):
        turns = rng.normal(0, 0.03, (1, rounds)) + 0.07 * rng.standard_t(4, (30, rounds))
        low, high = log_ratio(times, times, TIME, turns).interval()
        covered += low <= 0 <= high
    assert covered >= 930


def test_the_scatter_of_single_runs_counts_once():
    rng = np.random.default_rng(1)
    times = np.full(30, 2e-3)
    errors = [log_ratio(times, times, TIME, rng.normal(0, 0.1, (30, 12))).error for _ in range(200)]
    true_error = 0.1 / np.sqrt(30 * 12)
    assert true_error < np.mean(errors) < 1.25 * true_error  # counted twice, it would be 1.4 ×


def test_one_lucky_worker_does_not_hide_a_small_difference():
    random = np.random.default_rng(1)
    turns = random.normal(math.log(1.05), 0.01, (4, 8))
    turns[:, 3] -= 0.25
    low, high = np.exp(log_ratio(np.ones(4), np.ones(4), TIME, turns).interval())
    assert 1.02 < low < 1.05 < high < 1.08


def test_all_the_runs_sharpen_a_small_sample():
    low, high = timed(np.random.default_rng(1), 1000, 20, 6, 0.7, 0.01).interval
    assert high / low < 1.25  # the sample by itself would give about 1.9


class Answered:
    """A group of two solvers that answer everything. It is quick enough to make by the thousand."""

    solvers = ("a", "b")

    def __init__(self, costs):
        self.costs = costs

    def duel(self, solver, other, metric):
        return Duel(log_ratio(*self.costs, metric), 0, math.nan, 0, 0)


def equal_costs(random, instances):
    return 1000 * random.lognormal(0, 1, instances) * random.lognormal(0, 0.5, (2, instances))


def share_with_a_winner(experiments, make_group, metric):
    """The share of so many experiments of 20 groups in which any group has a winner."""
    winners = 0
    for _ in range(experiments):
        contests = contests_of({number: make_group() for number in range(20)}, metric)
        winners += any(contest.winner for contest in contests.values())
    return winners / experiments


@pytest.mark.parametrize("instances", [3, 20])
def test_equal_solvers_seldom_have_a_winner_in_any_of_20_groups(instances):
    random = np.random.default_rng(1)
    share = share_with_a_winner(1500, lambda: Answered(equal_costs(random, instances)), EXPANDED)
    assert share <= 0.06


@pytest.mark.parametrize("metric", [EXPANDED, SUCCESS])
def test_nor_do_equal_solvers_that_often_fail(metric):
    random = np.random.default_rng(1)

    def make_group():
        return group_of(equal_costs(random, 30), random.random((2, 30)) >= 0.3)

    share = share_with_a_winner(100, make_group, metric)
    assert share <= 0.06


def test_the_interval_of_a_ratio_of_expected_costs():
    """Each group is one study of 150 repetitions, in which the true ratio is 20 ÷ 12.5."""
    random = np.random.default_rng(1)
    studies = 300
    frame = runs(a=[(1,) * 150] * studies, b=[(1,) * 150] * studies)
    is_first = frame.solver == "a"
    frame["expanded"] = random.exponential(np.where(is_first, 4, 10))
    is_solved = random.random(len(frame)) < np.where(is_first, 0.2, 0.8)
    frame["status"] = np.where(is_solved, "solved", "gave_up")
    reduced = per_instance(frame.assign(study=frame.instance_key), ["study"], None, ["a", "b"])
    reduced = reduced.assign(timed_out=False, stopped=False)
    groups = [Group(rows, ["a", "b"], is_whole=True) for _, rows in reduced.groupby("group")]
    low, high = np.transpose([group.duel("a", "b", EXPANDED).interval for group in groups])
    assert 0.93 <= ((low <= 1.6) & (high >= 1.6)).mean() <= 0.99
