"""Scales, ticks, legends, captions and panels, on made-up and stored runs."""

import pickle
from dataclasses import replace
from itertools import islice

import cloudpickle
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgb

import boardbench
from boardbench.config.figure_settings import FigureSettings
from boardbench.figures.figure import PAGE, drawn, render
from boardbench.figures.panels import panel_figure
from boardbench.figures.ticks import linear_ticks, log_ticks, number_text
from boardbench.presentation.section import NothingToShowError
from tests import made_up
from tests.figure_flaws import flaws
from tests.known import ROOT
from tests.made_up_figures import COSTS, canvas_of, figure_of, styles_of, three_sizes

KINDS = [
    {"kind": "line", "y": "expanded"},
    {"kind": "line", "y": "time"},
    {"kind": "line", "y": "memory", "statistic": "mean"},
    {"kind": "line", "y": "success"},
    {"kind": "scatter"},
    {"kind": "scatter", "metric": "expanded", "y": "c"},
    {"kind": "cactus"},
    {"kind": "profile"},
    {"kind": "ranking"},
]


def legend_of(canvas):
    return [text.get_text() for legend in canvas.legends for text in legend.texts]


def notes_of(canvas):
    return [text.get_text() for text in canvas.axes[0].texts]


def dots_of(axes):
    return [dots for dots in axes.collections if isinstance(dots, PathCollection)]


def sweep(algorithms=("A*",), weights=(1, 1.5, 2, 5)):
    """Solvers whose paths get longer, and whose searches shorter, as their weight grows."""
    infos = [
        made_up.solver(f"{name}, weight {w}", title=name, algorithm=name, params={"weight": w})
        for name in algorithms
        for w in weights
    ]
    weight_of = {info.label: info.params["weight"] for info in infos}
    costs = {label: COSTS / weight**2 / len(label) for label, weight in weight_of.items()}
    return made_up.section(
        made_up.runs(**costs),
        solvers=infos,
        expanded=lambda rows: 1e7 * rows.time,
        path_length=lambda rows: 20 * rows.solver.astype(str).map(weight_of) ** 0.3,
    )


@given(st.floats(1e-7, 1e15), st.floats(1.001, 1e9), st.sampled_from([linear_ticks, log_ticks]))
def test_every_choice_of_ticks_encloses_the_range(low, factor, choices):
    for ticks in islice(choices(low, low * factor, False), 8):
        assert ticks[0] <= low * (1 + 1e-8) + 1e-8 * (ticks[1] - ticks[0]) * (ticks[0] == 0)
        assert ticks[-1] >= low * factor * (1 - 1e-8)
        assert len(set(map(number_text, ticks))) == len(ticks) > 1


@pytest.mark.parametrize("keys", KINDS, ids=str)
@pytest.mark.parametrize("failing", [False, True])
@pytest.mark.parametrize("scale", [None, "linear", "log"])
def test_every_kind_is_fit_to_print_on_every_scale(keys, failing, scale):
    canvas = canvas_of(three_sizes(failing=failing), xscale=scale, yscale=scale, **keys)
    assert flaws(canvas) == []
    if scale:
        assert canvas.axes[0].get_xscale().removeprefix("sym") == scale
        assert canvas.axes[0].get_yscale().removeprefix("sym") == scale


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_stored_results_are_fit_to_print(release):
    results = boardbench.load(ROOT / "tests" / "data" / "released" / release / "results")
    for experiment in results.experiments:
        for kind in ("line", "ranking", "cactus"):
            assert flaws(results.figure(experiment, kind=kind)) == [], (experiment, kind)


def test_the_search_for_flaws_finds_them():
    canvas = canvas_of(three_sizes(), y="expanded")
    canvas.axes[0].set(ylim=(2e3, 1e4), yticks=[2e3, 1e4], yticklabels=["2k", "10⁴"])
    assert set(flaws(canvas)) >= {
        "a marker is clipped",
        "a point is outside the ticks of y",
        "the tick 10⁴ has another notation",
    }


def test_a_zero_has_a_tick_on_a_log_scale():
    section = three_sizes(expanded=lambda rows: (1e5 * rows.time).round() * (rows.solver != "a"))
    canvas = canvas_of(section, y="expanded", yscale="log")
    assert flaws(canvas) == []
    assert canvas.axes[0].get_yticklabels()[0].get_text() == "0"
    assert list(dots_of(canvas.axes[0])[0].get_offsets()[:, 1]) == [0, 0, 0]
    assert "A value under 1 counts as 1." in figure_of(section, "cactus", metric="expanded").caption


def test_a_log_scale_that_cannot_be_drawn_is_refused():
    oblong = made_up.section(made_up.runs("3x3", a=COSTS), made_up.runs("3x4", 50, a=COSTS))
    with pytest.raises(NothingToShowError, match=r"xscale cannot be log, since .* names"):
        figure_of(oblong, xscale="log")
    with pytest.raises(NothingToShowError, match="yscale sets the scale of the values"):
        figure_of(three_sizes(), x="solver", xscale="log")
    with pytest.raises(NothingToShowError, match="negative values"):
        figure_of(three_sizes(expanded=lambda rows: -rows.time), y="expanded", yscale="log")


def test_in_rows_yscale_is_that_of_the_values():
    for scale in ("linear", "log"):
        assert canvas_of(three_sizes(), x="solver", yscale=scale).axes[0].get_xscale() == scale


@pytest.mark.parametrize("keys", [{"y": "time"}, {"kind": "cactus"}, {"kind": "scatter"}], ids=str)
def test_a_limit_is_drawn_if_it_matters(keys):
    assert "limit: 10 s" in notes_of(canvas_of(three_sizes(failing=True), **keys))
    assert "limit: 10 s" not in notes_of(canvas_of(three_sizes(), **keys))


def test_a_lone_solver_is_named_in_the_caption_and_has_no_legend():
    section = three_sizes(names=("only",))
    for kind in ("line", "cactus", "ranking"):
        assert "Solver: only." in figure_of(section, kind).caption
        assert canvas_of(section, kind).legends == []


def test_weights_are_joined_in_order_and_labelled():
    canvas = canvas_of(sweep(weights=(2, 1, 5, 1.5)), "ranking")
    assert flaws(canvas) == []
    assert notes_of(canvas) == ["weight 1", "1.5", "2", "5", "best"]
    x, y = canvas.axes[0].lines[0].get_data()
    assert list(y) == sorted(y)
    assert len(x) == 4


def test_weights_go_from_dark_to_light_with_one_marker():
    lines = canvas_of(sweep(), "cactus").axes[0].lines
    lightness = [np.dot(to_rgb(line.get_color()), (0.3, 0.6, 0.1)) for line in lines]
    assert lightness == sorted(set(lightness))
    assert len({line.get_marker() for line in lines}) == 1


def test_a_long_sweep_has_a_key_for_each_colour_and_each_marker():
    algorithms = ["A*", "Optimistic search", "Dynamic potential", "EES"]
    canvas = canvas_of(sweep(algorithms), "cactus")
    assert flaws(canvas) == []
    assert legend_of(canvas) == [*algorithms, "weight 1", "weight 1.5", "weight 2", "weight 5"]


def test_a_scatter_tells_sizes_apart():
    canvas = canvas_of(three_sizes(), "scatter", y="b")
    assert legend_of(canvas) == ["3×3", "4×4", "5×5"]
    assert len({tuple(dots.get_facecolor()[0]) for dots in dots_of(canvas.axes[0])}) == 3
    assert notes_of(canvas) == ["equal"]


def test_a_caption_has_only_what_its_figure_rests_on():
    section = made_up.section(made_up.runs(a=[(1, 1, 1)] * 6, b=[(2, 2, None)] * 6))
    for keys in KINDS[:4]:
        caption = figure_of(section, **keys).caption
        assert "n = " in caption
        assert "10 s of CPU time" in caption
        assert "turns" not in caption
        assert ("median of 3 repetitions" in caption) == (keys["y"] != "success")


def panels(keys, count=5):
    parts = {}
    for place in range(count):
        section = three_sizes(failing=place == 1)
        parts[f"problem {place}"] = figure_of(section, **keys), styles_of(section, place)
    return panel_figure(parts)


@pytest.mark.parametrize("keys", [KINDS[1], KINDS[4], KINDS[6], {"x": "solver"}], ids=str)
@pytest.mark.parametrize("width", [3.4, 7])
def test_panels_are_fit_to_print(keys, width):
    canvas = drawn(panels(keys), {}, FigureSettings(size=(width, 2.3)))
    assert flaws(canvas) == []
    assert [axes.get_title() for axes in canvas.axes] == [f"problem {at}" for at in range(5)]
    assert canvas.get_figwidth() == pytest.approx(width)


def test_panels_share_a_legend_a_caption_and_their_looks():
    figure = panels({"y": "time"}, 3)
    assert figure.data.problem.value_counts().to_dict() == {f"problem {at}": 9 for at in range(3)}
    assert figure.caption.count("Limits per run") == 1
    assert "(problem 1 only. Hollow: " in figure.caption
    canvas = drawn(replace(figure, yscale="linear"), {}, FigureSettings())
    assert legend_of(canvas) == ["a", "b", "c"]
    assert {axes.get_yscale() for axes in canvas.axes} == {"linear"}
    lines = [line for axes in canvas.axes for line in axes.lines if line.get_label() in "abc"]
    assert len({(line.get_label(), line.get_color()) for line in lines}) == 3


def test_different_solvers_look_different_across_panels():
    sections = {"p": three_sizes(("a", "b")), "q": three_sizes(("c", "a"))}
    figure = panel_figure({key: (figure_of(one), styles_of(one)) for key, one in sections.items()})
    lines = [line for axes in drawn(figure, {}, FigureSettings()).axes for line in axes.lines]
    assert len({(line.get_label(), line.get_color()) for line in lines}) == 3
    assert len({line.get_color() for line in lines}) == 3


def test_the_same_data_gives_the_same_bytes_even_after_pickling():
    formats = ["png", "svg", "pdf", PAGE]
    first = render(panels(KINDS[5], 2), {}, FigureSettings(), formats)
    copy = pickle.loads(cloudpickle.dumps(panels(KINDS[5], 2)))
    assert render(copy, {}, FigureSettings(), formats) == first
