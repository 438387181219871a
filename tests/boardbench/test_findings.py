"""Headlines, rankings and bold marks, on runs whose answer is known."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boardbench.config.model import FigureRequest, TableRequest
from boardbench.report import kinds
from boardbench.report.findings import finding_of
from boardbench.store.descriptions import describe_solver
from boardsearch.core.problem import find_problem
from boardsearch.core.solver import make_solver
from tests import made_up
from tests.made_up import in_turns, runs, solver

BOARDS = np.linspace(1, 2, 12)
WOBBLE = np.resize([1.3, 1 / 1.3], 12)


def section(*frames, **settings):
    """The costs that are given are seconds, and thousands of expansions."""
    return made_up.section(*frames, expanded=lambda rows: 1000 * rows.expanded, **settings)


def said(*frames, **settings):
    return finding_of(section(*frames, **settings)).text


def notes(*frames, **settings):
    return " ".join(finding_of(section(*frames, **settings)).notes)


def table_of(made, name="ranking", **keys):
    known = {
        request.name: request for request in (*kinds.table_requests(made), kinds.RANKING_TABLE)
    }
    return kinds.make_table(made, TableRequest(name="t", **keys) if keys else known[name])


def cells(table):
    return [[cell.text for cell in row.cells] for row in table.rows]


def bold(made, name):
    rows = table_of(made, name).rows
    return {row.cells[1].text for row in rows if any(cell.best for cell in row.cells)}


def sizes(*leads):
    return [
        runs(f"{side}x{side}", 100 * side, a=BOARDS * lead, b=BOARDS, c=BOARDS * 9)
        for side, lead in enumerate(leads, 3)
    ]


def test_the_winner_comes_first_with_its_margins():
    made = section(*sizes(2, 3, 4))
    assert finding_of(made).text == (
        "b needs the fewest expansions at every size: 2× to 4× fewer than a."
    )
    data = table_of(made).data
    assert {"size", "solver", "rank", "winner", "solved", "instances", "ratio", "low"} < set(data)
    assert data[["solver", "rank", "winner"]].to_numpy().tolist() == 3 * [
        ["b", 1, True],
        ["a", 2, False],
        ["c", 3, False],
    ]
    assert data.ratio.tolist() == pytest.approx([1, 2, 9, 1, 3, 9, 1, 4, 9])
    assert (data.expanded / data.ratio).tolist() == pytest.approx(
        [1000 * np.exp(np.log(BOARDS).mean())] * 9
    )


def test_a_second_sentence_tells_the_next_outcome():
    assert said(*sizes(1, 2, 20)) == (
        "b needs the fewest expansions at 4x4 and 5x5: 2× to 9× fewer than the next best. "
        "a and b are equal in expansions at 3x3, on every instance."
    )


def test_heuristics_rank_by_work_and_algorithms_by_time():
    frame = runs(a=BOARDS, b=BOARDS * 3).assign(time=lambda rows: 1 / rows.time)
    assert said(frame).startswith("a needs the fewest expansions")
    assert said(frame, solvers=[solver("b", algorithm="idastar")]).startswith("b is the fastest")
    assert said(frame, rank_by="time").startswith("b is the fastest")


@pytest.mark.parametrize(
    ("problem", "algorithm", "params", "metric"),
    [
        ("tiles", "idastar_batched", {"threads": 2}, "time"),
        ("tiles", "astar", {"tuned": False}, "time"),
        ("queens", "fast_count", {"join": True}, "time"),
        ("tiles", "idastar_batched", {"threads": 1}, "expanded"),
        ("tiles", "astar", {"weight": 2}, "expanded"),
    ],
)
def test_settings_that_change_the_method_rank_by_time(problem, algorithm, params, metric):
    infos = [
        describe_solver(label, make_solver(find_problem(problem), algorithm, None, given), [(8, 8)])
        for label, given in (("a", {}), ("b", params))
    ]
    assert section(runs(a=BOARDS, b=BOARDS), solvers=infos).rank_by.name == metric


def race(factor, noise=0.002, by_instance=1, sample=None):
    """By the runs, a is 1.5 times as slow. By the turns, b takes `factor` times as long."""
    random = np.random.default_rng(1)
    boards = BOARDS if sample is None else BOARDS[sample]
    times = boards[:, None] * random.lognormal(0, noise, (2, len(boards), 8))
    times[1] *= np.reshape(factor * by_instance, (-1, 1))
    turns = in_turns(sample, a=times[0], b=times[1])
    turns.rows["run_time"] = BOARDS[turns.rows.instance_key] * np.where(
        turns.rows.solver == "a", 1.5, 1
    )
    return section(runs(a=BOARDS * 1.5, b=BOARDS), rank_by="time", turns=turns)


def test_the_three_verdicts_on_time():
    assert finding_of(race(1.05)).text == (
        "a is the fastest: 1.05× faster than b (interval 1.04 to 1.06)."
    )
    assert re.fullmatch(r"\w and \w are equal in time, within 0.\d%.", finding_of(race(1)).text)
    assert re.fullmatch(
        r"The ranking by time is undecided: a is ahead, but b has between 0.8\d+× and 1.2\d× its "
        r"time; a verdict needs about \d00 instances.",
        finding_of(race(1.02, by_instance=WOBBLE)).text,
    )


def test_a_noisy_race_asks_for_more_timing():
    made = race(1)
    rows = made.turns.rows
    rows["time"] *= np.where(rows.solver == "a", 1.2 ** (-1.0) ** rows["round"], 1)
    assert re.search(r"undecided.*needs a timing of \d+s", finding_of(made).text)


def test_the_rankings_times_agree_with_its_ratios():
    data = table_of(race(1.05)).data
    assert data.time[1] / data.time[0] == pytest.approx(data.ratio[1])
    assert data.time[0] == pytest.approx(np.exp(np.log(BOARDS).mean()), rel=0.01)  # as in its turns


def test_the_headline_the_tables_and_the_bold_type_share_one_test():
    frames = [
        runs(
            f"{side}x{side}", 100 * side, a=BOARDS * lead * WOBBLE, b=BOARDS, c=BOARDS * 5 * WOBBLE
        )
        for side, lead in enumerate([1.23, 1.01, 1, 1.02, 1.01, 3], 3)
    ]
    made = section(*frames)
    ranking = table_of(made).data.query("solver == 'a'").set_index("size")
    for keys in ({}, {"solvers": ["a", "b"]}):
        baseline = table_of(made, kind="baseline", metric="expanded", **keys)
        own = baseline.data.query("solver == 'b' and size != 'all'").set_index("size")
        assert own.p["3x3"] < 0.05 < own.p_holm["3x3"]  # it would win, but for the other groups
        assert own.p_holm["3x3"] == ranking.p["3x3"]
        assert own.high["3x3"] == pytest.approx(1 / ranking.low["3x3"])
        assert ((own.p_holm < 0.05) == (own.high < 1)).all()
        assert baseline.data["size"][baseline.best["ratio"]].tolist() == ["all", "8x8"]
    main = table_of(made, "main")
    assert main.data["size"][main.best["expanded"]].tolist() == ["8x8"]
    assert "b needs the fewest expansions at 8x8" in finding_of(made).text


def test_times_that_were_not_taken_in_turns_support_only_a_large_factor():
    frame = runs(a=BOARDS, b=BOARDS * 1.8)
    assert re.search(r"undecided.*needs a timing of \d+s", said(frame, rank_by="time"))
    assert "only a ratio of over 2 is trusted; set `timing`" in notes(frame, rank_by="time")
    assert bold(section(frame), "time") == set()
    assert bold(section(runs(a=BOARDS, b=BOARDS * 2.2)), "time") == {"a"}


def test_a_sample_is_owned_up_to():
    [note] = finding_of(race(1.05, sample=[1, 3, 4, 5, 8, 9, 11])).notes
    assert "8 rounds of timing in turns, on a seeded sample of 7 of the 12 instances" in note


def test_longer_paths_make_a_trade_off_and_no_winner():
    frame = runs(exact=BOARDS * 8, weighted=BOARDS * 2, greedy=BOARDS, poor=BOARDS * 9)
    lengths = frame.solver.astype(str).map({"exact": 20, "weighted": 22, "greedy": 60, "poor": 30})
    assert said(frame, path_length=lengths) == (
        "There is a trade-off: greedy needs 8× fewer expansions than exact, for paths 3× as long."
    )
    data = table_of(section(frame, path_length=lengths)).data
    assert not data.winner.any()
    assert data.path_ratio.tolist() == pytest.approx([3, 1.1, 1, 1.5])
    assert said(frame, path_length=lengths, rank_by="path_length").startswith(
        "exact finds the short"
    )


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_longer_paths_for_no_saving_are_shown_but_are_no_trade(order):
    frame = runs(**dict.fromkeys(order, BOARDS))
    made = section(frame, path_length=np.where(frame.solver == "a", 22, 20))
    assert "trade-off" not in finding_of(made).text
    assert table_of(made).data.set_index("solver").path_ratio["a"] == pytest.approx(1.1)


def test_clearly_longer_paths_are_a_trade_even_if_the_saving_is_in_doubt():
    frame = runs(exact=[1, 2, 3, 90, 99, 99], quick=[5] * 6)
    assert "trade-off" in said(frame, path_length=np.where(frame.solver == "quick", 50, 20))


def test_a_weak_solver_does_not_reverse_the_winner():
    frame = runs(a=[2] * 8 + [1] * 22, b=[1.9] * 8 + [5] * 22, weak=[9] * 8 + [None] * 22)
    assert said(frame).startswith("a needs the fewest")
    assert bold(section(frame), "expanded") == {"a"}


@pytest.mark.parametrize("metric", ["expanded", "path_length"])
def test_answering_clearly_more_wins(metric):
    assert said(runs(sure=[4] * 20, quick=[1] * 10 + [None] * 10), rank_by=metric) == (
        "sure solves the most: 20 of 20, against 10 of 20 for quick."
    )


def test_one_lost_board_crowns_nobody():
    assert said(runs(sure=[4] * 20, quick=[1] * 19 + [None])) == (
        "The ranking by expansions is undecided: sure solves 20 of 20 against 19 of 20 for quick, "
        "which has 0.250× the expansions where both solve; a verdict needs higher limits."
    )


def test_a_solver_that_limits_stopped_has_a_lower_bound_for_its_ratio():
    made = section(runs(a=[0.01] * 8, b=[0.02] + [None] * 7))
    assert cells(table_of(made))[1][3:] == ["1 of 8", "≥ 4,599", "≥ 460", "solves fewer"]


def test_a_trade_off_says_who_solves_more():
    frame = runs(exact=[8] * 8 + [None] * 12, quick=[1] * 20)
    assert said(frame, path_length=np.where(frame.solver == "quick", 30, 20)) == (
        "There is a trade-off: quick solves 20 of 20 against 8 of 20 for exact, "
        "for paths 1.50× as long where both solve."
    )


def test_solvers_that_fail_on_different_boards_are_not_equal():
    assert "undecided" in said(runs(a=[None, *BOARDS, 9], b=[9, *BOARDS, None]))


def test_repetitions_that_differ_show_a_solver_to_be_random():
    made = section(runs(outside=[(1, 2, 6)], steady=[(2, 2, 2)]))
    assert made.random == ["outside"]


def test_a_few_runs_that_a_limit_stopped_far_behind_decide():
    assert said(runs(a=[0.01, 0.02, 0.03, 0.01], b=[None] * 4)).startswith("a solves the most")


def test_an_answer_just_in_time_does_not_beat_a_time_out():
    assert "undecided" in said(runs(a=[9.9] * 8, b=[None] * 8), rank_by="time")
    assert "a solves the most" in said(runs(a=[2] * 8, b=[None] * 8), rank_by="time")


def test_no_row_hides_the_unsolved():
    """Both solvers fail on some boards, so no mean over those that they share would be fair."""
    made = section(runs(a=[1, 2, None, None], b=[None, 3, 4, 7]))
    means = cells(table_of(made, metrics=["expanded", "path_length"], statistic="mean"))
    assert means == [
        ["3x3", "a", "4", "2 of 4", "≥ 5,750", "20 (n = 2)"],
        ["3x3", "b", "4", "3 of 4", "≥ 6,000", "20 (n = 3)"],
    ]
    assert cells(table_of(made, "expanded"))[0][:5] == means[0][:5]
    for name in ("ranking", "main", "coverage", "success", "baseline-time", "path-length"):
        assert any("3 of 4" in row for row in cells(table_of(made, name))), name


def test_a_random_solver_has_an_expected_cost_that_is_never_called_a_median():
    made = section(runs(dice=[(2,) * 138 + (None,) * 862]), random=["dice"])
    assert finding_of(made).text == (
        "dice solves 138 of 1,000, at an expected 64,464 expansions per success."
    )
    assert cells(table_of(made, metrics=["expanded"])) == [
        ["3x3", "dice", "1", "138 of 1,000", "no answer"]
    ]
    figure = kinds.make_figure(made, FigureRequest(name="f", kind="line", y="expanded"))
    assert figure.data.expected.tolist() == pytest.approx([64_464], abs=1)
    assert "median" not in figure.caption.lower()


def test_a_deterministic_solver_has_no_expected_cost():
    made = section(runs(a=[(9.5, 9.5, None)], b=[(9, None, None)]))
    assert [row[3:5] for row in cells(table_of(made))] == [
        ["2 of 3", "9,500"],
        ["1 of 3", "≥ 10,000"],
    ]


def test_random_solvers_on_one_instance_are_compared_by_their_repetitions():
    def verdict(successes, **settings):
        frame = runs(
            a=[(2,) * 50 + (None,) * 50], b=[(None,) * (100 - successes) + (2,) * successes]
        )
        return said(frame, random=["a", "b"], **settings)

    assert verdict(10, rank_by="success").startswith("a solves the most: 50 of 100")
    assert verdict(10).startswith("a needs the fewest expansions per success: 7.67× fewer than b")
    assert verdict(45).endswith("a verdict needs more repetitions.")


@pytest.mark.parametrize("random", [(), ("dice",)])
def test_repeating_deterministic_solvers_adds_no_evidence(random):
    costs = {"a": [10, 10, 20], "b": [40, 40, 15], "dice": [99] * 3}
    frame = runs(**{name: [(cost,) * 20 for cost in own] for name, own in costs.items()})
    assert "undecided" in said(frame, random=random)


def test_a_lone_board_decides_only_an_experiment_of_lone_boards():
    lone = runs("4x4", 99, a=[1], b=[3])
    assert said(lone) == "a needs the fewest expansions: 3× fewer than b."
    assert "about one instance" in notes(lone)
    assert "undecided at 4x4" in said(runs(a=BOARDS, b=BOARDS * 2), lone)


def test_a_solver_that_failed_its_audit_is_not_ranked():
    made = section(runs(liar=BOARDS, a=BOARDS * 2, b=BOARDS * 4), failed_audit=["liar"])
    assert finding_of(made).text.startswith("a needs the fewest expansions: 2× fewer than b")
    data = table_of(made).data
    assert data.solver.tolist() == ["a", "b", "liar"]
    assert data["rank"].tolist() == [1, 2, pd.NA]
    assert data.verdict.tolist() == ["wins", "more expansions", "failed its audit"]
    assert bold(made, "expanded") == {"a"}
    made = section(runs(liar=BOARDS, a=BOARDS * 2), failed_audit=["liar"])
    assert finding_of(made).text.startswith("Only a passed its audit; it solves 12 of 12")
    assert bold(made, "expanded") == set()


def test_a_size_without_a_search_has_no_winner():
    impossible = runs("3x3", a=[1], b=[1]).assign(status="unsolvable", iterations=0.0)
    text = said(impossible, runs("4x4", 9, a=BOARDS, b=BOARDS * 2))
    assert text.endswith("There is nothing to search at 3x3.")


def test_pooled_kinds_are_named():
    frame = runs(a=BOARDS, b=BOARDS * 2)
    sets = np.where(frame.instance_key < 6, "walks", "korf")
    assert "pooled: sets walks and korf." in notes(frame, set=sets)
    assert "pooled: steps 0 and 20." in notes(frame, chosen_steps=frame.instance_key % 2 * 20.0)
    assert "pooled" not in notes(frame)


def test_captions_have_a_solvers_own_limit_unless_it_comes_too_late():
    capped = [solver("a", own_limits={"iterations": 65_536})]
    assert section(runs(a=[1]), solvers=capped, nodes=500_000).conditions == (
        "Limits per run: 10 s of CPU time, 500,000 iterations; a stops at 65,536 iterations."
    )
    assert "65,536" not in section(runs(a=[1]), solvers=capped, nodes=20_000).conditions


@pytest.mark.parametrize(
    "costs",
    [
        {"a": [9, None] * 4, "b": [None, 9] * 4},
        {"a": [1, 1, 101], "b": [100] * 3},
        {"a": [1, 5], "b": [3, 4]},
    ],
)
def test_too_little_data_is_not_called_equal(costs):
    assert "undecided" in said(runs(**costs))


def test_winning_by_coverage_makes_no_cost_bold():
    made = section(runs(a=[1] * 30, b=[1] * 20 + [None] * 10))
    assert bold(made, "coverage") == {"a"}
    assert bold(made, "expanded") == set()


COSTS = st.lists(st.sampled_from([None, 0.5, 1, 1.02, 3, 9]), min_size=7, max_size=7)
NUMBER = r"\b\d+(?:[.,x]\d+)*"


@settings(max_examples=25)
@given(
    st.lists(st.lists(COSTS, min_size=3, max_size=3), min_size=1, max_size=4),
    st.sampled_from(["expanded", "time", "success", "path_length"]),
)
def test_any_headline_is_short_and_has_only_numbers_of_its_ranking(groups, metric):
    names = [" ".join([letter] * 15) for letter in "abc"]
    frames = [
        runs(f"{side}x{side}", 100 * side, **dict(zip(names, costs, strict=True)))
        for side, costs in enumerate(groups, 3)
    ]
    made = section(*frames, rank_by=metric, path_length=lambda rows: 20 + rows.time // 3)
    headline = finding_of(made).text
    assert len(headline.split()) <= 60
    in_table = re.findall(NUMBER, " ".join(text for row in cells(table_of(made)) for text in row))
    assert set(re.findall(NUMBER, headline)) <= set(in_table)
