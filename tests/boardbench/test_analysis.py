import math

import numpy as np
import pandas as pd
import pytest

from boardbench.analysis import comparison, crosscheck, curves, summary
from boardbench.analysis.changes import COLUMNS, changes_between
from boardbench.analysis.metrics import ITERATIONS, PAR2, TIME
from boardbench.analysis.reduction import commonly_solved, per_instance
from boardbench.problems.knight.exhibits import extreme_orders
from boardbench.problems.tiles.analysis import branching_factor, with_quality

LIMIT = 10


def runs(**times):
    """A run for each solver and time; None is a time-out, and a tuple is repetitions."""
    rows = [
        {
            "solver": solver,
            "instance_key": key,
            "repetition": repetition,
            "status": "solved" if time else "time_limit",
            **dict.fromkeys(
                ["time", "iterations", "generated", "path_length"], float(time or LIMIT)
            ),
            "depth": np.nan,
            "size": "3x3",
        }
        for solver, values in times.items()
        for key, value in enumerate(values)
        for repetition, time in enumerate(value if isinstance(value, tuple) else [value])
    ]
    return pd.DataFrame(rows).astype({"solver": pd.CategoricalDtype(list(times), ordered=True)})


def reduced(frame=None, by=(), **times):
    return per_instance(runs(**times) if frame is None else frame, by, LIMIT)


def averages(frame, metric=TIME):
    return summary.averages(frame, [], metric, commonly_solved(frame)).set_index("solver")


def test_a_weak_solver_does_not_look_fast():
    frame = reduced(strong=[1, 4, 9], weak=[2, 8, None])
    table = summary.coverage(frame, []).set_index("solver")
    assert table.loc["weak", ["answered", "par2", "time_limit"]].tolist() == [
        2,
        (2 + 8 + 20) / 3,
        1,
    ]
    assert averages(frame).loc[
        "strong", ["n", "mean", "median", "geomean"]
    ].tolist() == pytest.approx([2, 2.5, 2.5, 2])
    assert averages(frame).loc["weak", "mean"] == 5


def test_par2_needs_a_limit():
    table = summary.coverage(per_instance(runs(a=[1, None], b=[1, 3]), [], None), [])
    assert table.par2.tolist() == pytest.approx([np.nan, 2], nan_ok=True)


def test_a_solver_that_empties_the_subset_is_set_aside():
    assert averages(reduced(a=[1, 2, None], b=[3, 5, 7], weak=[None, None, 1])).n.tolist() == [
        2,
        2,
        0,
    ]
    assert averages(reduced(a=[None], b=[None])).n.tolist() == [0, 0]


def test_repetitions_reduce_to_their_median_and_all_must_answer():
    frame = reduced(a=[(1, 9, 2), (1, None, 1)])
    assert frame[["time", "covered", "status", "par2"]].to_numpy().tolist() == [
        [2, True, "solved", 2],
        [1, False, "time_limit", 20],
    ]


def test_a_repeated_board_counts_once_in_each_group():
    frame = runs(a=[1, 1, 5]).assign(instance_key=[7, 7, 8], steps=[10, 20, 20])
    assert (len(reduced(frame)), len(reduced(frame, ["steps"]))) == (2, 3)


def test_depth_0_stays_out_of_ratios():
    frame = reduced(runs(a=[1, 2], b=[100, 4]).assign(depth=[0, 5, 0, 5]))
    assert comparison.against(frame, "a", [TIME], 1)[["pairs", "ratio"]].iloc[
        0
    ].tolist() == pytest.approx([1, 2])
    assert averages(frame).loc["b", ["mean", "geomean"]].tolist() == pytest.approx([52, 4])


def test_quartiles_count_a_time_out_as_infinite():
    table = summary.quartiles(reduced(a=[1, 2, 3, 4, None], b=[1, 2, None, None, None]), [], TIME)
    assert table[["lower", "median", "upper"]].to_numpy().tolist() == [
        [2, 3, 4],
        [2, np.inf, np.inf],
    ]


def test_the_paired_ratio_and_its_test():
    base = np.arange(1.0, 9)
    found = comparison.paired_ratio(base * 2 ** np.linspace(0.5, 1.5, 8), base, 1e-6, 1)
    assert (found.ratio, found.p) == pytest.approx((2, 2 / 2**8))
    assert 2**0.5 < found.low < 2 < found.high < 2**1.5
    assert found == comparison.paired_ratio(base * 2 ** np.linspace(0.5, 1.5, 8), base, 1e-6, 1)
    assert comparison.paired_ratio(base, base, 1e-6, 1) == (8, 1, 1, 1, 1)
    assert math.isnan(comparison.paired_ratio(base[:5] * 2, base[:5], 1e-6, 1).p)


@pytest.mark.parametrize("count", [400, 40_000])
def test_the_interval_has_the_width_that_theory_gives(count):
    logs = np.random.default_rng(1).normal(0, 1, count)
    found = comparison.paired_ratio(np.exp(logs), np.ones(count), 1e-9, 1)
    assert math.log(found.high / found.low) == pytest.approx(
        2 * 1.96 * logs.std() / math.sqrt(count), rel=0.08
    )


def test_holm():
    assert comparison.holm(pd.Series([0.01, 0.04, np.nan, 0.03, 0.5])).tolist() == pytest.approx(
        [0.04, 0.09, np.nan, 0.09, 0.5], nan_ok=True
    )


def test_par2_pairs_include_what_only_one_answered():
    table = comparison.against(reduced(a=[1, 5, None], b=[1, None, None]), "a", [TIME, PAR2], 1)
    assert table[["pairs", "ratio", "only_baseline"]].to_numpy().ravel().tolist() == pytest.approx(
        [1, 1, 1, 2, 2, 1]
    )


def test_the_performance_profile():
    table = curves.performance_profile(reduced(a=[1, 4, None], b=[2, 1, None]))
    assert table.to_numpy().tolist() == [
        ["a", 1, 1, 3],
        ["a", 4, 2, 3],
        ["b", 1, 1, 3],
        ["b", 2, 2, 3],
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
        )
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
    listed = pd.DataFrame(
        {
            "instance_key": [1, 2, 3],
            "depth": np.nan,
            "stated_length": [np.nan, 7, 7],
            "origin": ["a", "b", "c"],
        }
    )
    known = crosscheck.optimal_lengths(frame, listed)
    assert sorted(crosscheck.refutations(frame, known).index) == [0, 2]
    assert known.optimal.tolist() == pytest.approx([np.nan, 9, 7], nan_ok=True)
    assert [line[:2] for line in crosscheck.disagreements(listed, known)] == ["b:"]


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
    old = pd.DataFrame(10, range(8), COLUMNS).assign(
        instance_key=range(8), status="solved", threads=1
    )
    new = old.assign(cpu_seconds=5, experiment=11)[::-1]
    new.loc[3, column] = value
    found = changes_between(old, new)
    assert found.changes[["column", "new", "worse"]].to_numpy().tolist() == [[column, value, worse]]
    assert found.times[["ratio", "low", "high"]].iloc[0].tolist() == pytest.approx([0.5] * 3)
