import copy
import json
import re
from itertools import chain
from pathlib import Path

import pandas as pd
import pytest
import yaml
from snakemake.cli import parse_config

from boardbench.config.source import read_overrides, read_source
from boardbench.planning import costs
from boardbench.planning.planner import make_plan
from boardbench.presentation.escaping import spreadsheet_safe
from boardbench.problems.knight import sets as knight_sets
from boardbench.running.shards import read_instances, write_shard
from boardbench.store import format
from boardbench.store.layout import Layout
from boardsearch import InputError, Limits
from tests.known import ROOT

BASE = {
    "instance_sets": {
        "walks": {
            "problem": "tiles",
            "generator": "random_walk",
            "sizes": [3, 4],
            "steps": [10, 20],
            "count": 3,
        }
    },
    "experiments": {
        "e": {
            "instances": "walks",
            "solvers": [{"algorithm": "astar", "heuristic": ["misplaced", "manhattan"]}],
        }
    },
}
SET = ("instance_sets", "walks")
EXPERIMENT = ("experiments", "e")
SOLVER = ("experiments", "e", "solvers", 0)


def edited(place=(), **values):
    config = node = copy.deepcopy(BASE)
    for key in place:
        node = node[key]
    node.update(values)
    return config


def figure(**keys):
    return edited(EXPERIMENT, figures=[{"name": "f", "kind": "line", **keys}])


def table(**keys):
    return edited(EXPERIMENT, tables={"name": "t", **keys})


def with_set(solver, **instance_set):
    return {
        "instance_sets": {"s": instance_set},
        "experiments": {"e": {"instances": "s", "solvers": solver}},
    }


@pytest.fixture
def plan(tmp_path):
    def make(config):
        text = config if isinstance(config, str) else yaml.safe_dump(config, sort_keys=False)
        (tmp_path / "c.yaml").write_text(text)
        return make_plan(read_source([tmp_path / "c.yaml"]))

    return make


@pytest.fixture
def instances(plan, tmp_path):
    def make(config):
        shards = plan(config).shards.values()
        layout = Layout(tmp_path)
        for shard in shards:
            write_shard(shard, layout)
        return list(
            chain(
                *(read_instances(layout.shard(shard.id), shard.example.problem) for shard in shards)
            )
        )

    return make


@pytest.mark.parametrize(
    ("config", "complaint"),
    [
        (edited(limit={}), r"line \d+: limit: unknown key 'limit'; did you mean 'limits'"),
        (edited(limits={"time": 0}), "limits.time: .*more than 0"),
        (edited(limits={"time": ".nan"}), "limits.time: .*not a time"),
        (edited(limits={"memory": "lots"}), "limits.memory: .*like 500MB"),
        (edited(limits={"memory": 500}), "with its unit"),
        (edited(plugins="gone.py"), r"plugins\[0\]: cannot read"),
        (edited(plugins="gone/*.py"), r"plugins\[0\]: no Python file matches gone/\*.py"),
        (edited(experiments={}), "experiments: it is empty"),
        (edited(figures={"formats": "jpg"}), "unknown format 'jpg'"),
        (
            edited(SET, problem="tile"),
            "line 3: instance_sets.walks.problem: .*did you mean 'tiles'",
        ),
        (edited(SET, generator="random"), "did you mean 'random_walk'"),
        (edited(SET, sizes=[3, 11]), r"sizes\[1\]: .*limit is 10"),
        (edited(SET, sizes="5..3"), "must start with its smaller end"),
        (edited(SET, sizes="3..100003"), "more than 100,000 values"),
        (edited(SET, count=0), "count: 0 is too small"),
        (edited(SET, count=True), "not a whole number"),
        (edited(SET, depths=4), "depths: this does not apply to random_walk"),
        (edited(SET, steps_per_cell=2), "steps_per_cell: give this or steps"),
        (edited(SET, steps_per_cell=-1), "-1 is too small"),
        (edited(EXPERIMENT, rank_by="expandd"), "rank_by: .*did you mean 'expanded'"),
        (edited(EXPERIMENT, rank_by="backtracks"), "astar.misplaced does not count backtracks"),
        (edited(only="f"), "only: unknown experiment 'f'"),
        (figure(kind="lien"), r"figures\[0\].kind: .*did you mean 'line'"),
        (figure(kind="tour"), "unknown tiles kind 'tour'"),
        (figure(x="wieght"), "x: .*did you mean 'weight'"),
        (figure(x="steps_per_cell"), "no instance of this experiment has steps_per_cell"),
        (figure(x="size", hue="size"), "hue: x is size too"),
        (figure(y="expandd"), "y: .*did you mean 'expanded'"),
        (figure(y="backtracks"), "no solver here counts backtracks"),
        (figure(metric="time"), "metric: this does not apply to kind line"),
        (figure(size=5), "size: this experiment has only 3x3, 4x4"),
        (figure(kind="scatter", x="astar"), "x: 'astar' could be any of"),
        (figure(kind="scatter", x="manhattan", y="astar+manhattan"), "name another solver"),
        (figure(kind="profile", solvers="manhattan"), "there is only one"),
        (figure(kind="cactus", metric="success"), "a cactus needs a cost"),
        (edited(EXPERIMENT, figures=[{"name": "a", "kind": "line"}] * 2), "called 'a' already"),
        (figure(y="memory", statistic="geomean"), "it has no geomean"),
        (figure(y="success", statistic="mean"), "success is a share of runs"),
        (
            edited(EXPERIMENT, tables={"name": "t", "kind": "counts"}),
            "needs a set with task: count",
        ),
        (edited(EXPERIMENT, tables={"name": "t", "kind": "spread"}), "spread needs repetitions"),
        (edited(EXPERIMENT, tables={"name": "t", "kind": "growth"}), "growth needs three sizes"),
        (
            edited(EXPERIMENT, tables={"name": "t", "group_by": "steps_per_cell"}),
            "no instance of this",
        ),
        (edited(EXPERIMENT, figures={"kind": "line"}), "the key 'name' is missing"),
        (edited(EXPERIMENT, tables={"name": "t", "metrics": "backtracks"}), "counts backtracks"),
        (table(rows="algorithm", columns="size"), "would share a cell; add heuristic"),
        (table(rows="heuristic", columns="wieght"), "columns: .*did you mean 'weight'"),
        (table(rows="heuristic", columns="heuristic"), "among the rows or columns already"),
        (table(rows="heuristic", group_by="size"), "group_by: put these among the rows"),
        (table(columns="solver"), "give `rows` too"),
        (table(rows="steps_per_cell"), "no instance of this"),
        (table(kind="coverage", rows="solver"), "rows: this does not apply"),
        (figure(yscale="logarithmic"), "yscale: unknown scale"),
        (edited(EXPERIMENT, tables={"name": "t", "statistic": "max"}), "unknown statistic"),
        (edited(EXPERIMENT, tables={"name": "t", "group_by": "order"}), "unknown tiles grouping"),
        (edited(SET, file="x.txt"), "exactly one of"),
        (edited(SET, goal="snale"), "goal: .*did you mean 'snail'"),
        (edited(SET, count="1e9"), "8,000,000,000 rows.*max_rows"),
        (edited(shard_size=1, max_jobs=20), "24 jobs.*max_jobs"),
        (edited(EXPERIMENT, instances="walk"), "did you mean 'walks'"),
        (edited(EXPERIMENT, baseline="astar"), "could be any of"),
        (edited(EXPERIMENT, baseline="astar+manhatan"), "did you mean 'astar.manhattan'"),
        (edited(EXPERIMENT, group_by="order"), "unknown tiles grouping"),
        (edited(EXPERIMENT, solvers="astar"), "expected keys and values"),
        (edited(EXPERIMENT, solvers={"algoritm": "astar"}), "did you mean 'algorithm'"),
        (edited(SOLVER, algorithm="astra"), r"solvers\[0\].algorithm: .*did you mean 'astar'"),
        (edited(SOLVER, heuristic="warnsdorff"), "is for knight, not tiles"),
        (edited(SOLVER, algorithm="bfs"), "bfs takes no heuristic"),
        (edited(SOLVER, algorithm="classic_astar"), "does not fit classic_astar"),
        (edited(SOLVER, wieght=2), "did you mean 'weight'"),
        (edited(SOLVER, weight=-1), "weight: -1 is too small"),
        (edited(SOLVER, heuristic="pdb", partition="6-6-6-6"), "fits no instance"),
        (
            with_set({"algorithm": "min_conflicts"}, problem="queens", sizes=8, task="count"),
            "cannot do the task 'count'",
        ),
        (
            with_set({"algorithm": "greedy"}, problem="knight", sizes=5, starts="5,5"),
            "starts: .*off the 5x5 board",
        ),
        (
            with_set({"algorithm": "greedy"}, problem="knight", sizes=5, orders={"sampel": 3}),
            "orders.sampel: .*did you mean",
        ),
        (
            with_set({"algorithm": "astar"}, problem="tiles", boards=["1 2 3 0", "1 1 3 0"]),
            r"boards\[1\]: .*repeated",
        ),
        (
            with_set(
                {"algorithm": "astar"}, problem="tiles", generator="exact_depth", sizes=3, depths=40
            ),
            "the most is 31",
        ),
        ("seed: 1\nseed: 2\n", "line 2: the key 'seed' is given twice"),
        ("seed: [1\n", "not valid YAML"),
        ("a: &a [*a]\n", "alias loop"),
        pytest.param("a: " + "[" * 3000 + "]" * 3000, "too deeply nested", id="brackets"),
        (edited(results="~results/x"), "results: .*no such user; for your own, write ~/results/x"),
        (edited(plugins="~results/x.py"), "no such user"),
        (with_set({"algorithm": "astar"}, problem="tiles", file="~results/x"), "no such user"),
        (edited(limits={"time": "1e-320"}), "limits.time: .*at least 1 ns"),
        (edited(limits={"time": "15m"}), "'15m' is not a time; write it like"),
        (edited(limits={"time": "1e308h"}), "is not a time"),
        (
            yaml.safe_dump(edited(SET, undo="X")).replace("X", "!!bool maybe"),
            "undo: 'maybe' is neither",
        ),
        (
            with_set(
                {"algorithm": "bitmask"},
                problem="queens",
                generator="completion",
                sizes="5000..9999",
                placed="1..4999",
            ),
            "24,995,000 settings",
        ),
        (
            edited(
                SET, sizes=[f"{r}x{c}" for r in (3, 4, 5) for c in (3, 4, 5, 6)], steps="1..99999"
            ),
            "1,199,988 settings",
        ),
        ("- 1\n", "a config is a mapping"),
        ("", "'instance_sets' is missing"),
    ],
)
def test_a_fault_gets_one_line_with_its_place(plan, config, complaint):
    with pytest.raises(InputError, match=rf"c\.yaml.*{complaint}") as caught:
        plan(config)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    "name", ["off", "No", "true", "2026.10", "007", "1e3", "1_0", "1:30", "1.5"]
)
def test_a_name_stays_as_it_is_written(plan, name):
    planned = plan(f"""
        results: {name}
        instance_sets:
          {name}: {{problem: knight, sizes: 06, closed: yes}}
        experiments:
          e: {{instances: {name}, solvers: {{name: {name}, algorithm: backtracking, prune: on}}}}
    """)
    assert planned.results == name
    assert list(planned.experiments[0].labels) == [name]
    [job] = planned.jobs.values()
    assert job.solver.params["prune"]
    assert planned.shards[job.shard].example.closed


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("10", 10),
        ("1.50", 1.5),
        ("500ms", 0.5),
        ("3 s", 3),
        ("15min", 900),
        ("2H", 7200),
        ("1d", 86400),
    ],
)
def test_times_take_units(plan, text, seconds):
    assert plan(edited(limits={"time": text})).experiments[0].limits.time == seconds


@pytest.mark.parametrize("limits", ["null", "{time: null, memory: null, nodes: null}"])
def test_null_lifts_every_limit_through_the_command_line_too(tmp_path, limits):
    config = with_set({"algorithm": "bitmask"}, problem="queens", sizes="4..6", task="all")
    config |= {"limits": {"nodes": 5}, "max_jobs": 1, "max_rows": 1}
    (tmp_path / "c.yaml").write_text(yaml.safe_dump(config))
    others = "setup_time", "max_solutions", "max_jobs", "max_rows"
    written = [f"limits={limits}", "results=2026.10", *(f"{key}=null" for key in others)]
    overrides = read_overrides(parse_config(written), written)
    planned = make_plan(read_source([tmp_path / "c.yaml"], overrides))
    assert planned.experiments[0].limits == Limits()
    assert planned.results == "2026.10"
    assert {job.all_limits.max_solutions for job in planned.jobs.values()} == {2**63 - 1}


def test_names_that_a_spreadsheet_would_run_stay_apart():
    frame = pd.DataFrame({"solver": pd.Categorical(["=A1", "'=A1", "'plain"])})
    assert spreadsheet_safe(frame).solver.tolist() == ["'=A1", "''=A1", "'plain"]


def test_an_edit_to_the_code_that_makes_a_set_gives_new_shards(plan, tmp_path, monkeypatch):
    config = with_set({"algorithm": "greedy"}, problem="knight", sizes=5)
    before = set(plan(config).shards)
    source = Path(knight_sets.__file__).read_text()
    (other := tmp_path / "sets.py").write_text(source.replace("pairs, first,", "pairs, 0,"))
    monkeypatch.setattr(knight_sets, "__file__", str(other))
    assert before.isdisjoint(plan(config).shards)


def test_short_forms(plan, instances):
    text = """
        limits: {nodes: 1e9, memory: 1.5GB}
        instance_sets:
          2024: {problem: knight, sizes: 5..6, starts: "0,0", orders: 87654321}
        experiments:
          no: {instances: 2024, solvers: {algorithm: greedy}, limits: {time: 3}}
    """
    [experiment] = plan(text).experiments
    assert experiment.name == "no"
    assert experiment.limits.nodes == 10**9
    assert experiment.limits.memory == 15 * 10**8
    assert experiment.limits.time == 3
    assert [(tour.rows, tour.order) for tour in instances(text)] == [
        (5, "87654321"),
        (6, "87654321"),
    ]


@pytest.mark.parametrize(
    ("entry", "labels"),
    [
        ({"algorithm": "idastar", "weight": 2}, ("idastar+manhattan(weight=2)",)),
        (
            {"algorithm": ["astar", "idastar"], "weight": 2},
            ("astar+manhattan(weight=2)", "idastar+manhattan(weight=2)"),
        ),
        (
            {"algorithm": ["astar", "idastar"], "astar.weight": 2},
            ("astar+manhattan(weight=2)", "idastar+manhattan"),
        ),
        (
            {"algorithm": ["astar", "idastar"], "weight": 2, "idastar.weight": 3},
            ("astar+manhattan(weight=2)", "idastar+manhattan(weight=3)"),
        ),
    ],
)
def test_a_parameter_goes_to_every_part_that_has_it_unless_a_part_is_named(plan, entry, labels):
    [experiment] = plan(edited(EXPERIMENT, solvers=[entry])).experiments
    assert experiment.labels == labels


def test_a_grid_and_its_labels(plan):
    solvers = [
        {
            "algorithm": ["astar", "idastar", "bfs"],
            "heuristic": "walking_distance",
            "weight": [1, 1.5],
        },
        {"name": "wide", "algorithm": "beam", "width": [10, 20]},
        {"name": "strong", "algorithm": "idastar", "heuristic": "pdb", "partition": "4-4"},
    ]
    [experiment] = plan(edited(EXPERIMENT, solvers=solvers, baseline="strong")).experiments
    assert experiment.labels == (
        "astar+walking_distance",
        "astar+walking_distance(weight=1.5)",
        "idastar+walking_distance",
        "idastar+walking_distance(weight=1.5)",
        "bfs",
        "wide(width=10)",
        "wide(width=20)",
        "strong",
    )
    assert experiment.left_out == ("strong is left out on 4x4: pdb partition 4-4 is for 3x3.",)


@pytest.mark.parametrize(
    ("config", "new_jobs"),
    [
        (edited(SET, sizes=[4, 3], steps=[20, 10]), 0),
        (edited(SOLVER, heuristic=["manhattan", "misplaced"], weight=1), 0),
        (edited(figures={"font_scale": 2}, title="Other", limits={"time": 10.0}), 0),
        (json.loads(json.dumps(BASE).replace('"walks"', '"renamed"').replace('"e"', '"other"')), 0),
        (edited(["experiments"], again=BASE["experiments"]["e"]), 0),
        (edited(SET, sizes=[2, 3, 4]), 2),
        (edited(SOLVER, heuristic=["misplaced", "manhattan", "zero"]), 2),
        (edited(EXPERIMENT, repetitions=3), 4),
        (edited(EXPERIMENT, limits={"nodes": 5}), 4),
        (edited(seed=1), 4),
    ],
)
def test_only_what_is_affected_gets_a_new_job(plan, config, new_jobs):
    assert len(plan(config).jobs.keys() - plan(BASE).jobs.keys()) == new_jobs


def test_the_seed_matters_only_to_random_solvers(plan):
    config = with_set({"algorithm": ["bitmask", "min_conflicts"]}, problem="queens", sizes=8)
    [changed] = plan(config | {"seed": 1}).jobs.keys() - plan(config).jobs.keys()
    assert "min_conflicts" in changed


def test_the_setup_time_matters_only_to_plugins(plan, plugin):
    file = plugin("\n@tiles.heuristic(admissible=True)\ndef mine(board, home, cols): return 0")
    config = edited(SOLVER, heuristic=["mine", "manhattan"]) | {"plugins": str(file)}
    before = plan(config)
    after = plan(config | {"setup_time": 5})
    changed = {*after.jobs, *after.audits} - {*before.jobs, *before.audits}
    assert ["mine" in name for name in changed] == [True] * 3


def test_a_file_matters_by_its_boards(plan, tmp_path):
    def jobs(text):
        (tmp_path / "b.txt").write_text(text)
        keys = {"problem": "tiles", "file": str(tmp_path / "b.txt"), "goal": "blank_last"}
        return plan(with_set({"algorithm": "astar"}, **keys)).jobs.keys()

    first = jobs("1 2 3 0\n1 2 3 4 5 6 7 0 8")
    assert jobs("# a comment\n1,2,3,0\n1 2 3 4 5 6 7 0 8") == first
    assert len(jobs("1 2 0 3\n1 2 3 4 5 6 7 0 8") - first) == 1


@pytest.mark.parametrize(
    ("algorithm", "instance_set"),
    [
        ("astar", {"problem": "tiles", "generator": "random_walk", "steps": [9, 30]}),
        ("astar", {"problem": "tiles", "generator": "uniform"}),
        ("astar", {"problem": "tiles", "generator": "exact_depth", "depths": [8, 18]}),
        ("bitmask", {"problem": "queens", "generator": "completion", "placed": [1, 2]}),
    ],
)
def test_instances_depend_on_neither_count_nor_shards_nor_other_sizes(
    instances, algorithm, instance_set
):
    few = instances(with_set({"algorithm": algorithm}, sizes=5, count=3, **instance_set))
    config = with_set({"algorithm": algorithm}, sizes=[4, 5], count=7, **instance_set)
    assert set(few) < set(instances(config))
    assert instances(config | {"shard_size": 3}) == instances(config)


def test_walks_can_grow_with_the_board(instances):
    def walks(**keys):
        solver = {"algorithm": "astar"}
        return instances(
            with_set(solver, problem="tiles", generator="random_walk", count=3, **keys)
        )

    assert walks(sizes=[3, "3x4"], steps_per_cell=2.5) == walks(sizes=3, steps=23) + walks(
        sizes="3x4", steps=30
    )


def test_a_set_that_no_experiment_uses_is_named(plan):
    [note] = plan(edited(["instance_sets"], spare={"problem": "queens", "sizes": 8})).notes
    assert "spare is used by no experiment" in note


@pytest.mark.parametrize(("only", "names"), [("e", ["e"]), ("f, e", ["e", "f"]), (["f"], ["f"])])
def test_only_needs_nothing_of_the_other_experiments(plan, only, names):
    config = edited(["instance_sets"], absent={"problem": "tiles", "file": "not-here.txt"})
    config["experiments"] |= {
        "f": BASE["experiments"]["e"],
        "g": {"instances": "absent", "solvers": "x"},
    }
    planned = plan(config | {"only": only})
    assert [experiment.name for experiment in planned.experiments] == names
    assert planned.notes == []


def test_parameters_of_one_name_in_a_grid(plan, plugin):
    file = plugin("\n@tiles.heuristic()\ndef mine(board, home, cols, weight=4): return 0")

    def grid(**keys):
        config = edited(SOLVER, heuristic=["mine", "manhattan"], **keys)
        return plan(config | {"plugins": str(file)}).experiments[0]

    experiment = grid(**{"astar.weight": [1, 2]})
    assert experiment.labels == (
        "astar+mine",
        "astar+mine(astar.weight=2)",
        "astar+manhattan",
        "astar+manhattan(weight=2)",
    )
    assert [info.params["astar.weight"] for info in experiment.solvers] == [1, 2, 1, 2]
    with pytest.raises(InputError, match=r"solvers\[0\]: 'weight' could be astar.weight or mine"):
        grid(weight=2)


def test_a_request_that_fits_no_problem_gets_each_ones_reason(plan):
    sets = {name: {"problem": name, "sizes": 6} for name in ("queens", "knight")}
    experiment = {"instances": list(sets), "solvers": {"algorithm": "backtracking"}}
    experiment["figures"] = {"name": "f", "kind": "line", "x": "start", "y": "nope"}
    with pytest.raises(
        InputError, match=r"for queens, x: unknown .* for knight, y: unknown metric"
    ):
        plan({"instance_sets": sets, "experiments": {"e": experiment}})


def test_a_short_layer_is_noted(plan):
    planned = plan(
        with_set(
            {"algorithm": "astar"},
            problem="tiles",
            generator="exact_depth",
            sizes=3,
            depths=2,
            count=9,
        )
    )
    assert costs.row_count(planned) == 4
    assert len(planned.notes) == 1
    assert "only 4 of the 9" in planned.notes[0]


def test_knight_samples_are_distinct(instances):
    tours = instances(
        with_set(
            {"algorithm": "greedy"},
            problem="knight",
            sizes="3x4",
            starts="all",
            orders={"sample": 5},
        )
    )
    assert len(set(tours)) == 60
    assert len({tour.order for tour in tours}) == 5


def test_saving_solutions_is_part_of_the_cost(plan):
    count, every = (
        plan(with_set({"algorithm": "bitmask"}, problem="queens", sizes=8, task=task)).jobs.values()
        for task in ("count", "all")
    )
    assert costs.worst_cpu_seconds(count) == 10
    assert costs.worst_cpu_seconds(every) == 110


def test_costs(plan):
    planned = plan(edited(limits={"time": 100}))
    assert len(planned.jobs) == 4
    assert costs.row_count(planned) == 24
    assert costs.worst_cpu_seconds(planned.jobs.values()) == 2400
    assert all(
        costs.minutes(job) > 10 and costs.memory_mb(job, planned) > 2000
        for job in planned.jobs.values()
    )


@pytest.mark.parametrize(
    ("name", "problems"),
    [
        ("config", "tiles queens knight pancake hanoi topspin grid"),
        ("domains", "tiles pancake hanoi topspin grid"),
        ("full", "tiles queens knight"),
        ("smoke", "tiles queens knight"),
    ],
)
def test_the_shipped_configs_plan(name, problems):
    planned = make_plan(read_source([ROOT / "config" / f"{name}.yaml"]))
    assert {job.solver.problem for job in planned.jobs.values()} == set(problems.split())


@pytest.mark.parametrize("problem", ["tiles", "queens", "knight"])
def test_the_course_assignments_plan(problem):
    planned = make_plan(read_source([ROOT / "examples" / f"course-{problem}.yaml"]))
    assert {job.solver.problem for job in planned.jobs.values()} == {problem}


def test_the_docs_name_every_column():
    documented = set(re.findall(r"`(\w+)`", (ROOT / "docs" / "results.md").read_text()))
    assert {*format.RUNS.names, *format.instance_schema().names} <= documented
