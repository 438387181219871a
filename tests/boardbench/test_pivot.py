"""Tables with `rows` and `columns`, on runs whose answer is known."""

from dataclasses import replace

from boardbench.config.model import TableRequest
from boardbench.report.pivot import pivot_table
from tests.made_up import runs, section, solver

SLOW = [4, 5, 6, 7, 8, 9, 10, 11]
FAST = [1] * 8


def shown(sections, **keys):
    request = TableRequest(name="t", metrics=("expanded",), **keys)
    table = pivot_table(sections, request)
    lines = [[column.heading for column in table.columns]]
    for row in table.rows:
        lines.append([f"*{cell.text}*" if cell.best else cell.text for cell in row.cells])
    return lines


def made(*frames, **options):
    return section(*frames, steps=None, steps_per_cell=None, cost=None, **options)


def weighted(label, algorithm, weight, **fields):
    return solver(label, algorithm=algorithm, params={"weight": weight}, **fields)


def test_sizes_of_different_problems_rise_and_share_their_columns():
    first = made(runs("6", a=FAST), runs("10", 10, a=FAST))
    second = made(runs("3", a=SLOW), runs("4", 10, a=SLOW), runs("6", 20, a=SLOW))
    experiment = replace(second.experiment, problems={"hanoi": second.about})
    second = replace(second, problem="hanoi", experiment=experiment)
    second.runs["world"] = None
    assert shown([first, second], rows=("problem",), columns=("size",)) == [
        ["Problem", "size 3", "size 4", "size 6", "size 10"],
        ["Tiles", "–", "–", "1", "1"],
        ["Hanoi", "7.50", "7.50", "7.50", "–"],
    ]


def test_a_tag_joins_the_algorithm_and_splits_no_row():
    solvers = [weighted(f"{name}{w}", name, w, title=name) for name in "ab" for w in (1, 2)]
    frame = runs(a1=SLOW, a2=FAST, b1=SLOW, b2=SLOW)
    tagged = replace(made(frame, solvers=solvers), unverified=["b1", "b2"])
    assert shown([tagged], rows=("weight",), columns=("algorithm",)) == [
        ["Weight", "a", "b [unverified]"],
        ["1", "7.50", "7.50"],
        ["2", "*1*", "7.50"],
    ]
    one_tagged = replace(tagged, unverified=["b2"])
    assert (
        shown([one_tagged], rows=("weight",), columns=("algorithm",))[2][2] == "7.50 [unverified]"
    )


def test_solvers_compete_along_a_row_that_does_not_tell_them_apart():
    solvers = [weighted(name, name, 1, title="Same") for name in "ab"]
    one = made(runs(a=SLOW, b=FAST), solvers=solvers)
    assert shown([one], rows=("weight",), columns=("algorithm",)) == [
        ["Weight", "a", "b"],  # their titles are equal, so they are called by their names
        ["1", "7.50", "*1*"],
    ]


def test_failures_are_shown_and_never_bold():
    one = made(runs(a=[1, 1, 1, None], b=[5, 5, 5, 5], c=[None] * 4))
    assert shown([one], rows=("solver",), statistic="mean")[1:] == [
        ["a", "≥ 3.25 (3/4)"],
        ["b", "*5†*"],
        ["c", "– (0/4)"],
    ]


def test_a_solver_that_skips_the_hard_instances_is_not_the_best():
    one = made(runs(a=[1, 1], b=[2, 2]), runs("4x4", 2, b=[8, 8]))
    lines = shown([one], rows=("solver",))
    assert lines[1] == ["a", "1 (n = 2)"]
    assert lines[2][1].startswith("*5")


def test_a_solver_without_answers_never_ranks_first():
    one = made(runs(a=[1, 1], b=[None, None], c=[200, 200]), rank_by="expanded")
    [contest] = one.contests(one.rank_by, "size").values()
    assert list(contest.ranks) == ["a", "c", "b"]
    assert contest.ranks["b"] == 3
