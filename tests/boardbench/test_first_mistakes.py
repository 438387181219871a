"""Each mistake of a first config gets its file, line and key, and a mend that works."""

import re

import pytest

from boardbench.config.source import read_source
from boardbench.planning.planner import make_plan
from boardsearch import InputError, solve, tiles
from boardsearch.tiles.heuristics.patterns.partitions import parse_partition, why_unsupported
from tests.forking import run_forked
from tests.known import ROOT
from tests.running import BIN, command

RIGHT = """\
title: Mine
limits:
  time: 10
instance_sets:
  walks:
    problem: tiles
    generator: random_walk
    sizes: 3
    count: 50
    steps: 20
  flow: {problem: tiles, generator: uniform, sizes: [3, 4], count: 5}
  own:
    problem: tiles
    boards: ["1 2 3 4 5 6 7 0 8"]
experiments:
  first:
    instances: [walks, flow, own]
    solvers:
      - algorithm: astar
        heuristic: manhattan
      - {algorithm: idastar, heuristic: pdb}
    rank_by: expanded
"""
LINES = RIGHT.splitlines()


def with_line(number, text):
    """The config with a line replaced by another, which gets the same indent."""
    old = LINES[number - 1]
    return "\n".join([*LINES[: number - 1], old.replace(old.lstrip(), text), *LINES[number:], ""])


@pytest.fixture
def complaint(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def about(text):
        (tmp_path / "c.yaml").write_text(text)
        with pytest.raises(InputError) as caught:
            make_plan(read_source([tmp_path / "c.yaml"]))
        return str(caught.value)

    return about


@pytest.mark.parametrize(
    ("line", "text", "key", "mend"),
    [
        (9, "count:50", "walks.count", "space after it; write `count: 50`"),
        (9, "count:\t50", "walks.count", "not tabs; write `count: 50`"),
        (9, "count = 50", "walks.count", "write `count: 50`"),
        (9, "count 50", "walks.count", "write `count: 50`"),
        (9, "count: 1,000", "walks.count", "with no comma"),
        (9, "count: [1, 2]", "walks.count", "one value, not the list [1, 2]"),
        (9, "count:", "walks.count", "give a value or leave the key out"),
        (9, "repetitions: 5", "walks.repetitions", "belongs in an experiment"),
        (6, "problem:tiles", "walks.problem", "write `problem: tiles`"),
        (5, "walks", "instance_sets.walks", "write `walks:`"),
        (5, "- walks:", "instance_sets.walks", "write `walks:`"),
        (8, "size: [3, 4]", "walks.size", "3x4; for several, write `sizes: [3, 4]`"),
        (8, "sizes: 3, 4, 5", "walks.sizes", "write [3, 4, 5]"),
        (8, "sizes: [3 4]", "walks.sizes", "write [3, 4]"),
        (8, "sizes: 3-5", "walks.sizes", "write [3..5]"),
        (8, "sizes: [3, 4", "walks.sizes", "write `sizes: [3, 4]`"),
        (8, "sizes: 15", "walks.sizes[0]", "the 15-puzzle has size 4"),
        (11, "flow: {problem: queens, sizes: 3, 4, 5}", "flow.sizes", "`sizes: [3, 4, 5]`"),
        (11, "flow: {problem: queens, sizes:8}", "flow.sizes", "write `sizes: 8`"),
        (11, "flow: {problem: queens sizes: 8}", "flow", "{problem: queens, sizes: 8}"),
        (11, "flow: {problem: queens, sizes: 8", "flow", "{problem: queens, sizes: 8}"),
        (11, "flow: {problem: pancake, states: [2, 0, 1]}", "flow.states", '["2 0 1"]'),
        (14, "boards: [1,2,3,4,5,6,7,0,8]", "own.boards", '["1 2 3 4 5 6 7 0 8"]'),
        (14, "boards: [[1, 2], [3, 0]]", "own.boards", '["1 2 / 3 0"]'),
        (14, "boards: [1 2, 3 0]", "own.boards", '["1 2 / 3 0"]'),
        (14, "boards: [[1,2,3,0], [1,2,0,3]]", "own.boards[0]", '"1 2 3 0"'),
        (14, "boards: 123456708", "own.boards[0]", '"123456708"'),
        (14, "boards: * 1 2 3", "own.boards", 'write `boards: "* 1 2 3"`'),
        (14, 'boards: ["1 2 3 0]', "own.boards", 'write `boards: ["1 2 3 0"]`'),
        (14, r'file: "C:\data\x.txt"', "own.file", r"write `file: 'C:\data\x.txt'`"),
        (17, "instances: walks, flow", "first.instances", "write [walks, flow]"),
        (19, "- algorithm: A*", "[0].algorithm", "did you mean 'astar'?"),
        (19, "- algorithm: weighted IDA*", "[0].algorithm", "did you mean 'idastar'?"),
        (19, "- algorithm: Breadth-first search", "[0].algorithm", "did you mean 'bfs'?"),
        (19, "- algorithm: Dijkstra", "[0].algorithm", "choose from"),
        (19, "- algorithm: astar, bfs", "[0].algorithm", "write [astar, bfs]"),
        (19, "-algorithm: astar", "[0].algorithm", "write `- algorithm: astar`"),
        (20, "heuristic: Manhattan distance", "[0].heuristic", "did you mean 'manhattan'?"),
        (20, "prune: true", "[0].prune", "budgeted, idastar, idastar_batched, iddfs, rbfs"),
        (20, "partition: 7-8", "[0].partition", "what has it: pdb"),
        (20, "weight: 1, 2", "[0].weight", "write [1, 2]"),
        (20, "weight: 1,5", "[0].weight", "for a decimal, 1.5"),
        (20, "time: 2", "[0].time", "belongs under `limits`"),
        (21, "- astar", "solvers[1]", "`{algorithm: astar}`"),
        (21, "- heuristic: pdb", "solvers[1]", "leave out the dash"),
        (21, "- {algorithm: astar, heuristic: max(pdb, zero)}", "heuristic", '"max(pdb, zero)"'),
        (
            21,
            "- {algorithm: astar, heuristic: pdb, partition: 4-4-4-3}",
            "[1].partition",
            "'4-4-4-3'; 4x4 has 5-5-5, 6-6-3, 7-8.",
        ),
        (1, "title: A*: a study", "title", "write `title: 'A*: a study'`"),
        (1, "plugins: *.py", "plugins", 'write `plugins: "*.py"`'),
        (1, "plugins: a.py, b.py", "plugins", 'write ["a.py", "b.py"]'),
        (3, "time: None", "limits.time", "write null"),
    ],
)
def test_a_mistake_gets_its_place_and_its_mend(complaint, line, text, key, mend):
    origin, place, message = complaint(with_line(line, text)).split(": ", 2)
    assert origin == f"c.yaml, line {line}"
    assert place.endswith(key)
    assert mend in message
    assert "\n" not in message


# The keys on lines 3 and 16 have no siblings, so more than one indent is right for them.
@pytest.mark.parametrize("number", sorted(set(range(1, len(LINES) + 1)) - {3, 16}))
def test_every_wrong_indent_is_found_on_its_line(complaint, number):
    line = LINES[number - 1]
    right = len(line) - len(line.lstrip())
    for wrong in (" " * (right - 1), " " * (right + 1), "\t"):
        if wrong == " " * right:
            continue
        text = "\n".join([*LINES[: number - 1], wrong + line.lstrip(), *LINES[number:]])
        said = complaint(text)
        assert said.startswith(f"c.yaml, line {number}: ")
        assert re.search(rf"\bby {right}\b", said), said


@pytest.mark.parametrize(
    ("line", "indent", "mend"),
    [
        (3, 0, "'time' belongs under `limits`"),
        (9, 2, "indent it by 4 to line up with line 8"),
        (10, 2, "'steps' belongs in an instance set"),
        (12, 0, "'own' belongs under `instance_sets`"),
        (15, 2, "'experiments' belongs at the top level"),
        (18, 2, "indent it by 4 to line up with line 17"),
        (20, 6, "indent it by 8"),
        (22, 2, "'rank_by' belongs in an experiment"),
    ],
)
def test_a_key_at_another_level(complaint, line, indent, mend):
    said = complaint(RIGHT.replace(LINES[line - 1], " " * indent + LINES[line - 1].lstrip()))
    assert said.startswith(f"c.yaml, line {line}: ")
    assert mend in said


@pytest.mark.parametrize("text", ["  count: 50", "count:50", "count: 2026-13-45", "count: 5, 6"])
def test_snakemake_says_what_plan_says(tmp_path, text):
    (tmp_path / "c.yaml").write_text(with_line(9, text))
    said = command("plan", "c.yaml", status=2, cwd=tmp_path).stderr.removeprefix("Error: ")
    assert said.startswith("c.yaml, line 9: instance_sets.walks.count: ")
    arguments = "--snakefile", ROOT / "Snakefile", "--cores", 1, "--configfile", "c.yaml"
    done = run_forked([BIN / "snakemake", *arguments], timeout=100, cwd=tmp_path)
    assert done.returncode == 2
    assert done.stderr.endswith(f"Error in the config: {said}")


def test_a_pasted_code_fence(complaint):
    said = complaint(f"```yaml\n{RIGHT}```\n")
    assert said == "c.yaml, line 1: this is not valid YAML: this line is Markdown; delete it"


def test_a_parameter_of_other_algorithms_outside_a_config():
    with pytest.raises(InputError, match=r"no parameter 'prune'.*idastar, idastar_batched, iddfs"):
        solve(tiles.parse("1 2 3 0"), "astar", prune=True)
    with pytest.raises(InputError, match=r"did you mean 'weight', which is for .*astar"):
        solve(tiles.parse("1 2 3 0"), "bfs", wieght=2)


def test_the_partition_that_is_offered_fits_the_board():
    board = tiles.parse([*range(1, 15), 0, 15])
    with pytest.raises(InputError) as caught:
        solve(board, "idastar", "pdb", partition="4-4-4-3")
    offered = str(caught.value).split('"')[1]
    assert [len(group.split()) for group in offered.split("/")] == [4, 4, 4, 3]
    assert why_unsupported(board, parse_partition(offered), None) is None
