import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from boardbench.analysis import comparison, crosscheck, curves, summary
from boardbench.analysis.changes import COLUMNS, changes_between
from boardbench.analysis.reduction import per_instance
from boardbench.metrics import ITERATIONS, MEMORY, PAR2, PATH_LENGTH, TIME
from boardbench.problems.knight.outputs import extreme_orders
from boardbench.problems.paths.analysis import against_effort, branching_factor, with_quality
from boardsearch.files.optima import StatedOptimum
from tests.made_up import LIMIT, runs


def reduced(frame=None, by=(), **times):
    return per_instance(runs(**times) if frame is None else frame, by, LIMIT)


def averages(frame, metric=TIME):
    return summary.averages(frame, [], metric).set_index("solver")


def against(frame, *metrics):
    [group] = comparison.groups_of(frame).values()
    duels = [group.duel("b", "a", metric) for metric in metrics]
    return [(duel.estimate.pairs, pytest.approx(duel.ratio), duel.only_other) for duel in duels]


def test_a_weak_solver_does_not_look_fast():
    frame = reduced(strong=[1, 4, 9], weak=[2, 8, None])
    table = summary.coverage(frame, []).set_index("solver")
    assert table.loc["weak", ["solved", "par2", "time_limit"]].tolist() == [
        2,
        (2 + 8 + 20) / 3,
        1,
    ]
    table = averages(frame)[["n", "mean", "median", "geomean", "least_mean"]]
    assert table.loc["strong"].tolist() == pytest.approx(
        [3, 14 / 3, 4, 36 ** (1 / 3), np.nan], nan_ok=True
    )
    assert table.loc["weak"].tolist() == pytest.approx([2, np.nan, 8, np.nan, 20 / 3], nan_ok=True)


def test_a_weak_solver_does_not_decide_between_the_strong():
    """On the two boards that it solves, b is the better; on all four, a is."""
    table = averages(reduced(a=[2, 2, 3, 3], b=[1, 1, 9, 9], weak=[5, 5, None, None]))
    assert table["mean"].tolist() == pytest.approx([2.5, 5, np.nan], nan_ok=True)


def test_tables_and_figures_have_the_same_medians():
    frame = reduced(a=[1, 2, 3, 4, 9], b=[1, 2, 7, None, None], c=[1, None, None, None, 1])
    assert averages(frame)["median"].tolist() == [3, 7, np.inf]
    assert summary.quartiles(frame, [], TIME)["median"].tolist() == [3, 7, np.inf]


def test_memory_that_reads_0_has_no_geometric_mean():
    frame = reduced(runs(a=[1, 1], b=[1, 1]).assign(memory=[0, 4e6, 1e6, 4e6]))
    assert averages(frame, MEMORY).geomean.tolist() == pytest.approx([np.nan, 2e6], nan_ok=True)


def test_a_failure_makes_an_effort_a_lower_bound_and_gives_a_length_its_own_n():
    frame = runs(a=[1, 2], b=[1, None])
    lengths = averages(reduced(frame), PATH_LENGTH)
    assert lengths[["n", "mean"]].to_numpy().tolist() == [[2, 1.5], [1, 1]]
    assert lengths.least_mean.isna().all()
    assert averages(reduced(frame.replace("time_limit", "gave_up"))).least_mean["b"] == 5.5


def test_a_solver_with_only_the_easy_boards_gets_no_mean():
    assert averages(reduced(a=[2, 50], small=[3]))["mean"].tolist() == pytest.approx(
        [26, np.nan], nan_ok=True
    )


def test_par2_needs_a_limit():
    table = summary.coverage(per_instance(runs(a=[1, None], b=[1, 3]), [], None), [])
    assert table.par2.tolist() == pytest.approx([np.nan, 2], nan_ok=True)


def test_a_mean_is_over_all_instances_even_if_every_solver_fails():
    table = averages(reduced(a=[1, 2, None], b=[None, 5, 6]))
    assert table["mean"].isna().all()
    assert table.least_mean.tolist() == pytest.approx([13 / 3, 7])


def test_repetitions_reduce_to_their_median_or_to_the_cost_of_a_first_success():
    frame = runs(a=[(1, 9, 2, 2), (1, 3, 5, None), (1, None, 3, None), (None,) * 4])
    columns = ["time", "path_length", "covered", "status", "par2"]
    assert reduced(frame)[columns].to_numpy().tolist() == [
        [2, 2, True, "solved", 2],
        [4, 4, True, "solved", (1 + 3 + 5 + 20) / 4],
        [6.5, 6.5, False, "time_limit", (1 + 20 + 3 + 20) / 4],
        [10, 10, False, "time_limit", 20],
    ]
    expected = per_instance(frame, [], LIMIT, ["a"])
    assert expected[columns[:3]].to_numpy().tolist() == [
        [3.5, 3.5, True],
        [19 / 3, 3, True],
        [12, 2, True],
        [10, 10, False],
    ]
    counts = summary.coverage(expected, [])[["solved", "runs", "time_limit"]]
    assert counts.iloc[0].tolist() == [9, 16, 7]


def test_the_success_rate_of_a_random_solver():
    frame = runs(a=[(2,) * 138 + (None,) * 862])
    [row] = summary.success_rates(frame, [], ["a"], [ITERATIONS]).itertuples()
    interval = binomtest(138, 1000).proportion_ci()
    assert (row.success, row.low, row.high) == pytest.approx((0.138, *interval))
    assert row.expected_iterations == pytest.approx((138 * 2 + 862 * 10) / 138)


def test_repeating_a_deterministic_solver_narrows_nothing():
    once, often = (
        summary.success_rates(runs(a=[(1,) * times] * 8 + [(None,) * times] * 2), [], [], [])
        for times in (1, 20)
    )
    assert once[["low", "high"]].equals(often[["low", "high"]])


@pytest.mark.parametrize("instances", [6, 20])
def test_the_success_interval_allows_for_instances_that_differ(instances):
    random = np.random.default_rng(1)
    studies = 1500
    repetitions = 10
    chances = random.beta(1, 2, studies * instances).repeat(repetitions)
    index = np.arange(len(chances))
    frame = pd.DataFrame(
        {
            "solver": "a",
            "size": index // (instances * repetitions),
            "instance_key": index // repetitions,
            "repetition": index % repetitions,
            "status": np.where(random.random(len(index)) < chances, "solved", "gave_up"),
        }
    )
    table = summary.success_rates(frame, ["size"], ["a"], [])
    assert ((table.low > 1 / 3) | (table.high < 1 / 3)).mean() <= 0.07


def test_a_repeated_board_counts_once_in_each_group():
    frame = runs(a=[1, 1, 5]).assign(instance_key=[7, 7, 8], steps=[10, 20, 20])
    assert len(reduced(frame)) == 2
    assert len(reduced(frame, ["steps"])) == 3


def test_depth_0_stays_out_of_ratios():
    frame = reduced(runs(a=[1, 2], b=[100, 4]).assign(depth=[0, 5, 0, 5]))
    assert against(frame, TIME) == [(1, 2, 0)]
    assert averages(frame).loc["b", ["mean", "geomean"]].tolist() == pytest.approx([52, 4])


def test_quartiles_count_a_time_out_as_infinite():
    table = summary.quartiles(reduced(a=[1, 2, 3, 4, None], b=[1, 2, None, None, None]), [], TIME)
    assert table[["lower", "median", "upper"]].to_numpy().tolist() == [
        [2, 3, 4],
        [2, np.inf, np.inf],
    ]


def test_par2_pairs_include_what_only_one_answered():
    assert against(reduced(a=[1, 5, None], b=[1, None, None]), TIME, PAR2) == [(1, 1, 1), (2, 2, 1)]


def test_the_performance_profile():
    frame = reduced(a=[1, 4, None], b=[2, 1, None])
    table = curves.cumulative(frame, curves.relative_to_best(frame, TIME))
    assert table.to_numpy().tolist() == [
        ["a", 1, 1, 3],
        ["a", 4, 2, 3],
        ["b", 1, 1, 3],
        ["b", 2, 2, 3],
    ]


def test_an_unsupported_board_is_no_failure():
    frame = runs(a=[1, 2, 8, 9], small=[3, 4])
    frame["size"] = pd.Categorical(np.where(frame.instance_key < 2, "3x3", "5x5"), ordered=True)
    table = curves.cumulative_by_support(frame := reduced(frame), frame.time)
    ends = table.groupby(["panel", "solver"])[["answered", "instances"]].last()
    assert ends.reset_index().to_numpy().tolist() == [
        ["3x3", "a", 2, 2],
        ["3x3", "small", 2, 2],
        ["5x5", "a", 2, 2],
    ]


def test_quality_against_effort_keeps_the_hard_boards():
    frame = with_quality(
        reduced(runs(a=[4, 16], weak=[2, None]).assign(depth=2, optimal_cost=2, initial_h=1))
    )
    assert against_effort(frame).to_numpy().tolist() == [
        ["a", 2, 5, pytest.approx(8), 2],
        ["weak", 1, 1, pytest.approx(20**0.5), 2],
    ]


def test_growth_uses_only_the_sizes_that_were_finished():
    frame = reduced(runs(a=[1, 9, 81, None]).assign(size=list("4689")), ["size"])
    table = curves.growth(
        summary.quartiles(frame, ["size"], ITERATIONS),
        pd.Series({s: int(s) for s in "4689"}),
        ITERATIONS,
    )
    assert table.iloc[0].tolist() == ["a", "4", "8", pytest.approx(3)]


def test_only_random_solvers_have_a_spread():
    frame = runs(fixed=[(2, 2, 2)], random=[(1, 7, None)])
    assert curves.repetition_spread(frame, frame.status == "solved").to_numpy().tolist() == [
        ["3x3", "random", 3, 2, 1, 4, 7]
    ]


def test_the_branching_factor():
    found = branching_factor(pd.Series([15, 53, 6, np.nan]), pd.Series([3, 5, 5, 2]))
    assert found.tolist() == pytest.approx([2, 1.92, 1, np.nan], abs=0.005, nan_ok=True)


def test_quality():
    frame = with_quality(
        pd.DataFrame(
            {"depth": [10, 0], "path_length": [15, 0], "initial_h": [8, 0], "generated": [99, 1]}
        ).assign(optimal_cost=[10, 0], path_cost=[15, 0])
    )
    assert frame[["stretch", "accuracy", "branching"]].to_numpy().ravel().tolist() == pytest.approx(
        [1.5, 0.8, *[np.nan] * 4], nan_ok=True
    )


def test_the_best_and_worst_orders():
    table = extreme_orders(reduced(runs(a=[5, None, 1, 3]).assign(order=list("wxyz"))), 1)
    assert table[["order", "rank"]].to_numpy().tolist() == [["y", 1], ["x", 4]]


def test_the_cross_check():
    rows = [
        (1, "solved", True, 17, True),
        (1, "solved", True, 15, False),
        (1, "unsolvable", None, None, False),
        (1, "invalid", False, 3, True),
        (2, "solved", True, 9, True),
        (3, "solved", True, 9, False),
    ]
    frame = pd.DataFrame(
        rows, columns=["instance_key", "status", "verified", "path_length", "claims_optimal"]
    )
    frame = frame.assign(
        path_cost=frame.path_length, bound=np.where(frame.claims_optimal, 1, np.nan)
    )
    listed = pd.DataFrame(
        {
            "instance_key": [1, 2, 3],
            "depth": np.nan,
            "stated": [np.nan, 7, 7],
            "tolerance": 0,
            "optimum": StatedOptimum(7, counts_moves=True),
            "origin": ["a", "b", "c"],
        }
    )
    known = crosscheck.optimal_costs(frame, listed)
    assert sorted(crosscheck.refutations(frame, known).index) == [0, 2]
    assert known.optimal.tolist() == pytest.approx([np.nan, 9, 7], nan_ok=True)
    assert [line[:2] for line in crosscheck.disagreements(frame, listed, known)] == ["b:"]


def test_the_cross_check_of_bounds_and_real_costs():
    """The cheapest path has the most moves, and the second differs from it by rounding alone."""
    rows = [(9, 0.3, 1), (2, 0.1 + 0.2, 1), (3, 0.6, 2), (3, 0.61, 2), (1, 0.31, 1), (1, 9, None)]
    frame = pd.DataFrame(rows, columns=["path_length", "path_cost", "bound"])
    frame = frame.assign(instance_key=1, status="solved", verified=True)
    listed = pd.DataFrame({"instance_key": [1], "depth": np.nan, "stated": np.nan, "tolerance": 0})
    known = crosscheck.optimal_costs(frame, listed)
    assert known.optimal.tolist() == [0.3]
    assert crosscheck.refutations(frame, known).to_dict() == {
        3: "it claims to cost at most 2 × the optimum, but its path costs 0.61 "
        "and a verified one 0.3",
        4: "it claims that 0.31 is the least cost, but a verified one is 0.3",
    }


@pytest.mark.parametrize(
    ("column", "value", "worse"),
    [
        ("status", "time_limit", True),
        ("status", "unsolvable", True),
        ("path_length", 12, True),
        ("path_length", 8, False),
        ("iterations", 99, False),
        ("solution_count", 11, True),
    ],
)
def test_changes(column, value, worse):
    old = pd.DataFrame(10, range(8), [*COLUMNS, "iterations"]).assign(
        instance_key=range(8), status="solved", threads=1
    )
    new = old.assign(cpu_seconds=5, experiment=11)[::-1]
    new.loc[3, column] = value
    new["path_cost"] = new.path_length
    found = changes_between(old, new)
    assert found.changes[["column", "new", "worse"]].to_numpy().tolist() == [[column, value, worse]]
    ratio, low, high = found.times[["ratio", "low", "high"]].iloc[0]
    assert (ratio, low, high) == pytest.approx([0.5, 0.25, 1])
