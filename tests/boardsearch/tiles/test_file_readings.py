"""Files that could be read in more than one way, or that are refused for a fault elsewhere."""

import json

import pandas as pd
import pytest

from boardsearch import InputError, tiles
from boardsearch.tiles.files.reading import read_with_notes
from boardsearch.tiles.files.settings import ON_COMMAND_LINE
from tests.known import ROOT

FILES = ROOT / "tests" / "data" / "instance_files"
A = "2 3 6 1 5 0 4 7 8"
B = "4 1 3 7 2 6 0 5 8"
C = "2 6 0 1 3 5 4 7 8"
SEVEN = tiles.parse(A)
SIX = tiles.parse(B)
A_TO_C = tiles.parse(A, goal=C)
GRID_A = "2 3 6\n1 5 0\n4 7 8\n"
GRID_C = "2 6 0\n1 3 5\n4 7 8\n"
LIST_A, LIST_B = ([int(tile) for tile in board.split()] for board in (A, B))


@pytest.fixture
def read(tmp_path):
    """Reads a file of tests/data by its name, or else text: the puzzles, summary and warnings.

    The goal is blank_last where the file states none, unless a test gives one, or None.
    """

    def read(given, **settings):
        path = FILES / given
        if "\n" in given:
            (path := tmp_path / "boards.txt").write_text(given)
        try:
            reading = read_with_notes(path, spelling=ON_COMMAND_LINE, **settings)
        except InputError as refusal:
            if "goal" in settings or "states no goal" not in str(refusal):
                raise
            return read(given, goal="blank_last", **settings)
        return [one.puzzle for one in reading.items], reading.summary, reading.warnings

    return read


def moves(puzzle):
    """By breadth-first search, which needs no compiling."""
    layer = {puzzle.board}
    seen = set()
    depth = 0
    while puzzle.goal not in layer:
        assert layer
        seen |= layer
        layer = {new for board in layer for new in neighbours(board)} - seen
        depth = depth + 1
    return depth


def neighbours(board):
    blank = board.index(0)
    for cell, tile in enumerate(board):
        if abs(cell // 3 - blank // 3) + abs(cell % 3 - blank % 3) == 1:
            yield tuple({0: tile, tile: 0}.get(one, one) for one in board)


@pytest.mark.parametrize(
    ("name", "settings", "lengths"),
    [
        ("positions-label-holds-board.txt", {"layout": "positions"}, [21]),
        ("positions-label-holds-board.txt", {"layout": "boards"}, [23]),
        ("start-then-goal-grids.txt", {"layout": "start_goal"}, [3]),
        ("start-then-goal-lines.txt", {"layout": "start_goal"}, [3]),
        ("weight-start-goal.txt", {"layout": "start_goal"}, [3]),
        ("blank-first-3x3.txt", {"goal": "blank_first"}, [2, 3]),
        ("goal-column.csv", {}, [2, 3]),
        ("digits-without-spaces.txt", {}, [7, 6]),
        ("other-column-name.csv", {"column": "start_board"}, [7, 6]),
        ("board.json", {"column": "from", "layout": "boards"}, [7]),
        ("one-board-a-file/*", {}, [7, 6]),
    ],
)
def test_the_puzzles_have_their_known_lengths(read, name, settings, lengths):
    assert [moves(puzzle) for puzzle in read(name, **settings)[0]] == lengths


@pytest.mark.parametrize(
    ("given", "settings", "expected"),
    [
        ("blank-dash-first-row.txt", {}, [tiles.parse("2 0 6 1 3 5 4 7 8")]),
        ("blank-is-empty-cell.csv", {}, [SEVEN]),
        ("blank-is-highest.txt", {}, [SEVEN]),
        ("7 * 8\n1 2 3\n4 5 6\n", {}, [tiles.parse("7 0 8 1 2 3 4 5 6")]),
        (f"1 - 50\n{GRID_A}", {}, [SEVEN]),
        ("4;1;3;;\n7;2;6;;\n;5;8;;\n", {}, [SIX]),
        ("2,3,6,1,5,,4,7,8\n", {}, [SEVEN]),
        ("1,2,3,4,5,6,7,8,\n", {}, [tiles.parse("1 2 3 4 5 6 7 8 0")]),
        ("tiles\n2 3 6 1 5 9 4 7 8\n", {}, [SEVEN]),
        ("236\n15_\n478\n", {}, [SEVEN]),
        ("1 236150478\n2 413726058\n", {}, [SEVEN, SIX]),
        ("id,tiles\na,236150478\n", {}, [SEVEN]),
        (f"```text\n{GRID_A}```\n", {}, [SEVEN]),
        (f"tiles length\n{A} 7\n{B} 6\n", {}, [SEVEN, SIX]),
        ("A puzzle test set\n[[3, 1], [2, 4], [0, 5]]\n", {}, [tiles.parse("3 1 / 2 4 / 0 5")]),
        (f"{A}\n{C}\n", {"layout": "boards"}, [SEVEN, tiles.parse(C)]),
        ("5 3 0 1 6 4 2 7 8\n", {"layout": "positions"}, [SEVEN]),
        ("tiles,goal\n5 3 0 1 6 4 2 7 8,8 0 1 2 3 4 5 6 7\n", {"layout": "positions"}, [SEVEN]),
        (f"3\n{GRID_A}{GRID_C}", {"layout": "start_goal"}, [A_TO_C]),
        (f"Start:\n{GRID_A}Goal:\n{GRID_C}", {"layout": "start_goal"}, [A_TO_C]),
        (f"start {A}\ngoal {C}\n" * 2, {"layout": "start_goal"}, [A_TO_C] * 2),
        (f"a,b\n{A},{C}\n", {"layout": "start_goal", "column": "a"}, [A_TO_C]),
        (f"tiles,goal\n{A},Blank last\n{B},\n", {}, [SEVEN, SIX]),
        (f"Start Board;tiles\n{A};9\n", {"column": "start board"}, [SEVEN]),
        (f"no begin nodes\n1 {A} 99\n", {"column": "begin"}, [SEVEN]),
        (json.dumps({"set": [{"tiles": LIST_A}, {"tiles": B}]}, indent=1), {}, [SEVEN, SIX]),
        (json.dumps({"all": [LIST_A, LIST_B]}, indent=1), {"column": "all"}, [SEVEN, SIX]),
        (f'{{"tiles": {LIST_A}}}\n{{"tiles": {LIST_B}}}\n', {}, [SEVEN, SIX]),
        (
            "no state dist nodes\n1 236150478 7 123456789\n2 413726058 6 9\n",
            {"layout": "boards"},
            [SEVEN, SIX],
        ),
        ("easy 236150478\nhard 413726058\n", {}, [SEVEN, SIX]),
        ("easy 236150478\n2 413726058\n", {}, [SEVEN, SIX]),
        ("Start: 236150478\nGoal: 260135478\n", {"layout": "start_goal"}, [A_TO_C]),
        (f"Seed 123456789\n{A}\n", {}, [SEVEN]),
        (json.dumps([LIST_A, LIST_B] * 6 + [LIST_A]) + "\n", {}, [SEVEN, SIX] * 6 + [SEVEN]),
        (json.dumps([LIST_A, LIST_B]) + "\n", {"layout": "boards"}, [SEVEN, SIX]),
        (
            "[[[1, 2, 3], [4, 0, 5]], [[1, 2, 3], [0, 4, 5]], [[1, 2, 3], [4, 0, 5]]]\n",
            {},
            [tiles.parse(f"1 2 3 / {row}") for row in ("4 0 5", "0 4 5", "4 0 5")],
        ),
        ("my board: [[1, x, 3], [4, 2, 5]]\n", {}, [tiles.parse("1 0 3 / 4 2 5")]),
        ("a 1 x 3 2\n", {}, [tiles.parse("1 0 3 2")]),
        (f'# c\n{{"id": "#1", "tiles": {LIST_A}}} // d\n% e\n', {}, [SEVEN]),
        (json.dumps({"goal": C, "puzzles": [{"tiles": A}]}, indent=1), {}, [A_TO_C]),
        ('{"board": [[2, 3, 6], [1, 5, 0], [4, 7, 8]]}\n', {"column": "board"}, [SEVEN]),
        (f"Start:\n{GRID_A}Goal:\n{GRID_C}", {}, [A_TO_C]),
        (f"Start: {A}\nGoal: {C}\n", {}, [A_TO_C]),
        (f"Goal:\n{GRID_C}Start:\n{GRID_A}", {}, [A_TO_C]),
        (f"Initial state: {A}\nFinal state: 260135478\n", {}, [A_TO_C]),
        (f"Puzzle 1: {A}\nPuzzle 2: {B}\n", {}, [SEVEN, SIX]),
        (f"{A}\nTarget 20\n{B}\n", {}, [SEVEN, SIX]),
        (f"3 3\n{A}\n{C}\n", {"layout": "start_goal"}, [A_TO_C]),
        (f"3 3\n{A}\n{B}\n", {"layout": "boards"}, [SEVEN, SIX]),
        (f"3 3\n{A}\n{B}\n{A}\n", {}, [SEVEN, SIX, SEVEN]),
        (f"# goal: 1 2 3 4 5 6 7 8 0\n{A}\n", {"goal": "blank_last"}, [SEVEN]),
        ("236150478 260135478\n", {"header": "tiles,goal"}, [A_TO_C]),
        (f"goal {C}\nstart {A}\n", {"skip": 1, "goal": C}, [A_TO_C]),
        (f"goal {C}\nstart {A}\n", {"layout": "boards"}, [tiles.parse(C), SEVEN]),
        (f"tiles,target\n{A},{C}\n", {"layout": "boards"}, [SEVEN]),
        (f"tiles,goal\n{A},2024-01-05\n", {"goal": C}, [A_TO_C]),
        (f"{GRID_A}---\n{GRID_C}", {}, [SEVEN, tiles.parse(C)]),
        (f"{A}\nthe end\n", {}, [SEVEN]),
        (f"2\n{A}\n{B}\n", {}, [SEVEN, SIX]),
        (f"{A}\n// {B}\n", {}, [SEVEN]),
        (f"{B} 4\n", {"header": "tiles,length"}, [SIX]),
        (f"{B} 4\n", {"header": "id,tiles"}, [tiles.parse("1 3 7 2 6 0 5 8 4")]),
        ("numbered-header.csv", {"skip": 1}, [SEVEN, SIX]),
        (f"id,tiles\n#1,{A}\n#2,{B}\n", {}, [SEVEN, SIX]),
        (f"tiles,cost\n{A},heavy\n{B},17\n", {}, [tiles.parse(A, cost="heavy"), SIX]),
        (f"tiles,cost\n{A},heavy\n", {"cost": "unit"}, [SEVEN]),
    ],
)
def test_what_is_plain_or_settled_is_read(read, given, settings, expected):
    puzzles, _, warnings = read(given, **settings)
    assert puzzles == expected
    assert warnings == []


@pytest.mark.parametrize(
    ("given", "question"),
    [
        ("positions-label-holds-board.txt", "line 2: .*--layout positions.*--layout boards"),
        (f"tiles,target\n{A},{C}\n", "'target' also holds a board.*--layout start_goal"),
        (f"tiles,end\n{A},\n{B},{C}\n", "line 3: 'end' also holds a board"),
        (f"id,tiles\n#1,{A}\n2,{B}\n", "line 2: .*may be a row or a comment"),
        (f"The one that we did in class was {B}\n{A}\n", "line 1: .*put # before a remark"),
        (f"Seen in class: {B}\ntiles\n{A}\n", "line 1: .*has a board.*--skip 1"),
        ("NaN,7,8\n1,2,3\n4,5,0\n", "line 1: .*--skip 1"),
        ("numbered-header.csv", "line 1: .*numbers the columns.*--layout boards or --skip 1"),
        ("1,2,3,4,5,6,7,8,9\n2,3,6,1,5,9,4,7,8\n", "line 1: .*numbers the columns"),
        (f"a {A}\nb {B}\ngoal 0 1 2 3 4 5 6 7 8\n", "line 3: .*labelled as a goal"),
        (f"Goal:\n{GRID_C}\n{GRID_A}\n{GRID_A}", "line 2: .*labelled as a goal"),
        (f"3 3\n{A}\n{C}\n", "line 3: .*--layout start_goal or --layout boards"),
        ("tiles,goal\n142305678,12345678\n", "line 2: the goal has the wrong length"),
        (f"goal: blank first\n{A}\n", "line 1: .*--goal blank_first or --skip 1"),
        (f"# goal: 0 1 2 3 4 5 6 7 8\ntiles\n{A}\n", "line 1: .*--goal 0,1,2,3,4,5,6,7,8"),
        (f'{{"about": {{"goal": "snail"}},\n"all": [{{"tiles": "{A}"}}]}}', "--goal snail"),
        (f'{{"goal_state": {LIST_B},\n"all": [{{"tiles": "{A}"}}]}}', "--goal 4,1,3,7,2,6"),
        (f'{{"meta": {{"rows": 2, "cols": 8}},\n"all": {{"tiles": {[*range(16)]}}}}}', "2x8"),
        (f'{{"dim": [2, 8], "tiles": {[*range(16)]}}}\n', "--size 2x8"),
        (f"tiles,move_cost\n{A},heavy\n", "line 2: .*--cost heavy"),
        (f"start,goal\n{A},{C}\n", "line 1: .*--column start"),
        ("142305678 012345678\n", "--header tiles,goal"),
        (f"{B} 4\n", "line 1: .*--header id,tiles or --header tiles,length"),
        ("# 2 rows, 8 columns\n" + " ".join(map(str, range(16))), "line 1: .*2x8 or --size 4x4"),
        (
            "width,tiles\n8," + " ".join(map(str, range(16))),
            "line 2: a column gives the side 8.*--size",
        ),
        (f"# cost: heavy\n{A}\n", "line 1: .*--cost heavy or --cost unit"),
        (f"tiles,cost\n{A},steep\n", "line 2: the cost 'steep'.*--cost unit"),
        (f"tiles,cost\n{A},heavy 2\n", "line 2: the cost 'heavy 2'"),
        (f"tiles,blank\n{A},8\n", "line 2: 'blank' is 8"),
    ],
)
def test_a_file_with_two_readings_is_refused_even_with_a_goal(read, given, question):
    with pytest.raises(InputError, match=question):
        read(given, goal="blank_last")


@pytest.mark.parametrize(
    ("given", "offers_pairs"),
    [
        (f"{A}\n", False),
        (f"1 {A}\n2 {B}\n", False),
        ("one-board-a-file/*", False),
        ("start-then-goal-grids.txt", True),
        ("weight-start-goal.txt", True),
        (f"{A}\n{C}\n{B}\n{C}\n", True),
    ],
)
def test_a_file_that_states_no_goal_is_refused(read, given, offers_pairs):
    with pytest.raises(InputError, match="states no goal") as refusal:
        read(given, goal=None)
    assert all(f"--goal {name}" in str(refusal.value) for name in ("blank_last", "snail"))
    assert ("--layout start_goal" in str(refusal.value)) == offers_pairs


def test_the_refusal_counts_the_boards_that_each_goal_solves(read):
    with pytest.raises(InputError) as refusal:
        read(f"{A}\n{B}\n1 2 3 8 0 4 7 6 5\n", goal=None)
    assert str(refusal.value).splitlines()[1:] == [
        "  --goal blank_last   2 of 3 solvable; 1 2 3 / 4 5 6 / 7 8 0",
        "  --goal blank_first  2 of 3 solvable; 0 1 2 / 3 4 5 / 6 7 8",
        "  --goal snail        1 of 3 solvable; 1 2 3 / 8 0 4 / 7 6 5",
    ]


def test_one_row_without_a_goal_is_named(read):
    with pytest.raises(InputError, match="line 3 states no goal"):
        read(f"tiles,goal\n{A},snail\n{B},\n", goal=None)


@pytest.mark.parametrize(
    ("given", "settings", "complaint"),
    [
        ("first-board-has-remark.txt", {}, "line 1: 'the' is not a tile; put # before a remark"),
        ("other-column-name.csv", {}, "line 1: .*'start_board', 'best_moves'.*--column"),
        ("other-column-name.csv", {"column": "x"}, "no column called 'x', only 'start_board'"),
        ("snail-3x3.txt", {"column": "x"}, "no header names the column 'x'"),
        ("board.json", {}, "'side', 'from', 'to'.*--column"),
        ('{"tiles":\n[1, 2, 3, 0], "id": a}', {}, "line 2: this is not valid JSON"),
        (f'[{{"tiles": "{A}"}},\n{{"tile": "{B}"}}]', {}, "item 2 has no key 'tiles'"),
        (f'{{"tiles": "{A}",\n"tiles": "{B}"}}', {}, "the key 'tiles' twice"),
        ("length-after-board.txt", {}, "line 1: '7' after the board.*--header tiles,length"),
        (f"1 {A} 7 250\n", {}, "line 1: '7 250' after .*--header id,tiles,length,other"),
        ("start-goal-then-option.txt", {}, "line 3: '1' is not a board"),
        ("start-goal-then-option.txt", {"layout": "start_goal"}, "line 3: '1' is not a board"),
        (f"{GRID_A}1\n", {}, "line 4: '1' is not a board"),
        (f"3\n{GRID_A}1\n", {}, "line 5: '1' is not a board"),
        ("width-height-count.txt", {}, "line 1: '3 3 2' is not a board"),
        (f"100\n{A}\n{B}\n", {}, "line 1: '100' is not a board"),
        (f"0 1 2\n{GRID_A}", {}, "line 1: '0 1 2' is not a board"),
        (f",0,1,2,3,4,5,6,7,8\n0 {A}\n1 {B}\n", {}, "line 1: .* is not a board"),
        ("2 o 6\n1 3 5\n4 7 8\n", {}, "line 1: '2 o 6' is not a board"),
        (",1,3\n7,2,6\n0,5,8\n", {}, "line 1: a cell is empty"),
        (f"tiles,goal\n{A},spiral\n", {}, "line 2: unknown goal 'spiral'.*--goal GOAL"),
        (f"{A}\n{C}\n{B}\n", {"layout": "start_goal"}, "line 3: .*no goal follows"),
        ("1 2 3 / 4 0 5\n1 2 / 3 4 / 5 0\n", {"layout": "start_goal"}, "line 2: the shapes differ"),
        ("tiles,goal\n1 2 3 / 4 0 5,1 2 / 3 4 / 5 0\n", {}, "line 2: the shapes differ"),
        ('id,tiles\n1,"2,3,6,1,5,,4,7,8"\n', {}, "line 2: .*no blank; write 0 .*cell is empty"),
        ("id,tiles\n1,12345678\n", {}, "line 2: .*dropped a leading zero"),
        (f"tiles\n{A}\n12345678\n", {"size": 3}, "line 3: .*dropped a leading zero$"),
        (f"#1 {A}\n#2 {B}\n", {}, r"no boards; skipped .*line 1 \('#1 2 3.*line 2"),
        (f"state dist\n{A} x\n", {}, "line 2: dist: 'x' is not a whole number"),
        (f"tiles,goal\n{A},1 2 3 4 5 6 7 8 o\n", {}, "line 2: goal: 'o' is not a tile"),
        (f"tiles,end\n{A},\n{B},\n{A},{C}\n", {"layout": "start_goal"}, "line 2: .*'end' has no"),
        ("goal-column.csv", {"goal": "snail"}, "line 2: the file states its own goal"),
        ("snail-3x3.txt", {"layout": "board"}, "unknown layout 'board'; did you mean 'boards'"),
    ],
)
def test_a_refusal_names_the_cause(read, given, settings, complaint):
    with pytest.raises(InputError, match=complaint):
        read(given, **settings)


@pytest.mark.parametrize(
    ("given", "settings", "words"),
    [
        (f"{A}\n", {}, "(layout: a board a line; size: 3x3; goal: blank_last)"),
        (f"{A}\n", {"goal": "blank_first"}, "goal: blank_first)"),
        ("goal-column.csv", {}, "goal: blank_first from the file"),
        ("positions-label-holds-board.txt", {"layout": "positions"}, "the cell of each tile"),
        ("blank-is-highest.txt", {}, "blank: the highest number"),
        ("other-column-name.csv", {"column": "start_board"}, "ignored: 'best_moves'"),
        (f"Set 7\nMine\n# the 8-puzzle\n{A}\n", {}, "skipped as text: line 1, line 3)"),
        (
            f'{{"id": 1, "about": {{"by": "me"}},\n"all": [{{"tiles": "{A}"}}]}}',
            {},
            "ignored: 'about', 'by', 'all' and 1 more",
        ),
        (f"Set 7\ntiles\n{A}\n", {}, "skipped as text: line 1)"),
    ],
)
def test_the_summary_says_what_was_taken(read, given, settings, words):
    assert words in read(given, **settings)[1]


@pytest.mark.parametrize("board", [f"{A}\n", GRID_A, f"tiles\n{A}\n"])
@pytest.mark.parametrize(
    "title",
    ["# 3x3", "# n=100", "# 1", "# created 2024-03-01 12:00:00", "CS 440 - HW 1", "Set 1 - 3 x 3"],
)
def test_an_ordinary_title_is_only_in_the_summary(read, title, board):
    puzzles, summary, warnings = read(f"{title}\n{board}")
    assert puzzles == [SEVEN]
    assert warnings == []
    assert "skipped as text: line 1" in summary


@pytest.mark.parametrize(
    ("text", "column", "lengths", "ignored"),
    [
        (f"no state dist\n1 {A} -\n2 {B} 6\n", None, [None, 6], None),
        (f"no state dist\n1 {A} ?\n2 {B} 6.0\n", None, [None, 6], None),
        ("no state dist nodes\n1 236150478 7 20\n2 413726058 6 9\n", None, [7, 6], None),
        (f"id,state,dist\n1,{A},7\n2,{B},6\n", None, [7, 6], None),
        (f"id,state,dist\n1,{A},7\n2,{B},6\n", "state", [None, None], "dist"),
        (f"tiles\tlength\n{A}\t7\n{B}\t6\n", None, [None, None], "length"),
        ("depth,state\n7,236150478\n7,236150478\n", None, [None, None], None),
        (f"tiles,moves,optimal_length\n{A},9,7\n{B},8,6\n", None, [7, 6], None),
        (f"tiles,moves\n{A},ULLDDRR\n{B},UURDDR\n", None, [None, None], None),
    ],
)
def test_a_length_is_used_or_pointed_out(tmp_path, text, column, lengths, ignored):
    (path := tmp_path / "boards.txt").write_text(text)
    reading = read_with_notes(path, goal="blank_last", column=column)
    assert [one.optimal_length for one in reading.items] == lengths
    assert [one.id for one in reading.items] == ["1", "2"]
    assert not ignored or f"ignored: '{ignored}'" in reading.summary


def test_parquet_takes_a_column(tmp_path):
    path = tmp_path / "b.parquet"
    pd.DataFrame({"Start": [LIST_A], "end": [C], "moves": [3]}).to_parquet(path)
    with pytest.raises(InputError, match=r"'Start', 'end', 'moves'.*column='NAME'"):
        tiles.read(path)
    [one] = tiles.read(path, column="start", layout="start_goal")
    assert one.puzzle == A_TO_C
    assert one.origin == f"{path}, row 1"


def test_the_library_asks_in_its_own_terms_and_gives_each_origin():
    path = FILES / "start-then-goal-grids.txt"
    with pytest.raises(InputError, match=r"(?s)goal='blank_last'.*layout='start_goal'"):
        tiles.read(path)
    listed = tiles.read(path, goal="blank_last")
    assert [one.origin for one in listed] == [f"{path}, line 1", f"{path}, line 5"]
    [one] = tiles.read(FILES / "board.json", column="to", layout="start_goal")
    assert one.origin.endswith("line 5")


@pytest.mark.parametrize("text", ["236150478", "236/15_/478", "2 3 6 1 5 - 4 7 8"])
def test_a_board_as_an_argument(text):
    assert tiles.parse(text) == SEVEN


def test_a_goal_is_not_reshaped():
    with pytest.raises(InputError, match="the shapes differ: the goal is 3x2, and the board 2x3"):
        tiles.parse("1 2 3 / 4 0 5", goal="1 2 / 3 4 / 5 0")


def test_a_title_that_looks_like_a_header_leaves_the_ids(tmp_path):
    (path := tmp_path / "boards.txt").write_text(f"Optimal puzzle\n12 {A}\n34 {B}\n")
    assert [one.id for one in tiles.read(path, goal="blank_last")] == ["12", "34"]


@pytest.mark.parametrize("depth", [400, 900, 5000])
def test_json_that_is_nested_very_deeply_is_read_or_refused(tmp_path, depth):
    path = tmp_path / "deep.json"
    path.write_text('{"a": ' + "[" * depth + '{"tiles": "1 2 3 0"}' + "]" * depth + "}")
    try:
        found = tiles.read(path, goal="blank_last")
    except InputError as error:
        found = str(error)
    assert len(found) == 1 or "nested too deeply" in found
