import json
import re

import pytest
import yaml
from jsonschema import Draft7Validator

from boardbench.cli.schema import schema_text
from boardbench.config.source import read_source
from boardbench.planning.planner import make_plan
from boardsearch import InputError
from tests.forking import run_forked
from tests.known import ROOT
from tests.running import BIN, command

COMMITTED = ROOT / "config" / "config.schema.json"
STARTER = ROOT / "workflow" / "boardbench" / "starter" / "config.yaml"
SHIPPED = sorted([*ROOT.glob("config/**/*.yaml"), *ROOT.glob("examples/**/*.yaml"), STARTER])
SHIPPED = [path for path in SHIPPED if "results" not in path.relative_to(ROOT).parts]
RELEASED = sorted(ROOT.glob("tests/data/released/*/config.yaml"))
VALIDATOR = Draft7Validator(json.loads(COMMITTED.read_text()))


def as_an_editor_reads(text):
    """The values under YAML 1.2's core schema, where 1e9 is a number, and yes and 1_000 are not."""

    def value_of(node):
        if isinstance(node, yaml.MappingNode):
            return {key.value: value_of(value) for key, value in node.value}
        if isinstance(node, yaml.SequenceNode):
            return [value_of(item) for item in node.value]
        if node.style:  # quoted
            return node.value
        for pattern, convert in [
            (r"null|Null|NULL|~|", lambda _: None),
            (r"true|True|TRUE|false|False|FALSE", lambda word: word.lower() == "true"),
            (r"[-+]?[0-9]+", int),
            (r"0o[0-7]+|0x[0-9a-fA-F]+", lambda digits: int(digits, 0)),
            (r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?", float),
        ]:
            if re.fullmatch(pattern, node.value):
                return convert(node.value)
        return node.value

    return value_of(yaml.compose(text, yaml.BaseLoader))


def config(
    top="", instances="problem: queens, sizes: 8", solver="algorithm: backtracking", more=""
):
    return (
        f"{top}\ninstance_sets: {{s: {{{instances}}}}}\n"
        f"experiments: {{e: {{instances: s, solvers: {{{solver}}}, {more}}}}}\n"
    )


def tiles(instances="generator: uniform, sizes: 3", solver="algorithm: astar", **others):
    return config(instances=f"problem: tiles, {instances}", solver=solver, **others)


def parse(text, tmp_path):
    (tmp_path / "c.yaml").write_text(text)
    return make_plan(read_source([tmp_path / "c.yaml"]))


def test_the_committed_schema_is_what_the_command_prints():
    printed = command("schema").stdout
    assert printed == COMMITTED.read_text(), "run `make reference`"
    Draft7Validator.check_schema(json.loads(printed))


@pytest.mark.parametrize("path", SHIPPED + RELEASED, ids=lambda path: str(path.relative_to(ROOT)))
def test_it_accepts_every_shipped_config(path):
    VALIDATOR.validate(as_an_editor_reads(path.read_text()))


def test_every_shipped_config_points_at_it():
    assert len(SHIPPED) >= 13
    for path in SHIPPED:
        line = path.read_text().partition("\n")[0]
        target = path.parent / line.removeprefix("# yaml-language-server: $schema=")
        expected = STARTER.with_name(COMMITTED.name) if path == STARTER else COMMITTED
        assert target.resolve() == expected, path


def test_every_key_has_a_description():
    schema = VALIDATOR.schema
    for name, part in {"the top level": schema, **schema["definitions"]}.items():
        for key, rule in part["properties"].items():
            assert key == "problem" or rule["description"], (name, key)


@pytest.mark.parametrize(
    "text",
    [
        config("limits: {time: 10s, memory: 1.5GiB, nodes: 1e9}"),
        config("limits: {time: 2H, memory: 2e9, nodes: 1_000}\ntiming: 0\nsetup_time: 3 min"),
        config("limits: null\nmax_jobs: null\nsetup_time: null\nmax_solutions: 0\nplugins: []"),
        config("title: 2026.10\nresults: 007\nseed: -1\nonly: e"),
        config("figures: {formats: png, size: [3, 2.5], labels: {backtracking: 1}}"),
        config("figures: {formats: [svg, pdf], size: 4x3, font_scale: 1.50}"),
        config(instances="problem: queens, sizes: 5..8, task: count, distinct: yes"),
        config(instances="problem: queens, sizes: [4..6, 8], generator: completion, placed: 1..2"),
        config(instances="problem: knight, sizes: [06, 5x6], starts: all, orders: {sample: 2}"),
        config(instances='problem: knight, sizes: 5, starts: ["0,0", [1, 1]], orders: 87654321'),
        config(more="figures: [], tables: {name: 1, metrics: time}, limits: null, timing: 500ms"),
        tiles("boards: 012345678, goal: blank_first"),
        tiles("generator: random_walk, sizes: 3X4, steps_per_cell: [1..2, 2.5], undo: Off"),
        tiles(solver='algorithm: [astar, bfs], heuristic: "max(pdb, zero)", astar.weight: 1..3'),
        tiles(solver="algorithm: idastar, heuristic: pdb, pdb.partition: [null], prune: on"),
        config("", "problem: grid, generator: maze, sizes: 9, neighbours: 4", "algorithm: astar"),
        config("", "problem: pancake, states: [2 0 1]", "algorithm: astar, ignored: [0, 1]"),
    ],
)
def test_it_accepts_what_the_parser_accepts(text, tmp_path):
    assert parse(text, tmp_path).jobs
    VALIDATOR.validate(as_an_editor_reads(text))


@pytest.mark.parametrize(
    "text",
    [
        config("titel: x"),
        config("limits: {tme: 1}"),
        config("limits: {time: 15m}"),
        config("figures: {formats: jpg}"),
        config(instances="problem: queens, size: 8"),
        config(instances="sizes: 8"),
        config(instances="problem: knight, sizes: 5, starts: {sampel: 2}"),
        config(solver="algoritm: backtracking"),
        config(more="repetition: 2"),
        config(more="figures: {name: f, kind: line, xscal: log}"),
        tiles("generator: uniform, sizes: 3, cuont: 2"),
        tiles("generator: uniform, sizes: 3, count: 0"),
        tiles("generator: uniform, size: [3, 4]"),
        tiles('generator: uniform, sizes: "3, 4"'),
        tiles(solver="algorithm: astar, wieght: 2"),
        tiles(solver="algorithm: astar, astar.wieght: 2"),
        tiles(solver="algorithm: astar, heuristics: pdb", top="plugins: []"),
        config("", "problem: grid, generator: maze, sizes: 9, neighbors: 4", "algorithm: astar"),
        config("", "problem: hanoi, sizes: 3, cuont: 2", "algorithm: astar"),
    ],
)
def test_it_rejects_what_the_parser_rejects(text, tmp_path):
    with pytest.raises(InputError):
        parse(text, tmp_path)
    assert not VALIDATOR.is_valid(as_an_editor_reads(text))


@pytest.mark.parametrize(
    "text",
    [
        tiles(solver="algorithm: astar, heuristic: [manhattan, mine], scale: 2"),
        tiles(solver="algorithm: mine, scale: 2"),
        tiles("generator: mine, sizes: 3, swaps: [2, 4]"),
        config("", "problem: mine, sizes: 3, colours: 4", "algorithm: astar, scale: 2"),
    ],
)
def test_it_leaves_room_for_plugins(text):
    VALIDATOR.validate(as_an_editor_reads(text))


def test_it_checks_the_parameters_of_a_loaded_plugin(plugin):
    plugin("\n@tiles.heuristic()\ndef mine(board, home, cols, scale=4): return 0")
    validator = Draft7Validator(json.loads(schema_text()))
    text = tiles(solver="algorithm: astar, heuristic: mine, scale: 2")
    validator.validate(as_an_editor_reads(text))
    assert not validator.is_valid(as_an_editor_reads(text.replace("scale", "scael")))


def test_a_new_study_has_the_schema(tmp_path):
    command("init", tmp_path)
    assert (tmp_path / "config.yaml").read_text() == STARTER.read_text()
    assert (tmp_path / COMMITTED.name).read_text() == COMMITTED.read_text()


@pytest.mark.parametrize("name", ["config.yaml", "config/config.yaml", 'my "study".yml'])
def test_init_keeps_a_config_and_the_snakefile_runs_it(tmp_path, name):
    own = tmp_path / name
    own.parent.mkdir(exist_ok=True)
    own.write_text(config())
    said = command("init", tmp_path).stdout
    assert own.read_text() == config()
    assert f"$schema={COMMITTED.name}" in said
    assert own.with_name(COMMITTED.name).exists()
    assert not (tmp_path / "my_heuristics.py").exists()
    assert [path for path in tmp_path.rglob("*.y*ml") if "profiles" not in path.parts] == [own]
    done = run_forked([BIN / "snakemake", "--dry-run"], timeout=100, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "queens-8x8-backtracking" in done.stdout + done.stderr


def test_init_does_not_choose_among_configs(tmp_path):
    for name in ("a.yaml", "b.yaml"):
        (tmp_path / name).write_text(config())
    assert "several configs: a.yaml, b.yaml" in command("init", tmp_path, status=2).stderr
    assert len(list(tmp_path.iterdir())) == 2
