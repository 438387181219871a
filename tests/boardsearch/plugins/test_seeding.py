"""A plug-in's random numbers repeat with the seed, wherever it draws them from."""

import random
from itertools import islice

import numpy as np
import pytest

from boardbench.store.format import facts_of, open_file
from boardsearch import Limits, solve, tiles
from boardsearch.core.problem import find_problem
from boardsearch.plugins.generators import generated
from tests.running import QuickStudy, driver

BOARD = tiles.parse("5 3 6 1 8 4 7 2 0")
OTHER_BOARD = tiles.parse("4 1 3 7 2 6 0 5 8")
# What stands at the top of the file, the options of the heuristic, and its draw.
SOURCES = {
    "compiled random": ("", "", "random.random()"),
    "compiled numpy": ("", "", "np.random.random()"),
    "random": ("", "batch=True", "[random.random()]"),
    "numpy": ("", "batch=True", "np.random.random(1)"),
    "a global Generator": ("rng = np.random.default_rng(1)", "batch=True", "rng.random(1)"),
    "one without a seed": ("rng = np.random.default_rng()", "batch=True", "rng.random(1)"),
    "a RandomState in a dict": (
        "all = {0: np.random.RandomState()}",
        "batch=True",
        "all[0].rand(1)",
    ),
    "a Random's method": ("draw = random.Random().random", "batch=True", "[draw()]"),
    "a cached one": (
        "import functools\n@functools.cache\ndef get(): return np.random.default_rng(1)",
        "batch=True",
        "get().random(1)",
    ),
    "one in a slot": (
        "class Box: __slots__ = ('rng',)\nbox = Box()\nbox.rng = np.random.default_rng(1)",
        "batch=True",
        "box.rng.random(1)",
    ),
    "a spawned one": ("rng = np.random.default_rng(1)", "batch=True", "rng.spawn(1)[0].random(1)"),
    "a new Generator": ("", "batch=True", "np.random.default_rng().random(1)"),
    "a new Random": ("", "batch=True", "[random.Random().random()]"),
}


def estimates(*runs):
    solver = driver("tiles", "greedy", "mine", Limits(nodes=1))
    results = [solver.run(board, repetition) for board, repetition in runs]
    assert [(result.status, result.random) for result in results] == [("node_limit", True)] * len(
        runs
    )
    return [result.initial_estimate for result in results]


@pytest.mark.parametrize("source", SOURCES)
def test_a_run_draws_alike_whatever_ran_before_it(plugin, source):
    top, options, draw = SOURCES[source]
    value = f"np.resize({draw}, len(board))" if options else draw
    plugin(
        f"\nimport random\n{top}\n@tiles.heuristic({options})\n"
        f"def mine(board, home, cols): return {value}"
    )
    first, second, other = estimates((BOARD, 1), (BOARD, 2), (OTHER_BOARD, 1))
    assert len({first, second, other}) == 3
    assert estimates((OTHER_BOARD, 1), (BOARD, 2), (BOARD, 1)) == [other, second, first]


def test_a_generator_that_setup_returns_is_seeded_for_each_run(plugin):
    plugin("""
        class Model:
            def __init__(self):
                self.rng = np.random.default_rng(0)

        @tiles.heuristic(batch=True, setup=lambda home, cols: Model())
        def mine(boards, home, cols, model): return model.rng.random(len(boards))
    """)
    first, second = estimates((BOARD, 1), (BOARD, 2))
    assert first != second
    assert estimates((BOARD, 2)) == [second]


def test_what_setup_draws_depends_on_the_seed_alone(plugin):
    plugin("""
        @tiles.heuristic(setup=lambda home, cols: np.random.random())
        def mine(board, home, cols, value): return value
    """)
    assert len(set(estimates((BOARD, 1), (OTHER_BOARD, 2)) + estimates((BOARD, 3)))) == 1
    results = [solve(BOARD, "greedy", "mine", seed=seed, limits=Limits(nodes=1)) for seed in (1, 2)]
    assert results[0].initial_estimate != results[1].initial_estimate


def test_a_plugin_that_draws_nothing_is_not_random_and_the_caller_keeps_its_numbers(plugin):
    plugin("""
        import tempfile
        NOISE = np.random.random()  # the same in every process

        @tiles.heuristic(setup=lambda home, cols: len(tempfile.mktemp()))
        def mine(board, home, cols, unused): return NOISE
    """)
    random.seed(5)
    np.random.seed(5)
    result = solve(BOARD, "greedy", "mine", limits=Limits(nodes=1))
    assert result.random is False
    assert result.initial_estimate == np.random.RandomState(0).rand()
    assert random.random() == random.Random(5).random()
    assert np.random.random() == np.random.RandomState(5).rand()


def test_a_study_finds_out_who_is_random_and_repeats_only_those_for_a_new_seed(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import random\nfrom boardsearch import knight\n"
        "@knight.heuristic()\ndef noisy(square, visited, rows, cols): return random.randrange(9)\n"
        "@knight.heuristic()\ndef steady(square, visited, rows, cols): return square\n"
    )
    solvers = {"algorithm": "greedy", "heuristic": ["noisy", "steady"]}
    config = {
        "plugins": "mine.py",
        "instance_sets": {"s": {"problem": "knight", "sizes": 12}},
        "experiments": {"e": {"instances": "s", "solvers": solvers, "repetitions": 4}},
    }
    study = QuickStudy(tmp_path, config)
    study.run()
    first = study.runs()
    tours = first.assign(tour=first.solution.map(str)).groupby("heuristic").tour.nunique()
    assert tours["noisy"] > 1
    assert tours["steady"] == 1
    [experiment] = facts_of(open_file(study.results / "runs.parquet")).experiments
    assert [info.random for info in experiment.solvers] == [True, False]
    study.run(forced=True)
    assert study.runs().solution.map(str).equals(first.solution.map(str))
    study.config["seed"] = 1
    assert set(study.jobs_run()) == {"knight-12x12-greedy-noisy"}


def test_a_generator_is_seeded_whatever_it_draws_from(plugin):
    plugin("""
        @tiles.generator()
        def shuffled(goal, rows, cols, rng): return np.random.permutation(goal)
    """)
    generator = find_problem("tiles").generators["shuffled"]
    boards = list(islice(generated(generator, tiles.parse("123456780"), 1, {}), 3))
    assert len(set(boards)) == 3
    assert next(generated(generator, tiles.parse("123456780"), 1, {}, first=2)) == boards[2]
