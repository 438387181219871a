"""What the commands and a study's sets say about the files that they read."""

import json

import pytest

from boardbench.contract import set_reader_of
from boardsearch import InputError, tiles
from boardsearch.core.problem import find_problem
from tests.known import ROOT
from tests.running import command

FILES = ROOT / "tests" / "data" / "instance_files"


def read_set(problem, **keys):
    return set_reader_of(problem).read(find_problem(problem), keys, 1)


def test_solve_keeps_its_notes_out_of_the_json():
    flags = "--file", "weight-start-goal.txt", "--layout", "start_goal", "--json"
    done = command("solve", "tiles", *flags, cwd=FILES)
    row = json.loads(done.stdout)
    assert row["path_length"] == 3
    assert row["source"] == "weight-start-goal.txt, line 3"
    assert done.stderr.splitlines()[0] == (
        "Read 1 board from weight-start-goal.txt (layout: grids, each start with its goal; "
        "size: 3x3; goal: a board from the file; skipped as text: line 1)."
    )


def test_a_file_without_a_goal_is_bad_input_in_the_terms_of_each_user(monkeypatch):
    done = command(
        "solve", "tiles", "--file", "ambiguous/snail-4x4-shuffled.txt", status=2, cwd=FILES
    )
    assert "--goal snail " in done.stderr
    assert done.stdout == ""
    monkeypatch.chdir(FILES)
    with pytest.raises(InputError, match=r"`goal: snail` +1 of 1 solvable"):
        read_set("tiles", file="ambiguous/snail-4x4-shuffled.txt")


def test_each_result_of_a_glob_names_its_file():
    flags = "--file", "one-board-a-file/*", "--goal", "blank_last"
    text = command("solve", "tiles", *flags, cwd=FILES).stdout
    assert "Board 1 (one-board-a-file/seven.txt, line 2), 3x3" in text
    assert "Board 2 (one-board-a-file/six.txt, line 2), 3x3" in text


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--file", "board.json", "--column", "start"], "no key called 'start'"),
        (["1 2 3 0", "--layout", "positions"], "need --file"),
    ],
)
def test_a_setting_is_never_ignored(arguments, complaint):
    assert complaint in command("solve", "tiles", *arguments, status=2, cwd=FILES).stderr


def test_a_set_takes_layout_and_column(monkeypatch):
    monkeypatch.chdir(FILES)
    contents = read_set("tiles", file="./board.json", column="to", layout="start_goal")
    assert contents.parts.instances == [tiles.parse("123456780", goal="236150478")]
    assert contents.parts.infos[0].origin == "./board.json, line 5"
    with pytest.raises(InputError, match="does not apply to boards"):
        read_set("tiles", boards="1 2 3 0", layout="boards")


def test_a_glob_has_one_short_note_with_the_path_as_written(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for number in range(40):
        (tmp_path / f"{number}.txt").write_text((FILES / "weight-start-goal.txt").read_text())
    contents = read_set("tiles", file="~/*.txt", first=5, goal="blank_last")
    [note] = contents.notes
    assert note.startswith("took the first 5 of 80 boards from 40 files, ~/*.txt (layout: grids;")
    assert "and 37 more" in note
    assert len(note) < 500
    assert str(tmp_path) not in note
    assert contents.parts.infos[0].origin == "~/0.txt, line 3"


@pytest.mark.parametrize("problem", ["queens", "knight"])
def test_a_table_has_its_note(tmp_path, monkeypatch, problem):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "b.csv").write_text("name,size\na,6\nb,8\nTotal,14\n")
    assert read_set(problem, file="b.csv").notes == [
        "read 2 boards from b.csv (layout: a table with the column 'size'; ignored: 'name'; "
        "size: 6x6, 8x8; task: first). Warning: skipped as a total: b.csv, line 4"
    ]


def test_boards_in_the_config_get_the_hint_about_their_goal():
    [note] = read_set("tiles", boards="1 2 3 8 0 4 7 6 5").notes
    assert note.endswith("solvable with `goal: snail`")
