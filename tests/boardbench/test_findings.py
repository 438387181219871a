"""The sentences and the bold marks, on runs whose answer is known."""

import numpy as np
import pytest

from boardbench.report import kinds
from boardbench.report.findings import findings_of
from boardbench.store.descriptions import describe_solver
from boardsearch.core.problem import find_problem
from boardsearch.core.solver import make_solver
from tests.made_up import runs, section, solver

BOARDS = np.linspace(1, 2, 12)


def said(*frames, **settings):
    return findings_of(section(*frames, **settings)).text


def sizes(*leads):
    return [
        runs(f"{side}x{side}", 100 * side, a=BOARDS * lead, b=BOARDS, c=BOARDS * 9)
        for side, lead in enumerate(leads, 3)
    ]


def bold(made, name):
    [request] = (request for request in kinds.table_requests(made) if request.name == name)
    table = kinds.make_table(made, request)
    return {row.cells[1].text for row in table.rows if any(cell.best for cell in row.cells)}


def test_the_winner_its_margin_and_the_trend():
    assert said(*sizes(2, 3, 4)) == (
        "b wins at every size. Its lead in expansions over the runner-up (a) is 2.0× at 3x3, 3.0× "
        "at 4x4 and 4.0× at 5x5, so it grows with size. Its median is 1.50 expansions at 3x3 and "
        "1.50 at 5x5."
    )


@pytest.mark.parametrize(
    ("leads", "words"),
    [
        ((4, 3, 2), "so it shrinks with size"),
        ((2, 5, 3), "so it is widest at 4x4"),
        ((8, 2, 8), "with no clear trend"),
        ((2, 2, 2), "with no clear trend"),
        ((2, 20, 2), "The runner-up is mostly a; it is c at 4x4"),
        (
            (1, 2, 2),
            "At 3x3 there is no clear winner: a and b tie in expansions. a does beat c",
        ),
    ],
)
def test_other_courses(leads, words):
    assert words in said(*sizes(*leads))


def test_heuristics_rank_by_work_and_algorithms_by_time():
    frame = runs(a=BOARDS, b=BOARDS * 3).assign(time=lambda rows: 1 / rows.time)
    assert said(frame).startswith("a wins. Its lead in expansions")
    assert said(frame, solvers=[solver("b", algorithm="idastar")]).startswith(
        "b wins. Its lead in time"
    )
    assert said(frame, rank_by="time").startswith("b wins.")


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


def test_longer_paths_make_a_trade_off_and_no_winner():
    frame = runs(exact=BOARDS * 8, weighted=BOARDS * 2, greedy=BOARDS, poor=BOARDS * 9)
    lengths = frame.solver.astype(str).map({"exact": 20, "weighted": 22, "greedy": 60, "poor": 30})
    assert said(frame, path_length=lengths) == (
        "There is no winner, but a trade-off between path length and expansions. The shortest "
        "paths come from exact. Against it, weighted has paths 10% longer for 4.0× fewer "
        "expansions; greedy has paths 3.0× as long for 8.0× fewer expansions."
    )
    assert said(frame, path_length=lengths, rank_by="path_length").startswith("exact wins.")


def test_a_weak_solver_does_not_reverse_the_winner():
    frame = runs(a=[2] * 8 + [1] * 22, b=[1.9] * 8 + [5] * 22, weak=[9] * 8 + [None] * 22)
    assert said(frame).startswith("a wins.")
    assert bold(section(frame), "expanded") == {"a"}


def test_answering_clearly_more_wins_and_the_price_is_named():
    text = said(runs(sure=[4] * 20, quick=[1] * 10 + [None] * 10))
    assert text.startswith("sure wins. It answers more than the runner-up (quick): 100% against 50")
    assert "quick leads by 4.0× in expansions" in text


def test_one_lost_board_crowns_nobody():
    assert said(runs(sure=[4] * 20, quick=[1] * 19 + [None])) == (
        "There is no clear winner: quick leads by 4.0× in expansions where both answer, but sure "
        "answers more (100% against 95.0%)."
    )


def test_an_answer_just_in_time_does_not_beat_a_time_out():
    assert "no clear winner" in said(runs(a=[9.9] * 8, b=[None] * 8), rank_by="time")
    assert "a wins" in said(runs(a=[2] * 8, b=[None] * 8), rank_by="time")


def test_times_within_the_machines_variation_tie_and_are_not_bold():
    frame = runs(a=BOARDS, b=BOARDS * 1.2, c=BOARDS * 1.1)
    noisy = np.exp(np.resize([0.2, -0.2], len(frame)))
    made = section(frame, rank_by="time", reference=noisy)
    assert findings_of(made).text.startswith("There is no clear winner: all 3 solvers tie in time")
    assert "The machine's speed varied by 20%" in findings_of(made).text
    assert [bold(made, name) for name in ("time", "coverage", "iterations")] == [
        set(),
        set(),
        {"a"},
    ]


def test_a_tie_of_tiny_times_says_why():
    assert "mostly the fixed cost" in said(runs(a=BOARDS * 6e-6, b=BOARDS * 18e-6), rank_by="time")


def test_a_random_solver_is_given_its_success_rate():
    assert said(runs(dice=[(2,) * 138 + (None,) * 862]), random=["dice"]).startswith(
        "dice succeeds in 13.8% of 1,000 runs (95% interval 11.7% to 16.1%), at an expected 64.5 "
        "expansions to a first success."
    )


def test_random_solvers_on_one_instance_are_compared_by_their_repetitions():
    def verdict(successes):
        frame = runs(
            a=[(2,) * 50 + (None,) * 50], b=[(None,) * (100 - successes) + (2,) * successes]
        )
        return said(frame, random=["a", "b"], rank_by="success")

    assert "a wins" in verdict(10)
    assert "no clear winner" in verdict(45)


def test_few_instances_are_owned_up_to():
    assert "rests on 2 instances" in said(runs(a=[1, 2], b=[3, 4]))
    assert "no clear winner" in said(runs(a=[1, 5], b=[3, 4]))


def test_the_wall():
    frames = [runs("3x3", a=[2], b=[1]), *(runs(f"{n}x{n}", n, a=[None], b=[1]) for n in (4, 5))]
    assert "a fails from 4x4 on." in said(*frames)


def test_a_size_without_solutions_is_said_to_be_so():
    impossible = runs("3x3", a=[1], b=[1]).assign(status="unsolvable", iterations=0.0)
    text = said(impossible, runs("4x4", 9, a=BOARDS, b=BOARDS * 2))
    assert text.startswith("There is no solution at 3x3. a wins at 4x4.")


def test_pooled_kinds_are_named():
    frame = runs(a=BOARDS, b=BOARDS * 2)
    sets = np.where(frame.instance_key < 6, "walks", "korf")
    assert "pooled: sets walks and korf." in said(frame, set=sets)
    assert "pooled: steps 0 and 20." in said(frame, chosen_steps=frame.instance_key % 2 * 20.0)
    assert "pooled" not in said(frame)


def test_captions_have_a_solvers_own_limit_unless_it_comes_too_late():
    capped = [solver("a", own_limits={"iterations": 65_536})]
    assert section(runs(a=[1]), solvers=capped, nodes=500_000).conditions == (
        "Limits per run: 10 s of CPU time, 500,000 iterations; a stops at 65,536 iterations."
    )
    assert "65,536" not in section(runs(a=[1]), solvers=capped, nodes=20_000).conditions


def test_a_tie_of_two_does_not_take_in_the_beaten():
    assert said(runs(a=[1] * 6, b=[1] * 6, c=[9] * 6, d=[99] * 6)) == (
        "There is no clear winner: a and b tie in expansions. a does beat c, by 9.0×."
    )


@pytest.mark.parametrize(
    ("costs", "words"),
    [
        ({"a": [1] * 5 + [None], "b": [None] * 6}, "a answers more (83.3% against 0%), but not"),
        ({"a": [1, None] * 4, "b": [None, 1] * 4}, "a and b have no finished search in common"),
        ({"a": [1, 1, 1, 1, 101], "b": [100] * 5}, "on so few instances (a gap of 40× on 5)"),
    ],
)
def test_too_little_data_is_not_called_a_tie(costs, words):
    assert words in said(runs(**costs))
    assert " tie " not in said(runs(**costs))


def test_a_solver_that_answers_nothing_loses_in_any_metric():
    assert said(runs(a=[None] * 6, b=[1] * 6), rank_by="path_length").startswith("b wins.")


@pytest.mark.parametrize("random", [(), ("dice",)])
def test_repeating_deterministic_solvers_adds_no_evidence(random):
    costs = {"a": [10, 10, 20], "b": [40, 40, 15], "dice": [99] * 3}
    frame = runs(**{name: [(cost,) * 20 for cost in own] for name, own in costs.items()})
    assert "no clear winner" in said(frame, random=random)


def test_a_runner_up_that_drops_out_makes_no_trend():
    small = runs("4x4", best=BOARDS, close=BOARDS * 1.2, far=BOARDS * 50)
    assert "grows" not in said(small, runs("5x5", 99, best=BOARDS, far=BOARDS * 20))


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_longer_paths_for_no_saving_are_named_but_are_no_trade(order):
    frame = runs(**dict.fromkeys(order, BOARDS))
    text = said(frame, path_length=np.where(frame.solver == "a", 22, 20))
    assert "trade-off" not in text
    assert "those of a are 10% longer" in text


def test_clearly_longer_paths_are_a_trade_even_if_the_saving_is_in_doubt():
    frame = runs(exact=[1, 2, 3, 90, 99, 99], quick=[5] * 6)
    text = said(frame, path_length=np.where(frame.solver == "quick", 50, 20))
    assert text.endswith(
        "quick has paths 2.5× as long for 2.6× fewer expansions, which may be chance."
    )


def test_winning_by_coverage_makes_no_cost_bold():
    made = section(runs(a=[1] * 30, b=[1] * 20 + [None] * 10))
    assert bold(made, "coverage") == {"a"}
    assert bold(made, "expanded") == set()


def test_many_groups_are_counted_and_not_listed():
    frames = [
        runs(first=100 * n, a=BOARDS, b=BOARDS * (1 + n)).assign(name=f"s{n}") for n in range(9)
    ]
    text = said(*frames, by=("set",), set=lambda rows: rows.name)
    assert text.startswith(
        "a wins in 8 of the 9 groups. Its lead in expansions over the runner-up (b) is 2.0× to 9.0×"
    )
