"""What each kind of figure draws, read back from Matplotlib and held against the runs."""

import json
import shutil
from itertools import combinations

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from matplotlib.collections import PathCollection

import boardbench
from boardsearch import InputError
from tests.figure_flaws import flaws
from tests.known import KNIGHT_MOVES
from tests.workflow.conftest import ODD

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("report")]

PLAIN = "astar+manhattan"
WEAK = "astar+misplaced"


@pytest.fixture(scope="module")
def results(twelve):
    return boardbench.load(twelve.results)


@pytest.fixture(scope="module")
def runs(twelve):
    """With the solvers' settings as columns, and `cost`: the expansions, infinite if unsolved."""
    frame = twelve.runs()
    asked = pd.DataFrame(map(json.loads, frame.params))
    frame = frame.join(asked.rename(columns={name: f"{name}_asked" for name in frame}))
    return frame.assign(cost=frame.expanded.where(frame.status == "solved", np.inf))


def markers(axes):
    return [np.array(c.get_offsets()) for c in axes.collections if isinstance(c, PathCollection)]


def curves(figure):
    return {line.get_label(): line for line in figure.axes[0].lines if line.get_label()[0] != "_"}


def name(heuristic, weight, tie_break):
    title = {"misplaced": "misplaced tiles", "manhattan": "Manhattan"}[heuristic]
    return f"A*, {title}{f', weight {weight:g}' if weight else ''}, tie break {tie_break}"


def test_chosen_figures_and_tables_replace_the_automatic_ones(twelve):
    assert {path.stem for path in twelve.results.glob("figures/*")} == {
        f"e--{stem}" for stem in ("sweep", "depth", "all-pairs", "solved")
    }
    assert len(list(twelve.results.glob("tables/e--*.csv"))) == 4 + 1  # and the ranking
    assert "WARNING: The figure trade of e is not made: no solver's paths" in twelve.output


def test_a_line_against_a_parameter(results, runs):
    drawn = curves(results.figure("e", "sweep"))
    assert len({line.get_color() for line in drawn.values()}) == 2
    for (heuristic, tie_break), own in runs.groupby(["heuristic", "tie_break"]):
        line = drawn.pop(name(heuristic, None, tie_break))
        medians = own.groupby("weight").cost.median()
        assert line.get_ydata() == pytest.approx(medians)
        assert line.get_xdata() == pytest.approx(medians.index)
    assert not drawn


def test_a_line_against_a_grouping_leaves_failures_in_the_margin(results, runs):
    figure = results.figure("e", x="depth", y="expanded")
    medians = runs.groupby(["heuristic", "weight", "tie_break", "optimal_length"]).cost.median()
    for solver, own in medians.groupby(level=[0, 1, 2]):
        expected = own.replace(np.inf, np.nan)
        assert curves(figure)[name(*solver)].get_ydata() == pytest.approx(expected, nan_ok=True)
    heights = np.concatenate(markers(figure.axes[0]))[:, 1]
    assert (heights > 5000).sum() == np.isinf(medians).sum() > 0


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"y": "expanded", "statistic": "mean"}, lambda own: own.expanded.mean()),
        (
            {"y": "path_length", "statistic": "geomean"},
            lambda own: np.exp(np.log(own.path_length).mean()),
        ),
        ({"y": "time"}, lambda own: own.cpu_seconds.median()),
        ({"y": "memory"}, lambda own: own.peak_memory_bytes.median()),
    ],
)
def test_other_metrics_and_statistics(results, runs, keys, expected):
    [line] = curves(results.figure("e", x="depth", solvers=PLAIN, **keys)).values()
    by_depth = runs[runs.solver == PLAIN].groupby("optimal_length")
    assert line.get_ydata() == pytest.approx([expected(own) for _, own in by_depth])


def test_a_mean_length_is_over_the_solved_boards(results, runs):
    figure = results.figure("e", "sweep", y="path_length", statistic="mean")
    heights = np.concatenate([line.get_ydata() for line in curves(figure).values()])
    assert figure.axes[0].get_xlabel() == "Weight"
    assert sorted(heights) == pytest.approx(sorted(runs.groupby("solver").path_length.mean()))


def test_the_rankings_figure_has_the_numbers_of_its_table(results, runs):
    table = results.table("e", "ranking", solvers=[PLAIN, WEAK])
    geomeans = np.exp(np.log(runs.expanded).groupby([runs.optimal_length, runs.solver]).mean())
    assert table.expanded.tolist() == pytest.approx(
        geomeans[zip(table.depth, table.solver, strict=True)].tolist()
    )
    drawn = curves(results.figure("e", kind="ranking", solvers=[PLAIN, WEAK]))
    expected = table.expanded.where(table.solved > 0)[table.solver == WEAK]
    assert drawn[name("misplaced", 1, "high_g")].get_ydata() == pytest.approx(expected, nan_ok=True)


def test_a_restyled_figure_keeps_its_truetype_fonts(results, tmp_path):
    results.figure("e").savefig(tmp_path / "f.pdf")
    assert b"/FontFile2" in (tmp_path / "f.pdf").read_bytes()


def test_given_names_and_level_lines(awkward):
    results = boardbench.load(awkward.results)
    drawn = curves(results.figure(results.experiments[0], x="weight", y="time"))
    assert list(drawn) == [ODD, "careless [Python]"]  # `curves` skips the one called _b
    level = drawn["careless [Python]"]
    assert tuple(level.get_xdata()) == level.axes.get_xlim()
    assert level.get_marker() == ""


def test_success(results, runs):
    [line] = curves(results.figure("e", x="depth", y="success", solvers=WEAK)).values()
    shares = np.isfinite(runs.cost)[runs.solver == WEAK].groupby(runs.optimal_length).mean()
    assert line.get_ydata() == pytest.approx(shares)
    assert shares.min() < 1


def test_a_grouping_as_the_hue(results, runs):
    solvers = [PLAIN, f"{PLAIN}(weight=3)"]
    drawn = curves(results.figure("e", x="weight", y="expanded", hue="depth", solvers=solvers))
    medians = runs[runs.solver.isin(solvers)].groupby(["optimal_length", "weight"]).cost.median()
    assert {key: list(line.get_ydata()) for key, line in drawn.items()} == {
        f"depth {depth}": list(own) for depth, own in medians.groupby(level=0)
    }


def test_solvers_abreast(results, runs):
    [axes] = results.figure("e", x="solver", y="expanded").axes
    expected = runs.groupby("solver", sort=False).cost.median()
    assert np.concatenate(markers(axes))[:, 0] == pytest.approx(expected)


def test_a_scatter(results, runs):
    [axes] = results.figure("e", kind="scatter", metric="expanded", x=WEAK, y=PLAIN).axes
    [dots] = markers(axes)
    costs = runs.pivot(index="instance", columns="solver", values="cost")
    dots[dots > 5000] = np.inf  # the margin
    assert sorted(map(tuple, dots)) == sorted(zip(costs[WEAK], costs[PLAIN], strict=True))
    assert "misplaced" in axes.get_xlabel()
    assert "Manhattan" in axes.get_ylabel()


@pytest.mark.parametrize("kind", ["cactus", "profile"])
def test_cumulative_curves(results, runs, kind):
    drawn = curves(results.figure("e", kind=kind, metric="expanded"))
    best = runs.groupby("instance").cost.transform("min") if kind == "profile" else 1
    for solver, own in (runs.cost / best).groupby([runs.heuristic, runs.weight, runs.tie_break]):
        x, y = drawn[name(*solver)].get_data()
        assert y * (len(own) if kind == "profile" else 1) == pytest.approx(
            [(own <= at).sum() for at in x]
        )


def test_quality_against_effort(results, runs):
    [axes] = results.figure("e", kind="quality-against-effort").axes
    expected = [
        (np.exp(np.log(own.generated).mean()), (own.path_length / own.optimal_length).mean())
        for _, own in runs.groupby(["heuristic", "tie_break", "weight"])
    ]
    lines = curves(axes.figure)
    joined = [
        lines[name(heuristic, None, tie_break)].get_xydata()
        for (heuristic, tie_break), _ in runs.groupby(["heuristic", "tie_break"])
    ]
    assert np.concatenate(joined) == pytest.approx(np.array(expected))
    assert sorted(map(tuple, np.concatenate(markers(axes)))) == sorted(
        map(tuple, np.concatenate(joined))
    )


def test_h_against_distance(results, runs):
    *lines, _ = results.figure("e", kind="h-against-distance").axes[0].lines
    means = runs.groupby(["heuristic", "optimal_length"], sort=False).initial_h.mean()
    assert np.concatenate([line.get_ydata() for line in lines]) == pytest.approx(means)


def test_the_kinds_of_each_problem(smoke):
    results = boardbench.load(smoke.results)
    runs = smoke.runs()
    solutions = {tuple(solution) for solution in runs.solution.dropna()}

    queens = sorted(
        (round(x), round(y))
        for x, y in (
            text.get_position() for text in results.figure("queens", "board").axes[0].texts
        )
    )
    assert tuple(row for _, row in queens) in solutions

    cols, rows = results.figure("knight", "tour").axes[0].lines[0].get_data()
    assert tuple(rows * 5 + cols) in solutions
    assert set(zip(np.diff(rows), np.diff(cols), strict=True)) <= set(KNIGHT_MOVES)

    [tour] = results.figure("knight", "tour").axes
    assert [(text.get_text(), text.get_position()) for text in tour.texts] == [
        (str(step), square) for step, square in enumerate(zip(cols, rows, strict=True), 1)
    ]
    assert [text.get_text() for text in tour.figure.legends[0].texts] == ["Start", "End"]
    for labels in (tour.get_xticklabels(), tour.get_yticklabels()):
        assert [text.get_text() for text in labels] == list("01234")

    shares = results.figure("knight", kind="starts").axes[0].collections[0].get_array()
    assert [shares[square] for square in ((0, 0), (0, 1), (1, 1), (2, 2))] == [1, 0, 1, 1]
    assert shares.count() == 4

    tiles = results.figure("tiles", "path").axes[0].texts
    assert tuple(int(text.get_text()) for text in tiles if text.get_color() == "white") in solutions
    steps = [text.get_text() for text in tiles if not text.get_text().isdigit()]
    assert steps == ["Start", *(f"Move {move}" for move in range(1, len(steps)))]
    assert len(steps) == 1 + sum(text.get_color() == "white" for text in tiles)

    walks = results.instances[results.instances.problem == "tiles"]
    medians = walks.groupby(["rows", "steps"]).optimal_length.median()
    [axes] = results.figure("tiles", "walk-against-depth").axes
    assert np.concatenate(markers(axes))[:, 1] == pytest.approx(medians)


@pytest.mark.parametrize("study", ["smoke", "twelve"])
def test_every_figure_of_a_study_is_fit_to_print(request, study):
    folder = request.getfixturevalue(study).results
    results = boardbench.load(folder)
    for path in folder.glob("figures/*.csv"):
        experiment, stem = path.stem.split("--")
        figure = results.figure(experiment, stem.replace("all-pairs", "all pairs"))
        assert flaws(figure) == [], path.stem


def test_a_path_is_drawn_only_from_a_run_that_has_one(twelve, tmp_path):
    for path in twelve.results.glob("*.parquet"):
        shutil.copy(path, tmp_path)
    table = pq.read_table(tmp_path / "runs.parquet")
    column = table.schema.get_field_index("solution")
    lengths = table["path_length"].to_pylist()
    for kept in (8, None):
        paths = zip(table["solution"].to_pylist(), lengths, strict=True)
        solutions = pa.array(
            [moves if n == kept else None for moves, n in paths], table[column].type
        )
        changed = table.set_column(column, table.field(column), solutions)
        pq.write_table(changed, tmp_path / "runs.parquet")
        if kept:
            texts = boardbench.load(tmp_path).figure("e", kind="path").axes[0].texts
            assert sum(text.get_color() == "white" for text in texts) == kept
    with pytest.raises(InputError, match="no path has"):
        boardbench.load(tmp_path).figure("e", kind="path")


@pytest.mark.parametrize(
    "keys",
    [{"x": "depth"}, {"x": "solver"}, {"x": "weight"}, {"kind": "cactus"}, {"kind": "scatter"}],
    ids=str,
)
def test_twelve_solvers_are_legible(results, keys):
    figure = results.figure("e", **keys)
    named = [
        *(text for legend in figure.legends for text in legend.texts),
        *(axes.title for axes in figure.axes),
    ]
    named += figure.axes[0].get_yticklabels() if keys.get("x") == "solver" else []
    named = [text for text in named if text.get_text()]
    assert len({text.get_text() for text in named}) == len(named) >= 4
    boxes = [text.get_window_extent() for text in named]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert all(box.x0 >= 0 and box.x1 <= figure.bbox.x1 and box.y0 >= 0 for box in boxes)
    assert min(text.get_fontsize() for text in named) >= 5.5
    lines = curves(figure).values()
    styles = [(line.get_color(), line.get_marker(), line.get_linestyle()) for line in lines]
    assert keys.get("x") == "weight" or len(set(styles)) == len(styles)


def test_a_table_of_chosen_metrics(results, runs, twelve):
    table = results.table("e", "main").set_index(["depth", "solver"])
    stored = pd.read_csv(twelve.results / "tables" / "e--main.csv")
    assert stored.expanded.to_numpy() == pytest.approx(table.expanded, nan_ok=True)
    for key, own in runs.groupby(["optimal_length", "solver"]):
        column = "expanded" if (own.status == "solved").all() else "least_expanded"
        assert table.loc[key, column] == pytest.approx(own.expanded.mean())


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda results: results.figure("f"), "unknown experiment 'f'"),
        (lambda results: results.figure("e", "swep"), "did you mean 'sweep'"),
        (lambda results: results.figure("e", x="wieght"), "x: .*did you mean 'weight'"),
        (lambda results: results.figure("e", colour="red"), "unknown key 'colour'"),
        (
            lambda results: results.figure("e", x="steps"),
            "no instance of this experiment has steps",
        ),
        (lambda results: results.table("e", group_by="steps"), "no instance of this"),
        (lambda results: results.table("e", metrics="nodes"), "unknown metric 'nodes'"),
        (lambda results: boardbench.load("nowhere"), "runs.parquet does not exist"),
    ],
)
def test_an_impossible_request_is_refused(results, call, complaint):
    with pytest.raises(InputError, match=complaint):
        call(results)
